#!/usr/bin/env bash
# 20 rounds of kill -9 under load lose no acknowledged record. ROUNDS=N plays another number
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_python
RANDOM=${SEED:-1}

feed() {
  for ((first = 1; ; first += 100)); do
    seq -f "$1-%.0f" "$first" $((first + 99)) || return 0
    sleep 0.01
  done
}
acked() { grep -c ' acked ' "$work/told-$round" || true; }
acked_more_than() { (($(acked) > $1)); }

start_quick_cluster --processes
name=kill9
new_topic log segment.bytes=1048576

victims=("leader of $topic" 1 cluster 2 controller 3 "leader of $topic" cluster "1 2" "1 2 3")
for round in $(seq "${ROUNDS:-20}"); do
  victim=${victims[(round - 1) % ${#victims[@]}]}
  : >"$work/told-$round"
  "$python" -u "$interop/python/confluent_client.py" produce "$bootstrap" "$topic" acks=all \
    enable.idempotence=true queue.buffering.max.messages=0 reconnect.backoff.max.ms=200 \
    < <(feed "$round") >>"$work/told-$round" 2>"$work/producer.log" &
  producer=$!
  eventually acked_more_than 0
  sleep "0.$((RANDOM % 10))$((RANDOM % 10))"

  if [[ $victim == cluster ]]; then
    kill_cluster
    start_quick_cluster --processes
  else
    read -ra nodes <<<"$victim"
    if [[ $victim == leader* ]]; then
      nodes=("$(kcat -L -b "$bootstrap" -t "$topic" | sed -n 's/.*leader \([0-9]*\),.*/\1/p')")
    fi
    ctl crash "${nodes[@]}" >/dev/null
    sleep "$((RANDOM % 5)).$((RANDOM % 10))" # Sometimes within the session, and sometimes past it.
    ctl start "${nodes[@]}" >/dev/null
    ctl wait until isr "$topic" is 1,2,3 within 60s >/dev/null
    eventually acked_more_than "$(acked)"
  fi
  kill "$producer"
  wait "$producer" 2>/dev/null || true
  ctl settle >/dev/null
  echo "round $round: killed $victim, $(acked) records acknowledged"
done

# The last line of a producer that was killed may be cut short.
for file in "$work"/told-*; do sed '$d' "$file"; done | grep ' acked ' | sort >"$work/acked"
read_topic "$topic" -f '%s acked %o\n' | sort >"$work/stored"
assert_equal "all $(wc -l <"$work/acked") acknowledged records are at the offsets they were given" \
  "" "$(comm -23 "$work/acked" "$work/stored" | head)"
assert_equal "no record is stored twice" "" "$(cut -d' ' -f1 "$work/stored" | uniq -d | head)"
stop_cluster
assert_equal "the three replicas hold the same bytes" 1 "$(
  find "$work/data" -name "$topic-0" | while read -r folder; do cat "$folder"/*.log | cksum; done |
    sort -u | wc -l
)"
