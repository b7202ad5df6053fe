#!/usr/bin/env python3
"""Draws docs/performance.svg from the tables in docs/performance.md. Needs Matplotlib."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

DOCS = Path(__file__).resolve().parent.parent / "docs"
OURS, PEER = "#1f5fa8", "#b9bec6"


def table(heading: str, *columns: str) -> tuple[list[str], np.ndarray]:
    """The rows' names, and the first number in some columns, of the table whose header starts with `heading`."""
    text = (DOCS / "performance.md").read_text()
    lines = text[text.index(f"| {heading} |") :].split("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    cells = {row[0].strip("`"): [re.match(r"[−\d.,]+", row[header.index(name)]) for name in columns] for row in rows}
    known = {
        name: [float(cell[0].replace("−", "-").replace(",", "")) for cell in row]
        for name, row in cells.items()
        if all(row)
    }
    return list(known), np.array(list(known.values())).T


def bars(axes: plt.Axes, title: str, names: list[str], series: dict[str, np.ndarray]) -> None:
    height = 0.8 / len(series)
    for number, (label, values) in enumerate(series.items()):
        drawn = axes.barh(
            np.arange(len(names)) + number * height, values, height, label=label, color=(OURS, PEER)[number]
        )
        axes.bar_label(drawn, fmt="%g", fontsize=6, padding=2)
    axes.set_yticks(np.arange(len(names)) + 0.4 - height / 2, names)
    axes.invert_yaxis()
    axes.set_title(title, loc="left", fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, ncols=2, loc="upper left", bbox_to_anchor=(0, -0.05))


def main() -> None:
    plt.rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "hyperlz"})
    figure, (lz, clustering, classifying) = plt.subplots(1, 3, figsize=(11, 5), layout="constrained")
    names, (speedups,) = table("Input", "Zen 3 against the baseline")
    bars(lz, "Matrix on one core:\ntimes as fast as libdivsufsort", names, {"hyperlz": speedups})
    lz.set(xscale="log", xlim=(1, 4000))
    names, (ours, peer) = table("Points, k", "hyperlz", "scikit-learn")
    bars(
        clustering,
        "Clustering:\n% above the best known (less is better)",
        names,
        {"hyperlz": ours, "scikit-learn": peer},
    )
    clustering.set_xlim(left=-1)
    names, (ours, peer) = table("Sets", "hyperlz", "MiniRocket")
    bars(classifying, "Classifying series:\n% right", names, {"hyperlz": ours, "MiniRocket": peer})
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
