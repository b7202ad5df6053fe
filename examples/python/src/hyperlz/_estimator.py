"""What the estimators share."""

import numbers
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import validate_data

from . import _core
from ._arrays import Gpu, to_host
from ._cases import Cases
from ._dataset import Dataset
from ._items import TEXT, as_collection
from ._running import Device, Progress, call_options


class Estimator(BaseEstimator):  # type: ignore[misc]
    random_state: Any
    device: Device
    n_jobs: int | None
    progress: Progress

    def _call_options(self, data: Gpu | None = None) -> _core.CallOptions:
        return call_options(self.device, self.n_jobs, self.progress, data)

    def _settings(self) -> dict[str, Any]:
        """The parameters, and a seed. An integer `random_state` is the seed itself, as the command's --seed is."""
        seed = self.random_state
        if not isinstance(seed, numbers.Integral):
            seed = check_random_state(seed).randint(2**31)
        return {**self.get_params(deep=False), "seed": seed}


def _is_table(items: Any) -> bool:
    """Whether it is what scikit-learn calls X, with one number for each case and feature."""
    if not isinstance(items, list):
        return bool(items.ndim < 3)
    if not items or isinstance(items[0], numbers.Number):
        return True
    are_rows = all(isinstance(row, list | tuple) and len(row) == len(items[0]) for row in items)
    return are_rows and not any(isinstance(value, (*TEXT, list, tuple, np.ndarray)) for value in items[0][:1])


class SequenceEstimator(Estimator):
    """An estimator of texts and series."""

    def _cases(self, X: Any, *, reset: bool) -> Cases:
        if reset:
            for name in ("n_features_in_", "feature_names_in_"):
                self.__dict__.pop(name, None)
        if isinstance(X, Dataset):
            return Cases.of(X)
        X = to_host(X)
        items = X if issparse(X) else as_collection(X, "X")
        if _is_table(items):
            table = X if hasattr(X, "__array__") else items
            items = validate_data(self, table, reset=reset, dtype=np.float64, ensure_all_finite=False)
        return Cases.of(items)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags
