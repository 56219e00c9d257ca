#!/usr/bin/env bash
# Installs what is missing, builds build/minikafka, and runs it with these arguments.
# With none, it replays the lesson leader-crash.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)

"$root/tools/packages.sh" build
"$root/tools/build.sh" release minikafka
[[ $# -gt 0 ]] || set -- run leader-crash
exec "$root/build/minikafka" "$@"
