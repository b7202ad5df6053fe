#!/usr/bin/env python3
"""Objective against time with many centres, for hyperlz and its peers in one run.

On the CPU the peers are FAISS, SuperKMeans and scikit-learn. With --gpu they are flash-kmeans and Lloyd's method in
PyTorch, both in half precision, with the points already on the device. Peers make 25 iterations. Every time includes
labelling the points, and is the median of a few seeds. Objectives are percentages above the first peer's.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hyperlz
import numpy as np
from threadpoolctl import threadpool_limits

Fit = Callable[[int], Any]
"""From a seed to centres."""
Result = tuple[float, float]  # objective, milliseconds

ITERATIONS = 25
EFFORTS = (0.07, 0.1, 0.14, 0.18, 0.25, 0.35, 0.5, 1)


def cpu_peers(points: np.ndarray, k: int, threads: int) -> dict[str, Fit]:
    import faiss
    from sklearn.cluster import KMeans
    from superkmeans import SuperKMeans

    def by_faiss(seed: int) -> Any:
        model = faiss.Kmeans(points.shape[1], k, niter=ITERATIONS, seed=seed)
        model.train(points)
        model.index.search(points, 1)
        return model.centroids

    def by_superkmeans(seed: int) -> Any:
        settings = {"hierarchical": False, "iters": ITERATIONS, "sampling_fraction": 1.0, "early_termination": False}
        model = SuperKMeans(k, points.shape[1], n_threads=threads, seed=seed, **settings)
        centres = model.train(points)
        model.assign_training_points(points, centres)
        return centres

    def by_scikit_learn(seed: int) -> Any:
        return KMeans(k, init="random", n_init=1, max_iter=ITERATIONS, random_state=seed).fit(points).cluster_centers_

    faiss.omp_set_num_threads(threads)
    return {"FAISS": by_faiss, "SuperKMeans": by_superkmeans, "scikit-learn": by_scikit_learn}


def gpu_peers(points: Any, k: int) -> dict[str, Fit]:
    import torch
    from flash_kmeans import batch_kmeans_Euclid

    halves = points.half()

    def nearest(centres: Any) -> Any:
        narrow = centres.half()
        return torch.addmm(narrow.square().sum(1), halves, narrow.T, alpha=-2).argmin(1)

    def by_pytorch(seed: int) -> Any:
        torch.manual_seed(seed)
        centres = points[torch.randperm(len(points), device="cuda")[:k]]
        for _ in range(ITERATIONS):
            labels = nearest(centres)
            sizes = torch.bincount(labels, minlength=k)[:, None]
            centres = torch.where(sizes > 0, torch.zeros_like(centres).index_add_(0, labels, points) / sizes, centres)
        nearest(centres)
        return centres.cpu()

    def by_flash_kmeans(seed: int) -> Any:
        torch.manual_seed(seed)
        return batch_kmeans_Euclid(halves[None], k, max_iters=ITERATIONS, tol=0)[1][0].cpu()

    return {"PyTorch": by_pytorch, "flash-kmeans": by_flash_kmeans}


def measure(fit: Fit, points: Any, seeds: int) -> Result:
    runs = []
    for seed in range(seeds):
        start = time.perf_counter()
        centres = fit(seed)
        elapsed = 1000 * (time.perf_counter() - start)
        runs.append((-hyperlz.HSCM.from_centers(centres).score(points), elapsed))
    return statistics.median(run[0] for run in runs), statistics.median(run[1] for run in runs)


def compare(path: Path, k: int, args: argparse.Namespace, chart: Any) -> tuple[float, float]:
    """Returns how many times sooner hyperlz reaches the quickest peer's objective, and the default's time over its."""
    points = np.load(path)
    if args.gpu:
        import torch

        points = torch.asarray(points, device="cuda")
    fits = gpu_peers(points, k) if args.gpu else cpu_peers(points, k, args.threads)

    def ours(effort: float) -> Fit:
        settings = {"effort": effort, "n_jobs": args.threads, "device": None if args.gpu else "cpu"}
        return lambda seed: hyperlz.HSCM(k, random_state=seed, **settings).fit(points).cluster_centers_

    for fit in [*fits.values(), ours(1)] if args.gpu else []:
        fit(0)  # compiles kernels and fills pools
    peers = {name: measure(fit, points, args.seeds) for name, fit in fits.items()}
    curve = [measure(ours(effort), points, args.seeds) for effort in EFFORTS]
    first = next(iter(peers.values()))[0]
    objective, ms = min(peers.values(), key=lambda result: result[1])
    reached = next((run for run in curve if run[0] <= objective), (np.nan, np.nan))
    results = peers | {"hyperlz to the quickest's": reached, "hyperlz": curve[-1]}
    cells = (f"{name} {100 * (run[0] / first - 1):+.2f}% {run[1]:.1f} ms" for name, run in results.items())
    print(f"{path.stem} k={k}:", "; ".join(cells), flush=True)
    if chart:
        for name, runs in ({"hyperlz": curve} | {name: [run] for name, run in peers.items()}).items():
            chart.plot([run[1] for run in runs], [100 * (run[0] / first - 1) for run in runs], "o-", label=name)
        chart.set(title=f"{path.stem}, k = {k}", xscale="log", xlabel="ms", ylim=(None, 3))
    return ms / reached[1], curve[-1][1] / ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("problems", nargs="+", metavar="POINTS.npy:K")
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--plot", type=Path, help="an image to draw the curves in")
    args = parser.parse_args()
    charts = [None] * len(args.problems)
    if args.plot:
        import matplotlib.pyplot as plt

        plt.rcParams["svg.fonttype"] = "none"
        figure, grid = plt.subplots(1, len(charts), figsize=(3 * len(charts), 3), squeeze=False, layout="constrained")
        charts = list(grid[0])
    with threadpool_limits(args.threads):
        problems = [problem.split(":") for problem in args.problems]
        ratios = [compare(Path(path), int(k), args, chart) for (path, k), chart in zip(problems, charts, strict=True)]
    sooner, longer = np.exp(np.log(ratios).mean(axis=0))
    print(f"geometric means against the quickest peer: {sooner:.1f}x sooner; the default takes {longer:.2f}x its time")
    if args.plot:
        grid[0, 0].set_ylabel("% above the first peer's objective")
        grid[0, 0].legend()
        figure.savefig(args.plot, metadata={"Date": None})


if __name__ == "__main__":
    main()
