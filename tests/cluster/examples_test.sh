#!/usr/bin/env bash
# The library's examples, and the guarantee that each claims when an answer is lost.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=client_checks.sh
source "$root/tests/cluster/client_checks.sh"

start_cluster --set group.initial.rebalance.delay.ms=0
check_examples
check_consume_transform_produce

make_topic lossy 1
ctl drop produce request from at_most_once >/dev/null
example at_most_once lossy A >/dev/null
ctl drop produce response to at_least_once >/dev/null
example at_least_once lossy B >/dev/null
ctl drop produce response to idempotent >/dev/null
example idempotent lossy C >/dev/null
example idempotent lossy D >/dev/null
assert_equal "at most once, at least once, and once" "B B C D" "$(first 4 lossy)"
stop_cluster

mkdir "$work/tmp"
output=$(TMPDIR=$work/tmp "$MINIKAFKA" perf --only acks=all --num-records 1000 --rate 100 \
  --seconds 1 2>"$work/errors")
assert_equal "perf keeps its cluster quiet" "" "$(cat "$work/errors")"
assert_contains "perf starts a cluster of its own" "3 replicas each, min.insync.replicas=2" "$output"
assert_contains "and reads back from it" "1106 sent, each found once" "$output"
assert_equal "and leaves nothing behind" "" "$(ls "$work/tmp")"

# However fast the machine is, an ack that waits for the followers cannot beat their round trip.
output=$("$MINIKAFKA" perf --rtt 40 --only acks=all --num-records 100 --rate 10 --seconds 1 --json)
median=$(sed -n 's/.*"p50_ms": \([0-9]*\).*/\1/p' <<<"$output")
((median >= 40)) || fail "--rtt delays what the brokers say to each other: $output"
