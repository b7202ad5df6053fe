"""Python objects as sequences of symbols, without a copy where their layout allows."""

import itertools
import math
import numbers
import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Array, Gpu, as_numpy, dtype_name, gpu_of, to_host
from ._dataset import Dataset
from ._running import Device, stays_on_gpu

Items: TypeAlias = Any
"""A list or other iterable of `bytes`, `str` or integer arrays, or an integer array with one item to a row."""

TEXT = (str, bytes, bytearray)


def as_collection(items: object, name: str) -> Any:
    """A list of the items, or an array of numbers."""
    if isinstance(items, list):
        return items
    if isinstance(items, Dataset):
        return items.items
    if gpu_of(items):
        return items
    if hasattr(items, "__array__") or isinstance(items, memoryview):
        array = as_numpy(items)
        if array.dtype.kind in "OSUT" and array.ndim == 2 and array.shape[1] == 1:
            array = array[:, 0]
        return array.tolist() if array.dtype.kind in "OSUT" and array.ndim != 0 else array
    if isinstance(items, (*TEXT, os.PathLike)):
        raise TypeError(f"{name} must be several items, such as a list; hyperlz.read gives those in a file")
    if isinstance(items, Mapping | Set) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list or an array, not {type(items).__name__}")
    return list(items)


def is_one_item(collection: Any) -> bool:
    if isinstance(collection, list):
        return bool(collection) and isinstance(collection[0], numbers.Number | np.bool_)
    return bool(collection.ndim == 1)


@dataclass
class Sides:
    """Rows, and perhaps columns, with symbols of one type."""

    parts: list[list[Any]]
    """For each side its texts, or its arrays, each of which is one item or has one to a row."""
    gpu: Gpu | None

    def lengths(self, side: int = 0) -> NDArray[np.int64]:
        parts = self.parts[side]
        if len(parts) == 1 and getattr(parts[0], "ndim", 1) == 2:
            return np.full(len(parts[0]), parts[0].shape[1], np.int64)
        return np.fromiter(map(len, parts), np.int64, len(parts))

    def on_host(self) -> tuple[tuple[Any, ...], ...]:
        return tuple(tuple(map(to_host, side) if self.gpu else side) for side in self.parts)

    def on_gpu(self, gpu: Gpu) -> list[tuple[object, NDArray[np.int64]]]:
        return [
            (gpu.lend(_end_to_end(side, gpu.library)), np.concatenate([[0], np.cumsum(self.lengths(number))]))
            for number, side in enumerate(self.parts)
        ]


def _end_to_end(arrays: list[Array], library: ModuleType) -> Array:
    flat = [array.reshape(-1) for array in arrays]
    return flat[0] if len(flat) == 1 else library.concatenate(flat)


def _narrow(flat: Array, library: ModuleType) -> Array:
    """Symbols of 32 bits at most. Only equality matters, so values may wrap round or become ranks."""
    if library is np and flat.dtype.kind == "f":
        raise TypeError("uint64 symbols cannot be compared with signed ones")
    if library is np and flat.dtype == np.int64 and (low := _core.as_bytes(flat)) is not None:
        return low[0]
    span = int(flat.max()) - int(flat.min()) if len(flat) else 0
    if span >= 2**32:
        flat = library.unique(flat, return_inverse=True)[1]
    dtype = library.uint8 if span < 2**8 else library.int16 if span < 2**16 else library.int32
    return library.asarray(flat, dtype=dtype)


def _of_one_type(arrays: list[Array], library: ModuleType) -> list[Array]:
    flat = _narrow(_end_to_end(arrays, library), library)
    ends = list(itertools.accumulate(math.prod(array.shape) for array in arrays))
    return [flat[begin:end].reshape(array.shape) for array, begin, end in zip(arrays, [0, *ends], ends, strict=False)]


def _symbols(item: object, gpu: Gpu | None, axes: int, name: str) -> Array:
    if gpu and gpu_of(item) != gpu:
        raise TypeError("the items must all be in host memory, or all be arrays of one library on one GPU")
    if gpu:
        array = gpu.dense(item)
    else:
        array = np.frombuffer(item, np.uint8) if isinstance(item, bytes | bytearray) else as_numpy(item)
    if not (dtype_name(array).startswith(("int", "uint", "bool")) if gpu else array.dtype.kind in "biu"):
        kind = dtype_name(array)
        if kind.startswith(("float", "bfloat")) and 0 in array.shape:
            return gpu.dense(array, "uint8") if gpu else array.astype(np.uint8)
        if kind.startswith(("float", "bfloat")):
            raise TypeError(f"{name} holds {kind} values, but symbols are integers; hyperlz.symbolize makes them")
        raise TypeError(f"{name} must be bytes, str or integers, not {item!r:.40}")
    if array.ndim != axes:
        raise ValueError(f"{name} must have {axes} {'axis' if axes == 1 else 'axes'}, but has {array.ndim}")
    return array if gpu or array.strides[-1] == array.itemsize else np.ascontiguousarray(array)


def as_sides(collections: dict[str, Any], device: Device) -> Sides:
    """`collections` are results of `as_collection`, by the names of their arguments."""
    types = {
        kind for side in collections.values() for kind in (set(map(type, side)) if isinstance(side, list) else {object})
    }
    if all(issubclass(kind, str) for kind in types) or all(issubclass(kind, bytes) for kind in types):
        return Sides(list(collections.values()), None)
    if types == {np.ndarray} and _core.are_ready(list(itertools.chain(*collections.values()))):
        return Sides(list(collections.values()), None)
    if any(issubclass(kind, str) for kind in types):
        other = next(kind.__name__ for kind in types if not issubclass(kind, str)).replace("object", "an array")
        raise TypeError(f"a str counts by characters, so it cannot be an item beside {other}")

    firsts = [side[0] if isinstance(side, list) and side else side for side in collections.values()]
    gpu = next(filter(None, map(gpu_of, firsts)), None) if stays_on_gpu(device) else None
    sides = []
    for name, side in collections.items():
        if not isinstance(side, list):
            sides.append([_symbols(side, gpu, 2, name)])
        elif gpu and not side:
            sides.append([gpu.empty((0, 0), "uint8")])
        else:
            sides.append([_symbols(item, gpu, 1, f"item {number} of {name}") for number, item in enumerate(side)])

    arrays = list(itertools.chain(*sides))
    if len({array.dtype for array in arrays}) > 1 or arrays[0].itemsize > 4:
        narrowed = iter(_of_one_type(arrays, gpu.library if gpu else np))
        sides = [list(itertools.islice(narrowed, len(side))) for side in sides]
    return Sides(sides, gpu)
