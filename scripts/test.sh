#!/usr/bin/env bash
# Runs go test with the given arguments, and ends by naming the tests that were skipped.
# Where CI is set, a skipped test is a failure.
set -euo pipefail

# Only -v shows skips, so each package's output is held back, and shown only if it fails.
go test -v -timeout 40m "$@" 2>&1 | awk -v strict="${CI:-}" '
  /^ *--- SKIP: / { skips[++pending] = $3; next }
  /^=== |^ *--- PASS: |^(PASS|FAIL)$/ { next }
  /^(ok|FAIL|\?) *\t/ {
    if ($1 == "FAIL") printf "%s", held
    print; fflush()
    for (i = 1; i <= pending; i++) {
      split(skips[i], name, "/")
      if (!count[$2, name[1]]++) order[++tests] = $2 SUBSEP name[1]
      skipped++
    }
    held = ""; pending = 0
    next
  }
  { held = held $0 "\n" }
  END {
    printf "%s", held
    if (!skipped) exit
    print "\nSkipped, in whole or in part:"
    for (i = 1; i <= tests; i++) {
      split(order[i], name, SUBSEP)
      printf "  %s %s (%d)\n", name[1], name[2], count[order[i]]
    }
    print skipped " skipped tests need servers that are not installed; scripts/install-servers.sh installs them."
    if (strict != "") { print "FAIL: no test may be skipped in CI"; exit 1 }
  }'
