#!/usr/bin/env python3
"""Time a pipeline of ten rules, two checks and a fingerprint beside a plain load, and a copy of 200,000 rows
between SQLite tables in batches of 1,000. DATA is a folder written by gen_orders.py."""

import csv
import sqlite3
import statistics
import sys
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

from timing import Bench, arguments, report, run_parts, timed

COPIED = 200_000
STEPS = [
    {
        "map": {
            "id": "id",
            "ref": "ref",
            "customer": {"clean": ["trim"]},
            "city": {"clean": ["upper"]},
            "open": {"from": "status", "truthy": ["new", "paid"], "otherwise": False},
            "quantity": {"type": "int"},
            "total": {"expr": "quantity * price"},
            "paid": "paid",
            "shipped": {"from": "ship_date", "type": "date", "layout": "YYYY-MM-DD"},
            "note": {"default": "none"},
        }
    },
    {"check": "quantity >= 0"},
    {"check": {"rule": "total < 100000000", "message": "too dear"}},
    {"fingerprint": {"as": "person", "of": {"name": "customer", "city": "city"}}},
]


def rules(b: Bench) -> None:
    plain, mapped = [], []
    for _ in range(b.args.runs):
        b.fresh([])
        plain.append(timed(b.load(b.first, snapshot=False)))
        b.fresh([])
        mapped.append(timed(b.run({"from": {"file": str(b.first)}, "steps": STEPS, "into": {"key": "id"}})))
    report("plain load", plain)
    report("ten rules, two checks, a fingerprint", mapped)
    print(f"the steps take {statistics.median(m[0] / p[0] for m, p in zip(mapped, plain)):.2f}x a plain load")


def copy(b: Bench) -> None:
    with tempfile.TemporaryDirectory() as folder, b.first.open(encoding="utf-8", newline="") as given:
        source, rows = Path(folder, "source.db"), csv.reader(given)
        header = next(rows)
        types = {"id": "INTEGER PRIMARY KEY", "quantity": "INTEGER", "price": "REAL"}
        columns = ", ".join(f"{name} {types.get(name, 'TEXT')}" for name in header)
        with closing(sqlite3.connect(source)) as db, db:
            db.execute(f"CREATE TABLE orders ({columns})")
            values = ([cell or None for cell in row] for row in islice(rows, COPIED))
            count = db.executemany(f"INSERT INTO orders VALUES ({','.join('?' * len(header))})", values).rowcount
        for name, journal in {"a new file": "", "a file in WAL mode": "WAL", "a file with a journal": "DELETE"}.items():
            samples = []
            for _ in range(b.args.runs):
                b.fresh([])
                if journal:
                    with closing(sqlite3.connect(b.db)) as db:
                        db.executescript(f"PRAGMA journal_mode = {journal}; CREATE TABLE orders ({columns})")
                ends = {"from": source, "into": b.db}
                samples.append(timed(b.run({end: {"sql": {"url": str(path), "table": "orders"}} for end, path in ends.items()})))
                with closing(sqlite3.connect(b.db)) as db:
                    if db.execute("SELECT count(*) FROM orders").fetchone() != (count,):
                        sys.exit(f"the copy into {name} has another row count than its source")
            report(f"{count:,} rows into {name}", samples)


if __name__ == "__main__":
    run_parts(arguments(__doc__), rules, copy)
