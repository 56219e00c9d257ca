#!/usr/bin/env bash
# tools/venv.sh NAME PIP-ARGUMENT...: installs Python packages into build-tools/NAME, and prints the
# folder that holds its programs.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
venv=$root/build-tools/$1
shift

python3 -c 'import ensurepip' 2>/dev/null || "$root/tools/packages.sh" python3-venv
[[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
# bin/pip names the folder in which it was made, and the tree may have moved since.
"$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2
echo "$venv/bin"
