#!/usr/bin/env bash
# The lab's programs fail their marking commands, and pass once they are repaired.
#
# tests/cluster/lab_test.sh has the other exercises.
# shellcheck source=../interop/lib.sh
source tests/interop/lib.sh
use_python
PATH=$(dirname "$python"):$PATH
cd "$work"

# marked CLAIM STATUS EXERCISE SED-SCRIPT: runs the command that the starting file itself gives.
marked() {
  local command
  "$MINIKAFKA" lab "$3" >start.py
  read -ra command < <(sed -n 's/^minikafka //p' start.py)
  sed "$4" start.py >answer.py
  assert_exit "$3: $1" "$2" "$MINIKAFKA" "${command[@]}"
  mkdir -p "$3"
  cp answer.py "$3/$1.py"
}

# class EXERCISE MARKS: `lab` says the same of those answers, in the order of their names.
class() {
  assert_equal "$1 for a class" "$2" "$("$MINIKAFKA" lab "$1" "$1" | grep -oE '^(passed|failed|refused)' | xargs)"
}

marked "the starting file fails" 1 bill-every-order ''
marked "an empty file is refused" 2 bill-every-order d
marked "an asynchronous commit before the work fails" 1 bill-every-order 's/asynchronous=False/asynchronous=True/'
marked "a commit after the work passes" 0 bill-every-order '/consumer.commit/{h;d}; /yield/G'
class bill-every-order "passed failed refused failed"

offsets='/consumer.commit/d
/producer.produce/a\        producer.send_offsets_to_transaction([place(order, 1)], consumer.consumer_group_metadata())'
rewind='/producer.abort_transaction/a\        consumer.seek(place(order))'
marked "the starting file fails" 1 one-receipt ''
marked "an empty file is refused" 2 one-receipt d
marked "offsets in the transaction are not enough" 1 one-receipt "$offsets"
marked "going back after an abort is not enough" 1 one-receipt "$rewind"
marked "both together pass" 0 one-receipt "$offsets"$'\n'"$rewind"
