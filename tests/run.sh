#!/usr/bin/env bash
# tests/run.sh [CTEST-ARGUMENT]...: builds and runs the tests that need only C++ and kcat.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/packages.sh build test
tools/build.sh tests
exec ctest --test-dir build --output-on-failure --no-tests=error \
  --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
