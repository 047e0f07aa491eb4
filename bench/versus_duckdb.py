#!/usr/bin/env python3
"""Time map/reduce on the logs of gen_logs.py beside DuckDB, and check that the outputs are equal.

The cases count, go, distinct, join and sort compare. memory runs distinct under a 128 MB budget, and
workers runs count on --cluster with one and then two workers of one core each.
"""

import argparse
import contextlib
import filecmp
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

COUNT = "aggregate: {by: [q], values: {n: count(), hits: sum(hits)}}"
CASES = {  # the step, and the query that gives the same rows
    "count": (COUNT, "SELECT q, count(*) n, sum(hits)::BIGINT hits FROM logs GROUP BY q"),
    "go": (COUNT, "SELECT q, count(*) n, sum(hits)::BIGINT hits FROM logs GROUP BY q"),
    "distinct": ("aggregate: {by: [ts, user], values: {n: count()}}", "SELECT ts, user, count(*) n FROM logs GROUP BY ts, user"),
    "join": ("join: {with: {file: users.csv}, on: [user]}", "SELECT * FROM logs JOIN 'users.csv' USING (user)"),
    "sort": ("sort: [q, ts, user, hits]", "SELECT * FROM logs ORDER BY q, ts, user, hits"),
}


def measure(command: list, cwd: Path) -> tuple[float, float, float]:
    """Give a command's wall seconds, CPU seconds and peak MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(name: str, command: list, cwd: Path, runs: int) -> float:
    wall, cpu, peak = map(statistics.median, zip(*(measure(command, cwd) for _ in range(runs))))
    print(f"{name:18} {wall:6.2f} s {cpu:6.2f} CPU s {peak:6.0f} MB", flush=True)
    return wall


def configure(work: Path, logs: str, step: str) -> None:
    (work / "garner.yaml").write_text(
        f"pipelines:\n  p:\n    from: {{file: '{logs}'}}\n    steps:\n      - {step}\n    into: {{file: ours.jsonl}}\n"
    )


def compare(args: argparse.Namespace, case: str, logs: str, work: Path) -> None:
    step, query = CASES[case]
    configure(work, logs, step)
    if case == "join":
        (work / "users.csv").write_text("user,country\n" + "".join(f"{n},c{n % 200}\n" for n in range(10**6)))
    ours = report(f"{case}: garner", [args.go, logs, "ours.jsonl"] if case == "go" else [args.garner, "run"], work, args.runs)
    source = f"read_json('{logs}', columns={{ts: 'VARCHAR', user: 'BIGINT', q: 'VARCHAR', hits: 'BIGINT'}})"
    sql = f"COPY (WITH logs AS (FROM {source}) {query}) TO 'theirs.jsonl'"
    theirs = report(f"{case}: DuckDB", [args.duckdb, "-c", sql], work, args.runs)
    print(f"{case}: {theirs / ours:.2f}x", flush=True)
    if args.check:
        for name in "ours.jsonl", "theirs.jsonl":
            subprocess.run(["sort", "-o", name, name], cwd=work, env={**os.environ, "LC_ALL": "C"}, check=True)
        if not filecmp.cmp(work / "ours.jsonl", work / "theirs.jsonl", shallow=False):
            raise SystemExit(f"{case}: the outputs differ")


@contextlib.contextmanager
def running(command: list, **variables: str):
    process = subprocess.Popen(command, env={**os.environ, **variables}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        yield
    finally:
        process.kill()
        process.wait()


def workers(args: argparse.Namespace, logs: str, work: Path) -> None:
    configure(work, logs, COUNT)
    url, walls = args.cluster, []
    with contextlib.ExitStack() as stack:
        for count in 1, 2:
            stack.enter_context(running([args.garner, "worker", "--cluster", url], GOMAXPROCS="1"))
            time.sleep(0.5)
            command = [args.garner, "run", "--cluster", url, "--storage", args.storage]
            walls.append(report(f"{count} worker(s)", command, work, args.runs))
    print(f"two workers: {walls[0] / walls[1]:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("garner", type=os.path.abspath)
    parser.add_argument("logs", type=Path)
    parser.add_argument("cases", nargs="+", choices=[*CASES, "memory", "workers"])
    parser.add_argument("--go", type=os.path.abspath, default="countqueries", help="the program built from bench/countqueries")
    parser.add_argument("--duckdb", default="duckdb")
    parser.add_argument("--cluster", help="the URL of a Temporal server that has no other workers")
    parser.add_argument("--storage", default="storage")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-check", dest="check", action="store_false")
    args = parser.parse_args()
    if "workers" in args.cases and not args.cluster:
        parser.error("workers needs --cluster")
    logs = str(args.logs.resolve() / "*.jsonl")
    for case in args.cases:
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder)
            if case == "workers":
                workers(args, logs, work)
            elif case == "memory":
                configure(work, logs, CASES["distinct"][0])
                report("128 MB budget", [args.garner, "run", "--memory", "128MB"], work, args.runs)
            else:
                compare(args, case, logs, work)


if __name__ == "__main__":
    main()
