#!/usr/bin/env bash
# `minikafka check` fails services with the bugs that people have, and passes their repaired twins
#
# A broken one must fail the trial that is made for its bug in ten runs out of ten. Its twin must pass
# that trial as often, and the whole check REPEATS times (once by default). ONLY=PATTERN picks services.
# shellcheck source=../interop/lib.sh
source tests/interop/lib.sh
use_python
tools/packages.sh curl sqlite3

wrong=0
# judged NAME VERSION EXPECTED FLAG...: the claim's fate is expected, and how many runs had the breach.
judged() {
  local found start=$SECONDS
  "$MINIKAFKA" check "${role[@]}" --topic orders --claim "$claim" --json "${@:4}" -- \
    "$python" "$interop/check/mistakes.py" "$1" "$2" "${argument-}" >"$work/report" 2>"$work/errors" || true
  found=$("$python" -c '
import json, sys
report = json.load(sys.stdin)
breaches = report["trials"][0]["breaches"]
runs = [each["runs"] for each in breaches if each["kind"] == sys.argv[1]]
print("passes" if report["passed"] else "fails", *runs)' "$kind" <"$work/report" || true)
  if [[ $found == "$3" ]]; then
    echo "ok: $1, $2, ${*:4}: $found ($((SECONDS - start)) s)"
  else
    echo "FAILED: $1, $2, ${*:4}: $found"
    cat "$work/errors" "$work/report"
    wrong=$((wrong + 1))
  fi
}

# service NAME CLAIM TRIAL BREACH ROLE [FLAG]...
service() {
  [[ $1 =~ ${ONLY-.} ]] || return 0
  local claim=$2 kind=$4 role=("${@:5}")
  judged "$1" broken "fails 10" --only "$3" --repeat 10
  judged "$1" repaired passes --only "$3" --repeat 10
  if ((${REPEATS-1} > 0)); then judged "$1" repaired passes --repeat "${REPEATS-1}"; fi
}

# shellcheck disable=SC2016 # The query's own shell reads the variable.
rows=(consumer --effects 'sqlite3 -cmd ".timeout 5000" "$MINIKAFKA_CHECK_DIR/db" "SELECT id FROM rows"')
service thread-pool at-least-once held-work skipped consumer
service plain-loop at-least-once held-work skipped consumer
service asynchronous-commit at-least-once held-work skipped consumer
service row-first exactly-once crash-while-working repeated "${rows[@]}"
service mark-first exactly-once crash-while-working skipped "${rows[@]}"
service one-offset at-least-once crash-when-idle skipped consumer
service buffer-at-sigterm at-least-once sigterm skipped consumer
service buffer-at-rebalance at-least-once second-instance skipped consumer
service latest at-least-once crash-before-first-commit skipped consumer
service read-uncommitted exactly-once aborted-input phantom processor --to receipts
service abort-and-go-on exactly-once forced-abort skipped processor --to receipts
argument='{service}' service swallowed-503 exactly-once service-fails skipped consumer
argument='{service}' service fresh-key exactly-once service-loses-answer repeated consumer
argument='{port}' service web-server at-least-once killed-producer lost producer \
  --feed 'curl --fail --silent --show-error --noproxy "*" --data {label} http://127.0.0.1:{port}'

((wrong == 0)) || fail "$wrong checks gave a wrong answer"
