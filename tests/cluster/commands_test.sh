#!/usr/bin/env bash
# The client commands against our cluster, and dump-log on what they leave in its files.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=client_checks.sh
source "$root/tests/cluster/client_checks.sh"

start_cluster --data-dir "$work/data" --set group.initial.rebalance.delay.ms=0
check_topics
check_produce_and_consume
check_groups
check_tutorial_lines
check_group_tools
check_consumer_protocol
check_settings_files
check_transactions
check_perf

assert_exit "a topic is created by writing to it" 0 mk produce --topic new <<<A
assert_contains "with a warning" "There is no topic new yet" "$output"
assert_exit "a consumer that cannot write fails" 1 \
  eval 'mk consume --topic lines --from-beginning --group full >/dev/full'
assert_equal "and commits nothing that it did not print" olá "$(first 1 lines --group full)"
cannot_write() {
  assert_exit "$1 fails if it cannot write" 1 eval "$1 >/dev/full"
  assert_contains "and says why" "cannot write to standard output: No space left" "$output"
}
cannot_write "mk topics --list"
cannot_write "mk groups --list"
cannot_write "mk produce --topic new --print-offsets <<<B"
cannot_write "ctl status"
cannot_write "$MINIKAFKA dump-log $work/data"
assert_exit "closed output is not mistaken for a socket" 1 eval 'mk topics --list >&-'
assert_contains "and is named" "standard output: Bad file descriptor" "$output"
mk consume --topic bulk --from-beginning --group piped --print-offsets 2>/dev/null | true || true
assert_contains "a member whose pipe closes leaves its group" "Empty, 0 members" \
  "$(mk groups --describe --group piped)"
stop_cluster

replica() { find "$work/data" -type d -name "$1" | sort | head -1; }
dump() { "$MINIKAFKA" dump-log "$@"; }
assert_equal "dump-log shows sequences and markers" \
  '  offset 0: leader epoch 0, producer N, epoch 0, sequence 0, transactional
    0  "A", key "k"
  offset 1: leader epoch 0, producer N, epoch 1, ABORT marker
  offset 2: leader epoch 0, producer N, epoch 2, sequence 0, transactional
    2  "B", key "k"
  offset 3: leader epoch 0, producer N, epoch 3, COMMIT marker' \
  "$(dump "$(replica ledger-0)" | sed -n 's/producer [0-9]*/producer N/; 2,7p')"
everything=$(dump "$work/data")
assert_contains "it reads a coordinator's records" "workers jobs/0=5" "$everything"
assert_contains "also those of KIP-848" "subscribes to lanes" "$everything"
assert_contains "it spells out control characters" '"\x1b]0;title\x07\xff\xc2\x9b"' "$everything"
assert_equal "it can leave records out" 0 "$(dump --batches-only "$work/data" | grep -c '^    ')"

segment=$(replica ledger-0)/00000000000000000000.log
head -c 100 "$segment" >"$work/torn"
assert_exit "a torn tail fails" 1 dump "$work/torn"
assert_contains "after what is whole" '"A", key "k"'$'\n'"$work/torn, byte 70: the last batch is cut short" "$output"
{ head -c 68 "$segment" && printf Z && tail -c +70 "$segment"; } >"$work/damaged"
assert_exit "so does damage" 1 dump "$work/damaged"
assert_contains "which is skipped" $'byte 0: this batch\'s checksum is wrong\n  offset 1:' "$output"
assert_exit "so does another kind of file" 1 dump "$0"
assert_contains "and that says why" "byte 0: no record batch starts here" "$output"

assert_exit "a cluster that has gone is a failure" 1 mk topics --list --set default.api.timeout.ms=300
assert_contains "with a hint" "no broker answers at $bootstrap" "$output"

# refused PART COMMAND...: wrong input is refused with no cluster to ask.
refused() {
  assert_exit "${*:2} is wrong input" 2 "${@:2}" </dev/null
  assert_contains "and is told so" "$1" "$output"
}
refused "--bootstrap-server is needed" "$MINIKAFKA" topics --list
refused "is not an address" "$MINIKAFKA" topics --list --bootstrap-server nowhere
refused "exactly one of" mk topics --list --create
refused "--topic is needed" mk topics --delete
refused "--partitions must be" mk topics --create --topic t --partitions 0
refused "looks like 1:2:3" mk topics --create --topic t --replica-assignment 1:x
refused "does not go with --delete" mk topics --delete --topic t --partitions 2
refused 'did you mean "acks"' mk produce --topic t --set ack=1
refused "needs acks=all" mk produce --topic t --set acks=1 --set enable.idempotence=true
printf '%s\n' security.protocol=SASL_SSL acks=2 lingre.ms=5 >"$work/wrong.properties"
refused "wrong.properties:1: security.protocol can only be PLAINTEXT" \
  mk produce --topic t --producer.config "$work/wrong.properties"
assert_contains "with every other mistake" 'wrong.properties:3: minikafka has no producer setting "lingre.ms"' "$output"
refused "cannot read $work/none" mk topics --list --command-config "$work/none"
refused "can only be StringSerializer or ByteArraySerializer" mk produce --topic t \
  --set value.serializer=org.apache.kafka.common.serialization.LongSerializer
refused "give the brokers group.consumer.session.timeout.ms" mk consume --topic t --group g \
  --set group.protocol=consumer --set session.timeout.ms=6000
refused "cannot be empty" mk produce --topic t --key-separator ''
refused "--offset needs --partition" mk consume --topic t --offset 3
refused "contradicts" mk consume --topic t --from-beginning --set auto.offset.reset=latest
refused "read_committed" mk consume --topic t --isolation-level committed
refused "from 1 to 249" mk consume --topic t --group ''
refused "--formatter-property" mk consume --topic t --formatter kafka.tools.NoOpMessageFormatter
refused 'did you mean "print.key"' mk consume --topic t --property print.keys=true
refused "true or false" mk produce --topic t --property parse.key=yes
refused "contradicts" mk produce --topic t --set acks=0 --producer-property acks=1
refused "earliest, latest or" mk consume --topic t --partition 0 --offset first
refused "--group is needed" mk groups --delete
refused "does not go with --all-groups" mk groups --describe --all-groups --group g
refused 'did you mean "stable"' mk groups --list --state stabel
refused "exactly one of --to-earliest" mk groups --reset-offsets --group g --topic t
refused "exactly one of --topic" mk groups --reset-offsets --group g --to-latest
refused "orders:0,2" mk groups --reset-offsets --group g --topic t:x --to-latest
refused "a time like" mk groups --reset-offsets --group g --topic t --to-datetime 2023-02-29T00:00:00.000
refused "like PT30M" mk groups --reset-offsets --group g --topic t --by-duration 30m
refused 'did you mean "acks=all"' mk perf --only acks=al
refused "perf sets acks itself" mk perf --set acks=1
refused "at most 2 GB" mk perf --num-records 100000000
refused "one segment file" dump
refused "neither a file nor a folder" dump "$work/missing"
mkdir "$work/empty"
refused "holds no segment" dump "$work/empty"
