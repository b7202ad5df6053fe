#!/usr/bin/env python3
"""Times each call of the Python package beside the same call in C++, and beside antropy and scikit-learn.

Usage: python_times.py BENCH_PYTHON_TWIN THREADS TEXT_FOLDER LABELLED_SERIES POINTS
The windows of bits are cut from the series. Each figure is the least of several runs, taken in turns.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable

import antropy
import hyperlz
import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

Call = Callable[[], object]


def seconds_of(call: Call) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main(twin: str, threads: str, texts_path: str, series_path: str, points_path: str) -> None:
    n_jobs = int(threads)
    threadpool_limits(n_jobs)
    texts, signals, points = (
        hyperlz.read(texts_path),
        hyperlz.read(series_path),
        hyperlz.read_points(points_path).values,
    )
    joined = b"".join(texts)
    series = np.array(signals.items)
    bits = hyperlz.symbolize(np.resize(series, (9600, 250)), "median")
    # antropy is quickest on booleans and signed integers.
    bits, wide_bits, rows = bits.astype(bool), bits.astype(np.int64), list(bits)
    classifier = hyperlz.LZClassifier(n_jobs=n_jobs).fit(series, signals.labels)
    embedding = hyperlz.LZEmbedding(n_jobs=n_jobs).fit(series)
    hscm = hyperlz.HSCM(50, random_state=0, n_jobs=n_jobs).fit(points)
    kmeans = KMeans(50, random_state=0).fit(points)
    print(f"objective: {hscm.inertia_ / kmeans.inertia_:.4f} of scikit-learn's")

    calls: dict[str, tuple[Call, Call | None]] = {
        "complexity of one": (lambda: hyperlz.complexity(joined), None),
        "phrase_boundaries": (lambda: hyperlz.phrase_boundaries(joined), None),
        "complexity of texts": (lambda: hyperlz.complexity(texts, n_jobs=n_jobs), None),
        "complexity of bits": (
            lambda: hyperlz.complexity(bits, n_jobs=n_jobs),
            lambda: [antropy.lziv_complexity(row) for row in bits],
        ),
        "complexity of bits, int64": (
            lambda: hyperlz.complexity(wide_bits, n_jobs=n_jobs),
            lambda: [antropy.lziv_complexity(row) for row in wide_bits],
        ),
        "complexity of bits, a list": (lambda: hyperlz.complexity(rows, n_jobs=n_jobs), None),
        "normalized_complexity": (
            lambda: hyperlz.normalized_complexity(bits, n_jobs=n_jobs),
            lambda: [antropy.lziv_complexity(row, normalize=True) for row in bits],
        ),
        "symbolize": (lambda: hyperlz.symbolize(series, interleave=True, n_jobs=n_jobs), None),
        "pair_counts": (lambda: hyperlz.pair_counts(texts, n_jobs=n_jobs), None),
        "distance_matrix": (lambda: hyperlz.distance_matrix(texts, n_jobs=n_jobs), None),
        "nearest_neighbors": (lambda: hyperlz.nearest_neighbors(texts, k=5, n_jobs=n_jobs), None),
        "tree": (lambda: hyperlz.tree(texts, n_jobs=n_jobs), None),
        "read": (lambda: hyperlz.read(series_path, n_jobs=n_jobs), None),
        "HSCM.fit": (lambda: hscm.fit(points), lambda: kmeans.fit(points)),
        "HSCM.predict": (lambda: hscm.predict(points), lambda: kmeans.predict(points)),
        "HSCM.transform": (lambda: hscm.transform(points), lambda: kmeans.transform(points)),
        "HSCM.score": (lambda: hscm.score(points), lambda: kmeans.score(points)),
        "LZClassifier.fit": (lambda: classifier.fit(series, signals.labels), None),
        "LZClassifier.predict": (lambda: classifier.predict(series), None),
        "LZEmbedding.fit": (lambda: embedding.fit(series), None),
        "LZEmbedding.transform": (lambda: embedding.transform(series), None),
    }
    assert hyperlz.complexity(bits).tolist() == [antropy.lziv_complexity(row) for row in bits]

    with tempfile.NamedTemporaryFile() as lines:
        np.savetxt(lines.name, bits, "%d", delimiter="")
        command = [twin, threads, texts_path, series_path, points_path, lines.name]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as cpp:
            assert cpp.stdin is not None
            assert cpp.stdout is not None
            print(f"{'ms':28}{'C++':>10}{'Python':>10}{'ratio':>8}{'peer':>10}")
            for name, (ours, peer) in calls.items():
                runs: list[tuple[float, float, float]] = []
                while len(runs) < 3 or (len(runs) < 25 and np.nansum(runs) < 3):
                    print(name.partition(",")[0], file=cpp.stdin, flush=True)
                    runs.append((float(cpp.stdout.readline()), seconds_of(ours), seconds_of(peer) if peer else np.nan))
                in_cpp, in_python, of_peer = 1000 * np.min(runs, axis=0)
                print(f"{name:28}{in_cpp:10.1f}{in_python:10.1f}{in_python / in_cpp:8.2f}{of_peer:10.1f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
