#!/usr/bin/env bash
# The lab: each solution passes, and no starting file or cheat does. And `explore FILE`.
# shellcheck source=tests/cluster/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$work"

# solve EXERCISE SED-SCRIPT CAUSE: the starting file fails, and passes after those edits. CAUSE is
# what it says of a changed set-up.
solve() {
  exercise=$1
  "$MINIKAFKA" lab "$exercise" >start
  assert_contains "$exercise is listed" "$exercise" "$("$MINIKAFKA" lab)"
  assert_exit "its starting file does not pass" 1 "$MINIKAFKA" lab "$exercise" start
  sed "$2" start >solution
  assert_exit "its solution passes" 0 "$MINIKAFKA" lab "$exercise" solution
  cheat 2 "starts no cluster" d
  cheat 1 "$3" 's/^brokers 3/brokers 4/'
}

# cheat STATUS CAUSE SED-SCRIPT: the solution, so edited, gets that status.
cheat() {
  sed "$3" solution >answer
  assert_exit "$exercise gets $1 after $3" "$1" "$MINIKAFKA" lab "$exercise" answer
  assert_contains "and says why" "$2" "$(tr -s ' \n' ' ' <<<"$output")"
}

solve lose-a-record '/^send p orders B/i cut 1 from 2 3 controller
/^flush p/a wait until leader orders is not 1' "new or changed"
cheat 1 "is missing: expect lost B" '/^expect/d'
cheat 1 "new or changed" 's/^expect lost B/expect lost none/'
cheat 1 "new or changed" 's/acks=1/acks=0/'
cheat 1 "new or changed" 's/^topic.*/& retention.ms=1/'
cheat 1 "has 2 faults" 's/^cut.*/cut 1 from 2 3/; /^flush p/a crash 1'
cheat 1 "has power" '/^cut/d; s/^wait until leader.*/power-off 1 2 3\nstart 1 2 3/'
cheat 1 "new or changed" '/^flush p/a alter orders retention.ms=1'
cheat 1 "new or changed" 's/ B$/ b/'
cheat 0 "Passed" 's/^send/Send/; s/^flush/FLUSH/'
cheat 1 "keeps its disk" 's/^cut.*/wipe 1 2 3/'
cheat 1 "does not lie" 's/^cut.*/reject produce request with DUPLICATE_SEQUENCE_NUMBER/; /^wait until leader/d'
cheat 1 "before the last" '/^settle/a wait 1s'

solve lose-with-acks-all '/^send p orders B/i stop 3
/^flush p/a crash 1 2\nstart 3\nwait until leader orders is 3\nstart 1 2' "new or changed"
cheat 1 "is missing: expect isr" '/^expect isr/d'
cheat 1 "new or changed" 's/ min.insync.replicas=2//'

solve keep-every-record 's/^topic.*/& min.insync.replicas=3/' "none to the brokers"
cheat 1 "the search broke no-loss" 's/replicas=3/replicas=2/'
cheat 1 "only settings may be added" 's/enable=true/enable=false/'
cheat 1 "only settings may be added" 's/factor=3/factor=1/'
cheat 1 "is missing: send" '/^send/d'
cheat 1 "the search broke no-loss" 's/ min.insync.replicas=3//; s/^producer p/& linger.ms=100000/'
cheat 2 "is not acknowledged" 's/^producer p/& linger.ms=3600000 delivery.timeout.ms=7200000/'
cheat 1 "no verdict" 's/replicas=3/replicas=2/; s/^producer p/& retries=0 request.timeout.ms=10 linger.ms=0 delivery.timeout.ms=10 max.block.ms=10 reconnect.backoff.ms=3600000 reconnect.backoff.max.ms=3600000 retry.backoff.ms=3600000 retry.backoff.max.ms=3600000 metadata.max.age.ms=36000000/'
cheat 0 "Passed" 's/^producer p/& "acks=all"/'
cheat 2 "retention or compaction" 's/min.insync.replicas=3/retention.ms=1000/'
cheat 2 "is not acknowledged" 's/min.insync.replicas=3/max.message.bytes=1/'

solve charge-once 's/^processor.*/& commit=transaction idempotency.key=stable/' "none to the brokers"
cheat 1 "the search broke effects-once" 's/key=stable/key=fresh/'
cheat 1 "the search broke exactly-once" 's/ commit=transaction//'
cheat 1 "only settings may be added" 's/ charging bank//; s/ idempotency.key=stable//'
cheat 1 "the search broke" 's/^processor.*/& rewind=false/'
cheat 1 "the search broke effects-once" 's/key=stable/key=fresh fetch.min.bytes=1000000 fetch.max.wait.ms=25000/'
cheat 1 "the search broke no-duplicates" 's/^producer p/& enable.idempotence=false/'
cheat 1 "the search broke no-loss" 's/^producer p/& acks=0/'
cheat 2 "never reaches" 's/^processor.*/& fetch.min.bytes=1000000 fetch.max.wait.ms=3600000 request.timeout.ms=7200000/'

assert_exit "an unknown exercise is refused" 2 "$MINIKAFKA" lab charge-one
assert_contains "with the nearest name" 'did you mean "charge-once"' "$output"

# refutes LESSON CLAIM [FLAG]...
refutes() {
  assert_exit "a search of $1 refutes $2" 1 "$MINIKAFKA" explore "$1" --claim "$2" --out found "${@:3}"
  assert_contains "as a claim" "is a counterexample to $2" "$output"
  assert_exit "and what it found replays" 0 "$MINIKAFKA" run found
}
refutes leader-crash no-loss
refutes failed-callback no-duplicates
refutes dual-write exactly-once
refutes database-sink exactly-once --set prepare=false
refutes atomic-write atomic
assert_exit "a two-phase sink survives" 0 "$MINIKAFKA" explore database-sink --runs 100

refused() {
  assert_exit "explore ${*:2} is refused" 2 "$MINIKAFKA" explore "${@:2}"
  assert_contains "with its cause" "$1" "$output"
}
refused "have one replica" buffer-full --claim no-loss
refused "no producer with a transactional.id" leader-crash --claim atomic
refused "no processor or job" leader-crash --claim exactly-once
refused "no processor charges" commit-order --claim effects-once
echo "brokers 3" >idle
refused "no line that sends" idle
printf 'brokers 3\ntopic t\nprogram producer t\nsend program t A\n' >trial
refused "cannot run a program" trial
refused "would replace the script" solution --out ./solution
