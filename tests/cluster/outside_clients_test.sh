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
  --set group.initial.rebalance.delay.ms=0 --set replica.lag.time.max.ms=3600000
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
assert_exit "deleting the topic does not undo the loss" 1 ctl expect lost none
assert_contains "since nobody can tell now" "orders was deleted with its records" "$(words "$output")"
assert_exit "nor does naming it" 1 ctl expect lost none in orders
assert_exit "other topics are still judged" 0 ctl expect lost none in long
ctl topic orders replicas=2,3 >/dev/null
assert_exit "and so is a new one with its name" 0 ctl expect duplicated none in orders
assert_contains "the verdict says what it leaves out" "cannot be judged: in topics that were deleted" "$(words "$(ctl verdict)")"

ctl topic paid replicas=2,3 >/dev/null
printf '%s\n' order1:paid order2:paid order2:paid | send -t paid -K:
assert_exit "equal values are separate records" 0 ctl expect duplicated none in paid
assert_contains "the prompt finds one by its key" "paid/0 0 epoch 0 order1 paid stored" \
  "$(words "$(ctl find paid with order1)")"
assert_contains "and tells who has sent it" "rdkafka sends it to broker 2 with acks=all" \
  "$(words "$(ctl show paid/0 0)")"
for count in 8 fewer more; do ctl members paid $count >/dev/null; done
assert_exit "members are added to those that there are, up to eight" 2 ctl members paid more
ctl members paid 0 >/dev/null
for line in "find nothing" "find paid/1" "find paid from x" "show paid/0 3" "traffic paid many"; do
  assert_exit "$line is refused" 2 ctl "$line"
done

ctl topic load replicas=2,3 >/dev/null
seq -f '{"n": %.0f}' 300000 | send -t load
assert_exit "a long log is judged" 0 ctl expect duplicated none in load
assert_contains "and counted" "load 300000 records acked 1 stored" "$(words "$(ctl verdict)")"
# A search ends after about a second, with the line that goes on.
output='More: find load with {"n": 299999}'
while [[ $output == *"More: "* ]]; do output=$(ctl "${output##*More: }"); done
assert_contains "a search reaches its end" "load/0 299998" "$output"
assert_exit "a condition on all of its labels fails" 1 ctl expect log load has first
assert_contains "and says why" "only its end is looked at" "$(words "$output")"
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

wait $!
broker=$(pgrep -P "$cluster_pid" -f 'node.id=3')
kill -KILL "$broker"
page_says() {
  exec 3<>"/dev/tcp/127.0.0.1/$control_port"
  printf '%s\r\n' "GET /state HTTP/1.1" "Host: localhost" "" >&3
  [[ $(cat <&3) == *"$1"* ]]
}
eventually page_says "broker 3 is down, because its process ended"
echo "ok: the page says that a process has died by itself"
stop_cluster

# Nothing answers at this name, so the nodes must not need it to reach each other.
start_cluster --advertise kafka.invalid
assert_contains "clients are told the advertised host" "kafka.invalid:" "$bootstrap"
for line in "topic orders replication.factor=3" "producer p" "send p orders A" "wait until acked A"; do
  ctl "$line" >/dev/null
done
exec 3<>"/dev/tcp/127.0.0.1/${bootstrap##*:}"
printf '\0\0\0\x0f\0\3\0\0\0\0\0\1\0\1t\0\0\0\0' >&3 # A Metadata request from the client t.
assert_equal "also in the metadata" 3 "$(head -c 81 <&3 | grep -ao kafka.invalid | wc -l | xargs)"
stop_cluster

start_cluster --advertise localhost
echo A | send -t orders
assert_equal "a group works through it" A \
  "$(kcat -b "$bootstrap" -G g -X auto.offset.reset=earliest -c 1 -q orders)"
create() { "$MINIKAFKA" topics --bootstrap-server "$bootstrap" --create --topic "$@"; }
assert_exit "a topic may have settings that only tune Kafka" 0 create tuned \
  --config segment.index.bytes=10485760 --config remote.storage.enable=false
assert_narrated "and they are named" "no effect in minikafka: remote.storage.enable, segment.index.bytes"
assert_exit "also at the prompt" 0 ctl topic typed preallocate=true
assert_contains "where they are named too" "no effect in minikafka: preallocate" "$(words "$output")"
assert_exit "one that would change what happens is refused" 1 create tiered \
  --config remote.storage.enable=true
