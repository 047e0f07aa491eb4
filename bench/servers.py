"""What the comparisons on database servers share: a throwaway server, and timing in turns."""

import argparse
import os
import shutil
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import timing

# Servers refuse to run as root.
AS_SERVER = {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}


def arguments(description: str) -> argparse.ArgumentParser:
    parser = timing.arguments(description)
    parser.add_argument("--keys", nargs="+", default=["id", "ref"], choices=["id", "ref"])
    return parser


def find(program: str, *patterns: str) -> Path:
    found = [shutil.which(program), *(path for pattern in patterns for path in sorted(Path("/").glob(f"{pattern}/{program}"))[-1:])]
    for path in filter(None, found):
        return Path(path).resolve()
    sys.exit(f"{program} is not installed; scripts/install-servers.sh installs it")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def server(prepare: list, run: list, ping: list, stop: signal.Signals) -> Iterator[None]:
    """Run a server in a temporary folder, which stands for {} in its commands."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    with tempfile.TemporaryDirectory() as folder:
        if AS_SERVER:
            shutil.chown(folder, **AS_SERVER)
        prepare, run = ([str(word).replace("{}", folder) for word in command] for command in (prepare, run))
        quiet = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        subprocess.run(prepare, check=True, **quiet, **AS_SERVER)
        with subprocess.Popen(run, **quiet, **AS_SERVER) as process:
            try:
                while subprocess.run(ping, check=False, **quiet).returncode:
                    if process.poll() is not None:
                        sys.exit(f"{run[0]} did not start")
                    time.sleep(0.1)
                yield
            finally:
                process.send_signal(stop)


def output(command: list, text: str | None = None) -> str:
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr}")
    return done.stdout.strip()


def half(args: argparse.Namespace) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        return timing.halved(timing.Bench(args, Path(scratch)))


def load(garner: Path, file: Path, key: str, url: str) -> list:
    return [garner, "load", file, "--table", "orders", "--key", key, "--snapshot", "--db", url]


COUNTS = "SELECT (SELECT count(*) FROM orders), count(*) FROM orders_history"


class Timings:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.missed = False

    def take(self, name: str, command: list, text: str = "") -> None:
        self.seconds[name].append(timing.timed(command, text)[0])

    def compare(self, ours: str, theirs: str, want: float) -> None:
        """Print how many times faster the median of ours is."""
        a, b = (statistics.median(self.seconds[name]) for name in (ours, theirs))
        self.missed |= b / a < want
        print(f"{ours:24} {a:6.2f} s   {theirs:28} {b:6.2f} s   {b / a:.2f}x (want {want:.2f}x)")
