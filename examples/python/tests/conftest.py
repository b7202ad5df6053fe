import shutil
import subprocess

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
