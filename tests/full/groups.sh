#!/usr/bin/env bash
# our consumer and Java's share a group, also as static members, and Kafka's consumer-groups tool works
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
start_quick_cluster

join_java() {
  background "$work/java" "${java[@]}" Client consume "$bootstrap" "$topic" 1000 "group.id=$topic" \
    client.id=java heartbeat.interval.ms=300 session.timeout.ms=6000 "$@"
  java_pid=$pid
}
join_ours() {
  background "$work/ours" "$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic "$topic" \
    --group "$topic" --from-beginning --set client.id=ours --set heartbeat.interval.ms=300 \
    --set auto.commit.interval.ms=100
  our_pid=$pid
}
groups() { tool consumer.group.ConsumerGroupCommand "$@" 2>/dev/null; }
# For each partition, its lag and its member's client id.
is_shared_as() {
  [[ $(groups --describe --group "$topic" | sort -k3 | awk -v group="$topic" '$1 == group { print $6, $9 }' | xargs) == "$1" ]]
}
write() { for index in 0 1 2 3; do echo "$1$index" | kcat -P -b "$bootstrap" -t "$topic" -p $index; done; }
handed() { grep -x '[A-C][0-3]' "$work/$1" | sort | xargs; }

# The first to join leads the group, and its assignment must be understood by the other.
name=led-by
for members in "java ours" "ours java"; do
  new_topic "${members% *}" partitions=4
  write A
  "join_${members% *}"
  eventually is_shared_as "$(for _ in 0 1 2 3; do echo "0 ${members% *}"; done | xargs)"
  "join_${members#* }"
  eventually is_shared_as "0 java 0 java 0 ours 0 ours"
  write B
  eventually is_shared_as "0 java 0 java 0 ours 0 ours"
  assert_equal "led by ${members% *}, the two split the partitions" "B0 B1; B2 B3" \
    "$(handed java | grep -o 'B.*'); $(handed ours | grep -o 'B.*')"

  { kill -KILL "$java_pid"; wait "$java_pid" || true; } 2>/dev/null
  write C
  eventually is_shared_as "0 ours 0 ours 0 ours 0 ours"
  assert_equal "ours takes over from a killed Java, and each record was handed out once" \
    "$(echo {A,B,C}{0..3})" "$({ handed java && handed ours; } | xargs -n1 | sort | xargs)"
  kill "$our_pid"
  wait "$our_pid"
done

assert_equal "kafka-consumer-groups lists both groups" "led-by-java led-by-ours" "$(groups --list | sort | xargs)"
assert_contains "shows a group that was left as empty" Empty "$(groups --describe --group "$topic" --state)"
groups --reset-offsets --group "$topic" --topic "$topic" --to-offset 1 --execute >/dev/null
eventually is_shared_as "2 - 2 - 2 - 2 -"
echo "ok: resets its offsets"
groups --delete-offsets --group "$topic" --topic "$topic:0,1" >/dev/null
eventually is_shared_as "2 - 2 -"
echo "ok: deletes some of them"
assert_contains "and deletes it" "was successful" "$(groups --delete --group "$topic")"
assert_contains "it then says that there is no such group" "$topic not found" \
  "$(tool consumer.group.ConsumerGroupCommand --describe --group "$topic" 2>&1)"

# Java's consumer leads, as a static member whose session outlasts the test.
name=static
new_topic member partitions=4
static=(group.instance.id=desk-1 session.timeout.ms=600000)
join_java "${static[@]}"
write A
eventually is_shared_as "0 java 0 java 0 java 0 java"
join_ours
eventually is_shared_as "0 java 0 java 0 ours 0 ours"
narration() { tr -s ' \n' ' ' <"$work/cluster.log"; }
rebalances() { narration | grep -o "starts a rebalance of group $topic" | wc -l; }
before=$(rebalances)
{ kill -KILL "$java_pid"; wait "$java_pid" || true; } 2>/dev/null
write B
join_java "${static[@]}"
eventually is_shared_as "0 java 0 java 0 ours 0 ours"
assert_equal "a static Java that is killed and started gets its partitions back" "B0 B1; B2 B3" \
  "$(handed java); $(handed ours | grep -o 'B.*')"
assert_equal "with no rebalance" "$before" "$(rebalances)"
assert_contains "and the cluster says so" "the place of static member desk-1" "$(narration)"
assert_contains "the tool shows its instance id" " desk-1 " "$(groups --describe --group "$topic" --members)"
mv "$work/java" "$work/older"
older_pid=$java_pid
join_java "${static[@]}"
# Which exception it ends with depends on whether its heartbeat or its commit is refused first.
eventually grep -q '^Exception in thread "main"' "$work/older"
wait "$older_pid" && fail "the fenced member ended well"
grep -Eq 'FencedInstanceIdException|Caught fenced group.instance.id' "$work/older" || fail "$(<"$work/older")"
echo "ok: a second one with that id fences the first"
