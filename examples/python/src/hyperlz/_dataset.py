"""What is read from files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Dataset(Sequence[Any]):
    """Items that were read from files. It is a sequence of them, and can be given wherever items are.

    Attributes
    ----------
    items : list
        `bytes`, `str` if they were read by characters, or series as read-only arrays of channels by instants.
    names : list of str
    labels : ndarray of str, or None
    groups : ndarray, or None
        Each item's subject, file or recording, for scikit-learn's ``GroupKFold``.
    channels : list of str
        Their names, if the files gave any.
    notes : list of str
        What the reader used, left out or filled in.
    """

    items: list[Any]
    names: list[str]
    labels: NDArray[Any] | None
    groups: NDArray[Any] | None
    channels: list[str]
    notes: list[str]
    _traits: dict[str, Any] = field(kw_only=True)
    _options: dict[str, Any] = field(kw_only=True)
    _model: Any = field(kw_only=True, default=None)
    """The classifier's model whose options `_options` add to, if the files were read like one."""

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: Any) -> Any:
        return self.items[index]

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} items: {'; '.join(self.notes)}>"

    @property
    def has_series(self) -> bool:
        """Whether the items are series of numbers."""
        return not isinstance(self.items[0], bytes | str)

    @property
    def has_nucleotides(self) -> bool:
        """Whether the items are nucleotides, each followed by its reverse complement."""
        return bool(self._traits["has_nucleotides"])


@dataclass(frozen=True, eq=False)
class Points:
    """Points that were read from a file, one to a row of `values`. Each list is empty if the file gave none."""

    values: NDArray[Any]
    names: list[str]
    labels: list[str]
    columns: list[str]
    notes: list[str]
