#!/usr/bin/env bash
# Installs the servers, the browser and the npm packages that the tests need, on Debian or Ubuntu with Node.js 26.
# It does nothing if they are all there.
set -euo pipefail

debian_packages=(postgresql mariadb-server rabbitmq-server dovecot-imapd redis-server chromium curl)

# What Debian lacks comes from conda-forge, as PROGRAM=PACKAGE. Each gets a folder of its own under
# $servers, where internal/testserver looks. That is no home folder, as servers never run as root.
conda_programs=(minio=minio-server temporal=temporalio-cli)
servers=${GARNER_TEST_SERVERS:-/var/cache/garner-test-servers}

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

install_from_debian() {
  local package status missing=()
  for package in "${debian_packages[@]}"; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null || true)
    [[ $status == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install these with your package manager: ${missing[*]}" >&2
    exit 1
  fi
  "${as_root[@]}" apt-get update --quiet
  "${as_root[@]}" apt-get install --quiet --yes --no-install-recommends "${missing[@]}"
}

install_from_conda() {
  local program=${1%%=*} package=${1#*=}
  if command -v "$program" >/dev/null || [[ -x $servers/$program/bin/$program ]]; then
    return 0
  fi
  if ! command -v micromamba >/dev/null; then
    echo "Put $program on the PATH, or install micromamba and run this again." >&2
    exit 1
  fi
  mkdir -p "$servers" 2>/dev/null || "${as_root[@]}" install --directory --owner="$EUID" "$servers"
  micromamba create --yes --quiet --prefix "$servers/$program" --channel conda-forge "$package"
}

install_from_npm() {
  local folder
  folder=$(dirname "$0")/node
  [[ $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]] ||
    npm ci --prefix "$folder" --include=dev --ignore-scripts --no-audit --no-fund
}

install_from_debian
install_from_npm
for entry in "${conda_programs[@]}"; do
  install_from_conda "$entry"
done
