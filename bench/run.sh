#!/usr/bin/env bash
# Reproduces the figures of docs/performance.md: all of them, or the parts that are named.
# It keeps peers and data, about 6 GB, in $BENCH_DIR, and needs micromamba to install the peers. The part serve needs npm and wrk.
set -euo pipefail
cd "$(dirname "$0")/.."
work=${BENCH_DIR:-$PWD/bin/bench}
runs=(--runs "${RUNS:-3}")
garner=$work/garner orders=$work/orders

# peer PROGRAM PACKAGE... prints the path of a program from conda-forge.
peer() {
  local program=$work/peers/$1/bin/$1
  [[ -x $program ]] || micromamba create --yes --quiet --prefix "$work/peers/$1" --channel conda-forge "${@:2}" >&2
  echo "$program"
}

polars() { peer python python=3.10 polars pyarrow adbc-driver-sqlite importlib_resources; }

sqlite() { python3 bench/versus_sqlite.py "$garner" "$(polars)" "$orders" "${runs[@]}"; }

shapes() { python3 bench/shapes.py "$garner" "$orders" --python "$(polars)" --qsv "$(peer qsv qsv)" "${runs[@]}"; }

features() {
  go build -o "$work/load" ./bench/load
  for rows in 1000 200000; do
    echo "-- as large as $rows orders"
    [[ -f $work/shapes/$rows/nested_50.jsonl ]] || python3 bench/gen_shapes.py "$work/shapes/$rows" $rows
    python3 bench/features.py "$garner" "$work/shapes/$rows" --go "$work/load" --python "$(polars)" "${runs[@]}"
  done
}

postgres() { python3 bench/versus_postgres.py "$garner" "$orders" --python "$(polars)" "${runs[@]}"; }

mariadb() { python3 bench/versus_mariadb.py "$garner" "$orders" "${runs[@]}"; }

pipelines() { python3 bench/pipelines.py "$garner" "$orders" "${runs[@]}"; }

catalogue() (
  url=http://127.0.0.1:8123
  go build -o "$work/catalogue" ./bench/catalogue
  "$work/catalogue" -serve "${url#http://}" &
  trap 'kill $!' EXIT
  sleep 5 # it makes its rows first
  "$work/catalogue" -url $url
)

messages() { go test ./bench/messages -bench "Acknowledge|SQLite|Postgres" -benchtime 1x -v -args -messages 100000; }

# logs LINES prints the folder of so many lines of search logs.
logs() {
  [[ -f $work/logs/$1/2024-01-16.jsonl ]] || python3 bench/gen_logs.py "$work/logs/$1" "$1"
  echo "$work/logs/$1"
}

# versus_duckdb LINES CASE...
versus_duckdb() {
  echo "-- $1 lines"
  go build -o "$work/countqueries" ./bench/countqueries
  python3 bench/versus_duckdb.py "$garner" "$(logs "$1")" "${@:2}" \
    --go "$work/countqueries" --duckdb "$(peer duckdb duckdb-cli)" "${runs[@]}"
}

mapreduce() { versus_duckdb 2000000 count go distinct join sort; }

mapreduce_large() { versus_duckdb 20000000 count go distinct join sort memory; }

cluster() {
  versus_duckdb 20000000 steps workers
  go test ./mapreduce/temporal -run '^$' -bench FourSteps -benchtime 10x
}

serve() {
  local postgraphile=$work/peers/postgraphile
  [[ -d $postgraphile ]] || npm install --silent --prefix "$postgraphile" postgraphile@4
  python3 bench/versus_postgraphile.py "$garner" "$orders" --postgraphile "$postgraphile/node_modules/.bin/postgraphile" "${runs[@]}"
}

# profile renews the profile by which the compiler tunes the binary. It is not among the default parts.
profile() {
  go run -trimpath -pgo=off ./bench/profile "$orders" "$(logs 2000000)" >"$work/default.pgo"
  mv "$work/default.pgo" cmd/garner/default.pgo
}

CGO_ENABLED=0 go build -o "$garner" ./cmd/garner
[[ -f $orders/orders_v2.csv ]] || python3 bench/gen_orders.py "$orders" 1000000 --formats csv,jsonl
(($#)) || set -- sqlite shapes features postgres mariadb pipelines catalogue messages mapreduce mapreduce_large cluster serve
status=0
for part; do
  echo "== $part"
  "$part" || status=1 # a missed target does not stop the other parts
done
exit $status
