#!/usr/bin/env python3
"""Accuracy and time of `hyperlz classify` beside its peers, on one core, in one run.

Each set is TRAIN:TEST. Series in .ts files go to aeon's MiniRocket, whose time leaves out reading and
compiling. Labelled lines go to TF-IDF with a linear SVM. The time of hyperlz is the whole process.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

Result = tuple[float, float]  # accuracy, seconds


def minirocket(train: Path, test: Path) -> Result:
    from aeon.classification.convolution_based import MiniRocketClassifier
    from aeon.datasets import load_from_ts_file

    sets = [load_from_ts_file(str(path)) for path in (train, test)]
    length = max(9, *(item.shape[1] for items, _ in sets for item in items))
    (x, y), (test_x, test_y) = (
        (np.array([np.pad(item, ((0, 0), (0, length - item.shape[1]))) for item in items]), labels)
        for items, labels in sets
    )
    runs = []
    for seed in range(3):
        start = time.perf_counter()
        score = MiniRocketClassifier(random_state=seed, n_jobs=1).fit(x, y).score(test_x, test_y)
        runs.append((score, time.perf_counter() - start))
    return statistics.median(run[0] for run in runs), min(run[1] for run in runs)


def tfidf_svm(train: Path, test: Path) -> Result:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    (y, x), (test_y, test_x) = (
        zip(*(line.split("\t", 1) for line in path.read_text().splitlines()), strict=True) for path in (train, test)
    )
    start = time.perf_counter()
    score = make_pipeline(TfidfVectorizer(), LinearSVC()).fit(x, y).score(test_x, test_y)
    return score, time.perf_counter() - start


def ours(program: Path, train: Path, test: Path) -> Result:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        command = [program, "classify", train, "--test", test, "--device", "cpu", "--threads", "1"]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        times.append(time.perf_counter() - start)
    return float(output.split()[1]), min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="hyperlz")
    parser.add_argument("sets", nargs="+")
    args = parser.parse_args()
    rows = []
    for pair in args.sets:
        train, test = map(Path, pair.split(":"))
        with threadpool_limits(1):
            peer = (minirocket if train.suffix == ".ts" else tfidf_svm)(train, test)
        rows.append((*ours(args.program, train, test), *peer))
        print("{}: hyperlz {:.1%} {:.3f} s; peer {:.1%} {:.3f} s".format(train.stem, *rows[-1]), flush=True)
    print("mean: hyperlz {:.1%} {:.3f} s; peer {:.1%} {:.3f} s".format(*np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
