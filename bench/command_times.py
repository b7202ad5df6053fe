#!/usr/bin/env python3
"""Times every subcommand as a whole process, reading and writing included, on generated inputs of many kinds.

Each column is one set of options. Cells are the least seconds of a few runs.
"""

import argparse
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

Rng = np.random.Generator
Maker = Callable[[Path, Rng, int], None]


def letters(rng: Rng, alphabet: bytes, length: int) -> bytes:
    shares = 1 / np.arange(3, len(alphabet) + 3)
    return rng.choice(np.frombuffer(alphabet, np.uint8), length, p=shares / shares.sum()).tobytes()


def tweets(path: Path, rng: Rng, count: int) -> None:
    words = [letters(rng, b"etaoinshrdlucmfwypvbgkqjxzTISA.,!?#@0123", size) for size in rng.integers(2, 10, 20_000)]
    with path.open("wb") as file:
        for topic in rng.integers(4, size=count):
            ranks = rng.zipf(1.2, rng.integers(4, 36))
            file.write(
                b"%d\t%s\n"
                % (topic, b" ".join(words[(rank + 5000 * topic * (rank > 20)) % len(words)] for rank in ranks))
            )


def sources(path: Path, rng: Rng, count: int) -> None:
    headers = sorted(
        file for file in Path("/usr/include").rglob("*.h") if file.is_file() and file.stat().st_size < 100_000
    )
    path.mkdir()
    for number, choice in enumerate(rng.choice(len(headers), count, replace=count > len(headers))):
        (path / str(number)).write_bytes(headers[choice].read_bytes())


def records(alphabet: bytes, length: Callable[[Rng], int]) -> Maker:
    def write(path: Path, rng: Rng, count: int) -> None:
        path.write_bytes(
            b"".join(b">%d\n%s\n" % (number, letters(rng, alphabet, length(rng))) for number in range(count))
        )

    return write


def tiny_files(path: Path, rng: Rng, count: int) -> None:
    path.mkdir()
    for number, row in enumerate(rng.integers(97, 123, (count, 20), np.uint8)):
        (path / str(number)).write_bytes(row[: 8 + number % 13].tobytes())


def series(channels: int, length: int) -> Maker:
    def write(path: Path, rng: Rng, count: int) -> None:
        with path.open("w") as file:
            file.write("@classLabel true 0 1 2\n@data\n")
            for label in rng.integers(3, size=count):
                waves = np.sin(np.arange(length) * (0.1 + 0.02 * label) + rng.uniform(0, 7, (channels, 1)))
                rows = (waves + rng.standard_normal(waves.shape)).round(3).tolist()
                file.write(":".join(",".join(map(str, row)) for row in rows) + f":{label}\n")

    return write


def points(dimensions: int) -> Maker:
    def write(path: Path, rng: Rng, count: int) -> None:
        centres = 3 * rng.standard_normal((50, dimensions), np.float32)
        np.save(path, centres[rng.integers(50, size=count)] + rng.standard_normal((count, dimensions), np.float32))

    return write


# By file name: how to make it, and its number of items at a scale of 1.
INPUTS: dict[str, tuple[Maker, int]] = {
    "tweets.txt": (tweets, 2000),
    "sources": (sources, 300),
    "proteins.fasta": (records(b"LAGVESIKRDTPNQFYMHCW", lambda rng: int(rng.lognormal(5.7, 0.7))), 1000),
    "huge.fasta": (records(b"ATCG", lambda rng: 10_000_000), 2),
    "query.fasta": (records(b"LAGVESIKRDTPNQFYMHCW", lambda rng: 300), 0),
    "library.fasta": (records(b"LAGVESIKRDTPNQFYMHCW", lambda rng: 300), 10_000),
    "tiny": (tiny_files, 5000),
    "eeg.ts": (series(1, 4000), 200),
    "channels.ts": (series(48, 100), 60),
    "points3.npy": (points(3), 100_000),
    "points20.npy": (points(20), 20_000),
    "points1000.npy": (points(1000), 2000),
}

COMMANDS = [
    "matrix tweets.txt --format labeled-lines -o out.csv",
    "matrix sources -o out.npy",
    "matrix proteins.fasta -o out.npy",
    "matrix huge.fasta --as-written -o out.npy",
    "matrix eeg.ts --symbols median -o out.npy",
    "matrix channels.ts -o out.npy",
    "neighbors tiny -k 5 -o out.csv",
    "neighbors query.fasta --against library.fasta -k 5 -o out.csv",
    "complexity tiny -o out.csv",
    "complexity huge.fasta -o out.csv",
    "complexity eeg.ts --symbols median -o out.csv",
    "tree proteins.fasta -o out.nwk",
    "classify tweets.txt --test tweets.txt --model out.model",
    "predict tweets.txt --model out.model -o out.csv",
    "classify channels.ts --test channels.ts",
    "cluster proteins.fasta -k 10 -o out.csv",
    "cluster points3.npy -k 2 -o out.npy",
    "cluster points3.npy -k 2000 -o out.npy",
    "cluster points20.npy -k 50 -o out.npy",
    "cluster points1000.npy -k 20 -o out.npy",
]


def seconds(command: list[str], folder: Path, limit: float) -> str:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 0.5:
        # Some file systems flush a file that replaces another, which would count against all runs but the first.
        if "-o" in command:
            (folder / command[command.index("-o") + 1]).unlink(missing_ok=True)
        start = time.perf_counter()
        try:
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return f"over {limit:g}"
        finally:
            for partial in folder.glob("*.partial*"):
                partial.unlink()
        if result.returncode != 0:
            return result.stderr.strip().splitlines()[-1]
        times.append(time.perf_counter() - start)
    return f"{min(times):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="hyperlz")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the numbers of items")
    parser.add_argument("--columns", default="--device=cpu,--device=gpu,--device=auto", help="options, by commas")
    parser.add_argument("--only", default="", help="a pattern for the commands to run")
    parser.add_argument("--limit", type=float, default=60, help="seconds for one run")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs")
    args = parser.parse_args()

    columns = args.columns.split(",")
    print("| Command |", " | ".join(f"`{column}`" for column in columns), "|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for command in filter(re.compile(args.only).search, COMMANDS):
            for name in INPUTS.keys() & set(command.split()):
                make, count = INPUTS[name]
                if not (folder / name).exists():
                    make(folder / name, np.random.default_rng(count), max(1, count * args.scale))
            cells = (
                seconds([str(args.program.resolve()), *command.split(), *column.split()], folder, args.limit)
                for column in columns
            )
            print(f"| `{command}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
