#!/usr/bin/env python3
"""Count the GraphQL requests a second that `garner serve` answers, beside PostGraphile 4 on the same
PostgreSQL server, and on SQLite. Time its search page, and its answers during a reload. Exits 1 when a target is missed."""

import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import servers

OURS = "id ref customer city status quantity price discount paid ship_date created_at note"
THEIRS = OURS.replace("ship_date", "shipDate").replace("created_at", "createdAt")

# The peer gets a copy that suits it: with a primary key, and an index on the filtered column, which garner's table lacks.
PEERS_TABLE = f"""CREATE SCHEMA peer; CREATE TABLE peer.orders AS SELECT {OURS.replace(" ", ", ")} FROM orders ORDER BY id;
ALTER TABLE peer.orders ADD PRIMARY KEY (id); CREATE INDEX ON peer.orders (status)"""

# By job: garner's request and the peer's. KEY is a random key in each request, and STATUS a random status.
JOBS = {
    "by key": (
        {"query": "query($id: bigint!) { orders_by_pk(id: $id) { %s } }" % OURS, "variables": {"id": "KEY"}},
        {"query": "query($id: BigInt!) { orderById(id: $id) { %s } }" % THEIRS, "variables": {"id": "KEY"}},
    ),
    "by key, in the text": (
        {"query": "{ orders_by_pk(id: KEY) { %s } }" % OURS},
        {"query": '{ orderById(id: "KEY") { %s } }' % THEIRS},
    ),
    "page of 50": (
        {"query": "query($s: String!) { orders(where: {status: {_eq: $s}}, limit: 50) { %s } }" % OURS, "variables": {"s": "STATUS"}},
        {"query": "query($s: String!) { allOrders(first: 50, condition: {status: $s}) { nodes { %s } } }" % THEIRS, "variables": {"s": "STATUS"}},
    ),
    "page of 50, in the text": (
        {"query": 'query qKEY { orders(where: {status: {_eq: "STATUS"}}, limit: 50) { %s } }' % OURS},
        {"query": 'query qKEY { allOrders(first: 50, condition: {status: "STATUS"}) { nodes { %s } } }' % THEIRS},
    ),
}

# By job: the parameters of the site's search page. KEY and STATUS change as above, so that no answer can be remembered.
SEARCHES = {
    "no words": "page=PAGE",
    "words": "q=muller+STATUS",
    "rare words": "q=KEY",
    "a facet picked": "is.status=STATUS&page=PAGE",
    "sorted by a number": "sort=price&order=desc&page=PAGE",
    "sorted by text": "sort=customer&page=PAGE",
    "a range": "f.price=PAGE&op.price=between&to.price=KEY",
    "all at once": "q=muller&is.status=STATUS&f.price=PAGE.5&sort=created_at&order=desc",
}
SEARCH_GOAL_MS = 100

# Only one answer in 64 is looked into, to leave the cores to the servers.
SCRIPT = """
local text, statuses, answers = [[%(text)s]], {"new", "paid", "packed", "shipped", "returned"}, 0
local headers = {["Content-Type"] = "application/json"}
function request()
  local filled = text:gsub("KEY", math.random(%(rows)d)):gsub("STATUS", statuses[math.random(#statuses)]):gsub("PAGE", math.random(2000))
  if filled:sub(1, 1) == "/" then
    return wrk.format("GET", filled)
  end
  return wrk.format("POST", nil, headers, filled)
end
function response(status, _, text)
  answers = answers + 1
  if answers %% 64 == 1 and (text:find('"errors"', 1, true) or not text:find("customer", 1, true)) then
    print("wrong answer: " .. text)
  end
end
function done(summary, latency)
  print("figures", summary.requests / summary.duration * 1e6, latency:percentile(50) / 1e3)
end
"""


class Server(NamedTuple):
    url: str
    pid: int

    def megabytes(self) -> float:
        return int(servers.output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024


class Figures(NamedTuple):
    rate: float
    median_ms: float


def ids(url: str, request: dict) -> list[int]:
    body = json.dumps(request).replace("KEY", "7").replace("STATUS", "new").encode()
    with urllib.request.urlopen(urllib.request.Request(url, body, {"Content-Type": "application/json"})) as answer:
        return [int(found) for found in re.findall(r'"id":"?(\d+)', answer.read().decode())]


@contextmanager
def serving(command: list) -> Iterator[Server]:
    """Run a GraphQL server on a free port, which stands for {} in its command."""
    port = str(servers.free_port())
    url = f"http://127.0.0.1:{port}/graphql"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": os.environ | {"NODE_ENV": "production", "GRAPHILE_TURBO": "1"}}
    with subprocess.Popen([str(word).replace("{}", port) for word in command], **quiet) as process:
        try:
            while process.poll() is None:
                try:
                    ids(url, {"query": "{ __typename }"})
                    break
                except OSError:
                    time.sleep(0.1)
            else:
                sys.exit(f"{command[0]} did not start")
            yield Server(url, process.pid)
        finally:
            process.terminate()


def measure(url: str, text: str, rows: int, seconds: int, connections: int = 16) -> Figures:
    """Have wrk post a text, or get it if it is a path."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        script.write(SCRIPT % {"text": text, "rows": rows})
        script.flush()
        report = servers.output([servers.find("wrk"), "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout=30s", "-s", script.name, url])
    if re.search("wrong answer|Non-2xx|Socket errors", report):
        sys.exit(f"{url} failed:\n{report[:2000]}")
    return Figures(*map(float, report.split("figures")[1].split()))


def compare(urls: dict[str, str], rows: int, runs: int, seconds: int) -> bool:
    """Print the rates, and give whether a target was missed."""
    missed = False
    for job, (ours, theirs) in JOBS.items():
        requests = {name: theirs if name == "PostGraphile" else ours for name in urls}
        if len({tuple(ids(urls[name], request)) for name, request in requests.items()}) > 1:
            sys.exit(f"{job}: the servers give different rows")
        rates = defaultdict(list)
        for name, request in requests.items():
            measure(urls[name], json.dumps(request), rows, seconds)  # for Node's compiler, and the caches
        for _ in range(runs):
            for name, request in requests.items():
                rates[name].append(measure(urls[name], json.dumps(request), rows, seconds).rate)
        peer, postgres, sqlite = (statistics.median(rates[name]) for name in ("PostGraphile", "PostgreSQL", "SQLite"))
        missed |= postgres < 2 * peer or sqlite < postgres
        print(f"{job:24} PostGraphile {peer:6.0f}/s   garner {postgres:6.0f}/s {postgres / peer:5.2f}x (want 2.00x)   on SQLite {sqlite:6.0f}/s", flush=True)
    return missed


def search(name: str, server: Server, rows: int, seconds: int) -> bool:
    """Print how long the search page takes, and give whether the target was missed."""
    start, missed = time.perf_counter(), False
    with urllib.request.urlopen(server.url.replace("/graphql", "/tables/orders")) as page:
        page.read()
    print(f"first search on {name}: {time.perf_counter() - start:.1f} s, then {server.megabytes():.0f} MB")
    for job, parameters in SEARCHES.items():
        alone, crowded = (measure(server.url, "/tables/orders?" + parameters, rows, seconds, n).median_ms for n in (1, 16))
        missed |= crowded >= SEARCH_GOAL_MS
        print(f"  {job:22} alone {alone:5.1f} ms   16 at once {crowded:5.1f} ms (want under {SEARCH_GOAL_MS})", flush=True)
    return missed


def reload(name: str, server: Server, load: Callable[[str], list]) -> None:
    """Print how reads fare while the table is loaded again, and back. Unlike wrk, this waits for each answer, however late."""
    page = server.url.replace("/graphql", "/tables/orders?q=muller")

    def by_key() -> None:
        if ids(server.url, JOBS["by key"][0]) != [7]:
            sys.exit(f"{name}: a read by key failed during a reload")

    def search_page() -> None:
        with urllib.request.urlopen(page) as answer:
            answer.read()

    for read, file in ((by_key, "orders_v2.csv"), (search_page, "orders.csv")):
        with ThreadPoolExecutor() as pool:
            loading, taken, ended = pool.submit(servers.output, load(file)), [], False
            while not ended:
                ended, start = loading.done(), time.perf_counter()
                read()
                taken.append((time.perf_counter() - start) * 1000)
            loading.result()
        search_page()  # so that the index has only the next reload to take in
        print(f"reload on {name}, {read.__name__}: {len(taken)} answers, median {statistics.median(taken):.0f} ms, longest {max(taken):.0f} ms", flush=True)


def main() -> None:
    parser = servers.arguments(__doc__)
    parser.add_argument("--postgraphile", default="postgraphile")
    parser.add_argument("--seconds", type=int, default=5)
    args = parser.parse_args()
    programs, port = servers.find("postgres", "usr/lib/postgresql/*/bin").parent, servers.free_port()
    postgres = f"postgres://bench@127.0.0.1:{port}/postgres"

    def psql(*statements: str) -> list:
        return [programs / "psql", postgres, "-XqAt", "-vON_ERROR_STOP=1", *("-c" + s for s in statements)]

    with ExitStack() as stack:
        stack.enter_context(servers.server(
            [programs / "initdb", "{}/data", "--no-sync", "--username=bench", "--encoding=UTF8", "--locale=C"],
            [programs / "postgres", "-D{}/data", f"-p{port}", "-h127.0.0.1", "-k{}", "--shared_buffers=1GB", "--max_wal_size=8GB", "--autovacuum=off"],
            psql("SELECT"),
            signal.SIGQUIT,
        ))
        sqlite = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "garner.db"
        for db in (postgres, sqlite):
            servers.output(servers.load(args.garner, args.data / "orders.csv", "id", db))
        rows = int(servers.output(psql(PEERS_TABLE, "VACUUM ANALYZE", "CHECKPOINT", "SELECT count(*) FROM orders")))
        commands = {
            "PostGraphile": [args.postgraphile, "--connection", postgres, "--schema", "peer", "--host", "127.0.0.1", "--port", "{}", "--disable-query-log", "--disable-graphiql"],
            "PostgreSQL": [args.garner, "serve", "--db", postgres, "--listen", "127.0.0.1:{}"],
            "SQLite": [args.garner, "serve", "--db", sqlite, "--listen", "127.0.0.1:{}"],
        }
        running = {name: stack.enter_context(serving(command)) for name, command in commands.items()}
        missed = compare({name: server.url for name, server in running.items()}, rows, args.runs, args.seconds)
        for name, db in {"PostgreSQL": postgres, "SQLite": sqlite}.items():
            missed |= search(name, running[name], rows, args.seconds)
            reload(name, running[name], lambda file, db=db: servers.load(args.garner, args.data / file, "id", db))
        sys.exit(missed)


if __name__ == "__main__":
    main()
