"""Series into symbols."""

import itertools
from typing import Any

import numpy as np

from . import _core
from ._arrays import as_numpy, gpu_of
from ._items import as_collection, is_one_item
from ._running import call_options
from ._series import as_blocks


def _cases(series: object, name: str) -> tuple[Any, bool]:
    """The cases, and whether there was a lone one."""
    cases = as_collection(series, name)
    return (as_numpy(cases)[np.newaxis], True) if is_one_item(cases) else (cases, False)


def symbolize(
    series: Any,
    scheme: str = "quantile",
    *,
    bins: int | None = None,
    block: int = 1,
    differences: int = 0,
    order: int | None = None,
    delay: int = 1,
    span: float = 0.0,
    norm: str = "none",
    interleave: bool = False,
    reference: Any = None,
    n_jobs: int | None = None,
) -> Any:
    """Turn series of numbers into integer symbols.

    Parameters
    ----------
    series : array or list of arrays
        Time is the last axis. An array is one series, cases by instants, or cases by channels by instants. A list
        holds cases, which may differ in length.
    scheme : str
        "quantile" cuts each channel's values, over all cases, into `bins` equal parts. "median" and "mean" give 1 above
        the series' own. "sax" standardizes each series, and takes equally likely `bins` of a normal distribution.
        "ordinal" numbers the order of `order` values that are `delay` apart. "paper" is the LZD paper's equal `bins`.
        "learned" clusters windows of `order` values into `bins` shapes, and writes each window as its nearest. It joins
        up to 8 channels, and so needs `interleave` if there are several.
    bins, order : int, optional
        By default 10 and 3, or 16 and 8 for "learned".
    block : int
        Take means of this many instants first.
    differences : int
        Then take changes instead of levels, this many times.
    span : float
        Of a learned window, on a log scale: at 0 its values are neighbors, and at 1 they cover a whole series.
    norm : "none", "level", "size" or "both"
        What a learned symbol does not see of its window: its mean, its length as a vector, or both.
    interleave : bool
        Join a case's channels into one item, each with its own symbols, as `distance_matrix` needs.
    reference : like `series`, optional
        Learn the bins from these series instead, such as a training set.
    n_jobs : int, optional
        CPU threads.

    Returns
    -------
    Symbols of uint8 or uint16, laid out as `series` is. The work is done on the CPU, but an array from a GPU gets its
    result there.

    Examples
    --------
    >>> symbolize([0.1, 0.9, 0.4, 0.7], "median").tolist()
    [0, 1, 0, 1]
    """
    cases, is_lone = _cases(series, "series")
    blocks = as_blocks(cases, "series")
    settings = {
        "scheme": scheme,
        "block": block,
        "differences": differences,
        "delay": delay,
        "span": span,
        "norm": norm,
    }
    symbols, offsets = _core.symbolize(
        call_options(n_jobs=n_jobs),
        blocks,
        None if reference is None else as_blocks(_cases(reference, "reference")[0], "reference"),
        settings | {name: value for name, value in (("bins", bins), ("order", order)) if value is not None},
        bool(interleave),
    )
    rows = 1 if interleave else blocks[0].shape[1]
    if isinstance(cases, list):
        parts = [symbols[0, begin:end] for begin, end in itertools.pairwise(offsets[::rows].tolist())]
        return [
            part if interleave or np.ndim(case) == 1 else part.reshape(rows, len(part) // rows)
            for part, case in zip(parts, cases, strict=True)
        ]
    leading = () if is_lone else cases.shape[:1] if interleave else cases.shape[:-1]
    result = symbols.reshape(*leading, int(offsets[1]))
    return gpu.upload(result) if (gpu := gpu_of(series)) else result
