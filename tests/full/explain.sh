#!/usr/bin/env bash
# The causes and repairs that `explain` finds for 1,000 unshrunk breaches hold when they are rerun.
#
# Run by itself it takes another count.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${MINIKAFKA:=$PWD/build/minikafka}"
: "${UNIT_TESTS:=$(dirname "$MINIKAFKA")/tests/unit_tests}"
# The test has eight parts, one for each claim and setting.
seq 7 -1 0 | xargs -P "$(getconf _NPROCESSORS_ONLN)" -I {} env BREACHES="${1:-1000}" BREACHES_PART={} \
  "$UNIT_TESTS" --source-file='*explain/breaches_test.cpp'
