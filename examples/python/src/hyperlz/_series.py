"""Python objects as series of numbers, in aeon's order: cases, channels, time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_numpy


def _numbers(values: object, name: str) -> NDArray[np.float64]:
    array = as_numpy(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype} values")
    return np.require(array, np.float64, "A")


def as_blocks(collection: Any, name: str) -> list[NDArray[np.float64]]:
    """Arrays of cases by channels by instants, from an array of cases or a list of them."""
    if not isinstance(collection, list):
        array = _numbers(collection, name)
        if array.ndim not in (2, 3):
            raise ValueError(
                f"{name} must be cases by instants, or by channels and instants, not of shape {array.shape}"
            )
        blocks = [array if array.ndim == 3 else array[:, np.newaxis]]
    else:
        blocks = []
        for number, case in enumerate(collection):
            array = _numbers(case, f"series {number} of {name}")
            if array.ndim not in (1, 2):
                raise ValueError(f"series {number} of {name} must be instants, or channels by instants")
            blocks.append(array[np.newaxis] if array.ndim == 2 else array[np.newaxis, np.newaxis])
    if not blocks or not len(blocks[0]):
        raise ValueError(f"{name} holds no series")
    for number, block in enumerate(blocks):
        if block.size == 0:
            raise ValueError(f"series {number} of {name} is empty")
        if block.shape[1] != blocks[0].shape[1]:
            raise ValueError(
                f"series {number} of {name} has {block.shape[1]} channels, but the first has {blocks[0].shape[1]}; "
                "a series is channels by instants"
            )
    return blocks
