#!/usr/bin/env bash
# Type-checks the site's scripts by their JSDoc, with the TypeScript that scripts/install-servers.sh installs.
# Without that it says so, and fails only where CI is set.
set -euo pipefail
cd "$(dirname "$0")/.."

tsc=scripts/node/node_modules/.bin/tsc
if [[ ! -x $tsc ]]; then
  echo "The site's scripts were not type-checked; scripts/install-servers.sh installs TypeScript." >&2
  [[ -z ${CI:-} ]]
  exit
fi
"$tsc" --project internal/server/web
