#!/usr/bin/env bash
# A client that we did not write, on the points where Kafka-compatible brokers have broken clients.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

start() {
  start_cluster --data-dir "$work/data" --set default.replication.factor=3 \
    --set min.insync.replicas=2 --set message.max.bytes=200000
}
write_topic() { kcat -P -b "$bootstrap" -t "$1" -X batch.size=100000 "${@:2}"; }
start

seq 100000 >"$work/values"
write_topic many -X acks=all -X enable.idempotence=true <"$work/values"
stop_cluster
start
assert_equal "100,000 records are all there, in order, after a restart" \
  "$(cksum <"$work/values")" "$(read_topic many -c 100000 | cksum)"
assert_equal "and there are no more" "many [0] offset 100000" "$(kcat -Q -b "$bootstrap" -t many:0:-1)"

assert_equal "a fetch from inside a batch starts at that record" 54322 \
  "$(read_topic many -o 54321 -c 1)"
assert_equal "a batch larger than the fetch's limits is still sent" 1 \
  "$(read_topic many -c 1 -X message.max.bytes=1000 -X fetch.max.bytes=1000 \
    -X max.partition.fetch.bytes=1000)"
assert_exit "an offset past the end is refused" 1 \
  read_topic many -o 100001 -X auto.offset.reset=error
assert_contains "as out of range" "Offset out of range" "$output"

# The fetch may wait ten minutes, so only the broker's waking it can end this.
kcat -C -b "$bootstrap" -t many -o 100000 -c 1 -u -d protocol -X fetch.wait.max.ms=280000 \
  -X socket.timeout.ms=300000 >"$work/woken" 2>"$work/waiting" &
eventually grep -q 'Sent FetchRequest' "$work/waiting"
sleep 0.3
assert_equal "an empty fetch waits" 0 "$(grep -c 'Received FetchResponse' "$work/waiting")"
echo woken | write_topic many
eventually grep -qx woken "$work/woken"

printf 'k:v\n:\n' | write_topic nulls -K: -H text=x -H empty= -H null
printf ':\n' | write_topic nulls -K: -Z
assert_equal "null and empty stay apart, in keys, values and headers" \
  "$(printf '%s\n' '1 1 text=x,empty=,null=NULL' '0 0 text=x,empty=,null=NULL' '-1 -1 ')" \
  "$(read_topic nulls -f '%K %S %h\n')"

values=$(seq -f 'a-value-that-packs-well-%040g' 100)
for codec in gzip snappy lz4 zstd; do
  write_topic "$codec" -z "$codec" -X linger.ms=100 <<<"$values"
  assert_contains "librdkafka does compress with $codec" "$codec" "$(stored_codecs "$codec")"
  assert_equal "and reads it back" "$values" "$(read_topic "$codec")"
done

last_time=$(read_topic zstd -o 99 -f %T)
assert_equal "a time finds its first record" "zstd [0] offset 0" \
  "$(kcat -Q -b "$bootstrap" -t zstd:0:1)"
assert_equal "a time after the last record finds none" "zstd [0] offset -1" \
  "$(kcat -Q -b "$bootstrap" -t "zstd:0:$((last_time + 1))")"

seq 1000 | write_topic quiet -X acks=0 -X batch.num.messages=10 -X linger.ms=0
has_all() { [[ $(read_topic quiet) == "$(seq 1000)" ]]; }
eventually has_all

assert_contains "a name that leaves the data folder is refused" "Invalid topic" \
  "$(kcat -L -b "$bootstrap" -t ../escape)"
assert_exit "a client that forbids it creates no topic" 1 \
  read_topic unasked -X allow.auto.create.topics=false
assert_equal "so only those written to exist" "gzip lz4 many nulls quiet snappy zstd" \
  "$(kcat -L -b "$bootstrap" | sed -n 's/^  topic "\([^_].*\)".*/\1/p' | sort | xargs)"
assert_exit "a record over max.message.bytes fails" 1 \
  write_topic many <<<"$(printf '%0250000d' 1)"
assert_contains "because the broker refuses it" "Broker: Message size too large" "$output"
stop_cluster

start_cluster --set auto.create.topics.enable=false
kcat -L -b "$bootstrap" -t asked -X allow.auto.create.topics=true >/dev/null
assert_contains "a broker that forbids it creates no topic" " 0 topics" "$(kcat -L -b "$bootstrap")"
