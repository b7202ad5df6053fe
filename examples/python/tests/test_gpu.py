import pickle
from concurrent.futures import ThreadPoolExecutor

import hyperlz
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

pytestmark = pytest.mark.skipif(not hyperlz.gpu_count(), reason="no GPU")


@pytest.fixture(params=["torch", "cupy"])
def to_gpu(request):
    library = pytest.importorskip(request.param)
    return (lambda array: library.asarray(array, device="cuda")) if request.param == "torch" else library.asarray


def back(result, like):
    """Checks that the result is an array of the same library on the same GPU."""
    assert type(result) is type(like)
    assert result.device == like.device
    return result.get() if hasattr(result, "get") else result.cpu().numpy()


def test_host_data_gives_the_cpus_results(texts, blobs):
    items, labels = texts
    for device in ("cuda", "cuda:0,0", "auto"):
        assert_array_equal(hyperlz.pair_counts(items, device=device), hyperlz.pair_counts(items))
    on_gpu, on_cpu = (hyperlz.LZClassifier(device=device).fit(items, labels) for device in ("cuda", "cpu"))
    assert_array_equal(on_gpu.predict_proba(items), on_cpu.predict_proba(items))
    assert hyperlz.HSCM(6, device="cuda").fit(blobs).inertia_ == pytest.approx(hyperlz.HSCM(6).fit(blobs).inertia_)


@pytest.mark.parametrize(
    ("dtype", "scale"), [("bool", 1), ("uint8", 1), ("int16", 256), ("int64", 2**16), ("int64", 2**32)]
)
def test_counts_stay_on_the_gpu(rng, to_gpu, dtype, scale):
    host = (rng.integers(4, size=(70, 300)) * scale).astype(dtype)
    items = to_gpu(host)
    assert_array_equal(back(hyperlz.complexity(items), items), hyperlz.complexity(host))
    assert_array_equal(back(hyperlz.complexity(items, axis=0), items), hyperlz.complexity(host, axis=0))
    assert_array_equal(back(hyperlz.normalized_complexity(items), items), hyperlz.normalized_complexity(host))
    assert hyperlz.complexity(items[3, ::2]) == hyperlz.complexity(host[3, ::2])
    assert_array_equal(back(hyperlz.pair_counts(items), items), hyperlz.pair_counts(host))
    ragged = [hyperlz.pair_counts([each[0, :9], each[1, ::2]], each[5:]) for each in (items, host)]
    assert_array_equal(back(ragged[0], items), ragged[1])


def test_distances_stay_on_the_gpu(rng, to_gpu):
    host = rng.integers(4, size=(70, 300), dtype=np.uint8)
    items = to_gpu(host)
    for name in (
        "lzd",
        "lzd-symmetric",
        "cosine",
        "containment",
        "divergence",
        "otu-d",
        "otu-d-star",
        "otu-d1",
        "otu-d1-star",
        "otu-d1-star2",
    ):
        for dtype in ("float32", "float64"):
            expected = hyperlz.distance_matrix(host[:9], host, name, dtype=dtype)
            assert_allclose(back(hyperlz.distance_matrix(items[:9], items, name, dtype=dtype), items), expected, 1e-6)
    for found, expected in zip(
        *(hyperlz.nearest_neighbors(each, k=3, distance="lzd") for each in (items, host)), strict=True
    ):
        assert_array_equal(back(found, items), expected)
    assert hyperlz.tree(items) == hyperlz.tree(host)
    assert isinstance(hyperlz.pair_counts(items, device="cpu"), np.ndarray)
    with pytest.raises(TypeError, match="all be in host memory"):
        hyperlz.pair_counts(items, host)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_clusterings_stay_on_the_gpu(blobs, to_gpu, dtype):
    host = blobs.astype(dtype)
    points = to_gpu(host)
    fit = pickle.loads(pickle.dumps(hyperlz.HSCM(6).fit(points)))
    distances = np.linalg.norm(host[:, np.newaxis] - back(fit.cluster_centers_, points), axis=2)
    assert_array_equal(back(fit.labels_, points), distances.argmin(axis=1))
    assert_array_equal(back(fit.predict(points), points), fit.predict(host))
    assert_allclose(back(fit.transform(points), points), distances)
    assert -fit.score(points) == pytest.approx(fit.inertia_) == hyperlz.HSCM(6).fit(host).inertia_
    points[5, 1] = np.nan
    with pytest.raises(ValueError, match="row 5"):
        fit.predict(points)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_many_centres_of_half_precision_tensors(rng, dtype):
    torch = pytest.importorskip("torch")
    points = torch.asarray(rng.normal(size=(20_000, 64)), dtype=getattr(torch, dtype), device="cuda")
    fit, on_cpu = (hyperlz.HSCM(200, spherical=True, random_state=0).fit(each) for each in (points, points.cpu()))
    assert fit.inertia_ == pytest.approx(on_cpu.inertia_, 1e-3)
    assert torch.equal(fit.labels_.long(), (points.double() @ fit.cluster_centers_.T).argmax(1))


def test_learners_take_series_from_the_gpu(series, to_gpu):
    values, labels = map(to_gpu, series)
    assert_array_equal(back(hyperlz.symbolize(values), values), hyperlz.symbolize(series[0]))
    assert_array_equal(hyperlz.LZClassifier().fit(values[:20], labels[:20]).predict(values[20:]), series[1][20:])


def test_a_call_follows_the_work_on_pytorchs_stream(rng):
    torch = pytest.importorskip("torch")
    host = rng.integers(4, size=(70, 300), dtype=np.uint8)
    source = torch.asarray(host, device="cuda")
    items = torch.zeros_like(source)
    hyperlz.pair_counts(items)
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        items.copy_(source)
        assert_array_equal(hyperlz.pair_counts(items).cpu(), hyperlz.pair_counts(host))


def test_a_call_follows_the_work_on_cupys_stream(rng):
    cupy = pytest.importorskip("cupy")
    host = rng.integers(4, size=(70, 300), dtype=np.uint8)
    source = cupy.asarray(host)
    items = cupy.zeros_like(source)
    hyperlz.pair_counts(items)
    wait = cupy.ElementwiseKernel("", "int8 y", "for (auto t = clock64(); clock64() - t < 100000000;); y = 0")
    with cupy.cuda.Stream(non_blocking=True):
        wait(size=1)
        items.data.copy_from_device_async(source.data, source.nbytes)
        assert_array_equal(hyperlz.pair_counts(items).get(), hyperlz.pair_counts(host))


def test_threads_take_turns_and_a_cancelled_call_leaves_the_gpu_usable(rng, to_gpu):
    def cancel(_):
        raise TimeoutError

    host = rng.integers(4, size=(100_000, 1000), dtype=np.uint8)
    items = to_gpu(host)
    with pytest.raises(TimeoutError):
        hyperlz.nearest_neighbors(items, progress=cancel)
    with ThreadPoolExecutor(4) as pool:
        for counts in pool.map(hyperlz.pair_counts, [items[:90]] * 4):
            assert_array_equal(back(counts, items), hyperlz.pair_counts(host[:90]))


@pytest.mark.parametrize("dimensions", [2, 40])
def test_ctrl_c_ends_a_search(rng, ctrl_c, dimensions):
    points = rng.random((20_000, dimensions))
    hyperlz.HSCM(100, effort=0.01, device="cuda").fit(points)
    with pytest.raises(KeyboardInterrupt), ctrl_c() as has_ended:
        hyperlz.HSCM(100, effort=1e5, device="cuda").fit(points)
    assert has_ended()
