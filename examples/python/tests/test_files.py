import io
import pickle
import stat
from pathlib import Path

import hyperlz
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GroupKFold, cross_val_score


def reverse_complement(bases):
    return bases[::-1].translate(str.maketrans("ACGT", "TGCA"))


@pytest.fixture
def genomes(rng, tmp_path):
    """Two families of genomes, in a file each, and one more member of each family."""
    further = []
    for family in "ab":
        members = np.where(rng.random((4, 400)) < 0.03, "A", rng.choice(list("ACGT"), 400))
        records = (f">{family}{number}\n{''.join(member)}\n" for number, member in enumerate(members[:3]))
        (tmp_path / f"{family}.fasta").write_text("".join(records))
        further.append("".join(members[3]))
    return [tmp_path / "a.fasta", tmp_path / "b.fasta"], further


@pytest.fixture
def table(series, tmp_path):
    """A file of recordings, one after another, by five subjects."""
    values, labels = series
    frame = pd.DataFrame(values.transpose(0, 2, 1).reshape(-1, 2), columns=["x", "y"])
    frame["gait"] = np.repeat(np.array(["slow", "quick"])[labels], 96)
    frame["person"] = np.repeat([f"p{number // 8}" for number in range(40)], 96)
    frame.to_csv(tmp_path / "walks.csv", index=False)
    return frame


def test_results_equal_the_commands(genomes, table, command, tmp_path):
    assert hyperlz.tree(hyperlz.read(genomes[0])) == command("tree a.fasta b.fasta")
    command("matrix walks.csv --label gait --columns x,y --window 96 -o matrix.npy")
    walks = hyperlz.read(tmp_path / "walks.csv", label="gait", columns=["x", "y"], window=96)
    assert_array_equal(hyperlz.distance_matrix(walks), np.load(tmp_path / "matrix.npy"))

    command("cluster walks.csv --columns x,y -k 5 --seed 4 --effort 0.1 --centers centres.npy")
    points = hyperlz.read_points(tmp_path / "walks.csv", columns="x,y")
    fit = hyperlz.HSCM(5, effort=0.1, random_state=4).fit(points.values)
    assert_array_equal(fit.cluster_centers_, np.load(tmp_path / "centres.npy"))


def test_a_table_gives_windows_with_their_labels_and_groups(table, series, tmp_path):
    walks = hyperlz.read(tmp_path / "walks.csv", label="gait", group="person", window=96)
    assert walks.channels == ["x", "y"]
    order = np.argsort([window[0, 0] for window in walks])
    expected = np.argsort(series[0][:, 0, 0])
    assert_allclose(np.array(walks.items)[order], series[0][expected])
    assert walks.groups[order].tolist() == [f"p{number // 8}" for number in expected]
    scores = cross_val_score(hyperlz.LZClassifier(), walks, walks.labels, groups=walks.groups, cv=GroupKFold(2))
    assert scores.min() == 1


def test_model_files_go_both_ways(table, command, tmp_path):
    table[["y", "x"]].to_csv(tmp_path / "new.csv", index=False)
    walks = hyperlz.read(tmp_path / "walks.csv", label="gait", columns=["x", "y"], window=96)
    hyperlz.LZClassifier().fit(walks, walks.labels).save(tmp_path / "ours")
    command("classify walks.csv --label gait --columns x,y --window 96 --folds 2 --model theirs")
    expected = table["gait"][::96].tolist()
    assert (
        pd.read_csv(io.StringIO(command("predict new.csv --model ours")), sep=None, engine="python")[
            "predicted"
        ].tolist()
        == expected
    )
    theirs = hyperlz.LZClassifier.load(tmp_path / "theirs")
    for like in (theirs, walks, None):
        new = hyperlz.read(tmp_path / "new.csv", like=like, window=96)
        assert theirs.predict(new).tolist() == expected


def test_the_command_takes_models_of_plain_lists_and_arrays(texts, series, command, tmp_path):
    (tmp_path / "new.txt").write_text("\n".join(texts[0][:3]))
    np.save(tmp_path / "new.npy", series[0][:3])
    for (X, y), line, expected in ((texts, "new.txt --format lines", [0, 1, 2]), (series, "new.npy", [0, 1, 0])):
        hyperlz.LZClassifier().fit(X, y).save(tmp_path / "model")
        command(f"predict {line} --model model -o labels.csv")
        assert pd.read_csv(tmp_path / "labels.csv")["predicted"].tolist() == expected


def test_a_model_of_genomes_takes_either_strand_in_any_case(genomes):
    files, further = genomes
    known = hyperlz.read(files)
    classifier = hyperlz.LZClassifier().fit(known, known.labels)
    assert classifier.predict([reverse_complement(bases).lower() for bases in further]).tolist() == ["a", "b"]
    assert_array_equal(classifier.predict_proba(known.items), classifier.predict_proba(known))
    assert_array_equal(classifier.predict_proba([known[0][:400]]), classifier.predict_proba(known)[:1])


def test_a_model_is_no_more_readable_than_its_training_files(genomes, tmp_path):
    genomes[0][0].chmod(0o600)
    known = pickle.loads(pickle.dumps(hyperlz.read(genomes[0])))
    pickle.loads(pickle.dumps(hyperlz.LZClassifier().fit(known, known.labels))).save(tmp_path / "model")
    assert stat.S_IMODE((tmp_path / "model").stat().st_mode) == 0o600


@pytest.mark.parametrize("version", [1, 2])
def test_models_of_earlier_releases_open(version):
    path = Path(__file__).parents[3] / f"tests/learn/version{version}.model"
    if not path.exists():
        pytest.skip("the repository's tests are not here")
    loaded = hyperlz.LZClassifier.load(path)
    for copy in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert copy.predict([[0, 9] * 4]).tolist() == ["zigzag"]


def test_bad_files_name_their_cause(tmp_path):
    with pytest.raises(FileNotFoundError):
        hyperlz.read(tmp_path / "absent.csv")
    (tmp_path / "bad.csv").write_text("x,y\n1,2\n3,4\n5,6,7\n")
    with pytest.raises(ValueError, match=r"bad\.csv:4"):
        hyperlz.read(tmp_path / "bad.csv")
    with pytest.raises(TypeError, match="no option 'widow'"):
        hyperlz.read(tmp_path / "bad.csv", widow=3)
    with pytest.raises(ValueError, match="not a hyperlz model"):
        hyperlz.LZClassifier.load(tmp_path / "bad.csv")
    with pytest.raises(OSError, match="absent"):
        hyperlz.LZClassifier().fit(["a", "b"], [0, 1]).save(tmp_path / "absent" / "model")


def test_trees_of_nucleotides_have_substitutions_unless_a_pair_is_saturated(rng, command, tmp_path):
    genome = rng.integers(4, size=20_000)
    changed = [np.where(rng.random(len(genome)) < 0.02, (genome + 1) % 4, genome) for _ in range(3)]
    for name, sequences in {"near": changed, "far": [*changed, rng.integers(4, size=20_000)]}.items():
        records = (f">s{number}\n{''.join('ACGT'[base] for base in each)}\n" for number, each in enumerate(sequences))
        (tmp_path / f"{name}.fa").write_text("".join(records))
        assert command(f"tree {name}.fa") == hyperlz.tree(hyperlz.read(tmp_path / f"{name}.fa"))
    near, far = (hyperlz.read(tmp_path / f"{name}.fa") for name in ("near", "far"))
    assert float(hyperlz.tree(near).split(":")[1].split(",")[0]) == pytest.approx(0.02, rel=0.2)
    assert hyperlz.tree(far) == hyperlz.tree(far, distance="lzd-symmetric")
    with pytest.raises(ValueError, match="from 's0' to 's3' is infinite"):
        hyperlz.tree(far, distance="divergence")
