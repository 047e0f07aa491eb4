"""The peer's reload on PostgreSQL: Polars finds the changed rows by hash, and psql applies them.

Usage: polars_postgres.py PSQL URL FILE KEY [--first]. --first makes the tables that a reload needs.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

program, url, path, key, *first = sys.argv[1:]


def psql(*statements: str, data: bytes | None = None) -> bytes:
    return subprocess.check_output([program, url, "-Xq1", "-vON_ERROR_STOP=1", *("-c" + s for s in statements)], input=data)


if not first:
    stored = ThreadPoolExecutor().submit(psql, f"COPY (SELECT {key}, _hash FROM orders) TO STDOUT CSV HEADER")

import polars as pl  # noqa: E402 (the import runs while the server sends the hashes)

new = pl.read_csv(path)
new = new.with_columns(_hash=new.hash_rows().reinterpret(signed=True))
if first:
    psql(
        "CREATE TABLE hashed (LIKE orders, _hash bigint)",
        "DROP TABLE orders, orders_history",
        "ALTER TABLE hashed RENAME TO orders",
        "COPY orders FROM STDIN (FORMAT csv, HEADER, FREEZE)",
        "CREATE TABLE orders_history AS SELECT *, 1 _load, false _gone FROM orders",
        f"CREATE UNIQUE INDEX ON orders ({key})",
        data=new.write_csv().encode(),
    )
    sys.exit()

old = pl.read_csv(stored.result())
changed = new.join(old, on="_hash", how="anti")
gone = old.select(key).join(new.select(key), on=key, how="anti")
drop = f"DELETE FROM orders WHERE {key} = ANY (ARRAY(SELECT {key} FROM delta WHERE _hash IS %s))"
log = "WITH done AS (%s RETURNING *) INSERT INTO orders_history SELECT *, 2, %s FROM done"
psql(
    "CREATE TEMP TABLE delta (LIKE orders)",
    "COPY delta FROM STDIN CSV HEADER",
    log % (drop % "NULL", True),
    drop % "NOT NULL",
    log % ("INSERT INTO orders SELECT * FROM delta WHERE _hash IS NOT NULL", False),
    data=pl.concat([changed, gone], how="diagonal").write_csv().encode(),
)
