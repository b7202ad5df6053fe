"""Clustering of points."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from . import _core
from ._arrays import Array, Gpu, as_numpy, bfloat16_bits, dtype_name, gpu_of, to_host
from ._estimator import Estimator
from ._running import Device, Progress, stays_on_gpu


def _doubles(values: object) -> NDArray[np.float64]:
    return np.require(as_numpy(values), np.float64, ["C", "A"])


def _weights(sample_weight: ArrayLike | None, count: int) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    weights = _doubles(sample_weight)
    if weights.shape not in ((), (count,)):
        raise ValueError(f"sample_weight must have shape ({count},), not {weights.shape}")
    return weights if weights.ndim else np.full(count, weights)


class HSCM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, Estimator):  # type: ignore[misc]
    """The Hyperbolic Smoothing Clustering Method. It minimizes the objective of ``KMeans``, and can take its place.

    Points of float16, bfloat16, float32 or float64 are used as they are, and other types are converted. If they are a
    PyTorch or CuPy array on a GPU, they are used there, and the arrays that come back are of the same kind.

    Parameters
    ----------
    n_clusters : int
    init : array of shape (n_clusters, n_features), optional
        Centres to start from.
    spherical : bool
        Cluster by cosine similarity: every method takes the points and centres at unit length.
    effort : float
        The length of the search, in proportion. It takes the place of ``n_init``. 0 is one descent.
    time_limit : float, optional
        Seconds after which the search ends with its best solution.
    method : "search" or "paper"
        "paper" is the published method: one descent through a fixed schedule.
    random_state : int, RandomState or None
        An integer gives the same result on any number of threads.
    device, n_jobs, progress
        As for `hyperlz.complexity`.

    Attributes
    ----------
    cluster_centers_ : array of float64, of shape (n_clusters, n_features)
    labels_ : array of int32
        Each point's nearest centre, as `predict` gives it.
    inertia_ : float
        The weighted sum of the squared distances from the points to their centres.
    n_iter_ : int
        The passes that the search made over the points or their summary.

    Examples
    --------
    >>> HSCM(n_clusters=2).fit([[0], [1], [10], [11]]).inertia_
    1.0
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: ArrayLike | None = None,
        spherical: bool = False,
        effort: float = 1.0,
        time_limit: float | None = None,
        method: str = "search",
        random_state: Any = None,
        device: Device = None,
        n_jobs: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.spherical = spherical
        self.effort = effort
        self.time_limit = time_limit
        self.method = method
        self.random_state = random_state
        self.device = device
        self.n_jobs = n_jobs
        self.progress = progress

    def _points(self, X: Any, *, reset: bool) -> tuple[Array, Gpu | None]:
        if (gpu := gpu_of(X)) and stays_on_gpu(self.device):
            if X.ndim != 2 or dtype_name(X).startswith("complex"):
                raise ValueError(f"X must be real numbers with 2 axes, not {dtype_name(X)} of shape {tuple(X.shape)}")
            validate_data(self, X, reset=reset, skip_check_array=True)
            return gpu.dense(X, None if dtype_name(X).endswith(("float16", "float32")) else "float64"), gpu
        bits = bfloat16_bits(X)
        given, kinds = (to_host(X), [np.float64, np.float32, np.float16]) if bits is None else (bits, [np.uint16])
        # The first pass over the points finds any that are not finite.
        points = validate_data(self, given, reset=reset, dtype=kinds, ensure_all_finite=False)
        are_rows_dense = points.strides[1] == points.itemsize and points.strides[0] >= points[0].nbytes
        return np.require(points, requirements=["A"] if are_rows_dense else ["C", "A"]), None

    def fit(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Find the centres. `y` is not used."""
        points, gpu = self._points(X, reset=True)
        if isinstance(self.init, str):
            raise ValueError(f"init must be None or an array of centres, not {self.init!r}")
        start = None if self.init is None else _doubles(self.init)
        if start is not None and start.ndim != 2:
            raise ValueError(f"init must have one centre to a row, not the shape {start.shape}")
        on_gpu = gpu.empty((len(points),), "int32") if gpu else None
        centres, labels, self.inertia_, occupied, self.n_iter_ = _core.cluster(
            self._call_options(gpu),
            gpu.lend(points) if gpu else points,
            self._settings(),
            _weights(sample_weight, len(points)),
            start,
            gpu.lend(on_gpu) if gpu else None,
        )
        self.cluster_centers_: Array = gpu.upload(centres) if gpu else centres
        self.labels_: Array = on_gpu if gpu else labels
        self._n_features_out = len(centres)
        if occupied < len(centres):
            message = f"only {occupied} of the {len(centres)} clusters have points; X may have too few distinct ones"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    @classmethod
    def from_centers(cls, centers: ArrayLike, **parameters: Any) -> Self:
        """An estimator with these centres, such as the command's --centers, to assign new points to."""
        rows = check_array(to_host(centers), dtype=np.float64, order="C", copy=True, input_name="centers")
        estimator = cls(len(rows), **parameters)
        estimator.cluster_centers_ = rows
        estimator._n_features_out, estimator.n_features_in_ = rows.shape
        return estimator

    def _measure(self, X: Any, call: Callable[..., Array], row_shape: tuple[int, ...], dtype: str) -> Array:
        """A result for each point, where the points are."""
        points, gpu = self._points(X, reset=False)
        centres = _doubles(self.cluster_centers_)
        if not gpu:
            return call(self._call_options(), points, centres, bool(self.spherical), None)
        out = gpu.empty((len(points), *row_shape), dtype)
        call(self._call_options(gpu), gpu.lend(points), centres, bool(self.spherical), gpu.lend(out))
        return out

    def predict(self, X: Any) -> Array:
        """Each point's nearest centre, the first of equals."""
        check_is_fitted(self)
        return self._measure(X, _core.predict, (), "int32")

    def transform(self, X: Any) -> Array:
        """The Euclidean distance from each point to each centre, as float64."""
        check_is_fitted(self)
        return self._measure(X, _core.transform, (len(self.cluster_centers_),), "float64")

    def score(self, X: Any, y: object = None, sample_weight: ArrayLike | None = None) -> float:
        """The objective of the centres on these points, negated so that higher is better."""
        check_is_fitted(self)
        points, gpu = self._points(X, reset=False)
        return -_core.objective(
            self._call_options(gpu),
            gpu.lend(points) if gpu else points,
            _doubles(self.cluster_centers_),
            bool(self.spherical),
            _weights(sample_weight, len(points)),
        )
