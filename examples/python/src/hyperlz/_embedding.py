"""Texts and series as points."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from . import _core
from ._estimator import SequenceEstimator
from ._running import Device, Progress


class LZEmbedding(ClassNamePrefixFeaturesOutMixin, TransformerMixin, SequenceEstimator):  # type: ignore[misc]
    """Turns texts, genomes and series into points, by classical scaling of their Lempel-Ziv distances.

    It takes the same X as `LZClassifier`. The axis of most spread is first.

    Parameters
    ----------
    n_components : int
        The dimensions, of which there are no more than landmarks. For clustering, twice the clusters works well.
    distance : str
        As for `hyperlz.distance_matrix`.
    normalize : bool
        Scale each point to length 1, which clusters better.
    n_landmarks : int, optional
        Measure against only this many training items. By default all are taken, or 1,500 of more than 2,500.
    views : list of dict, optional
        The ways to turn a series into symbols, each with arguments of `hyperlz.symbolize`. By default there are
        21, of which 12 are learned alphabets.
    random_state : int, RandomState or None
        Picks the landmarks, and the windows that alphabets are learned from.
    device, n_jobs, progress
        As for `LZClassifier`.

    Attributes
    ----------
    embedder_ : object
        It holds the landmarks, and so does a pickle.

    Examples
    --------
    >>> LZEmbedding(n_components=2).fit_transform(["the cat sat", "the cat sang", "1 + 22 = 23"]).shape
    (3, 2)
    """

    def __init__(
        self,
        n_components: int = 16,
        *,
        distance: str = "lzd-symmetric",
        normalize: bool = False,
        n_landmarks: int | None = None,
        views: list[dict[str, Any]] | None = None,
        random_state: Any = 0,
        device: Device = None,
        n_jobs: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.n_components = n_components
        self.distance = distance
        self.normalize = normalize
        self.n_landmarks = n_landmarks
        self.views = views
        self.random_state = random_state
        self.device = device
        self.n_jobs = n_jobs
        self.progress = progress

    def _fit(self, X: Any) -> NDArray[np.float64]:
        cases = self._cases(X, reset=True)
        self.embedder_, points = _core.Embedder.fit(self._call_options(), cases, self._settings(), bool(self.normalize))
        self._n_features_out = points.shape[1]
        return points

    def fit(self, X: Any, y: object = None) -> Self:
        """Find the axes. `y` is not used."""
        self._fit(X)
        return self

    def fit_transform(self, X: Any, y: object = None) -> NDArray[np.float64]:
        """`fit` and then `transform`, measuring the items only once."""
        return self._fit(X)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """One point for each item."""
        check_is_fitted(self)
        return self.embedder_.transform(self._call_options(), self._cases(X, reset=False), bool(self.normalize))
