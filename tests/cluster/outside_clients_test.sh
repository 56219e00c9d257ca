#!/usr/bin/env bash
# The live cluster narrates and judges the records of programs that it did not start.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

send() { kcat -P -b "$bootstrap" "$@" 2>/dev/null; }
narrated() { [[ $(tr -s ' \n' ' ' <"$work/cluster.log") == *"$1"* ]]; }
assert_narrated() {
  eventually narrated "$2"
  echo "ok: $1"
}
words() { tr -s ' \n' ' ' <<<"$1"; }

start_cluster --set broker.session.timeout.ms=3000 --set broker.heartbeat.interval.ms=200 \
  --set group.initial.rebalance.delay.ms=0
ctl topic orders replicas=1,2,3 min.insync.replicas=2 >/dev/null

echo A | send -t orders
assert_exit "kcat needs no settings" 0 ctl expect acked A
assert_narrated "its append is told" "has appended A at offset 0 of orders/0, and answers rdkafka"

ctl drop produce response >/dev/null
echo B | send -t orders -X enable.idempotence=true
assert_exit "an idempotent retry is no duplicate" 0 ctl expect duplicated none

ctl drop produce response >/dev/null
echo C | send -t orders -z gzip
assert_exit "a plain retry is one" 1 ctl expect duplicated none
assert_narrated "and is told" "a duplicate of what was appended at offset 2"
assert_contains "the verdict knows a retry from a second send" \
  "C: duplicated. The application sent it once, and the log has it 2 times." "$(words "$(ctl verdict)")"

echo T | send -t orders -X transactional.id=shop
assert_narrated "a transaction is told" "is told that its transaction has committed"
assert_contains "and is in the verdict" "; committed" "$(ctl verdict)"
kcat -b "$bootstrap" -G billing -X auto.offset.reset=earliest -c 1 -q orders >/dev/null
assert_narrated "so is a commit" "of orders/0 for group billing"

long=$(printf 'x%.0s' {1..1500})
printf '%s\n' "${long}1" "${long}2" | send -t long
assert_exit "long values that differ at the end are two records" 0 ctl expect duplicated none in long

ctl cut 1 from 2 3 >/dev/null
echo D | send -t orders -X acks=1
{ ctl crash 1 && ctl heal && ctl wait until lost D within 60s; } >/dev/null
assert_exit "an acknowledged record is lost with its leader" 1 ctl expect lost none
assert_contains "and is named" "D is lost" "$(words "$output")"
"$MINIKAFKA" topics --bootstrap-server "$bootstrap" --delete --topic orders >/dev/null
assert_exit "a deleted topic's records are not judged" 0 ctl expect duplicated none in orders

ctl topic load replicas=2 >/dev/null
seq -f "$long%g" 2100 | send -t load
assert_exit "a condition that cannot be judged fails" 1 ctl expect duplicated none in load
assert_contains "and says why" "cannot be judged: outside clients have sent over" "$(words "$output")"
assert_contains "so does the verdict" "cannot be judged" "$(ctl verdict)"
stop_cluster

start_cluster --processes
ctl topic busy partitions=6 >/dev/null
keep_writing() { for ((i = 0; i < 5000; i++)); do echo "v$i" && sleep 0.002; done; }
"$MINIKAFKA" produce --bootstrap-server "$bootstrap" --topic busy \
  --set linger.ms=0 --set batch.size=1 < <(keep_writing) &
eventually ctl expect acked v0 >/dev/null
for _ in {1..20}; do
  output=$(ctl verdict)
  [[ $output != *lost* ]] || fail "a record that comes during the verdict is called lost: $output"
done
echo "ok: records that come during a verdict are not called lost"
