#!/usr/bin/env bash
# Broker processes send large answers from their files, and still refuse damage.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

seq -f '%0999g' 20000 >"$work/records"
segment=orders-0/00000000000000000000.log
start_cluster --processes --data-dir "$work/data"
ctl topic orders replicas=1,2,3 >/dev/null
kcat -P -b "$bootstrap" -t orders -X linger.ms=50 <"$work/records"
for limit in 100000 50000000; do
  assert_exit "a consumer reads it all, $limit bytes at a time" 0 \
    cmp "$work/records" <(read_topic orders -X fetch.message.max.bytes=$limit)
done
assert_exit "a follower has the same bytes" 0 cmp "$work"/data/broker-{1,3}/$segment
stop_cluster

for id in 1 2 3; do
  printf X | dd of="$work/data/broker-$id/$segment" bs=1 seek=10000000 conv=notrunc status=none
done
start_cluster --processes --data-dir "$work/data"
background "$work/read" kcat -C -b "$bootstrap" -t orders -q -u
is_refused() { ctl status | grep -q "$segment is damaged"; }
eventually is_refused
has_read() { [[ $(grep -c '^0' "$work/read") -ge $1 ]]; }
eventually has_read 5000
assert_equal "what lies before the damage is served, and the damage is not" 0 \
  "$(grep -c '^0*X' "$work/read" || true)"
