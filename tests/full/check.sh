#!/usr/bin/env bash
# `minikafka check` gives small programs, right and wrong, their true guarantee
#
# REPEATS=10 runs each so many times. ONLY=PATTERN picks programs by their names.
# shellcheck source=../interop/lib.sh
source tests/interop/lib.sh

programs=$interop/check
examples=$(dirname "$MINIKAFKA")/examples
use_python
jars=$("$interop/maven-jars.sh" "$interop/streams/pom.xml" streams)/libs
javac -proc:none -cp "$jars/*" -d "$work/classes" "$programs"/*.java
java=(java -Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData
  -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -cp "$work/classes:$jars/*")

# The guarantee, and then the trials that must be among those that show it.
summary='
import json, sys
report = json.load(sys.stdin)
named = lambda outcome: {t["name"] for t in report["trials"] if t["outcome"] == outcome}
print(report["guarantee"], *sorted(named("breached") & set(sys.argv[1:])), *named("stalled"))'

wrong=0
# gives NAME "GUARANTEE [TRIAL]..." ARGUMENT...
gives() {
  local run found expected
  [[ $1 =~ ${ONLY-.} ]] || return 0
  read -ra expected <<<"$2"
  for ((run = 1; run <= ${REPEATS-1}; run++)); do
    local start=$SECONDS
    "$MINIKAFKA" check "$3" --topic orders --json "${@:4}" >"$work/report" 2>"$work/errors" || cat "$work/errors"
    found=$("$python" -c "$summary" "${expected[@]:1}" <"$work/report" || true)
    if [[ $found == "$2" ]]; then
      echo "ok: $1 is ${expected[0]} ($((SECONDS - start)) s)"
    else
      printf 'FAILED: %s: expected "%s", found "%s"\n%s\n' "$1" "$2" "$found" "$(cat "$work/report")"
      wrong=$((wrong + 1))
    fi
  done
}

kcat=(producer -- kcat -P -b '{bootstrap}' -t orders)
gives kcat-acks-1 "none cut-off-leader lost-ack" "${kcat[@]}" -X acks=1
gives kcat-plain "at-least-once lost-ack" "${kcat[@]}"
gives kcat-idempotent exactly-once "${kcat[@]}" -X enable.idempotence=true
gives kcat-transactional exactly-once "${kcat[@]}" -X transactional.id=till

to=(processor --to receipts --)
gives python-before "at-most-once crash-after-commit" consumer -- "$python" "$programs/billing.py" before
gives python-after "at-least-once crash-before-commit frozen-instance" consumer -- \
  "$python" "$programs/billing.py" after
gives python-processor "at-least-once crash-before-commit" "${to[@]}" "$python" "$programs/shop.py" after
gives python-transaction exactly-once "${to[@]}" "$python" "$programs/shop.py" transaction

kip_848=(env GROUP_PROTOCOL=consumer "$python")
gives kip-848-after "at-least-once crash-before-commit frozen-instance" consumer -- \
  "${kip_848[@]}" "$programs/billing.py" after
gives kip-848-transaction exactly-once "${to[@]}" "${kip_848[@]}" "$programs/shop.py" transaction

ledger=(consumer --record '{"id":"{label}"}' --effects "'$python' '$programs/ledger.py' list" --
  "$python" "$programs/ledger.py")
gives sqlite-guarded exactly-once "${ledger[@]}" guarded
gives sqlite-unguarded "at-least-once frozen-instance" "${ledger[@]}" unguarded

gives java-forgets "at-most-once forced-abort" "${to[@]}" "${java[@]}" Loop '{bootstrap}' forget
gives java-rewinds exactly-once "${to[@]}" "${java[@]}" Loop '{bootstrap}' rewind
gives streams-at-least-once "at-least-once frozen-instance" "${to[@]}" \
  "${java[@]}" Receipts '{bootstrap}' at_least_once
gives streams-exactly-once exactly-once "${to[@]}" "${java[@]}" Receipts '{bootstrap}' exactly_once_v2

# These three take one value as an argument.
gives cpp-at-most-once "at-most-once cut-off-leader" producer -- \
  xargs -n1 "$examples/at_most_once" '{bootstrap}' orders
gives cpp-at-least-once "at-least-once lost-ack" producer -- \
  xargs -n1 "$examples/at_least_once" '{bootstrap}' orders
gives cpp-idempotent exactly-once producer -- xargs -n1 "$examples/idempotent" '{bootstrap}' orders
gives cpp-transaction exactly-once "${to[@]}" "$examples/consume_transform_produce" '{bootstrap}' orders receipts

if [[ on-kafka =~ ${ONLY-.} ]]; then
  printf '%s\n' 'brokers 3' 'topic orders partitions=3' 'producer p' 'program consumer orders' 'send p orders m1..m12 keys=7' \
    'crash program at ahead' 'start program' 'send p orders m21..m27 keys=7' 'expect skipped none' >"$work/held.scenario"
  on_kafka() {
    "$MINIKAFKA" run "$work/held.scenario" --on kafka --kafka-home "$("$interop/kafka-home.sh")" -- \
      "$python" "$programs/mistakes.py" plain-loop "$1"
  }
  assert_exit "Apache Kafka confirms a skip" 1 on_kafka broken
  assert_contains "which is named" "skipped" "$output"
  assert_contains "and which a commit has made" "commits past" "$output"
fi

((wrong == 0)) || fail "$wrong runs gave a wrong answer"
