import tracemalloc

import hyperlz
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize


@pytest.fixture
def embeddings(rng):
    return (rng.normal(size=(500, 96))[rng.integers(500, size=8000)] + rng.normal(size=(8000, 96))).astype("float32")


def test_many_centres_end_below_kmeans(embeddings):
    fit = hyperlz.HSCM(200, random_state=0).fit(embeddings)
    assert fit.inertia_ < 0.99 * KMeans(200, random_state=0).fit(embeddings).inertia_
    assert_array_equal(fit.labels_, fit.transform(embeddings).argmin(axis=1))
    assert_array_equal(hyperlz.HSCM.from_centers(fit.cluster_centers_).predict(embeddings), fit.labels_)


def test_spherical_goes_by_cosine(embeddings, rng):
    points = embeddings[:1000] * rng.lognormal(size=(1000, 1))
    fit = hyperlz.HSCM(20, spherical=True, random_state=0).fit(points)
    cosines = normalize(points) @ fit.cluster_centers_.T
    assert_array_equal(fit.predict(points), cosines.argmax(axis=1))
    assert_allclose(fit.transform(points) ** 2, 2 - 2 * cosines)
    assert fit.inertia_ == pytest.approx(-fit.score(points)) == np.sum(2 - 2 * cosines.max(axis=1))


@pytest.mark.parametrize("kind", ["float16", "bfloat16"])
def test_halves_are_not_widened(embeddings, kind):
    if kind == "bfloat16":
        pytest.importorskip("ml_dtypes")
    halves = embeddings.astype(kind)
    estimator = hyperlz.HSCM(200, effort=0.1, random_state=0)
    expected = estimator.fit(halves.astype("float32")).labels_
    tracemalloc.start()
    estimator.fit(halves)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(estimator.labels_, expected)
    assert peak < halves.nbytes


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_the_command_maps_a_file_larger_than_its_memory(embeddings, command, tmp_path, kind):
    points = np.tile(embeddings, (4, 1)).astype(kind)
    np.save(tmp_path / "p.npy", points)
    command("cluster p.npy -k 8 --effort 0 --memory 4M --device cpu --centers c.npy -o l.npy")
    saved = hyperlz.HSCM.from_centers(np.load(tmp_path / "c.npy"))
    assert_array_equal(np.load(tmp_path / "l.npy"), saved.predict(points))
