#!/usr/bin/env bash
# Our commands and examples against Apache Kafka, and our consumer in a group with Java's
# shellcheck source=../interop/lib.sh
source tests/interop/lib.sh
# shellcheck source=../cluster/client_checks.sh
source tests/cluster/client_checks.sh

tools/packages.sh java
use_java
start_kafka 3

check_topics
check_produce_and_consume
check_groups
check_tutorial_lines
check_group_tools
check_consumer_protocol
check_settings_files
check_transactions
check_perf
check_examples
check_consume_transform_produce

assert_contains "dump-log reads Kafka's segments" "COMMIT marker" \
  "$("$MINIKAFKA" dump-log "$work/kafka/1/ledger-0")"
assert_contains "and all of a broker's folder" "workers jobs/0=5" "$("$MINIKAFKA" dump-log "$work/kafka/1")"

# The first to join leads the group, and assigns for both.
for order in "ours java" "java ours"; do
  name=shared-${order%% *}
  make_topic "$name" 2
  members=()
  for member in $order; do
    case $member in
      ours) command=("$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic "$name"
        --group "$name" --from-beginning --set client.id=ours) ;;
      java) command=("${java[@]}" Client consume "$bootstrap" "$name" 99 "group.id=$name" client.id=java) ;;
    esac
    background "$work/$member.log" "${command[@]}"
    members+=("$pid")
    eventually prints "Stable, ${#members[@]} member" mk groups --describe --group "$name"
  done
  for partition in 0 1; do echo "record-$partition" | mk produce --topic "$name" --partition $partition; done
  eventually grep -q record- "$work/java.log"
  eventually grep -q record- "$work/ours.log"
  assert_equal "led by ${order%% *}, each reads one partition" "record-0 record-1" \
    "$(grep -h record- "$work/java.log" "$work/ours.log" | paste -sd ' ' -)"
  kill -TERM "${members[@]}"
  wait "${members[@]}" || true
done
