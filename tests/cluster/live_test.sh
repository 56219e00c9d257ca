#!/usr/bin/env bash
# A teacher breaks a live cluster, in one process and in several.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# http METHOD HEADER...: sends "crash 2" to the control port, and prints the status of the answer.
http() {
  exec 3<>"/dev/tcp/127.0.0.1/$control_port"
  printf '%s\r\n' "$1 /line HTTP/1.1" "${@:2}" "Content-Length: 7" "" >&3
  printf 'crash 2' >&3
  head -1 <&3 | cut -d' ' -f2
}

get() {
  exec 3<>"/dev/tcp/127.0.0.1/$control_port"
  printf '%s\r\n' "GET $1 HTTP/1.1" "Host: localhost" "" >&3
  cat <&3
}

for mode in "" --processes; do
  echo "== cluster $mode"
  start_cluster $mode --set broker.session.timeout.ms=3000 --set broker.heartbeat.interval.ms=200
  assert_contains "it says that it is temporary" "is temporary" "$(cat "$work/cluster.log")"
  data=$(sed -n 's/^data: //p' "$work/cluster.log")
  ctl topic orders replicas=1,2,3 min.insync.replicas=2 >/dev/null

  ctl drop produce response to student >/dev/null
  assert_contains "status lists a fault that waits" "to student (waiting" "$(ctl status)"
  echo other | kcat -P -b "$bootstrap" -t orders -X client.id=other
  echo A | kcat -P -b "$bootstrap" -t orders -X client.id=student 2>/dev/null
  assert_equal "only the named client writes a duplicate" $'other\nA\nA' "$(read_topic orders)"

  ctl reject 5 produce request with CORRUPT_MESSAGE >/dev/null
  ctl cut "my app" from 2 3 >/dev/null
  assert_exit "a fault that is not in force cannot be cancelled" 1 ctl cancel reject
  assert_contains "and those that are get listed" "cancel cut 2 from my app" "$output"
  ctl cancel cut 2 from "my app" >/dev/null
  assert_exit "an armed fault can" 0 ctl cancel reject 5 produce request with CORRUPT_MESSAGE
  assert_equal "and only the others stay" "fault: cut 3 from my app" "$(ctl status | grep fault)"

  { ctl topic slow replicas=3 && ctl producer p && ctl isolate p && ctl send p slow S; } >/dev/null
  background "$work/flush.log" ctl flush p
  flush_waits() { [[ $(get /state) == *'"waiting":"flush p"'* ]]; }
  eventually flush_waits
  assert_exit "while a line waits, one that takes no time runs" 0 ctl heal
  wait "$pid" || fail "the waiting line ends once it can"
  assert_exit "and has done its work" 0 ctl expect acked S

  assert_exit "a true expectation succeeds" 0 ctl expect log orders is other A A
  assert_exit "a false one fails" 1 ctl expect leader orders is 3
  assert_exit "a typo is refused" 2 ctl crahs 1
  assert_contains "with a suggestion" 'did you mean "crash"' "$output"
  assert_exit "so is a fault of the simulator's" 2 ctl power-off 1
  assert_contains "help explains a command" "request|response" "$(ctl help drop)"
  assert_contains "help sets the longest word apart" "checkpoint JOB" "$(ctl help)"

  assert_equal "another origin is refused" 403 \
    "$(http POST "Host: 127.0.0.1:$control_port" "Origin: http://example.org")"
  assert_equal "so is another name for this port" 403 "$(http POST "Host: example.org:$control_port")"
  assert_equal "a GET changes nothing" 404 "$(http GET "Host: localhost:$control_port")"
  assert_equal "and none of them crashed a broker" 0 "$(ctl status | grep -c down || true)"

  ctl crash leader of orders >/dev/null
  ctl wait until leader orders is 2 within 60s >/dev/null
  assert_contains "status shows the crash" "down, fenced" "$(ctl status | grep '^broker 1')"
  echo B | kcat -P -b "$bootstrap" -t orders 2>/dev/null
  ctl start 1 >/dev/null
  assert_exit "the broker returns and catches up" 0 ctl wait until log orders on 1 has B within 60s

  ctl quit
  wait "$cluster_pid" || fail "quit ends the cluster with status 0"
  assert_exit "its temporary folder is gone" 1 test -e "$data"
  assert_exit "ctl says when there is no cluster" 1 ctl status
  assert_contains "and where it looked" "127.0.0.1:$control_port" "$output"
done

assert_exit "lines may come from standard input" 0 \
  "$MINIKAFKA" cluster --port 0 --control-port 0 --brokers 1 <<<$'status\nquit'
assert_contains "and are answered" "No topics." "$output"

start_cluster --processes --data-dir "$work/data"
read -ra children <<<"$(ps -A -o pid=,ppid= | awk -v p="$cluster_pid" '$2 == p { print $1 }' | xargs)"
assert_equal "each node is a process" 4 "${#children[@]}"
ctl pause 1 >/dev/null
kill_cluster
all_gone() { ! ps -o stat= -p "${children[*]}" | grep -qv Z; }
eventually all_gone
echo "ok: no child outlives a kill -9 of its parent, even a paused one"
