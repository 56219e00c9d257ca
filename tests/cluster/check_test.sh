#!/usr/bin/env bash
# `minikafka check`, and a script with a program, with kcat and a C++ example on trial.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

export TMPDIR=$work/tmp
mkdir "$TMPDIR"
check() { "$MINIKAFKA" check "$1" --topic "${topic-orders}" "${@:2}"; }
says() { assert_contains "$1" "$2" "$(tr -s ' \n' ' ' <<<"$output")"; }
writer=(kcat -P -b '{bootstrap}' -t orders)

assert_exit "a false claim exits with 1" 1 check producer --partitions 1 --claim exactly-once -- "${writer[@]}"
says "kcat's retries make duplicates" "Guarantee: at-least-once"
says "the story is from the wire" "network loses the produce response from broker 1 to program"
says "with what it was seen to do" "writes with acks=all, idempotence off"
says "and the repair" "Repair: Set enable.idempotence=true. Lesson: minikafka run lost-ack"
says "a trial without its fault is not passed" "lost-end-txn not applicable"

# shellcheck disable=SC2016 # The program's own shell reads the variable.
topic=none assert_exit "a true claim exits with 0" 0 check producer --only lost-ack --claim exactly-once \
  --json --record '{"id":"{label}"}' --html "$work/trial.html" -- \
  sh -c 'kcat -P -b $KAFKA_BOOTSTRAP_SERVERS -t none -X enable.idempotence=true'
says "one trial shows no guarantee" '{"format":1,"role":"producer","guarantee":"inconclusive"'
assert_contains "the page has the trial" "its acknowledgement is lost" "$(cat "$work/trial.html")"
assert_exit "a trial that is not applicable supports no claim" 1 \
  check producer --only lost-end-txn --claim at-most-once -- "${writer[@]}"
says "and shows no guarantee" "Guarantee: inconclusive"

assert_exit "our transactional example survives an abort" 0 \
  check processor --to receipts --only forced-abort --claim exactly-once -- \
  "$(dirname "$MINIKAFKA")/examples/consume_transform_produce" '{bootstrap}' orders receipts

assert_exit "a producer gets that trial too" 0 check producer --only forced-abort --claim exactly-once -- "${writer[@]}"
says "and needs no transactions" "forced-abort did not store"

assert_exit "a program that cannot start gives 2" 2 check consumer -- "$work/missing"
says "with the cause" "cannot run $work/missing: No such file"
assert_exit "so does a producer that only exits with 0" 2 check producer -- echo all is well
says "with the end of its output" "all is well"
assert_exit "and one that never connects" 2 check consumer --timeout 1 -- sleep 600
says "which is said" "has not connected"
assert_exit "no shell reads the command" 2 check producer -- "touch $work/made; true"
assert_exit "so nothing ran" 1 test -e "$work/made"

# The second instance hangs, so the last record is never printed.
# shellcheck disable=SC2016
assert_exit "a stall fails any claim" 1 check consumer --only crash-after-commit --claim at-most-once \
  --timeout 15 -- sh -c 'mkdir $MINIKAFKA_CHECK_DIR/ran || exec sleep 600
    kcat -b {bootstrap} -G billing -X auto.offset.reset=earliest -X auto.commit.interval.ms=100 -q orders'
says "and is reported" "Stalled: after 15s, the program has not fetched from orders"
says "with no guarantee" "Guarantee: inconclusive A trial stalled."

# kcat stores an offset before it prints the record.
reader=(kcat -b '{bootstrap}' -G billing -X auto.offset.reset=earliest -X auto.commit.interval.ms=100 -q)
assert_exit "a commit that passes held work is a skip" 1 check consumer --topic refunds --only held-work \
  --claim at-least-once --seed 7 --keep "$work/kept" --junit "$work/junit.xml" -- "${reader[@]}" orders refunds
says "which the story shows" "program #1 commits past"
says "the report ends with what is left" "Not tried: all the other trials"
assert_contains "JUnit has the failure" 'name="held-work"><failure>skipped' "$(cat "$work/junit.xml")"
assert_contains "the command is kept" "--only held-work --seed 7 --topic=orders --topic=refunds" \
  "$(cat "$work/kept/held-work/command.sh")"
assert_contains "and the work for the second topic" "t2-12" "$(cat "$work/kept/held-work/instance-1.log")"
assert_exit "a folder with files in it is not written to" 2 check consumer --keep "$work/kept" -- true

logger=("${reader[@]}" -u -f 'got %s\nbilled %s\n' orders)
assert_exit "a label in every log line stops the check" 2 check consumer -- "${logger[@]}"
says "which is said" "This looks like logging"
assert_exit "so do labels on standard error alone" 2 check consumer -- sh -c 'exec "$@" >&2' sh "${logger[@]}"
says "which is said" "only on standard error"
assert_exit "--work picks the work, on either stream" 0 check consumer --only no-fault --claim exactly-once \
  --work '^billed K\d+' -- sh -c 'exec "$@" >&2' sh "${logger[@]}"
says "and the order is reported" "Order within a key: kept."
assert_exit "a wrong pattern is refused" 2 check consumer --work '(' -- true

cat >"$work/mine.scenario" <<'END'
brokers 3
topic orders
producer p
program consumer orders
send p orders A
wait until output program has A
crash program
start program
wait until repeated A
END
assert_exit "a script of one's own runs a program" 0 \
  "$MINIKAFKA" run "$work/mine.scenario" -- kcat -C -b '{bootstrap}' -t orders -q
says "whose output is seen at once" "program #2 prints A again"
cat >"$work/ahead.scenario" <<'END'
brokers 3
topic orders
producer p
program consumer orders
send p orders A
crash program at ahead
start program
send p orders B
expect skipped none
END
assert_exit "a condition waits until it is decided" 1 "$MINIKAFKA" run "$work/ahead.scenario" -- "${reader[@]}" orders
printf 'brokers 3\ntopic t\nprogram producer t\nsend program t "A;touch %s"\n' "$work/made" >"$work/fed.scenario"
assert_exit "a label cannot become a command" 2 "$MINIKAFKA" run "$work/fed.scenario" --feed 'true {label}' -- sleep 600
assert_exit "so nothing ran" 1 test -e "$work/made"
assert_exit "the script alone names no command" 2 "$MINIKAFKA" run "$work/mine.scenario"

# shellcheck disable=SC2016
background "$work/log" "$MINIKAFKA" check consumer --topic orders -- \
  sh -c 'timeout 600 sleep 600 & echo $$ $! >"$0.new"; mv "$0.new" "$0"; wait' "$work/pids"
eventually test -e "$work/pids"
kill -TERM "$pid"
wait "$pid" || true
all_gone() { ! ps -o stat= -p "$(cat "$work/pids")" | grep -qv Z; }
eventually all_gone
echo "ok: a signal leaves no process, not even one in another group"
assert_equal "and no folder is left" "" "$(ls "$TMPDIR")"
