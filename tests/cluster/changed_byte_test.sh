#!/usr/bin/env bash
# One byte of the leader's segment changes after it has been read. No reader gets it.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

seq -f '%0999g' 20000 >"$work/records"
segment=orders-0/00000000000000000000.log

for mode in "" --processes; do
  echo "== cluster $mode"
  data=$work/data$mode
  start_cluster $mode --data-dir "$data" \
    --set broker.session.timeout.ms=3000 --set broker.heartbeat.interval.ms=200
  ctl topic orders replicas=1,2,3 >/dev/null
  kcat -P -b "$bootstrap" -t orders -X linger.ms=50 <"$work/records"
  for limit in 100000 50000000; do
    assert_exit "a consumer reads it all, $limit bytes at a time" 0 \
      cmp "$work/records" <(read_topic orders -X fetch.message.max.bytes=$limit)
  done
  assert_exit "a follower has the same bytes" 0 cmp "$data"/broker-{1,3}/$segment

  printf X | dd of="$data/broker-1/$segment" bs=1 seek=10000000 conv=notrunc status=none
  assert_exit "after the damage, too, a consumer reads what was written" 0 \
    cmp "$work/records" <(read_topic orders 2>/dev/null)
  assert_contains "because the leader has stopped" "$segment is damaged" "$(ctl status)"
  assert_contains "and says how to go on" "Move $data/broker-1/orders-0 away" "$(ctl status)"
  rm -r "$data/broker-1/orders-0"
  ctl start 1 >/dev/null
  ctl wait until isr orders is 1 2 3 within 60s >/dev/null
  assert_exit "it then copies the log back" 0 cmp "$data"/broker-{1,3}/$segment
  stop_cluster
done
