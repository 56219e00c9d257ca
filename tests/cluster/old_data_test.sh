#!/usr/bin/env bash
# Every release opens the data of format 1, whole. Never regenerate data-format-1/.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

for shutdown in clean unclean; do
  echo "== after a $shutdown shutdown"
  cp -R "$root/tests/cluster/data-format-1" "$work/$shutdown"
  [[ $shutdown == clean ]] || rm "$work/$shutdown/broker-1/clean-shutdown"
  start_cluster --brokers 1 --data-dir "$work/$shutdown" \
    --set offsets.topic.num.partitions=1 --set transaction.state.log.num.partitions=1 \
    --set offsets.retention.minutes=2147483647 --set group.initial.rebalance.delay.ms=0

  assert_equal "committed records are there" "A B C D" "$(read_topic orders | xargs)"
  assert_equal "and the aborted one is still known as such" "A B C aborted D" \
    "$(read_topic orders -X isolation.level=read_uncommitted | xargs)"
  assert_contains "the topic has its settings" "max.message.bytes=5000" \
    "$("$MINIKAFKA" topics --bootstrap-server "$bootstrap" --describe --topic orders)"
  assert_equal "the group goes on where it stopped" C \
    "$("$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic orders --group readers --max-messages 1)"
  echo E | "$MINIKAFKA" produce --bootstrap-server "$bootstrap" --topic orders --set transactional.id=till
  assert_exit "new records follow the old" 0 ctl wait until log orders is A B C aborted D E within 60s
  stop_cluster
done

assert_exit "it keeps transactions v1" 2 "$MINIKAFKA" cluster --brokers 1 --port 0 --control-port 0 \
  --data-dir "$work/clean" --set transaction.version=2
assert_contains "and says so" "was made with transaction.version=1" "$output"
