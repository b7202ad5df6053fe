"""What the learners take: texts or series, with what is known of their files."""

from dataclasses import dataclass, field
from typing import Any, Self

from ._dataset import Dataset
from ._items import TEXT
from ._series import as_blocks


@dataclass(frozen=True)
class Cases:
    parts: list[Any]
    """Texts, or arrays of cases by channels by instants."""
    are_series: bool
    names: list[str] | None = None
    traits: dict[str, Any] | None = None
    options: dict[str, Any] = field(default_factory=dict)
    model: Any = None

    def __len__(self) -> int:
        return sum(map(len, self.parts)) if self.are_series else len(self.parts)

    @classmethod
    def of(cls, items: Any) -> Self:
        """`items` is a `Dataset`, or a result of `as_collection`."""
        if isinstance(items, Dataset):
            plain = cls.of(items.items)
            return cls(plain.parts, plain.are_series, items.names, items._traits, items._options, items._model)
        if not isinstance(items, list) or not any(isinstance(item, TEXT) for item in items):
            return cls(as_blocks(items, "X"), True)
        kind = str if isinstance(items[0], str) else bytes | bytearray
        for number, item in enumerate(items):
            if not isinstance(item, kind):
                raise TypeError(f"the texts must all be str or all be bytes, but item {number} of X is {item!r:.40}")
        return cls([bytes(item) if isinstance(item, bytearray) else item for item in items], False)
