#!/usr/bin/env bash
# tools/build.sh PRESET [TARGET]...: configures and builds, with the chatter on standard error.
set -euo pipefail
cd "$(dirname "$0")/.."
preset=$1
shift

case $preset in
  release | tests) folder=build ;;
  *) folder=build-$preset ;;
esac

# `release` and `tests` share a folder, and a folder that has the tests also serves `release`.
if [[ $preset != release || ! -f $folder/build.ninja ]]; then
  cmake --preset "$preset" --log-level=WARNING >/dev/null
fi
ninja -C "$folder" "$@" >&2
