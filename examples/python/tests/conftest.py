import contextlib
import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture
def texts(rng):
    """Sixty texts from three vocabularies, and the number of each one's."""
    vocabularies = [["".join(rng.choice(list("abcdé文"), 4)) for _ in range(12)] for _ in range(3)]
    labels = np.arange(60) % 3
    return [" ".join(rng.choice(vocabularies[label], 30)) for label in labels], labels


@pytest.fixture
def series(rng):
    """Cases by channels by instants, with a slow or a quick wave in the second channel."""
    labels = np.arange(40) % 2
    values = rng.normal(scale=0.3, size=(40, 2, 96))
    values[:, 1] += np.sin(np.outer(0.2 + 0.7 * labels, np.arange(96)) + rng.uniform(0, 6, (40, 1)))
    return values, labels


@pytest.fixture
def blobs(rng):
    return rng.normal(size=(600, 3)) + 20 * rng.normal(size=(6, 3))[np.arange(600) % 6]


@pytest.fixture
def command(tmp_path):
    """Runs the hyperlz command in the test's folder, and returns what it printed."""
    if not shutil.which("hyperlz"):
        pytest.skip("the hyperlz command is not on the PATH")
    return lambda line: subprocess.check_output(["hyperlz", *line.split(), "-q"], cwd=tmp_path, text=True)


@pytest.fixture
def ctrl_c():
    """A context that is interrupted once a job's thread runs. It gives a function that waits for that thread's end."""

    def threads():
        return set(os.listdir("/proc/self/task"))

    @contextlib.contextmanager
    def interrupted():
        before, jobs = threads(), set()

        def interrupt(*_):
            if jobs:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise KeyboardInterrupt
            jobs.update(threads() - before)

        def has_ended():
            for _ in range(1200):
                if not jobs <= threads():
                    return True
                time.sleep(0.05)
            return False

        handler = signal.signal(signal.SIGALRM, interrupt)
        signal.setitimer(signal.ITIMER_REAL, 0.2, 0.2)
        try:
            yield has_ended
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)

    return interrupted
