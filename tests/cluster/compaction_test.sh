#!/usr/bin/env bash
# A compacted topic, as librdkafka and our own consumer read it: over gaps, and after a restart.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

start_cluster --data-dir "$work/data" --set log.cleaner.backoff.ms=50
"$MINIKAFKA" topics --bootstrap-server "$bootstrap" --create --topic prices --replication-factor 3 \
  --config cleanup.policy=compact --config segment.ms=1 --config min.cleanable.dirty.ratio=0

# Each call is a batch of its own, and so a segment. An empty value is a tombstone.
put() { printf '%s\n' "${@:2}" | kcat -P -b "$bootstrap" -t prices -K: -Z -z "$1"; }
put none apple:1 pear:1 plum:1
put gzip "apple:$(printf '2%.0s' {1..200})" fig:1
put none pear: apple:3
put none last:1

expected=$'2 plum 1\n4 fig 1\n5 pear NULL\n6 apple 3\n7 last 1'
read_prices() { read_topic prices -Z -f '%o %k %s\n' "$@"; }
is_compacted() { [[ $(read_prices) == "$expected" ]]; }
eventually is_compacted
echo "ok: each key keeps its last record, at its offset"
assert_equal "a read from a removed offset starts at the next record" "4 fig 1" "$(read_prices -o 3 -c 1)"
assert_equal "our consumer reads over the gaps" $'1\n1' "$("$MINIKAFKA" consume \
  --bootstrap-server "$bootstrap" --topic prices --from-beginning --max-messages 2)"
assert_exit "a record without a key is refused" 1 kcat -P -b "$bootstrap" -t prices <<<"keyless"

ctl stop 3
rm -r "$work/data/broker-3/prices-0"
ctl start 3
has_copied() { [[ $("$MINIKAFKA" dump-log "$work/data/broker-3/prices-0" 2>&1) == *last* ]]; }
eventually has_copied
echo "ok: an empty replica copies the compacted log"

stop_cluster
start_cluster --data-dir "$work/data"
assert_equal "it is the same after a restart" "$expected" "$(read_prices)"
