"""What the benchmarks share: timing a process, fresh databases, variants of the data, and the report."""

import argparse
import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

PEER = Path(__file__).with_name("polars_sqlite.py")

Command = list[str | Path]
Rows = Iterable[list[str]]


def timed(command: Command, text: str = "") -> tuple[float, float]:
    """Return the wall seconds and peak memory in MB of a command that is given text to read."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=errors)
        with child.stdin:
            child.stdin.write(text.encode())
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            errors.seek(0)
            sys.exit(f"failed: {' '.join(map(str, command))}\n{errors.read().decode()}")
        return time.perf_counter() - start, usage.ru_maxrss / 1024


class Bench:
    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.data, self.scratch = args, args.data, scratch
        self.db, self.peer_db = scratch / "garner.db", scratch / "peer.db"
        self.first, self.second = self.data / "orders.csv", self.data / "orders_v2.csv"

    def garner(self, *words: str | Path) -> Command:
        return [self.args.garner, *words, "--db", self.db]

    def load(self, file: Path, key: str = "id", table: str = "orders", snapshot: bool = True) -> Command:
        return self.garner("load", file, "--table", table, *(["--key", key] if key else []), *(["--snapshot"] * snapshot))

    def run(self, pipeline: dict[str, object]) -> Command:
        text = json.dumps({"pipelines": {"orders": pipeline}})
        config = self.scratch / f"{hash(text):x}.yaml"
        config.write_text(text, encoding="utf-8")
        return self.garner("run", "-c", config)

    def polars(self, file: Path, key: str) -> Command:
        return [self.args.python, PEER, file, key, self.peer_db]

    def fresh(self, setup: Iterable[Command]) -> None:
        for path in self.scratch.glob("*.db*"):
            path.unlink()
        for command in setup:
            timed(command)

    def time(self, name: str, command: Command, *setup: Command, peer: Command | None = None, file: Path | None = None) -> float:
        """Print the median time of a command, run each time after the setup on new databases."""
        ours, theirs = [], []
        for _ in range(self.args.runs):
            self.fresh(setup)
            ours.append(timed(command))
            theirs.append(timed(peer)[0] if peer else 0)
        return report(name, ours, statistics.median(theirs), file)

    def variant(self, name: str, make: Callable[[Path], object]) -> Path:
        path = self.data / name
        if not path.exists():
            make(self.scratch / name)
            shutil.move(self.scratch / name, path)
        return path

    def rewritten(self, name: str, source: Path, change: Callable[[Iterator[list[str]]], Rows], **dialect: str | int) -> Path:
        def make(path: Path) -> None:
            with source.open(encoding="utf-8", newline="") as given, path.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(change(csv.reader(given)))

        return self.variant(name, make)


def halved(b: Bench, name: str = "half.csv", note: str = "a", every: int = 2) -> Path:
    """The orders with another note in every second row."""
    return b.rewritten(name, b.first, lambda rows: ([*r[:-1], note] if n and n % every == 0 else r for n, r in enumerate(rows)))


def report(name: str, samples: list[tuple[float, float]], peer: float = 0, file: Path | None = None) -> float:
    seconds, megabytes = map(statistics.median, zip(*samples))
    beside = f"   peer {peer:.2f} s   {peer / seconds:.2f}x" if peer else ""
    rate = f"   {file.stat().st_size / 1e6 / seconds:4.0f} MB/s" if file else ""
    print(f"{name:44} {seconds:6.3f} s {megabytes:5.0f} MB{rate}{beside}", flush=True)
    return seconds


def arguments(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("garner", type=lambda path: Path(path).resolve())
    parser.add_argument("data", type=lambda path: Path(path).resolve())
    parser.add_argument("--python", default="python3", help="a Python with polars, pyarrow and adbc-driver-sqlite")
    parser.add_argument("--runs", type=int, default=3)
    return parser


def run_parts(parser: argparse.ArgumentParser, *parts: Callable[[Bench], None]) -> None:
    named = {part.__name__: part for part in parts}
    parser.add_argument("--only", nargs="+", default=list(named), choices=list(named))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.only:
            named[name](Bench(args, Path(scratch)))
