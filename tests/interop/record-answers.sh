#!/usr/bin/env bash
# record-answers.sh [PATTERN]: puts the differential test's questions to Apache Kafka, and rewrites
# tests/unit/differential/answers/, java/coordinated.txt and go/sarama/answers.txt. PATTERN picks the
# differential test's cases by name, as in "*fetch*".
# Set $UNIT_TESTS to use a test binary that is already built.
MINIKAFKA=unused
# shellcheck source=tests/interop/lib.sh
source "$(dirname "$0")/lib.sh"

if [[ -z ${UNIT_TESTS-} ]]; then
  "$root/tools/packages.sh" build test
  "$root/tools/build.sh" tests unit_tests
fi

use_java
run_java Conflicts >"$root/tests/unit/differential/answers/producer-settings.txt"
run_java SettingNames >"$root/tests/unit/differential/answers/setting-names.txt"
start_kafka 3
run_java Coordinated "$bootstrap" >"$interop/java/coordinated.txt"
go -C "$interop/go" run ./sarama "$bootstrap" 3.6.0 >"$interop/go/sarama/answers.txt"
RECORD_KAFKA=$work/kafka "${UNIT_TESTS:-$root/build/tests/unit_tests}" \
  --source-file='*unit/differential/*' --test-case="${1:-*}"
