#!/usr/bin/env python3
"""Time loads of several shapes through each interface: the command, garner.yaml, the Go API, and HTTP from a server on loopback.
DATA is a folder written by gen_shapes.py."""

import functools
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from gen_shapes import SHAPES
from timing import Bench, Command, arguments, report, run_parts, timed


class Handler(SimpleHTTPRequestHandler):
    """Serves files, and pages/N.json and N.html as /json?page=N and /html?page=N. Under /slow/ it answers after 20 ms."""

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path.startswith("/slow/"):
            time.sleep(0.02)
        if (ending := Path(url.path).name) in ("json", "html"):
            self.path = f"/pages/{parse_qs(url.query).get('page', ['1'])[0]}.{ending}"
        super().do_GET()

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client gives up its requests past the last page
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    ThreadingHTTPServer.request_queue_size = 64
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def versions(b: Bench, shape: str) -> list[Path]:
    return [b.data / shape.replace(".", f"_{percent}.") for percent in (0, 1, 50)]


def shapes(b: Bench) -> None:
    for shape in b.args.shapes:
        first, few, half = versions(b, shape)
        peer = {file: b.polars(file, "id") + ["--late-fields"] * shape.startswith("sparse") for file in (first, few, half)}
        b.time(f"{shape}: first load", b.load(first), peer=peer[first], file=first)
        for name, file in {"1% changed": few, "50% changed": half}.items():
            b.time(f"{shape}: {name}", b.load(file), b.load(first), peer[first], peer=peer[file], file=file)


def formats(b: Bench) -> None:
    for shape in b.args.shapes:
        first = versions(b, shape)[0]
        for ending in "csv", "jsonl", "xml", "parquet", "xlsx":
            file = b.scratch / f"exported.{ending}"
            b.time(f"{shape}: export {ending}", b.garner("export", "orders", "-o", file), b.load(first), file=first)
            b.time(f"{shape}: load {ending}", b.load(file), file=first)


def interfaces(b: Bench) -> None:
    def by_yaml(file: Path) -> Command:
        """Each version comes under one name, as a changed pipeline would start over."""
        link = b.scratch / f"today{file.suffix}"
        run = b.run({"from": {"file": str(link)}, "into": {"key": "id", "snapshot": True}})
        return ["sh", "-c", 'ln -sf "$0" "$1" && shift && exec "$@"', file, link, *run]

    with serving(b.data) as url:
        ways = {
            "YAML": by_yaml,
            "Go": lambda file: [b.args.go, b.db, "orders", file, "snapshot"],
            "URL": lambda file: b.load(f"{url}/{file.name}"),
        }
        for shape in b.args.shapes:
            first, few, _ = versions(b, shape)
            for name, load in ways.items():
                b.time(f"{shape} by {name}: first load", load(first), file=first)
                b.time(f"{shape} by {name}: 1% changed", load(few), load(first), file=few)


def inbox(b: Bench) -> None:
    files = b.data / "inbox" / "*.csv"
    title = f"{len(list(files.parent.iterdir())):,} files"
    for name, command in {
        "the command": b.load(files, snapshot=False),
        "YAML": b.run({"from": {"file": str(files)}, "into": {"key": "id"}}),
        "Go": [b.args.go, b.db, "orders", files],
        "the command, no key": b.load(files, "", snapshot=False),
    }.items():
        b.time(f"{title} by {name}", command, peer=b.polars(files, "id") if name == "the command" else None)
        report(f"{title} by {name}, again", [timed(command) for _ in range(b.args.runs)])


def pages(b: Bench) -> None:
    def rest(url: str, page: dict[str, str]) -> Command:
        return b.run({"from": {"rest": {"url": url, "records": "$.data[*]", "page": page}}, "into": {"key": "id"}})

    def crawl(url: str) -> Command:
        web = {"url": url, "follow": "a", "each": "li", "fields": {"id": "@id", "name": "h2", "note": "p"}, "max_pages": 10_000}
        return b.run({"from": {"web": web}, "into": {"key": "id"}})

    numbered = {"by": "number", "param": "page", "total_pages": "$.pages"}
    title = f"{len(list((b.data / 'pages').glob('*.json'))):,} pages"
    with serving(b.data) as url:
        b.time(f"{title} from files", b.run({"from": {"file": str(b.data / "pages" / "*.json")}, "into": {"key": "id"}}))
        b.time(f"{title} by next_url", rest(f"{url}/json", {"by": "next_url", "path": "$.next"}))
        for latency, base in {"": url, " at 20 ms": f"{url}/slow"}.items():
            b.time(f"{title} by number{latency}", rest(f"{base}/json", numbered))
            b.time(f"{title} crawled{latency}", crawl(f"{base}/html?page=1"))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--go", type=Path, default="load", help="the program in bench/load")
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES), choices=list(SHAPES))
    run_parts(parser, shapes, formats, interfaces, inbox, pages)
