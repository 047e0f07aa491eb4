#!/usr/bin/env python3
"""Time `garner load` on a PostgreSQL server of its own: a first load beside a one-transaction psql
script, and a reload beside polars_postgres.py. Exits 1 when a ratio misses its target."""

import signal
import sys
from pathlib import Path

import servers

PEER = Path(__file__).with_name("polars_postgres.py")

FIRST_LOAD = """BEGIN; SET maintenance_work_mem = '1GB';
CREATE TABLE orders (id bigint, ref text COLLATE "C", customer text, city text, status text, quantity bigint,
  price numeric, discount numeric, paid boolean, ship_date date, created_at timestamp, note text);
\\copy orders FROM '{file}' (FORMAT csv, HEADER, FREEZE)
CREATE TABLE orders_history AS SELECT *, 1 _load, false _gone FROM orders;
CREATE UNIQUE INDEX ON orders ({key});
COMMIT;
"""


def main() -> None:
    args = servers.arguments(__doc__).parse_args()
    programs, port = servers.find("postgres", "usr/lib/postgresql/*/bin").parent, servers.free_port()
    first, second = args.data / "orders.csv", args.data / "orders_v2.csv"

    def url(database: str) -> str:
        return f"postgres://bench@127.0.0.1:{port}/{database}"

    def psql(database: str, *statements: str) -> list:
        return [programs / "psql", url(database), "-XqAt", "-vON_ERROR_STOP=1", *("-c" + s for s in statements)]

    timings = servers.Timings()

    def take(name: str, command: list, text: str = "") -> None:
        servers.output(psql("postgres", "CHECKPOINT"))
        timings.take(name, command, text)

    with servers.server(
        [programs / "initdb", "{}/data", "--no-sync", "--username=bench", "--encoding=UTF8", "--locale=C"],
        [programs / "postgres", "-D{}/data", f"-p{port}", "-h127.0.0.1", "-k{}", "--shared_buffers=1GB", "--max_wal_size=8GB", "--autovacuum=off"],
        psql("postgres", "SELECT"),
        signal.SIGQUIT,
    ):
        # Whoever goes first on a new server would pay for creating its log files, which later loads reuse.
        servers.output(psql("postgres", "CREATE DATABASE warm_up"))
        servers.output(servers.load(args.garner, first, "ref", url("warm_up")))
        servers.output(psql("postgres", "DROP DATABASE warm_up"))
        for key in args.keys * args.runs:
            servers.output(psql("postgres", "CREATE DATABASE garner", "CREATE DATABASE peer"))
            take(f"first load by {key}", servers.load(args.garner, first, key, url("garner")))
            take(f"reload by {key}", servers.load(args.garner, second, key, url("garner")))
            take(f"psql by {key}", psql("peer"), FIRST_LOAD.format(file=first, key=key))
            peer = [args.python, PEER, programs / "psql", url("peer")]
            servers.output([*peer, first, key, "--first"])
            take(f"Polars and psql by {key}", [*peer, second, key])
            take(f"half changed by {key}", servers.load(args.garner, servers.half(args), key, url("garner")))
            take(f"Polars and psql, half by {key}", [*peer, servers.half(args), key])
            if servers.output(psql("garner", servers.COUNTS)) != servers.output(psql("peer", servers.COUNTS)):
                sys.exit(f"by {key}: garner and the peer stored different row counts")
            servers.output(psql("postgres", "DROP DATABASE garner", "DROP DATABASE peer"))

    for key in args.keys:
        timings.compare(f"first load by {key}", f"psql by {key}", 1.3)
        timings.compare(f"reload by {key}", f"Polars and psql by {key}", 2)
        timings.compare(f"half changed by {key}", f"Polars and psql, half by {key}", 1)
    sys.exit(timings.missed)


if __name__ == "__main__":
    main()
