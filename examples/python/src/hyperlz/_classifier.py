"""Classifying texts and series."""

import os
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _core
from ._arrays import to_host
from ._estimator import SequenceEstimator
from ._reading import Path, existing
from ._running import Device, Progress


class LZClassifier(ClassifierMixin, SequenceEstimator):  # type: ignore[misc]
    """Classifies texts, genomes and series by their Lempel-Ziv distances to the training items.

    X is one of these:

    - a list, array or column of `str` or `bytes`;
    - an array of cases by instants, or of cases by channels by instants;
    - a list of arrays, each instants or channels by instants, which may differ in length;
    - a `Dataset`.

    Parameters
    ----------
    method : "ridge", "knn" or "knn-rows"
        Kernel ridge regression on the distances, a vote of the nearest items, or a vote by rows of distances.
    distance : str
        As for `hyperlz.distance_matrix`.
    n_neighbors : int
        The items that vote.
    weights : "equal", "inverse" or "similarity"
        Of their votes.
    n_landmarks : int, optional
        Measure against only this many training items. By default, ridge takes all of them up to 2,500.
    views : list of dict, optional
        The ways to turn a series into symbols, each with arguments of `hyperlz.symbolize`. By default most are
        learned alphabets. They are weighed by how well they tell the classes apart, and the best 32 are kept.
    random_state : int, RandomState or None
        Picks the landmarks, and the windows that alphabets are learned from.
    device, n_jobs, progress
        As for `hyperlz.complexity`. Arrays on a GPU are symbolized on the CPU, and results are NumPy arrays.

    Attributes
    ----------
    classes_ : ndarray
    model_ : object
        It holds the training items, and so does a pickle or a saved file.

    Examples
    --------
    >>> texts = ["the cat sat", "the cat sang", "1 + 22 = 23", "1 + 22 = 32"]
    >>> LZClassifier().fit(texts, ["words", "words", "sums", "sums"]).predict(["the cat"]).tolist()
    ['words']
    """

    def __init__(
        self,
        method: str = "ridge",
        *,
        distance: str = "lzd-symmetric",
        n_neighbors: int = 1,
        weights: str = "equal",
        n_landmarks: int | None = None,
        views: list[dict[str, Any]] | None = None,
        random_state: Any = 0,
        device: Device = None,
        n_jobs: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.method = method
        self.distance = distance
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.n_landmarks = n_landmarks
        self.views = views
        self.random_state = random_state
        self.device = device
        self.n_jobs = n_jobs
        self.progress = progress

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # scikit-learn's checks score it on two features, which make a series of two instants.
        tags.classifier_tags.poor_score = True
        return tags

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Train on the items and their classes."""
        cases = self._cases(X, reset=True)
        if y is None:
            raise ValueError("LZClassifier requires y to be passed, but the target y is None")
        labels = column_or_1d(to_host(y), warn=True)
        check_classification_targets(labels)
        if len(labels) != len(cases):
            raise ValueError(f"X has {len(cases)} items, but y has {len(labels)}")
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("y has only 1 class, but a classifier needs several")
        names = np.array([str(each) for each in classes], dtype=object)
        label_type = classes.dtype.name if classes.dtype.kind in "biuf" else ""
        self.model_ = _core.Model.train(
            self._call_options(), cases, names[numbers].tolist(), label_type, self._settings()
        )
        self.classes_: NDArray[Any] = classes
        return self

    def _scores(self, X: Any, *, as_probabilities: bool) -> NDArray[np.float64]:
        check_is_fitted(self)
        scores = self.model_.scores(self._call_options(), self._cases(X, reset=False), as_probabilities)
        column_of = {name: column for column, name in enumerate(self.model_.classes)}
        return scores[:, [column_of[str(each)] for each in self.classes_]]

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """A score for each item and class. With two classes, it is the second's less the first's."""
        scores = self._scores(X, as_probabilities=False)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """A probability for each item and class.

        For ridge it is a softmax of the scores, calibrated on leave-one-out scores. For a vote it is the class's share.
        """
        return self._scores(X, as_probabilities=True)

    def predict(self, X: Any) -> NDArray[Any]:
        """Each item's class."""
        best = self._scores(X, as_probabilities=False).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def distances(self, X: Any) -> NDArray[np.float32]:
        """The classifier's own distance from each item to each training item, for other models and for plots."""
        check_is_fitted(self)
        return self.model_.distances(self._call_options(), self._cases(X, reset=False))

    def save(self, path: Path) -> None:
        """Write a model file, which `load` and the command's ``predict`` read."""
        check_is_fitted(self)
        self.model_.save(os.fsencode(path))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a model file from `save`, or from the command's ``classify --model``."""
        model = _core.Model.load(existing(path))
        self = cls(**model.settings)
        self.model_ = model
        names = np.array(model.classes)
        self.classes_ = np.sort(
            names == "True" if model.label_type == "bool" else names.astype(model.label_type or str)
        )
        return self
