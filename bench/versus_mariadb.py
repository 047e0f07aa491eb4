#!/usr/bin/env python3
"""Time `garner load` on a MariaDB server of its own: a first load beside LOAD DATA into the same two
tables, and a reload beside the first load. Exits 1 when a ratio misses its target."""

import signal
import sys

import servers

# The copies have garner's columns and indexes, but no triggers.
COPY_TABLES = "CREATE TABLE orders LIKE garner.orders; CREATE TABLE orders_history LIKE garner.orders_history"

LOAD_DATA = """LOAD DATA LOCAL INFILE '{file}' INTO TABLE {table} CHARACTER SET utf8mb4
FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
(id, ref, customer, city, status, quantity, price, @discount, @paid, @ship_date, created_at, @note)
SET discount = NULLIF(@discount, ''), paid = @paid = 'true', ship_date = NULLIF(@ship_date, ''), note = NULLIF(@note, ''),
  _seq = id, _op = 'insert', _valid_from = UTC_TIMESTAMP(6), _run = 1, _hash = 0;
"""


def main() -> None:
    args = servers.arguments(__doc__).parse_args()
    port = servers.free_port()
    first, second = args.data / "orders.csv", args.data / "orders_v2.csv"
    url = f"mysql://root@127.0.0.1:{port}/garner"
    client = [servers.find("mariadb"), "--no-defaults", "-h127.0.0.1", f"-P{port}", "-uroot", "--local-infile", "-N"]
    options = ["--no-defaults", "--datadir={}/data", "--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G"]

    timings = servers.Timings()
    with servers.server(
        [servers.find("mariadb-install-db"), *options, "--auth-root-authentication-method=normal", "--skip-test-db"],
        [servers.find("mariadbd", "usr/sbin"), *options, "--bind-address=127.0.0.1", f"--port={port}", "--socket={}/socket"],
        [*client, "-eDO 1"],
        signal.SIGKILL,
    ):
        for key in args.keys * args.runs:
            servers.output(client, "CREATE DATABASE garner; CREATE DATABASE peer")
            timings.take(f"first load by {key}", servers.load(args.garner, first, key, url))
            counts = servers.output([*client, "garner"], servers.COUNTS)
            timings.take(f"reload by {key}", servers.load(args.garner, second, key, url))
            timings.take(f"half changed by {key}", servers.load(args.garner, servers.half(args), key, url))
            servers.output([*client, "peer"], COPY_TABLES + "; DROP DATABASE garner")
            loads = "".join(LOAD_DATA.format(file=first, table=table) for table in ("orders", "orders_history"))
            timings.take(f"LOAD DATA by {key}", [*client, "peer"], f"BEGIN; {loads} COMMIT")
            if counts != servers.output([*client, "peer"], servers.COUNTS):
                sys.exit(f"by {key}: garner and the peer stored different row counts")
            servers.output(client, "DROP DATABASE peer")

    for key in args.keys:
        timings.compare(f"first load by {key}", f"LOAD DATA by {key}", 1 / 1.2)
        timings.compare(f"reload by {key}", f"first load by {key}", 3)
        timings.compare(f"half changed by {key}", f"LOAD DATA by {key}", 1)
    sys.exit(timings.missed)


if __name__ == "__main__":
    main()
