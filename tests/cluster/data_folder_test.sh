#!/usr/bin/env bash
# The data folder: its lock, its format, damage in it, and a disk that fails.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

quick=(--set broker.session.timeout.ms=2000 --set broker.heartbeat.interval.ms=200)
segment=$work/data/broker-1/orders-0/00000000000000000000.log
second_cluster() { timeout 60 "$MINIKAFKA" cluster --brokers 1 "$@" </dev/null; }

# refused CLAIM PART FLAG...: a cluster with these flags ends with one line that has this part.
refused() {
  assert_exit "$1" 1 second_cluster "${@:3}"
  assert_contains "and names the cause" "$2" "$output"
  assert_equal "in one line" 1 "$(wc -l <<<"$output")"
}

start_cluster --brokers 1 --data-dir "$work/data" "${quick[@]}"
for record in first second third; do echo $record | kcat -P -b "$bootstrap" -t orders; done
refused "a folder in use is refused" "in use" --port 0 --control-port 0 --data-dir "$work/data"
refused "a port in use is refused" "$bootstrap" --port "${bootstrap#*:}" --control-port 0
refused "a control port too" ":$control_port" --port 0 --control-port "$control_port"
kill_cluster

head -c 70 "$segment" >"$work/half"
cat "$work/half" >>"$segment"
start_cluster --brokers 1 --data-dir "$work/data" "${quick[@]}"
assert_contains "a torn tail is reported" "$segment" "$(cat "$work/cluster.log")"
assert_equal "and only it is cut" $'first\nsecond\nthird' "$(read_topic orders)"
kill_cluster

cp "$segment" "$work/sound"
sed -i 's/first/fir5t/' "$segment"
cp "$segment" "$work/damaged"
for mode in "" --processes; do
  assert_exit "damage in the middle stops the start" 1 \
    second_cluster $mode --port 0 --control-port 0 --data-dir "$work/data"
  assert_contains "with file and offset" "$segment is damaged at byte 0, at or after offset 0" "$output"
  assert_exit "and nothing is discarded" 0 cmp "$segment" "$work/damaged"
done
cp "$work/sound" "$segment"

sed -i 's/minikafka.format=1/minikafka.format=99/' "$work/data/broker-1/meta.properties"
refused "a newer format is refused" "format 99" --port 0 --control-port 0 --data-dir "$work/data"

for mode in "" --processes; do
  ulimit -S -f 200 # kilobytes
  start_cluster $mode --brokers 1 --data-dir "$work/full$mode" "${quick[@]}"
  ulimit -S -f unlimited
  echo small | kcat -P -b "$bootstrap" -t orders
  head -c 300000 /dev/zero | tr '\0' x >"$work/large"
  assert_exit "a write that the disk refuses fails" 1 \
    kcat -P -b "$bootstrap" -t orders -X message.timeout.ms=1000 "$work/large"
  eventually grep -q "too large" "$work/cluster.log"
  assert_contains "and stops that broker only" "down" "$(ctl status | grep '^broker 1')"
  stop_cluster
  start_cluster --brokers 1 --data-dir "$work/full$mode" "${quick[@]}"
  assert_equal "what it held is still there" small "$(read_topic orders)"
  stop_cluster
done
