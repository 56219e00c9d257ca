#!/usr/bin/env bash
# `minikafka explore`, on a fixed set of seeds: what it must find, and what it must not.
# shellcheck source=tests/cluster/lib.sh
source "$(dirname "$0")/lib.sh"
found=$work/found.scenario

# refutes CLAIM EXPECTATION [SETTING]...
refutes() {
  local flags=(--faults "${faults:-crash,stop,pause,cut,delay,drop,hold}") setting
  for setting in "${@:3}"; do flags+=(--set "$setting"); done
  assert_exit "$1 is refuted under ${*:3}" 1 "$MINIKAFKA" explore --claim "$1" "${flags[@]}" --out "$found"
  assert_contains "as a claim, and not as a bug" "is a counterexample to $1" "$output"
  assert_contains "the file states the breach" "expect $2" "$(<"$found")"
  for setting in "${@:3}"; do assert_contains "and has $setting" "${setting#*:}" "$(<"$found")"; done
  (($(wc -l <"$found") <= 15)) || fail "it is longer than 15 lines: $(<"$found")"
  assert_exit "and it replays" 0 "$MINIKAFKA" run "$found"
}

refutes no-loss lost acks=0
refutes no-loss lost acks=1
refutes no-loss lost acks=all min.insync.replicas=1 unclean.leader.election.enable=true
refutes no-duplicates duplicated enable.idempotence=false
refutes in-order reordered enable.idempotence=false
refutes atomic read-aborted isolation.level=read_uncommitted
faults=crash refutes exactly-once repeated commit=after
refutes exactly-once skipped commit=before
refutes effects-once repeated idempotency.key=none
refutes at-least-once lost acks=1
refutes at-least-once skipped commit=before
refutes at-most-once duplicated p:enable.idempotence=false
faults=crash refutes at-most-once repeated commit=after

assert_exit "a loss of power is outside the default faults, and loses records" 1 \
  "$MINIKAFKA" explore --claim no-loss --set min.insync.replicas=2 --faults power-off
assert_contains "by power-off" "    power-off" "$output"

# survives RUNS FLAG...
survives() {
  assert_exit "nothing new is found with ${*:2}" 0 "$MINIKAFKA" explore --runs "$@"
  assert_contains "it says how far it looked" "counterexample in $1 runs" "$output"
  [[ $output != *safe* ]] || fail "a search must not call anything safe: $output"
}

survives 1000 --claim no-loss,no-duplicates,in-order --set min.insync.replicas=2
for seen in "an election" "a truncation" "a skipped duplicate"; do
  grep -Eq "[1-9][0-9]* had $seen" <<<"$output" || fail "no run had $seen: $output"
done
survives 400 --seed 2

rm "$found"
refused() {
  assert_exit "explore ${*:2} is refused" 2 "$MINIKAFKA" explore "${@:2}"
  assert_contains "with its cause" "$1" "$output"
}
refused 'did you mean "no-loss"' --claim no-los --out "$found"
refused 'did you mean "crash"' --faults crash,crush
refused 'did you mean "acks"' --set ack=1
refused "needs idempotence" --claim atomic --set acks=1
refused "stuck even without faults" --claim no-loss --set max.message.bytes=1
refused "--runs must be" --runs 0
refused "there is no folder" --out "$work/nowhere/found.scenario"
[[ ! -e $found ]] || fail "a refused search wrote a file"
