"""Exact Lempel-Ziv (1976) distances, and the classifier, embedding and clustering that are built on them."""

import importlib
from typing import TYPE_CHECKING

from . import _core
from ._complexity import complexity, normalized_complexity, phrase_boundaries
from ._dataset import Dataset, Points
from ._distances import dedupe, distance_matrix, near_pairs, nearest_neighbors, pair_counts, tree
from ._reading import read, read_points
from ._running import gpu_count, release
from ._symbolize import symbolize

if TYPE_CHECKING:
    from ._classifier import LZClassifier
    from ._embedding import LZEmbedding
    from ._hscm import HSCM

__version__: str = _core.version
__all__ = [
    "HSCM",
    "Dataset",
    "LZClassifier",
    "LZEmbedding",
    "Points",
    "complexity",
    "dedupe",
    "distance_matrix",
    "gpu_count",
    "near_pairs",
    "nearest_neighbors",
    "normalized_complexity",
    "pair_counts",
    "phrase_boundaries",
    "read",
    "read_points",
    "release",
    "symbolize",
    "tree",
]

# Importing scikit-learn takes a second, so the estimators load when they are first used.
_ESTIMATORS = {"HSCM": "._hscm", "LZClassifier": "._classifier", "LZEmbedding": "._embedding"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> type:
        if name not in _ESTIMATORS:
            raise AttributeError(f"module 'hyperlz' has no attribute {name!r}")
        return getattr(importlib.import_module(_ESTIMATORS[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
