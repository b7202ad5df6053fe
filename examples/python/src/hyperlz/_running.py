"""Where a call runs, and how it shows its progress."""

import operator
import os
import re
import sys
import threading
from collections.abc import Callable
from typing import TypeAlias

from . import _core
from ._arrays import Gpu

Device: TypeAlias = object
"""None, "cpu", "cuda", "cuda:1", "cuda:0,1", "auto", or a ``torch.device``."""

Progress: TypeAlias = bool | Callable[[float], object]
"""True for a line on standard error, or a callable that gets the fraction done."""


def gpu_count() -> int:
    """The number of GPUs that hyperlz can use. It is 0 without a driver, or if hyperlz was built without CUDA."""
    return _core.count_gpus()


def release() -> None:
    """End the threads and free the GPU memory that hyperlz keeps between calls."""
    _core.release_executors()


def _threads(n_jobs: int | None) -> int:
    available = _core.available_threads()
    if n_jobs is None:
        # joblib sets this in its workers, so that together they do not take more than all cores.
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return max(1, min(available, int(limit))) if limit.isdecimal() else available
    if not 0 < abs(count := operator.index(n_jobs)) <= 4096:
        raise ValueError(f"n_jobs must be None, or from 1 to 4096 threads, or -1 for all, not {n_jobs}")
    return count if count > 0 else max(1, available + 1 + count)


def _gpus(device: Device, data: Gpu | None) -> list[int]:
    name = "auto" if device is None else str(device)
    if name == "cpu":
        return []
    if name == "auto":
        return [data.index] if data else []
    if name in ("cuda", "gpu"):
        return [data.index if data else 0]
    if not re.fullmatch(r"cuda:\d{1,4}(,\d{1,4})*", name, re.ASCII):
        raise ValueError(f"device must be None, 'cpu', 'cuda', 'cuda:1', 'cuda:0,1' or 'auto', not {device!r}")
    ids = [int(part) for part in name.removeprefix("cuda:").split(",")]
    if data and data.index != ids[0]:
        raise ValueError(f"the data is on GPU {data.index}, so that must be the first of {name!r}")
    return ids


def _show(fraction: float) -> None:
    print(f"\rhyperlz: {fraction:4.0%}", end="\n" if fraction == 1 else "", file=sys.stderr, flush=True)


def stays_on_gpu(device: Device) -> bool:
    """Whether data on a GPU is used there."""
    return str(device) != "cpu"


def call_options(
    device: Device = None, n_jobs: int | None = None, progress: Progress = False, data: Gpu | None = None
) -> _core.CallOptions:
    """`data` is where the inputs are."""
    gpus = _gpus(device, data)
    return _core.CallOptions(
        gpus,
        not gpus and str(device) == "auto",
        _threads(n_jobs),
        progress if callable(progress) else _show if progress else None,
        threading.current_thread() is threading.main_thread(),
    )
