#!/usr/bin/env bash
# `run --on`: a few lessons on real processes, and what is refused before anything starts.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
export TMPDIR=$work/tmp
mkdir "$TMPDIR"

for lesson in lost-ack reordering leader-crash; do
  assert_equal "$lesson has the simulator's verdict on processes" \
    "$("$MINIKAFKA" run $lesson | sed -n '/^Verdict/,$p')" \
    "$("$MINIKAFKA" run $lesson --on processes | sed -n '/^Verdict/,$p')"
done

cat >"$work/full.scenario" <<'END'
brokers 3 broker.session.timeout.ms=2000 broker.heartbeat.interval.ms=300
topic t replicas=1,2,3
producer p
send p t A
flush p
fill 1
send p t B
flush p
expect leader t is 2
expect log t on 1 is A
heal
start 1
settle
expect log t on 1 is A B
END
assert_exit "a process with a full disk stops, and catches up once it has room" 0 \
  "$MINIKAFKA" run "$work/full.scenario" --on processes

assert_exit "processes cannot lose power" 2 "$MINIKAFKA" run power-loss --on processes
assert_contains "and the line is named" 'only the simulator can run "' "$output"
assert_exit "Kafka needs a home" 2 "$MINIKAFKA" run lost-ack --on kafka
assert_exit "with jars in it" 2 "$MINIKAFKA" run lost-ack --on kafka --kafka-home "$work"
assert_contains "and is told so" "has no kafka_2" "$output"
mkdir "$work/libs" && touch "$work/libs/kafka_2.13-4.0.0.jar"
assert_exit "and Java" 2 env PATH="$work" "$MINIKAFKA" run lost-ack --on kafka --kafka-home "$work"
assert_contains "and is told so" "needs Java" "$output"

printf 'brokers 1\nsay "under way"\nwait 10m\n' >"$work/long.scenario"
background "$work/run.log" "$MINIKAFKA" run "$work/long.scenario" --on processes
eventually grep -q "under way" "$work/run.log"
kill -TERM "$pid"
wait "$pid" && fail "an interrupted run does not succeed"
assert_equal "no run leaves a folder behind, even an interrupted one" "" "$(ls "$TMPDIR")"
