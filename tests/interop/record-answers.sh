#!/usr/bin/env bash
# record-answers.sh [PATTERN]: puts the differential test's questions to Apache Kafka, and rewrites
# tests/unit/differential/answers/. PATTERN picks test cases by name, as in "*fetch*".
# Set $UNIT_TESTS to use a test binary that is already built.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ -z ${UNIT_TESTS-} ]]; then
  tools/packages.sh build test
  tools/build.sh tests unit_tests
fi

folder=$(mktemp -d)
trap 'tests/interop/kafka.sh kill "$folder"; rm -rf "$folder"' EXIT
tests/interop/kafka.sh start "$folder" 3 >/dev/null
RECORD_KAFKA=$folder "${UNIT_TESTS:-build/tests/unit_tests}" \
  --source-file='*unit/differential/*' --test-case="${1:-*}"
