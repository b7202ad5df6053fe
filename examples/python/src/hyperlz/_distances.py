"""Functions of pairs of items."""

import operator
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._arrays import Array, Gpu, as_numpy
from ._dataset import Dataset
from ._items import Items, Sides, as_collection, as_sides, is_one_item
from ._running import Device, Progress, call_options
from ._symbolize import symbolize


def _sides(rows: Items, columns: Items | None, device: Device) -> Sides:
    given = {"rows": rows} if columns is None else {"rows": rows, "columns": columns}
    if all(isinstance(side, Dataset) and side.has_series for side in given.values()):
        given = {name: symbolize(side, interleave=True, reference=columns) for name, side in given.items()}
    collections = {name: as_collection(side, name) for name, side in given.items()}
    for name, side in collections.items():
        if is_one_item(side):
            raise ValueError(f"{name} is one item, but must be a list of items or an array with one to a row")
    return as_sides(collections, device)


def _matrix_on_gpu(options: _core.CallOptions, sides: Sides, gpu: Gpu, distance: str, dtype: str) -> Array:
    out = gpu.empty((len(sides.lengths(0)), len(sides.lengths(-1))), dtype)
    _core.matrix_on_gpu(options, sides.on_gpu(gpu), distance, gpu.lend(out))
    return out


def pair_counts(
    rows: Items,
    columns: Items | None = None,
    *,
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Array:
    """c(XY), the complexity of each row item followed by each column item, as int32.

    With `complexity`, it gives any distance of your own. The arguments are those of `distance_matrix`.

    Examples
    --------
    >>> pair_counts(["abab", "abcd"]).tolist()
    [[3, 4], [6, 5]]
    """
    sides = _sides(rows, columns, device)
    options = call_options(device, n_jobs, progress, sides.gpu)
    if sides.gpu:
        return _matrix_on_gpu(options, sides, sides.gpu, "lzd", "int32")
    return _core.pair_counts(options, sides.on_host())


def distance_matrix(
    rows: Items,
    columns: Items | None = None,
    distance: str = "lzd",
    *,
    dtype: DTypeLike = np.float64,
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Array:
    """The exact distance from each row item to each column item.

    Parameters
    ----------
    rows, columns : list of bytes, str or integer arrays; an integer array with one item to a row; or a Dataset
        Without `columns`, the rows are measured against themselves. The series of a `Dataset` are first symbolized
        with the defaults of `symbolize`.
    distance : str
        "lzd", "lzd-symmetric", "cosine", "otu-d", "otu-d-star", "otu-d1", "otu-d1-star" or "otu-d1-star2".
        "lzd" is not symmetric, and an item is often a little above 0 from itself. "containment" is near 0 where the row
        is a fragment of the column. For nucleotides, "divergence" estimates the share of changed sites, and
        "jukes-cantor" the substitutions a site; both are infinite for a pair that is too far apart to tell.
    dtype : float64 or float32
    device, n_jobs, progress
        As for `complexity`.

    Returns
    -------
    An array of rows by columns, on the GPU if the items are there.

    Examples
    --------
    >>> distance_matrix(["abab"], ["abab", "abcd"]).tolist()
    [[0.0, 0.25]]
    """
    if (kind := np.dtype(dtype).name) not in ("float32", "float64"):
        raise ValueError(f"dtype must be float32 or float64, not {kind}")
    sides = _sides(rows, columns, device)
    options = call_options(device, n_jobs, progress, sides.gpu)
    if sides.gpu:
        return _matrix_on_gpu(options, sides, sides.gpu, distance, kind)
    return _core.distances(options, sides.on_host(), distance, kind == "float32")


def nearest_neighbors(
    rows: Items,
    columns: Items | None = None,
    *,
    k: int = 1,
    distance: str = "lzd-symmetric",
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> tuple[Array, Array]:
    """The `k` nearest column items of each row item, without keeping a matrix.

    Without `columns`, they are the nearest other rows. Of equal distances the earlier item is nearer. The other
    arguments are those of `distance_matrix`.

    Returns
    -------
    distances, indices : arrays of rows by `k`, nearest first, as in scikit-learn's ``kneighbors``

    Examples
    --------
    >>> distances, indices = nearest_neighbors(["the cat sat", "0123456789", "the cat sang"])
    >>> int(indices[0, 0])
    2
    """
    sides = _sides(rows, columns, device)
    if not 0 < operator.index(k) <= (others := max(0, len(sides.lengths(-1)) - (columns is None))):
        raise ValueError(f"cannot find {k} neighbors among {others} other items")
    options = call_options(device, n_jobs, progress, sides.gpu)
    if not (gpu := sides.gpu):
        return _core.neighbors(options, sides.on_host(), distance, k)
    distances, indices = (gpu.empty((len(sides.lengths()), k), dtype) for dtype in ("float64", "int32"))
    _core.neighbors_on_gpu(options, sides.on_gpu(gpu), distance, gpu.lend(distances), gpu.lend(indices))
    return distances, indices


def near_pairs(
    rows: Items,
    columns: Items | None = None,
    *,
    within: float,
    distance: str = "lzd-symmetric",
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> tuple[Array, Array]:
    """Exactly the pairs at a distance of at most `within`, and the pairs of equal items.

    For "lzd-symmetric" below 0.5, a bound spares most other pairs. Otherwise all are measured. Without `columns`, each
    pair of rows comes once, with the earlier row first. The other arguments are those of `distance_matrix`, but items
    on a GPU are copied to the host.

    Returns
    -------
    pairs, distances : a NumPy array with the two indices of each pair, in order, and one with their distances

    Examples
    --------
    >>> near_pairs(["the cat sat on a mat", "0123456789", "the cat sat on a hat"], within=0.2)[0].tolist()
    [[0, 2]]
    """
    sides = _sides(rows, columns, "cpu")
    return _core.pairs_within(call_options(device, n_jobs, progress), sides.on_host(), within, distance)


def dedupe(
    items: Items,
    *,
    within: float,
    distance: str = "lzd-symmetric",
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Array:
    """The index of each item's representative, which is near it. No two representatives are near each other.

    In order, an item represents itself unless an earlier representative is near it. The arguments are those of
    `near_pairs`.

    Examples
    --------
    >>> dedupe(["the cat sat on a mat", "0123456789", "the cat sat on a hat"], within=0.2).tolist()
    [0, 1, 0]
    """
    sides = _sides(items, None, "cpu")
    return _core.deduplicate(call_options(device, n_jobs, progress), sides.on_host(), within, distance)


def tree(
    items: Items,
    names: Iterable[Any] | None = None,
    *,
    distance: str | None = None,
    device: Device = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> str:
    """The neighbor-joining tree of the items, in Newick format.

    The leaves have `names`, or else the names in a `Dataset`, or else numbers from 0. The default distance is
    "jukes-cantor" for a `Dataset` of nucleotides in which no pair is saturated, and otherwise "lzd-symmetric". With
    ``distance="precomputed"``, `items` is a square matrix. The other arguments are those of `distance_matrix`.

    Examples
    --------
    >>> tree([[0, 3, 4], [3, 0, 5], [4, 5, 0]], "abc", distance="precomputed").strip()
    '(a:1,b:2,c:3);'
    """
    if names is None and isinstance(items, Dataset):
        names = items.names
    if distance != "precomputed" and not isinstance(items, Dataset):
        items = as_collection(items, "items")
    leaves = [str(name) for name in (range(len(items)) if names is None else names)]
    if len(leaves) != len(items):
        raise ValueError(f"there are {len(leaves)} names for {len(items)} items")
    if len(leaves) < 2:
        raise ValueError("a tree needs at least two items")
    if (commonest := Counter(leaves).most_common(1)[0])[1] > 1:
        raise ValueError(f"two leaves would be named {commonest[0]!r}")
    are_genomes = isinstance(items, Dataset) and items.has_nucleotides
    for name in [distance] if distance else ["jukes-cantor"] * are_genomes + ["lzd-symmetric"]:
        if name == "precomputed":
            found = items
        else:
            found = distance_matrix(items, None, name, device=device, n_jobs=n_jobs, progress=progress)
        distances = np.ascontiguousarray(as_numpy(found), np.float64)
        if not np.isinf(distances).any():
            break
    if distances.shape != (len(leaves), len(leaves)):
        raise ValueError(f"the distances must be a square matrix, not of shape {distances.shape}")
    if len(saturated := np.argwhere(np.isinf(distances))):
        first, second = saturated[0]
        raise ValueError(f"the distance from {leaves[first]!r} to {leaves[second]!r} is infinite")
    return _core.newick(call_options(n_jobs=n_jobs), distances, leaves)
