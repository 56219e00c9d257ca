#!/usr/bin/env bash
# Kafka Streams with exactly_once_v2 counts every word once, while a broker and an instance are killed
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

jars=$("$interop/maven-jars.sh" "$interop/streams/pom.xml" streams)/libs
javac -proc:none -cp "$jars/*" -d "$work/classes" "$interop/streams/CountApp.java"
start_quick_cluster --processes
patience=300

name=streams
new_topic output partitions=2
new_topic input partitions=2

start_instance() {
  background "$work/$1.log" java -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 \
    -Djava.io.tmpdir="$work" -cp "$work/classes:$jars/*" CountApp streams-input streams-output \
    application.id=count "client.id=$1" "bootstrap.servers=$bootstrap" "state.dir=$work/$1" \
    processing.guarantee=exactly_once_v2 replication.factor=3 topic.min.insync.replicas=2 \
    session.timeout.ms=6000 heartbeat.interval.ms=1000 repartition.purge.interval.ms=1000
}

# Each round has 10 words, 50 times each.
send_round() {
  seq 500 | awk '{print NR ":word" NR % 10}' | kcat -P -K: -b "$bootstrap" -t streams-input -X enable.idempotence=true
}
counts() { read_topic streams-output -X isolation.level=read_committed; }
has_counted() { (($(counts | wc -l) >= $1)); }

start_instance first
first=$pid
send_round
eventually has_counted 500

# Each is killed while a transaction is open, with its records already written.
kill_in_transaction() {
  ctl hold end-txn request >/dev/null
  send_round
  ctl wait until held within 60s >/dev/null
  "$@" >/dev/null
}
kill_in_transaction ctl crash 1
ctl release >/dev/null
eventually has_counted 1000
{ ctl start 1 && ctl settle; } >/dev/null

kill_in_transaction kill -KILL "$first"
start_instance second # It has no state of its own, and must restore it from the changelog.
send_round
eventually has_counted 2000
ctl release >/dev/null # The dead instance's commit arrives late.
ctl settle >/dev/null

assert_equal "every input was counted once" 2000 "$(counts | wc -l)"
assert_equal "each count of a word in a window is one more than the last" "" \
  "$(counts | awk '$3 != ++seen[$1, $2]')"
assert_equal "and each word's total is exact" "$(printf '200 word%d\n' {0..9})" \
  "$(counts | cut -d' ' -f1 | sort | uniq -c | awk '{print $1, $2}')"

has_purged() { [[ $(kcat -Q -b "$bootstrap" -t count-words-repartition:0:-2) != *"offset 0" ]]; }
eventually has_purged
echo "ok: Streams has deleted what it had read of its repartition topic"
kill "$pid"
