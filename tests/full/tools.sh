#!/usr/bin/env bash
# Apache Kafka's command-line tools work against our cluster, or say at once why not
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
start_quick_cluster
name=java
client=("${java[@]}" Client)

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

tool ConfigCommand --topic tools --alter --add-config 'cleanup.policy=[compact, delete]' \
  --delete-config min.insync.replicas >/dev/null
described=$(tool TopicCommand --describe --topic tools)
assert_contains "kafka-configs sets a list and deletes a setting" \
  $'Configs: cleanup.policy=compact,delete,retention.ms=-1\n' "$described"
assert_contains "kafka-topics finds a topic by its id" "Topic: tools" \
  "$(tool TopicCommand --describe --topic-id "$(awk '{ print $4; exit }' <<<"$described")")"
assert_contains "kafka-configs says where a broker's value is from" \
  "STATIC_BROKER_CONFIG:broker.session.timeout.ms=3000, DEFAULT_CONFIG:broker.session.timeout.ms=9000" \
  "$(tool ConfigCommand --broker 1 --describe --all)"
assert_equal "kafka-log-dirs gives each replica's size" 3 \
  "$(tool LogDirsCommand --describe --topic-list tools |
    grep -o "\"tools-0\",\"size\":$(wc -c <"$segment")," | wc -l)"

tool TopicCommand --alter --topic tools --partitions 2
assert_contains "kafka-topics adds partitions" "PartitionCount: 2" \
  "$(tool TopicCommand --describe --topic tools)"
tool TopicCommand --delete --topic tools
assert_equal "kafka-topics deletes" "" "$(tool TopicCommand --list | grep -x tools)"

# leave_open ID: writes one record in a transaction that nobody ends.
leave_open() {
  ctl producer "$1" "transactional.id=$1" transaction.timeout.ms=900000
  ctl begin "$1"
  ctl send "$1" open "$1"
} >/dev/null
ctl topic open replicas=1,2,3 >/dev/null
leave_open first
ctl wait until high-watermark open is 1 within 30s >/dev/null
transactions() { tool TransactionsCommand "$@" | awk 'NR > 1' | xargs; }
assert_equal "kafka-get-offsets finds the newest record" open:0:0 \
  "$(tool GetOffsetShell --topic open --time max-timestamp)"
assert_contains "kafka-transactions lists an open transaction" Ongoing "$(transactions list)"
assert_contains "describes it" open-0 "$(transactions describe --transactional-id first)"
assert_equal "finds where it starts" 0 \
  "$(transactions describe-producers --topic open --partition 0 | awk '{ print $NF }')"
assert_exit "looks for hanging ones" 0 \
  tool TransactionsCommand find-hanging --broker-id 1 --max-transaction-timeout 0
assert_equal "and finds none" 1 "$(wc -l <<<"$output")"
transactions forceTerminateTransaction --transactionalId first >/dev/null
ctl wait until high-watermark open is 2 within 30s >/dev/null
leave_open second
ctl wait until high-watermark open is 3 within 30s >/dev/null
transactions abort --topic open --partition 0 --start-offset 2 >/dev/null
echo after | kcat -P -b "$bootstrap" -t open
assert_equal "it ends one through its coordinator, and aborts one in the partition" after \
  "$(read_topic open -X isolation.level=read_committed)"

echo '{"version": 1, "partitions": [{"topic": "open", "partition": 0, "offset": 2}]}' >"$work/cut"
assert_contains "kafka-delete-records moves the start of a log" "low_watermark: 2" \
  "$(tool DeleteRecordsCommand --offset-json-file "$work/cut")"
assert_equal "to where it said" open:0:2 "$(tool GetOffsetShell --topic open --time earliest)"
assert_contains "kafka-features shows the version of transactions" "FinalizedVersionLevel: 2" \
  "$(tool FeatureCommand describe | grep transaction.version)"

# refused REASON CLASS ARGUMENT...
refused() {
  assert_exit "${*:2} fails" 1 tool "${@:2}"
  assert_contains "and says why" "$1" "$output"
}
refused "minikafka has no tiered storage" \
  TopicCommand --create --topic far --config remote.storage.enable=true
refused "only a topic's settings can be changed" \
  ConfigCommand --broker 1 --alter --add-config log.retention.ms=1000
refused "describes only topics and itself" ConfigCommand --broker-logger 1 --describe
refused "does not support DESCRIBE_CLIENT_QUOTAS" ConfigCommand --entity-type users --describe
refused "does not support [DurationFilter]" TransactionsCommand list --duration-filter 1
refused "does not support UPDATE_FEATURES" FeatureCommand downgrade --feature transaction.version=1
refused "does not support DESCRIBE_ACLS" AclCommand --list
refused "does not support LIST_PARTITION_REASSIGNMENTS" reassign.ReassignPartitionsCommand --list
refused "does not support DESCRIBE_QUORUM" MetadataQuorumCommand describe --status
assert_contains "kafka-get-offsets says that it cannot ask about tiered storage" \
  "does not support LIST_OFFSETS" "$(tool GetOffsetShell --topic open --time latest-tiered 2>&1)"
