"""Files, read as the command reads them."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import numpy as np

from . import _core
from ._cases import Cases
from ._dataset import Dataset, Points
from ._running import call_options

if TYPE_CHECKING:
    from ._classifier import LZClassifier

Path: TypeAlias = str | bytes | os.PathLike[str]


class ReadOptions(TypedDict, total=False):
    format: str
    label: str | int
    field: str
    labels: Path
    group: str | int
    groups: Path
    columns: Iterable[str | int]
    separator: str
    header: bool
    window: int
    step: int
    missing: str
    axes: str
    by_file: bool
    both_strands: bool
    as_written: bool
    characters: bool


def existing(path: Path) -> bytes:
    """The path, or `FileNotFoundError`."""
    os.stat(path)
    return os.fsencode(os.path.abspath(path) if os.fsencode(path) == b"-" else path)


def _plain(options: ReadOptions) -> dict[str, Any]:
    plain: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    for name in plain.keys() & {"labels", "groups"}:
        plain[name] = existing(plain[name])
    if "columns" in plain:
        columns = plain["columns"]
        plain["columns"] = columns.split(",") if isinstance(columns, str) else [str(column) for column in columns]
    if plain.get("separator", ",") not in (",", ";", "\t", " ", "|"):
        raise ValueError(f"separator must be a comma, semicolon, tab, blank or bar, not {plain['separator']!r}")
    return plain


def read(
    path: Path | Iterable[Path],
    *,
    like: "Dataset | LZClassifier | None" = None,
    n_jobs: int | None = None,
    **options: Unpack[ReadOptions],
) -> Dataset:
    """Read texts, genomes or series from files and folders, as the command does.

    Parameters
    ----------
    path : path, or list of paths
    like : Dataset or fitted LZClassifier, optional
        Read new files as those items were read, so that they can be compared: with the same options, channels and
        strands.
    n_jobs : int, optional
        CPU threads.
    **options
        The command's options for reading, with an underscore for a hyphen: format, field, label, labels, group,
        groups, columns, separator, header, window, step, missing, axes, by_file, both_strands, as_written and
        characters. Columns are names, or numbers from 1.

    Notes
    -----
    Nucleotides are followed by their reverse complement, unless ``as_written=True``.
    """
    paths = [existing(each) for each in ([path] if isinstance(path, str | bytes | os.PathLike) else path)]
    settings = _plain(options)
    running = call_options(n_jobs=n_jobs)
    model = like._model if isinstance(like, Dataset) else getattr(like, "model_", None)
    if model is not None:
        if isinstance(like, Dataset):
            settings = {key: like._options[key] for key in like._options.keys() - {"labels", "groups"}} | settings
        found = model.read(running, paths, settings)
    elif like is None:
        found = _core.read(running, paths, settings, None)
    elif isinstance(like, Dataset):
        found = _core.read(running, paths, settings, Cases.of(like))
        settings = like._options | settings
    else:
        raise TypeError(f"like must be a Dataset or a fitted LZClassifier, not {like!r:.40}")
    if not found["items"]:
        raise ValueError(f"{', '.join(map(os.fsdecode, paths))}: there are no items")

    # A file or subject is a group only if it has several items.
    origins = found["origins"] if len(set(found["origins"])) < len(found["origins"]) else []
    groups = next((np.asarray(each) for each in (found["groups"], origins, found["recordings"]) if len(each)), None)
    return Dataset(
        found["items"],
        found["names"],
        np.array(found["labels"]) if any(found["labels"]) else None,
        groups,
        found["traits"]["channels"],
        found["notes"],
        _traits=found["traits"],
        _options=settings,
        _model=model,
    )


def read_points(path: Path, **options: Unpack[ReadOptions]) -> Points:
    """Read points from a table, a .npy file or a TSPLIB file, as the command does for clustering.

    The options are those of `read` that apply to tables.
    """
    return Points(**_core.read_points(call_options(), existing(path), _plain(options)))
