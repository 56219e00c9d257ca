#!/usr/bin/env bash
# Java, confluent-kafka, franz-go and our consumer under KIP-848, while they and the brokers are killed
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
use_python
go -C "$interop/go" build -o "$work/franz-go" .
start_quick_cluster --processes --set group.consumer.session.timeout.ms=10000 \
  --set group.consumer.heartbeat.interval.ms=500
membership=(group.protocol=consumer)

groups() { "$MINIKAFKA" groups --bootstrap-server "$bootstrap" --describe --group "$topic" "$@"; }
# The client id of each partition's owner, sorted.
is_shared_as() { [[ $(groups 2>/dev/null | awk 'NR > 2 { print $5 }' | sort | xargs) == "$1" ]]; }
has_no_lag() { [[ $(groups 2>/dev/null | awk 'NR > 2 && $4 == "0"' | wc -l) -eq 4 ]]; }
write() { for index in 0 1 2 3; do echo "$1$index" | kcat -P -b "$bootstrap" -t "$topic" -p $index; done; }
handed() { grep -hx "$1[0-3]" "${@:2}" | sort | xargs; }

# It shares a group with our consumer. Each broker in turn is killed, and then it is.
check_sharing() {
  new_topic shared partitions=4
  write A
  background "$work/ours" "$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic "$topic" \
    --group "$topic" --from-beginning --set client.id=ours --set group.protocol=consumer \
    --set auto.commit.interval.ms=100
  local ours=$pid broker
  eventually has_no_lag
  background "$work/theirs" "${client[@]}" consume "$bootstrap" "$topic" 1000 "group.id=$topic" \
    "client.id=$name" group.protocol=consumer
  eventually is_shared_as "$name $name ours ours"
  local before
  before=$(groups --members --verbose)
  for broker in 1 2 3; do
    { ctl crash "$broker" && ctl settle && ctl start "$broker" && ctl settle; } >/dev/null
  done
  write B
  eventually has_no_lag
  assert_equal "$name keeps its place and its epoch while each broker is killed" "$before" \
    "$(groups --members --verbose)"
  assert_equal "and reads only its own partitions" "B2 B3; B0 B1" \
    "$(handed . "$work/theirs"); $(handed B "$work/ours")"
  [[ $name != java ]] || assert_contains "kafka-consumer-groups describes the group" "uniform Stable 2" \
    "$(tool consumer.group.ConsumerGroupCommand --describe --group "$topic" --state | tr -s ' ')"

  { kill -KILL "$pid"; wait "$pid" || true; } 2>/dev/null
  write C
  eventually is_shared_as "ours ours ours ours"
  eventually has_no_lag
  assert_equal "ours takes over from a killed $name, and each record was handed out once" \
    "$(echo {A,B,C}{0..3})" "$(handed . "$work/ours" "$work/theirs")"
  kill "$ours"
  wait "$ours"
}

name=java
client=("${java[@]}" Client)
check_sharing
check_transactions

name=franz-go
client=("$work/franz-go")
check_sharing
check_transactions

name=confluent-kafka
client=("$python" -u "$interop/python/confluent_client.py")
check_sharing
# Later releases hang when the group's coordinator dies; docs/clients.md has the report.
client=("$(tools/venv.sh python-transactions confluent-kafka==2.8.2)/python" "${client[@]:1}")
check_transactions

segments=$(find "$work/data/broker-1" -path '*/__consumer_offsets-*/*.log' | paste -sd, -)
dump=$(run_java org.apache.kafka.tools.DumpLogSegments --offsets-decoder --files "$segments")
for field in metadataHash subscribedTopicNames assignmentTimestamp assignmentEpochs; do
  assert_contains "kafka-dump-log finds $field in our records" "\"$field\"" "$dump"
done
