#!/usr/bin/env bash
# tools/lint.sh [layers|format|tidy|shell|python|javascript|go]...: runs these linters, or all of them.
set -euo pipefail
cd "$(dirname "$0")/.."

# on_files PATTERN... -- COMMAND...: runs the command on the project's files that match, if any do.
on_files() {
  local patterns=()
  while [[ $1 != -- ]]; do patterns+=("$1") && shift; done
  git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" | xargs -0 -r "${@:2}"
}

lint_layers() { tools/check-layers.sh; }

lint_format() { on_files '*.cpp' '*.h' -- clang-format-19 --dry-run --Werror; }

# On what the build compiles, tests too: a target at a time. The embedded files are generated.
lint_tidy() {
  tools/packages.sh build test clang &&
    cmake --preset sanitize --log-level=WARNING >/dev/null &&
    sed -n 's/^ *"file": "\(.*\)".*/\1/p' build-sanitize/compile_commands.json | grep -v '_files\.cpp$' |
    tr '\n' '\0' | xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" \
      clang-tidy-19 -p build-sanitize --quiet --extra-arg=-w --extra-arg=-fno-caret-diagnostics
}

lint_shell() { on_files '*.sh' .ci/run -- shellcheck --external-sources; }

lint_python() {
  local ruff
  ruff=$(tools/venv.sh lint ruff==0.17.8)/ruff &&
    on_files '*.py' -- "$ruff" check --no-cache --quiet --line-length 100 --select E,F,B,I,UP &&
    on_files '*.py' -- "$ruff" format --no-cache --quiet --line-length 100 --diff
}

lint_javascript() {
  npm ci --silent --prefix tools/eslint &&
    npm ci --silent --prefix scenarios/web/playground &&
    on_files '*.js' '*.mjs' -- tools/eslint/node_modules/.bin/eslint \
      --config tools/eslint/eslint.config.mjs &&
    on_files 'scenarios/web/p*'{.js,.css} 'tests/browser/*.js' -- \
      tools/eslint/node_modules/.bin/prettier --print-width 100 --log-level warn --check &&
    tools/eslint/node_modules/.bin/tsc --project tools/eslint
}

lint_go() {
  local module
  for module in $(git ls-files '*go.mod'); do
    (cd "$(dirname "$module")" && go vet ./... && ! gofmt -l . | grep .) || return
  done
}

[[ $# -gt 0 ]] || set -- layers format shell python javascript go tidy
for linter in "$@"; do
  if ! declare -F "lint_$linter" >/dev/null; then
    echo "There is no linter \"$linter\". Use layers, format, tidy, shell, python, javascript or go." >&2
    exit 2
  fi
done

tools/packages.sh lint
status=0
for linter in "$@"; do
  echo "== lint $linter"
  "lint_$linter" || status=1
done
[[ $status -eq 0 ]]
