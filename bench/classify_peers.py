#!/usr/bin/env python3
"""Accuracy and time of `LZClassifier` beside its peers, in one process.

Each set is TRAIN:TEST. Series go to aeon's MiniRocket, padded with zeros to one length, after it has compiled. Texts go
to TF-IDF with a linear SVM. Figures are means over the seeds, and times are for training and predicting.
"""

import argparse
import time
from pathlib import Path
from typing import Any

import hyperlz
import numpy as np
from sklearn.metrics import balanced_accuracy_score
from threadpoolctl import threadpool_limits


def peer_for(train: hyperlz.Dataset, test: hyperlz.Dataset, seed: int, threads: int) -> tuple[Any, Any, Any]:
    """The peer, and the two sets as it takes them."""
    if not train.has_series:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.pipeline import make_pipeline
        from sklearn.svm import LinearSVC

        return make_pipeline(TfidfVectorizer(), LinearSVC()), train.items, test.items
    from aeon.classification.convolution_based import MiniRocketClassifier

    length = max(9, *(item.shape[-1] for item in train.items + test.items))
    x, test_x = (
        np.array([np.pad(np.atleast_2d(item), ((0, 0), (0, length - item.shape[-1]))) for item in items.items])
        for items in (train, test)
    )
    MiniRocketClassifier(n_kernels=84).fit(x[:4], np.arange(4) % 2).predict(x[:1])
    return MiniRocketClassifier(random_state=seed, n_jobs=threads), x, test_x


def trial(model: Any, x: Any, test_x: Any, labels: Any, test_labels: Any) -> tuple[float, float, float]:
    start = time.perf_counter()
    predicted = model.fit(x, labels).predict(test_x)
    seconds = time.perf_counter() - start
    return np.mean(predicted == test_labels), balanced_accuracy_score(test_labels, predicted), seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    line = "{}: hyperlz {:.2%} (balanced {:.2%}) {:.3f} s; peer {:.2%} (balanced {:.2%}) {:.3f} s"
    means = []
    for pair in args.sets:
        train_path, test_path = map(Path, pair.split(":"))
        train = hyperlz.read(train_path)
        test = hyperlz.read(test_path, like=train)
        rows = []
        for seed in range(args.seeds):
            ours = hyperlz.LZClassifier(random_state=seed, device=args.device, n_jobs=args.threads), train, test
            with threadpool_limits(args.threads):
                contestants = ours, peer_for(train, test, seed, args.threads)
                rows.append(np.concatenate([trial(*each, train.labels, test.labels) for each in contestants]))
        means.append(np.mean(rows, axis=0))
        print(line.format(train_path.name, *means[-1]), flush=True)
    print(line.format("mean", *np.mean(means, axis=0)))


if __name__ == "__main__":
    main()
