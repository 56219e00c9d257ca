#!/usr/bin/env bash
# The unit tests and the lessons, under AddressSanitizer and UndefinedBehaviorSanitizer
#
# EXCEPT=PATTERN leaves out the tests whose names match.
set -euo pipefail

tools/packages.sh build test clang
tools/build.sh sanitize unit_tests minikafka
ctest --test-dir build-sanitize --output-on-failure --no-tests=error --timeout 3600 \
  --parallel "$(getconf _NPROCESSORS_ONLN)" --tests-regex '^unit\.|lessons' \
  --exclude-regex "${EXCEPT-^$}"
