#!/usr/bin/env python3
"""Write seeded inputs of several shapes, each about as large as ROWS orders, with the integer key `id`.

Each shape comes as NAME_0, NAME_1 and NAME_50, in which that percentage of the rows has changed. inbox/ has the orders in
files of 20 rows, and pages/ has them as the pages of an API and of a site, 100 to a page.
"""

import argparse
import csv
import json
import random
from collections.abc import Iterable, Iterator
from html import escape
from itertools import islice
from pathlib import Path

import gen_orders
from gen_orders import CITIES, WORDS

Rows = Iterator[dict[str, object]]


def cell(rng: random.Random, column: int) -> object:
    return rng.choice(WORDS) if column % 3 == 0 else rng.randrange(100_000) / 100 if column % 3 == 1 else rng.randrange(100_000)


def orders(rng: random.Random, rows: int) -> Rows:
    for n in range(rows):
        yield {name: gen_orders.csv_cell(value) for name, value in gen_orders.make_order(rng, n + 1)._asdict().items()}


def wide(rng: random.Random, rows: int) -> Rows:
    """500 columns."""
    return ({"id": n, "status": "new"} | {f"c{c}": cell(rng, c) for c in range(498)} for n in range(rows // 20))


def sparse(rng: random.Random, rows: int) -> Rows:
    """10 of 300 fields a record, the later ones ever rarer."""
    return ({"id": n, "status": "new"} | {f"c{c}": cell(rng, c) for c in (int(298 * rng.random() ** 3) for _ in range(8))} for n in range(rows))


def text(rng: random.Random, rows: int) -> Rows:
    """20 KB of prose a row, with quotes and line breaks."""
    lines = [f'{" ".join(rng.choices(WORDS, k=16))}, "{rng.choice(CITIES)}".' for _ in range(1000)]
    return ({"id": n, "status": "new", "body": "\n".join(rng.choices(lines, k=200))} for n in range(rows // 100))


def nested(rng: random.Random, rows: int) -> Rows:
    """Objects ten deep, with a list at the bottom."""

    def level(depth: int) -> dict[str, object]:
        inner = {"part": level(depth - 1)} if depth else {"tags": rng.choices(WORDS, k=3)}
        return {"name": rng.choice(WORDS), "size": rng.randrange(1000)} | inner

    return ({"id": n, "status": "new"} | level(9) for n in range(rows // 2))


SHAPES = {"orders.csv": orders, "wide.csv": wide, "sparse.jsonl": sparse, "text.csv": text, "nested.jsonl": nested}


def write(path: Path, rows: Iterable[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        for n, row in enumerate(rows):
            if path.suffix == ".jsonl":
                print(json.dumps(row, ensure_ascii=False, separators=(",", ":")), file=out)
            else:
                writer.writerows([row.keys(), row.values()] if n == 0 else [row.values()])


def write_pages(folder: Path, rows: int) -> None:
    given, count = gen_orders.first_version(rows, 1), -(-rows // 100)
    for n in range(1, count + 1):
        page = [order._asdict() for order in islice(given, 100)]
        body = {"data": page, "pages": count, "next": f"?page={n + 1}" if n < count else None}
        (folder / f"{n}.json").write_text(json.dumps(body, default=str), encoding="utf-8")
        items = "".join(f'<li id="{o["id"]}"><h2>{escape(o["customer"])}</h2><p>{escape(o["note"] or "")}</p></li>' for o in page)
        links = "".join(f'<a href="?page={m}">{m}</a>' for m in range(n + 1, min(n + 20, count) + 1))
        (folder / f"{n}.html").write_text(f"<!doctype html><meta charset=utf-8><ul>{items}</ul>{links}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("rows", type=int)
    args = parser.parse_args()
    for folder in "inbox", "pages":
        (args.dir / folder).mkdir(parents=True, exist_ok=True)
    given = orders(random.Random(1), args.rows)
    for n in range(max(args.rows // 40, 1)):
        write(args.dir / "inbox" / f"{n:06}.csv", islice(given, 20))
    write_pages(args.dir / "pages", args.rows)
    for name, shape in SHAPES.items():
        for percent in 0, 1, 50:
            pick = random.Random(2)
            rows = (row | {"status": "amended"} if pick.random() * 100 < percent else row for row in shape(random.Random(1), args.rows))
            write(args.dir / name.replace(".", f"_{percent}."), rows)


if __name__ == "__main__":
    main()
