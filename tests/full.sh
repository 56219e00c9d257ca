#!/usr/bin/env bash
# tests/full.sh [SUITE]...: the tests that are slow or need other toolchains. With no name, all.
#
# A suite is a file tests/full/NAME.sh, whose second line says what it checks. It runs from the top
# of the tree with $MINIKAFKA set, installs what it needs, and fails by its exit status.
# Set $MINIKAFKA yourself to test a binary that is already built.
set -euo pipefail
cd "$(dirname "$0")/.."

list_suites() {
  for file in tests/full/*.sh; do
    printf '  %-14s %s\n' "$(basename "$file" .sh)" "$(sed -n '2s/^# //p' "$file")"
  done
}

if [[ ${1-} == --help || ${1-} == --list ]]; then
  list_suites
  exit
fi
if [[ $# -eq 0 ]]; then
  for file in tests/full/*.sh; do set -- "$@" "$(basename "$file" .sh)"; done
fi
for suite in "$@"; do
  if [[ ! -f tests/full/$suite.sh ]]; then
    printf 'There is no suite "%s". These exist:\n%s\n' "$suite" "$(list_suites)" >&2
    exit 2
  fi
done

if [[ -z ${MINIKAFKA-} ]]; then
  tools/packages.sh build test
  tools/build.sh tests
  export MINIKAFKA=$PWD/build/minikafka
fi

summary=
status=0
for suite in "$@"; do
  echo "== $suite"
  SECONDS=0
  outcome=passed
  bash "tests/full/$suite.sh" || { outcome=FAILED status=1; }
  summary+=$(printf '\n%-14s %s in %d s' "$suite" "$outcome" "$SECONDS")
done
echo "$summary"
exit "$status"
