#!/usr/bin/env bash
# Apache Kafka's Java client and its command-line tools against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
start_quick_cluster

assert_equal "nulls, headers, seeks, times and admin calls give what they gave on Kafka" \
  "$(cat "$interop/java/samples.txt")" "$(run_java Samples "$bootstrap")"
assert_equal "and so do transactions and groups" \
  "$(cat "$interop/java/coordinated.txt")" "$(run_java Coordinated "$bootstrap" 2>"$work/errors")"

name=java
client=("${java[@]}" Client)
check_acks
check_codecs snappy # Java frames it in its own way. Samples has tried the other codecs.
check_retries
check_documented_duplicate java "$work/First.java" "${java[@]}" "$work/First.java"

assert_contains "Java, whose handshake is too new for us, is told which version to use" \
  "ApiVersions(18): 0 to 4 [usable: 4]" "$(tool BrokerApiVersionsCommand)"
assert_contains "kafka-topics creates" "Created topic tools" \
  "$(tool TopicCommand --create --topic tools --replica-assignment 2:3:1 --config retention.ms=-1)"
assert_contains "kafka-topics describes" $'Leader: 2\tReplicas: 2,3,1\tIsr: 2,3,1\tElr: ' \
  "$(tool TopicCommand --describe --topic tools)"
assert_exit "kafka-topics is refused too many replicas" 1 \
  tool TopicCommand --create --topic wide --replication-factor 4
assert_contains "and says why" InvalidReplicationFactorException "$output"

printf 'k1:A\nk2:B\n' | tool ConsoleProducer --topic tools --reader-property parse.key=true \
  --reader-property key.separator=:
assert_equal "the console consumer reads what the console producer wrote" $'k1\tA\nk2\tB' \
  "$(tool consumer.ConsoleConsumer --topic tools --partition 0 --offset earliest --max-messages 2 \
    --formatter-property print.key=true 2>/dev/null)"
assert_equal "kafka-get-offsets finds the end" tools:0:2 "$(tool GetOffsetShell --topic tools)"

segment=$(find "$work/data" -path '*/tools-0/*.log' | head -1)
dump=$(run_java org.apache.kafka.tools.DumpLogSegments --print-data-log --files "$segment")
assert_contains "kafka-dump-log finds our segment valid" "isvalid: true" "$dump"
assert_contains "with the leader's epoch where Java sent -1" "partitionLeaderEpoch: 0" "$dump"
assert_contains "and reads its records" "sequence: 1 headerKeys: [] key: k2 payload: B" "$dump"

tool ConfigCommand --topic tools --alter --add-config min.insync.replicas=3 >/dev/null
assert_contains "kafka-configs changes a live topic" min.insync.replicas=3 \
  "$(tool ConfigCommand --topic tools --describe)"
ctl stop 2 >/dev/null
topic=tools
assert_exit "which then refuses acks=all with a broker down" 1 run_client produce retries=0 <<<C
assert_contains "for want of replicas" "C failed NOT_ENOUGH_REPLICAS" "$output"
ctl start 2 >/dev/null
ctl settle >/dev/null
assert_contains "kafka-leader-election brings the preferred leader back" "Successfully completed" \
  "$(tool LeaderElectionCommand --election-type preferred --topic tools --partition 0)"

tool TopicCommand --alter --topic tools --partitions 2
assert_contains "kafka-topics adds partitions" "PartitionCount: 2" \
  "$(tool TopicCommand --describe --topic tools)"
tool TopicCommand --delete --topic tools
assert_equal "kafka-topics deletes" "" "$(tool TopicCommand --list | grep -x tools)"
