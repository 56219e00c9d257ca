# shellcheck shell=bash
# The checks that every client must pass. A suite starts a cluster, and sets $name and the array
# $client: a program with this command line, which takes Kafka's settings as final KEY=VALUE words.
#
#   produce BOOTSTRAP TOPIC          sends each line of its input; prints "VALUE acked OFFSET"
#   consume BOOTSTRAP TOPIC COUNT    prints that many values; with group.id it commits them
#   transform BOOTSTRAP FROM TO N    copies values in transactions, and dies in the middle of the Nth
# shellcheck source=tests/interop/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"
name=
client=()
# The settings that make a group notice a dead member soon. A suite may choose the other protocol.
membership=(session.timeout.ms=6000 heartbeat.interval.ms=1000)

# Short sessions, so that a crash is noticed in 3 s and not 9.
start_quick_cluster() {
  start_cluster --data-dir "$work/data" --set broker.session.timeout.ms=3000 \
    --set broker.heartbeat.interval.ms=300 "$@"
}

# new_topic SUFFIX [SETTING]...: sets $topic.
new_topic() {
  topic=$name-$1
  ctl topic "$topic" replicas=1,2,3 min.insync.replicas=2 "${@:2}" >/dev/null
}

run_client() { timeout 120 "${client[@]}" "$1" "$bootstrap" "$topic" "${@:2}" "client.id=$name"; }

check_acks() {
  local acks told
  for acks in 0 1 all; do
    new_topic "acks-$acks"
    told=$(seq 500 | run_client produce acks=$acks enable.idempotence=false)
    ctl wait until high-watermark "$topic" is 500 within 30s >/dev/null
    assert_equal "kcat reads what $name wrote with acks=$acks" "$(seq 500)" "$(read_topic "$topic")"
    [[ $acks != 0 ]] || continue
    assert_equal "$name was told each offset" "$(seq 0 499 | awk '{print NR, "acked", $1}')" "$told"
  done
}

# check_codecs CODEC...: those that the client can write and read.
check_codecs() {
  local codec values
  values=$(seq -f 'a-value-that-packs-well-%040g' 200)
  for codec in "$@"; do
    new_topic "$codec"
    run_client produce acks=all "compression.type=$codec" <<<"$values" >/dev/null
    assert_contains "$name's batches are stored as $codec" "$codec" "$(stored_codecs "$topic")"
    assert_equal "kcat reads them" "$values" "$(read_topic "$topic")"
    kcat -P -b "$bootstrap" -t "$topic" -z "$codec" <<<"$values"
    assert_equal "$name reads those and kcat's" "$values"$'\n'"$values" "$(run_client consume 400)"
  done
}

# Both faults come after the batch is committed and before the producer hears of it. Without
# idempotence the retry must be a duplicate, or the fault has tested nothing.
check_retries() {
  local fault
  for fault in lose_the_answer lose_the_leader; do
    new_topic "$fault-plain"
    $fault false
    assert_equal "$fault: $name writes a duplicate" $'A\nA' "$(read_topic "$topic")"
    new_topic "$fault-idempotent"
    $fault true
    assert_equal "$fault: with idempotence, one copy" A "$(read_topic "$topic")"
    assert_equal "$fault: and the original offset" "A acked 0" "$(cat "$work/told")"
  done
}

lose_the_answer() {
  ctl drop produce response to "$name" >/dev/null
  echo A | run_client produce acks=all "enable.idempotence=$1" >"$work/told"
}

lose_the_leader() {
  ctl hold produce response to "$name" >/dev/null
  echo A | run_client produce acks=all "enable.idempotence=$1" >"$work/told" &
  local producer=$!
  {
    ctl wait until held within 60s
    ctl crash 1
    ctl release
    wait "$producer"
    ctl start 1
    ctl settle
  } >/dev/null
}

# check_documented_duplicate LANGUAGE FILE COMMAND...: saves the program that docs/clients.md gives
# in that language, and follows the page's steps with it.
check_documented_duplicate() {
  awk -v fence="\`\`\`$1" '/^```$/ { on = 0 } on; $0 == fence { on = 1 }' "$root/docs/clients.md" |
    sed "s/127.0.0.1:9092/${bootstrap%%,*}/" >"$2"
  ctl topic orders replicas=1,2,3 min.insync.replicas=2 >/dev/null
  ctl drop produce response to student >/dev/null
  assert_contains "the documented program is told of its second copy" "offset 1" \
    "$(timeout 120 "${@:3}" 2>&1)"
  assert_equal "and has written two" $'A\nA' "$(read_topic orders)"
}

# check_each_once TOPIC COUNT: it holds "1-done" to "COUNT-done", and aborted copies of some.
check_each_once() {
  assert_equal "read_committed sees each of $name's $2 results once" "$(seq -f %g-done "$2")" \
    "$(read_topic "$1" -X isolation.level=read_committed)"
  local all
  all=$(read_topic "$1" -X isolation.level=read_uncommitted | wc -l)
  ((all > $2)) || fail "no output was aborted, so the failures tested nothing"
  echo "ok: read_uncommitted sees $all"
}

check_group() {
  new_topic group
  seq 5 | kcat -P -b "$bootstrap" -t "$topic"
  assert_equal "$name reads in a group" "$(seq 5)" "$(run_client consume 5 "group.id=$topic")"
  seq 6 9 | kcat -P -b "$bootstrap" -t "$topic"
  assert_equal "its successor goes on from the commit" "$(seq 6 9)" \
    "$(run_client consume 4 "group.id=$topic")"
}

# Each broker in turn, and so also each coordinator, crashes while the processor waits to hear of a
# commit. Then the processor dies with a transaction open.
check_transactions() {
  new_topic output
  new_topic input
  seq 200 | kcat -P -b "$bootstrap" -t "$topic" -X enable.idempotence=true
  local broker
  for broker in 1 2 3; do
    ctl hold end-txn response to "$name" >/dev/null
    start_processor 4
    {
      ctl wait until held within 60s
      ctl crash "$broker"
      ctl release
    } >/dev/null
    eventually has_ended "$pid"
    wait "$pid" || [[ $? -eq 9 ]] || fail "$name did not outlive broker $broker: $(cat "$work/processor.log")"
    { ctl start "$broker" && ctl settle; } >/dev/null
  done
  start_processor 0
  eventually has_committed "$name-output" 200-done
  kill "$pid"
  check_each_once "$name-output" 200
}

start_processor() {
  background "$work/processor.log" "${client[@]}" transform "$bootstrap" "$name-input" \
    "$name-output" "$1" "client.id=$name" "transactional.id=$name" "group.id=$name" "${membership[@]}"
}

has_committed() { [[ $(read_topic "$1" -X isolation.level=read_committed) == *"$2"* ]]; }
has_ended() { ! kill -0 "$1" 2>/dev/null; }
