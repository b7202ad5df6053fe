import hyperlz
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def test_learned_symbols_come_from_the_reference(series):
    values, _ = series
    options = {"span": 0.3, "norm": "both", "interleave": True}
    every = hyperlz.symbolize(values, "learned", **options)
    assert len(np.unique(every)) == 16
    assert_array_equal(hyperlz.symbolize(values[:3], "learned", reference=values, **options), every[:3])
    with pytest.raises(ValueError, match="joins the channels"):
        hyperlz.symbolize(values, "learned")


def test_the_command_writes_pythons_scores_and_distances(series, command, tmp_path):
    values, labels = series
    np.save(tmp_path / "s.npy", values)
    np.savetxt(tmp_path / "y.txt", labels, "%d")
    report = command("classify s.npy --axes channels-first --labels y.txt --folds 2 --scores folds.csv --model m")
    assert "balanced accuracy: 1\nclass 0: precision 1.000, recall 1.000, 20 items\n" in report
    assert_array_equal(pd.read_csv(tmp_path / "folds.csv", index_col=0).to_numpy().argmax(axis=1), labels)
    command("predict s.npy --model m --scores p.npy --distances d.npy")
    fit = hyperlz.LZClassifier().fit(values, labels)
    assert_allclose(np.load(tmp_path / "p.npy"), fit.predict_proba(values))
    assert_array_equal(np.load(tmp_path / "d.npy"), fit.distances(values))


def test_files_read_like_a_classifier_pass_its_options_on(series, tmp_path):
    np.savetxt(tmp_path / "r.csv", series[0][:, 1].ravel())
    windows = hyperlz.read(tmp_path / "r.csv", window=96)
    again = hyperlz.read(tmp_path / "r.csv", like=hyperlz.LZClassifier().fit(windows, series[1]))
    assert len(hyperlz.read(tmp_path / "r.csv", like=again)) == 40
    assert len(hyperlz.read(tmp_path / "r.csv", like=hyperlz.LZClassifier().fit(again, series[1]))) == 40
