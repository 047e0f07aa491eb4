#!/usr/bin/env python3
"""Time map/reduce on the logs of gen_logs.py beside DuckDB, and check that the outputs are equal.

The cases count, go, distinct, join and sort compare. memory runs distinct under a 128 MB budget. On a
Temporal server of their own, steps runs four trivial steps, and workers runs count with one and then two
workers of one core each.
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import servers
import timing

COUNT = "aggregate: {by: [q], values: {n: count(), hits: sum(hits)}}"
COUNT_SQL = "SELECT q, count(*) n, sum(hits)::BIGINT hits FROM logs GROUP BY q"
CASES = {  # the step, and the query that gives the same rows
    "count": (COUNT, COUNT_SQL),
    "go": (COUNT, COUNT_SQL),
    "distinct": ("aggregate: {by: [ts, user], values: {n: count()}}", "SELECT ts, user, count(*) n FROM logs GROUP BY ts, user"),
    "join": ("join: {with: {file: users.csv}, on: [user]}", "SELECT * FROM logs JOIN 'users.csv' USING (user)"),
    "sort": ("sort: [q, ts, user, hits]", "SELECT * FROM logs ORDER BY q, ts, user, hits"),
}
OURS, THEIRS = Path("ours.jsonl"), Path("theirs.jsonl")


def configure(source: str | Path, *steps: str) -> None:
    listed = "".join(f"      - {step}\n" for step in steps)
    Path("garner.yaml").write_text(f"pipelines:\n  p:\n    from: {{file: '{source}'}}\n    steps:\n{listed}    into: {{file: {OURS}}}\n")


def timed(command: timing.Command, output: Path = OURS) -> tuple[float, float]:
    """Time a command that has no old output to delete, and no other's writes to wait for."""
    output.unlink(missing_ok=True)
    os.sync()
    return timing.timed(command)


def repeat(args: argparse.Namespace, name: str, *flags: str | Path) -> float:
    return timing.report(name, [timed([args.garner, "run", *flags]) for _ in range(args.runs)])


def digest(file: Path, ordered: bool) -> tuple[int, int]:
    """Sum up a file's lines, and their order if that matters."""
    count = total = 0
    with file.open("rb") as lines:
        for count, line in enumerate(lines, 1):
            total += hash(line) * (count if ordered else 1)
    return count, total


def compare(args: argparse.Namespace, case: str) -> None:
    step, query = CASES[case]
    configure(args.logs, step)
    if case == "join":
        Path("users.csv").write_text("user,country\n" + "".join(f"{n},c{n % 200}\n" for n in range(10**6)))
    command = [args.go, args.logs, OURS] if case == "go" else [args.garner, "run"]
    source = f"read_json('{args.logs}', columns={{ts: 'VARCHAR', user: 'BIGINT', q: 'VARCHAR', hits: 'BIGINT'}})"
    peer = [args.duckdb, "-c", f"COPY (WITH logs AS (FROM {source}) {query}) TO '{THEIRS}'"]
    ours, theirs = zip(*((timed(command), timed(peer, THEIRS)) for _ in range(args.runs)))
    seconds, megabytes = map(statistics.median, zip(*theirs))
    timing.report(f"{case} (DuckDB takes {megabytes:.0f} MB)", ours, seconds)
    if args.check and digest(OURS, case == "sort") != digest(THEIRS, case == "sort"):
        sys.exit(f"{case}: the outputs differ")


def memory(args: argparse.Namespace) -> None:
    configure(args.logs, CASES["distinct"][0])
    repeat(args, "distinct under a budget of 128 MB", "--memory", "128MB")


@contextmanager
def temporal() -> Iterator[str]:
    """Run a server, and give its URL."""
    program, port = servers.find("temporal", "var/cache/garner-test-servers/temporal/bin"), servers.free_port()
    run = ["env", "-i", "HOME={}", "TEMPORAL_VERSION_CHECK_DISABLED=1", program, "server", "start-dev", "--headless"]
    run += ["--ip", "127.0.0.1", "--port", port, "--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
    with servers.server(["true"], run, [program, "workflow", "count", "--address", f"127.0.0.1:{port}"], signal.SIGKILL):
        yield f"temporal://127.0.0.1:{port}"


@contextmanager
def worker(garner: Path, url: str) -> Iterator[None]:
    """Run a worker of one core."""
    with subprocess.Popen([garner, "worker", "--cluster", url], env={**os.environ, "GOMAXPROCS": "1"}, stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()  # it has connected
            yield
        finally:
            process.kill()


def steps(args: argparse.Namespace) -> None:
    Path("tiny.csv").write_text("q,hits\nlamp,1\ndesk,2\nlamp,3\n")
    configure("tiny.csv", COUNT, "sort: [n]", COUNT, "sort: [q]")
    with temporal() as url, worker(args.garner, url):
        repeat(args, "four trivial steps on Temporal", "--cluster", url, "--storage", "storage")


def workers(args: argparse.Namespace) -> None:
    configure(args.logs, COUNT)
    seconds = []
    with temporal() as url, ExitStack() as running:
        for name in "count on one worker", "count on two workers":
            running.enter_context(worker(args.garner, url))
            seconds.append(repeat(args, name, "--cluster", url, "--storage", "storage"))
    print(f"two workers are {seconds[0] / seconds[1]:.2f}x one")


def main() -> None:
    others = {part.__name__: part for part in (memory, steps, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("garner", type=os.path.abspath)
    parser.add_argument("logs", type=lambda folder: Path(folder).resolve() / "*.jsonl")
    parser.add_argument("cases", nargs="+", choices=[*CASES, *others])
    parser.add_argument("--go", type=os.path.abspath, default="countqueries", help="the program built from bench/countqueries")
    parser.add_argument("--duckdb", type=os.path.abspath, default="duckdb", help="the path of DuckDB's program")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-check", dest="check", action="store_false")
    args = parser.parse_args()
    for case in args.cases:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            if case in others:
                others[case](args)
            else:
                compare(args, case)


if __name__ == "__main__":
    main()
