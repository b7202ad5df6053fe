"""The complexity of items by themselves."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, gpu_of, to_host
from ._items import TEXT, Items, Sides, as_collection, as_sides, is_one_item
from ._running import Device, Progress, call_options


def _lay_out(x: Items, axis: int, device: Device) -> tuple[Sides, tuple[int, ...]]:
    """The items, and the shape of a result that has one value for each."""
    items = [x] if isinstance(x, TEXT) else as_collection(x, "x")
    if isinstance(items, list) and not is_one_item(items):
        if axis != -1:
            raise ValueError("axis applies only to an array")
        return as_sides({"x": items}, device), () if isinstance(x, TEXT) else (len(items),)
    library = gpu.library if (gpu := gpu_of(items)) else np
    array: Array = items if gpu else np.asarray(items)
    if not -array.ndim <= operator.index(axis) < array.ndim:
        raise ValueError(f"x has no axis {axis}")
    if axis != -1:
        array = library.moveaxis(array, axis, -1)
    *shape, length = array.shape
    return as_sides({"x": array.reshape(math.prod(shape), length)}, device), tuple(shape)


def _count(sides: Sides, size: int, options: _core.CallOptions) -> Array:
    if not sides.gpu:
        return _core.complexities(options, sides.on_host())
    counts = sides.gpu.empty((size,), "int32")
    _core.complexities_on_gpu(options, sides.on_gpu(sides.gpu), sides.gpu.lend(counts))
    return counts


def complexity(
    x: Items, *, axis: int = -1, device: Device = None, n_jobs: int | None = None, progress: Progress = False
) -> Any:
    """The number of phrases in the exhaustive history of Lempel and Ziv (1976).

    Parameters
    ----------
    x : bytes, str, integer array, or a list of them
        One item or many. A `str` counts by characters.
    axis : int
        The axis of an array along which its items run.
    device : None, "cpu", "cuda", "cuda:N" or "auto"
        None runs where the data is. "auto" takes a GPU for a job that repays it.
    n_jobs : int, optional
        CPU threads. By default all, up to ``OMP_NUM_THREADS``.
    progress : bool or callable
        True shows it on standard error. A callable gets the fraction done, and cancels by raising.

    Returns
    -------
    An `int` for one item. Otherwise an array of int32 without `axis`, on the GPU if `x` is there.

    Examples
    --------
    >>> complexity("éèéè")
    3
    >>> complexity(np.array([[0, 0, 0, 0], [0, 1, 1, 0]]))
    array([2, 3], dtype=int32)
    """
    sides, shape = _lay_out(x, axis, device)
    counts = _count(sides, math.prod(shape), call_options(device, n_jobs, progress, sides.gpu))
    return counts.reshape(shape) if shape else int(counts[0])


def normalized_complexity(
    x: Items,
    *,
    alphabet_size: int | None = None,
    axis: int = -1,
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Any:
    """c·log_k(n)/n for c phrases in n symbols. It is near 1 for random symbols.

    k is `alphabet_size`, or else the number of distinct symbols in the item, and 2 at least. Give it when windows of
    one signal are to be compared. The other arguments are those of `complexity`, and the result is a `float` or an
    array of float64.

    Examples
    --------
    >>> normalized_complexity("1001111011000010")
    1.5
    """
    if alphabet_size is not None and operator.index(alphabet_size) < 1:
        raise ValueError(f"alphabet_size must be at least 1, not {alphabet_size}")
    sides, shape = _lay_out(x, axis, device)
    counts = to_host(_count(sides, math.prod(shape), call_options(device, n_jobs, progress, sides.gpu)))
    if alphabet_size is None:
        alphabets = _core.alphabet_sizes(call_options(n_jobs=n_jobs), sides.on_host())
    else:
        alphabets = np.full(len(counts), alphabet_size, np.int64)
    values = _core.normalize(counts.astype(np.int64), sides.lengths(), alphabets).reshape(shape)
    if not shape:
        return float(values)
    return sides.gpu.upload(values) if sides.gpu else values


def phrase_boundaries(item: Any) -> NDArray[np.int64]:
    """Where each phrase of one item starts, and then the item's length.

    Examples
    --------
    >>> phrase_boundaries("0001101001000101").tolist()
    [0, 1, 4, 6, 9, 13, 16]
    """
    return _core.boundaries(call_options(), as_sides({"the items": [item]}, "cpu").on_host()).view(np.int64)
