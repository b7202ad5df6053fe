import pickle

import numpy as np
import pandas as pd
import pytest
from hyperlz import HSCM, LZClassifier, LZEmbedding
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks


def checks_that_do_not_apply(estimator):
    if isinstance(estimator, HSCM):
        return {"check_sample_weight_equivalence_on_dense_data": "as for KMeans, repeated rows draw other seeds"}
    return {}


@parametrize_with_checks(
    [HSCM(3, effort=0.05), LZClassifier(), LZClassifier("knn", n_neighbors=2), LZEmbedding(2)],
    expected_failed_checks=checks_that_do_not_apply,
)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_hscm_reaches_the_proven_optimum_of_iris():
    points = load_iris().data
    assert HSCM(3).fit(points).inertia_ == pytest.approx(78.8514, abs=1e-4)
    assert HSCM(10, random_state=1).fit(points).inertia_ < KMeans(10, random_state=1).fit(points).inertia_


def test_hscm_results_agree_with_each_other(blobs, rng):
    weights = rng.uniform(0, 9, len(blobs))
    fit = HSCM(6, random_state=0).fit(blobs, sample_weight=weights)
    distances = pairwise_distances(blobs, fit.cluster_centers_)
    assert_allclose(fit.transform(blobs), distances)
    assert_array_equal(fit.predict(blobs), fit.labels_)
    assert_array_equal(fit.labels_, distances.argmin(axis=1))
    assert fit.inertia_ == pytest.approx(weights @ distances.min(axis=1) ** 2)
    assert fit.score(blobs, sample_weight=weights) == pytest.approx(-fit.inertia_)
    assert fit.score(blobs[:9]) == pytest.approx(-(distances[:9].min(axis=1) ** 2).sum())
    first = fit.labels_ == 0
    assert_allclose(fit.cluster_centers_[0], np.average(blobs[first], axis=0, weights=weights[first]))


def test_hscm_gives_one_result_for_any_layout_and_threads(blobs):
    expected = HSCM(9, effort=0.1, random_state=3, n_jobs=1).fit(blobs).cluster_centers_
    wide = np.hstack([blobs, blobs])
    for points in (np.asfortranarray(blobs), wide[:, :3], blobs[::-1].copy()[::-1], pd.DataFrame(blobs)):
        assert_array_equal(HSCM(9, effort=0.1, random_state=3, n_jobs=3).fit(points).cluster_centers_, expected)


def test_hscm_starts_from_given_centres(blobs):
    assert_array_equal(HSCM(6, init=blobs[:6], effort=0).fit_predict(blobs), np.arange(600) % 6)


def test_hscm_warns_of_too_few_distinct_points():
    with pytest.warns(ConvergenceWarning, match="only 2 of the 3"):
        HSCM(3).fit([[0], [0], [1], [1]])


def test_classifier_learns_texts(texts):
    items, labels = texts
    for X in (items, [item.encode() for item in items], pd.Series(items), pd.DataFrame({"text": items})):
        assert cross_val_score(LZClassifier(), X, labels, cv=2).min() == 1


def test_classifier_learns_series_of_every_shape(series):
    values, labels = series
    ragged = [case[:, : 70 + number // 2] for number, case in enumerate(values)]
    for X in (values, values[:, 1].astype(np.float32), ragged, [case[1] for case in ragged]):
        assert cross_val_score(LZClassifier(), X, labels, cv=2).min() == 1
    assert cross_val_score(LZClassifier(), values[:, 0], labels, cv=2).mean() < 0.8


def test_probabilities_are_sure_only_where_the_labels_have_a_signal(texts, rng):
    items, labels = texts
    assert LZClassifier().fit(items[:45], labels[:45]).predict_proba(items[45:]).max(axis=1).min() > 0.85
    assert LZClassifier().fit(items[:45], rng.permutation(labels[:45])).predict_proba(items[45:]).max() < 0.6


@pytest.mark.parametrize("classes", [[10, -1, 9], ["b", "10", "9"], [2.0, -1.0, 30.0], [True, False, True]])
def test_classes_keep_their_type_through_pickles_and_files(texts, tmp_path, classes):
    items, labels = texts[0], np.array(classes)[texts[1]]
    trained = LZClassifier(distance="cosine", n_landmarks=20).fit(items[:45], labels[:45])
    trained.save(tmp_path / "model")
    for copy in (trained, pickle.loads(pickle.dumps(trained)), LZClassifier.load(tmp_path / "model")):
        assert_array_equal(copy.predict(items[45:]), labels[45:], strict=True)
        assert_array_equal(copy.predict_proba(items[45:]), trained.predict_proba(items[45:]))
        assert copy.get_params() == trained.get_params()


def test_grid_search_in_worker_processes(series):
    grid = {"views": [[{"scheme": "median", "block": 96}], [{"bins": 4, "differences": 1}]]}
    search = GridSearchCV(LZClassifier(), grid, cv=2, n_jobs=2).fit(*series)
    assert search.best_index_ == 1
    assert search.best_score_ > 0.9


def test_embedding_places_new_items_with_their_kind(texts):
    items, labels = texts
    pipeline = make_pipeline(LZEmbedding(4, normalize=True), HSCM(3)).fit(items[:45])
    assert adjusted_rand_score(labels[45:], pipeline.predict(items[45:])) == 1
    assert_allclose(np.linalg.norm(pipeline[0].transform(items), axis=1), 1)


def test_embedding_places_its_training_items_as_it_did(series):
    embedding = LZEmbedding(3, n_landmarks=15).set_output(transform="pandas")
    points = embedding.fit_transform(series[0])
    assert list(points) == ["lzembedding0", "lzembedding1", "lzembedding2"]
    assert_allclose(pickle.loads(pickle.dumps(embedding)).transform(series[0]), points, atol=1e-9)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: HSCM(5).fit([[0], [1]]), ValueError, "5 clusters of 2 points"),
        (lambda: HSCM(-1).fit([[0], [1]]), ValueError, "n_clusters must be"),
        (lambda: HSCM(1, init=[[0, 0]]).fit([[0], [1]]), ValueError, "2 dimensions"),
        (lambda: HSCM(1, time_limit=np.nan).fit([[0], [1]]), ValueError, "time_limit must be"),
        (lambda: HSCM(1).fit([[0], [1]], sample_weight=[1, -1]), ValueError, "row 1 .* negative"),
        (lambda: LZClassifier().fit(["a", "b"], [0]), ValueError, "2 items, but y has 1"),
        (lambda: LZClassifier().fit(["a", np.nan], [0, 1]), TypeError, "item 1 of X is nan"),
        (lambda: LZClassifier().fit(["a", "b"], [0, 1]).predict([np.ones(3)]), ValueError, "X holds series"),
        (lambda: LZClassifier().fit(["a", "b"], [0, 1]).predict([b"\xff"]), ValueError, "not UTF-8"),
        (lambda: LZClassifier().fit(np.ones((2, 2, 9)), [0, 1]).predict(np.ones((1, 3, 9))), ValueError, "3 channels"),
        (lambda: LZClassifier(views=[{"bin": 3}]).fit(np.eye(2), [0, 1]), ValueError, "no option 'bin'"),
        (lambda: LZEmbedding().fit([np.ones(3), np.ones(0)]), ValueError, "series 1 of X is empty"),
        (lambda: LZEmbedding().fit([np.ones(3), np.full(2, np.inf)]), ValueError, "series 1 .* infinite"),
    ],
)
def test_bad_input_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()
