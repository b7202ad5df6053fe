import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import hyperlz
import numpy as np
import pytest
from hyperlz import HSCM, LZEmbedding
from numpy.testing import assert_array_equal


@pytest.fixture
def items(rng):
    return rng.integers(4, size=(200, 2000), dtype=np.uint8)


def test_threads_share_the_executors(items):
    expected = hyperlz.pair_counts(items, n_jobs=1)
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda first: hyperlz.pair_counts(items[first::4], items, n_jobs=3), range(4))
        hyperlz.release()
        for first, counts in enumerate(results):
            assert_array_equal(counts, expected[first::4])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_gets_threads_of_its_own(items):
    expected = hyperlz.pair_counts(items, n_jobs=3)

    def in_child():
        assert_array_equal(hyperlz.pair_counts(items, n_jobs=3), expected)
        assert len(os.listdir("/proc/self/task")) >= 3
        hyperlz.release()

    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


def test_executors_are_kept_until_released(items):
    hyperlz.release()
    before = set(os.listdir("/proc/self/task"))
    hyperlz.pair_counts(items, n_jobs=4)
    kept = set(os.listdir("/proc/self/task")) - before
    hyperlz.pair_counts(items, n_jobs=4)
    assert len({thread for thread in kept if Path("/proc/self/task", thread).exists()}) >= 3


def test_progress_rises_to_one(items, capsys):
    seen = []
    hyperlz.distance_matrix(items, progress=seen.append)
    assert seen == sorted(set(seen))
    assert seen[-1] == 1
    hyperlz.complexity(items, progress=True)
    assert capsys.readouterr().err.endswith("100%\n")


# Each would take many minutes, so it ends only if it is stopped.
ENDLESS = {
    "complexity": lambda rng: hyperlz.complexity([rng.bytes(10**6)] * 10**5, n_jobs=1),
    "matrix": lambda rng: hyperlz.nearest_neighbors(rng.integers(4, size=(50_000, 1000), dtype="u1"), n_jobs=1),
    "search": lambda rng: HSCM(500, effort=1e5, n_jobs=1).fit(rng.random((20_000, 2))),
    "learner": lambda rng: LZEmbedding(n_jobs=1).fit(rng.random((2000, 5000))),
}


@pytest.mark.parametrize("call", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_ends_a_long_call_and_its_work(call, rng, ctrl_c):
    with pytest.raises(KeyboardInterrupt), ctrl_c() as has_ended:
        call(rng)
    assert has_ended()
    assert hyperlz.complexity("abab") == 3


def test_other_threads_run_during_a_call_and_a_callback_cancels_it(rng):
    def cancel(_):
        raise TimeoutError

    with ThreadPoolExecutor(1) as pool, pytest.raises(TimeoutError):
        pool.submit(
            hyperlz.nearest_neighbors, rng.integers(4, size=(50_000, 1000), dtype="u1"), progress=cancel
        ).result()


def test_without_a_gpu_only_asking_for_one_fails(items):
    if hyperlz.gpu_count():
        pytest.skip("there is a GPU")
    assert_array_equal(hyperlz.pair_counts(items, device="auto"), hyperlz.pair_counts(items))
    with pytest.raises(RuntimeError, match="GPU"):
        hyperlz.pair_counts(items, device="cuda")
