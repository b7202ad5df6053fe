#!/usr/bin/env python3
"""Objective against time for hyperlz and its peers, in one run.

On one core the peers are scikit-learn and bkmeans; with --gpu it is flash-kmeans.
Each problem is FILE:K or FILE:K:BEST, where FILE is TSPLIB, headerless CSV or .npy.
Cells are the median percentage above BEST (or above the best found here) and the median milliseconds.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

Result = tuple[float, float]  # objective, milliseconds


def read_points(path: Path) -> np.ndarray:
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".csv":
        return np.loadtxt(path, delimiter=",")
    rows = (line.split() for line in path.read_text().split("NODE_COORD_SECTION")[1].splitlines())
    return np.array([row[1:] for row in rows if len(row) == 3], dtype=float)


def median_of(fit: Callable[[int], Callable[[], float]], seeds: int = 5) -> Result:
    """`fit(seed)` is timed, and returns a function that gives its objective."""
    runs = []
    for seed in range(seeds):
        start = time.perf_counter()
        objective = fit(seed)
        elapsed = 1000 * (time.perf_counter() - start)
        runs.append((objective(), elapsed))
    return statistics.median(run[0] for run in runs), statistics.median(run[1] for run in runs)


def cpu_peers(points: np.ndarray, k: int) -> dict[str, Result]:
    from bkmeans import BKMeans
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    def fitted(model: KMeans) -> Callable[[], float]:
        model.fit(points)
        return lambda: float(model.inertia_)

    with threadpool_limits(1):
        return {
            "scikit-learn": median_of(lambda seed: fitted(KMeans(k, n_init=10, random_state=seed))),
            "bkmeans": median_of(lambda seed: fitted(BKMeans(n_clusters=k, random_state=seed))),
        }


def gpu_peers(points: np.ndarray, k: int) -> dict[str, Result]:
    import torch
    from flash_kmeans import batch_kmeans_Euclid

    # Its kernels need at least 16 dimensions, and zeros change no distance.
    padded = np.pad(points, ((0, 0), (0, max(0, 16 - points.shape[1]))))
    resident = torch.as_tensor(padded, dtype=torch.float32, device="cuda")[None]

    def fit(seed: int, iterations: int) -> Callable[[], float]:
        torch.manual_seed(seed)
        labels, centres, _ = batch_kmeans_Euclid(resident, k, max_iters=iterations, tol=0)
        torch.cuda.synchronize()
        return lambda: float((resident[0].double() - centres[0].double()[labels[0].long()]).square().sum())

    fit(0, 1)
    return {f"flash-kmeans, {count} iterations": median_of(partial(fit, iterations=count)) for count in (20, 100)}


def ours(program: Path, where: str, problem: str, variants: str) -> dict[str, Result]:
    command = [program, f"--benchmark_filter=^{where}/({variants})/", "--benchmark_format=json", problem]
    runs = json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)["benchmarks"]
    return {run["name"].split("/")[1]: (run["objective"], run["ms"]) for run in runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="bench_hscm")
    parser.add_argument("problems", nargs="+")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--variants", default="default|unsmoothed|to_target", help="of bench_hscm")
    args = parser.parse_args()
    speedups = []
    for problem in args.problems:
        path, k, *best = problem.split(":")
        results = (gpu_peers if args.gpu else cpu_peers)(read_points(Path(path)), int(k))
        # The way to the first peer's objective is timed; the margin covers rounding.
        peer_objective, peer_ms = next(iter(results.values()))
        results |= ours(
            args.program, "gpu" if args.gpu else "core", f"{path}:{k}:{peer_objective * (1 + 1e-7)}", args.variants
        )
        lowest = float(best[0]) if best else min(objective for objective, _ in results.values())
        cells = (
            f"{name} {100 * (objective / lowest - 1):.3f}% {ms:.1f} ms" for name, (objective, ms) in results.items()
        )
        print(f"{Path(path).stem} k={k}:", "; ".join(cells), flush=True)
        if "to_target" in results:
            speedups.append(peer_ms / results["to_target"][1])
    if speedups:
        print(f"sooner to the first peer's objective, geometric mean: {statistics.geometric_mean(speedups):.1f}x")


if __name__ == "__main__":
    main()
