#!/usr/bin/env python3
"""Time garner on SQLite with other shapes of the orders data, in other formats, and beside the peers that
versus_sqlite.py leaves out. DATA is a folder written by gen_orders.py; the variants are made there once."""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import gen_orders
from timing import Bench, Rows, arguments, halved, report, run_parts, timed


def peers(b: Bench) -> None:
    first = b.data / "orders.jsonl"
    with first.open("rb") as lines:
        count = sum(1 for _ in lines)
    second = b.variant("orders_v2.jsonl", lambda path: gen_orders.write_jsonl(path, gen_orders.second_version(count, 1)))
    b.time("JSON Lines by ref", b.load(first, "ref"), peer=b.polars(first, "ref"))
    other = b.load(head(b), table="other")
    for key in "id", "ref":
        b.time(f"JSON Lines reload by {key}", b.load(second, key), b.load(first, key), b.polars(first, key), peer=b.polars(second, key))
        b.time(f"CSV into an existing database by {key}", b.load(b.first, key), other, peer=b.polars(b.first, key))


def workbook(b: Bench) -> Path:
    return b.variant("orders_200k.xlsx", lambda path: gen_orders.write_xlsx(path, gen_orders.first_version(200_000, 1)))


def xlsx(b: Bench) -> None:
    script = '"$0" excel -q "$1" | sqlite3 "$2" ".import --csv /dev/stdin orders"'
    b.time("XLSX, 200,000 rows", b.load(workbook(b)), peer=["sh", "-c", script, b.args.qsv, workbook(b), b.peer_db])


def head(b: Bench) -> Path:
    return b.rewritten("head.csv", b.first, lambda rows: islice(rows, 101))


def small(b: Bench) -> None:
    b.time("100 rows, new file", b.load(head(b)))
    changed = b.rewritten("changed.csv", b.first, lambda rows: chain([next(rows)], ([*r[:-1], "x"] for r in islice(rows, 0, 500_000, 5000))))
    for key in "id", "ref":
        b.time(f"100 changes to the whole table by {key}", b.load(changed, key, snapshot=False), b.load(b.first, key))


def widen(rows: Iterator[list[str]]) -> Rows:
    header = next(rows)
    yield header + [f"{name}_{n}" for n in range(1, 80) for name in header]
    while len(group := list(islice(rows, 80))) == 80:
        yield list(chain.from_iterable(group))


def shapes(b: Bench) -> None:
    def first_load(name: str, file: Path, key: str = "id") -> None:
        b.time(name, b.load(file, key), file=file)

    def reload(name: str, file: Path, key: str = "id") -> None:
        b.time(f"reload, {name}", b.load(file, key), b.load(b.first, key), file=file)

    def with_word(rows: Iterator[list[str]]) -> Rows:
        return chain(rows, [["0", "-", "", "", "", "many", *[""] * 6]])

    first_load("CSV", b.first)
    first_load("CSV, 960 columns", b.rewritten("wide.csv", b.first, widen))
    first_load("CSV, no key", b.first, "")
    first_load("CSV, text in the last row", b.rewritten("late.csv", b.first, with_word))
    reload("as saved before", b.second)
    reload("CRLF line ends", b.rewritten("crlf.csv", b.second, iter, lineterminator="\r\n"))
    reload("every field quoted", b.rewritten("quoted.csv", b.second, iter, quoting=csv.QUOTE_ALL))
    reload("no key", b.second, "")
    reload("text in the last row", b.rewritten("late_v2.csv", b.second, with_word))
    for key in "id", "ref":
        setup = b.load(b.first, key), b.polars(b.first, key)
        b.time(f"reload by {key}, half of the rows changed", b.load(halved(b), key), *setup, peer=b.polars(halved(b), key))


def formats(b: Bench) -> None:
    """Rates are by the bytes of the same rows as CSV, as a compressed file's own say little."""
    for ending in "csv", "csv.gz", "csv.zst", "jsonl", "json", "xml", "edn", "parquet", "xlsx":
        file = b.data / f"exported.{ending}"
        b.time(f"export {ending}", b.garner("export", "orders", "-o", file), b.load(b.first), file=b.first)
        b.time(f"load {ending}, {file.stat().st_size / 1e6:.0f} MB", b.load(file), file=b.first)
        file.unlink()


def history(b: Bench) -> None:
    b.fresh(b.load(file) for file in (halved(b, "all_a.csv", "a", 1), halved(b, "all_b.csv", "b", 1), b.first, b.second))
    for name, words in {
        "history of one key": ["history", "orders", "500000"],
        "diff of the last run": ["diff", "orders"],
        "export": ["export", "orders"],
        "export as of run 2": ["export", "orders", "--as-of", "2"],
        "export as of run 3": ["export", "orders", "--as-of", "3"],
    }.items():
        report(f"3M versions: {name}", [timed(b.garner(*words)) for _ in range(b.args.runs)])


def scale(b: Bench) -> None:
    def tenfold(path: Path, source: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as out:
            writer = csv.writer(out, lineterminator="\n")
            writer.writerow(gen_orders.Order._fields)
            for n in range(10):
                with source.open(encoding="utf-8", newline="") as given:
                    writer.writerows([int(r[0]) + n * 2_000_000, f"{r[1][:-1]}{n}", *r[2:]] for r in islice(csv.reader(given), 1, None))

    first = b.variant("tenfold.csv", lambda path: tenfold(path, b.first))
    second = b.variant("tenfold_v2.csv", lambda path: tenfold(path, b.second))
    for key in "id", "ref":
        times = [b.time(f"10M rows by {key}", b.load(first, key)), b.time(f"1M rows by {key}", b.load(b.first, key))]
        times += [
            b.time(f"10M rows by {key}, reload", b.load(second, key), b.load(first, key)),
            b.time(f"1M rows by {key}, reload", b.load(b.second, key), b.load(b.first, key)),
        ]
        print(f"ten times the rows take {times[0] / times[1]:.1f}x, and {times[2] / times[3]:.1f}x to reload")


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--qsv", default="qsv")
    run_parts(parser, peers, xlsx, small, shapes, formats, history, scale)
