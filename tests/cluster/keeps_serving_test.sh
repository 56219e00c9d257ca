#!/usr/bin/env bash
# A cluster outlives one damaged broker, and what becomes of its terminal and its standard error.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

data=$work/data
free_ports=(--port 0 --control-port 0)
contents() { (cd "$data" && find . -type f -exec cksum {} + | sort); }
restore() { rm -rf "$data" && cp -r "$work/sound" "$data"; }
broker_is_down() { ctl status | grep -q "^broker $1 .*down"; }

# refused CLAIM PART FLAG...
refused() {
  local before
  before=$(contents)
  assert_exit "$1" 1 timeout 60 "$MINIKAFKA" cluster "${free_ports[@]}" --data-dir "$data" "${@:3}" </dev/null
  assert_contains "with the cause" "$2" "$output"
  assert_equal "and nothing has changed" "$before" "$(contents)"
}

start_cluster --data-dir "$work/sound"
ctl topic orders replicas=1,2,3 >/dev/null
for record in first second; do echo $record | kcat -P -b "$bootstrap" -t orders; done
stop_cluster

for mode in "" --processes; do
  echo "== cluster $mode"
  restore
  echo nonsense >"$data/broker-1/meta.properties"
  start_cluster $mode --data-dir "$data"
  assert_contains "it goes on without a damaged broker, and says so" \
    "Broker 1 is down, and the others go on without it: $data/broker-1/meta.properties" "$(cat "$work/cluster.log")"
  assert_contains "status says why" "because $data/broker-1/meta.properties" "$(ctl status)"
  ctl wait until log orders has second within 60s >/dev/null
  cp "$work/sound/broker-1/meta.properties" "$data/broker-1"
  ctl start 1 >/dev/null
  ctl wait until isr orders is 1 2 3 within 60s >/dev/null
  assert_equal "once repaired it returns, and the cause is gone" 0 "$(ctl status | grep -c because || true)"

  ctl stop 2 >/dev/null
  sed -i 's/first/fir5t/' "$data/broker-2/orders-0/00000000000000000000.log"
  rm -f "$data"/broker-2/{clean-shutdown,orders-0/*.state}
  ctl start 2 >/dev/null
  eventually broker_is_down 2
  assert_contains "a damaged log stops only its broker" "00000000000000000000.log is damaged" "$(ctl status)"
  assert_equal "and the others serve" $'first\nsecond' "$(read_topic orders 2>/dev/null)"
  stop_cluster

  restore
  for id in 1 2 3; do echo nonsense >"$data/broker-$id/meta.properties"; done
  refused "it is refused if no broker can start" "broker 3 cannot start: $data/broker-3/meta" $mode
  restore
  echo nonsense >"$data/controller/meta.properties"
  refused "or the controller cannot" "$data/controller/meta.properties" $mode
  restore
  log=$data/controller/__cluster_metadata-0/00000000000000000000.log
  printf 'damage' | dd of="$log" bs=1 seek=400 conv=notrunc status=none
  refused "as when its log is damaged" "$log is damaged" $mode
  rm -r "$data/controller"
  refused "or gone" "$data/controller is missing" $mode
  restore
  sed -i 's/minikafka.format=1/minikafka.format=99/' "$data/broker-3/meta.properties"
  refused "or one folder has a newer format" "format 99" $mode

  # With sessions of an hour, a shutdown that waited for one would not end cleanly.
  restore
  start_cluster $mode --data-dir "$data" --set broker.session.timeout.ms=3600000
  ctl crash 3 >/dev/null
  ctl quit
  wait "$cluster_pid"
  assert_exit "quit does not wait for a crashed broker" 0 test -s "$data/broker-1/clean-shutdown"
  start_cluster $mode --data-dir "$data" --set broker.session.timeout.ms=3600000
  assert_equal "nor does the next start" $'first\nsecond' "$(read_topic orders)"
  stop_cluster
done

for host in 0.0.0.0 :: 0 ""; do
  assert_exit "--host \"$host\" is refused" 2 "$MINIKAFKA" cluster "${free_ports[@]}" --host "$host"
  assert_contains "with advice" "address by which others reach this machine" "$output"
done

# serves CLAIM: a cluster was just started in the background, with its output in cluster.log.
serves() {
  cluster_pid=$!
  eventually cluster_is_ready
  bootstrap=$(sed -n 's/^ready: //p' "$work/cluster.log")
  control_port=$(sed -n 's/^control: .*://p' "$work/cluster.log")
  ctl topic orders replicas=1 >/dev/null
  echo A | kcat -P -b "$bootstrap" -t orders
  assert_equal "$1" A "$(read_topic orders)"
}
small=("$MINIKAFKA" cluster "${free_ports[@]}" --brokers 1)
one_broker() { kcat -L -b "$bootstrap" -m 1 2>/dev/null | grep -q "1 brokers"; }
fresh_log() { : >"$work/cluster.log"; }

mkfifo "$work/full" "$work/broken"
exec 5<>"$work/full"
timeout 1 cat /dev/zero >&5 || true
exec 6<>"$work/broken"
exec 7>"$work/broken" 6<&-

for unread in 5 7; do
  fresh_log
  "${small[@]}" >>"$work/cluster.log" 2>&$unread </dev/null &
  serves "a cluster serves with standard error on a full (5) or a broken (7) pipe: $unread"
  stop_cluster

  "$MINIKAFKA" controller --set listeners=CONTROLLER://127.0.0.1:0 --set log.dirs="$work/c$unread" \
    >"$work/c$unread.log" 2>&$unread &
  nodes=($!)
  eventually grep -qs '^listening: ' "$work/c$unread.log"
  "$MINIKAFKA" broker --set node.id=1 --set listeners=PLAINTEXT://127.0.0.1:0 --set log.dirs="$work/b$unread" \
    --set controller.quorum.bootstrap.servers="$(cut -d' ' -f2 "$work/c$unread.log")" \
    >"$work/b$unread.log" 2>&$unread &
  nodes=($! "${nodes[@]}")
  eventually grep -qs '^listening: ' "$work/b$unread.log"
  bootstrap=$(cut -d' ' -f2 "$work/b$unread.log")
  eventually one_broker
  echo A | kcat -P -b "$bootstrap" -t orders
  assert_equal "so do single nodes" A "$(read_topic orders)"
  for node in "${nodes[@]}"; do
    kill -TERM "$node"
    wait "$node" || fail "and they end cleanly"
  done
  status=0
  timeout 60 "$MINIKAFKA" broker --set no.such.setting=1 2>&$unread || status=$?
  assert_equal "a node that cannot start exits, too" 2 $status
done

# Each of these lines is refused with more than 100 bytes, and nobody reads those until the end.
fresh_log
printf 'drop\n%.0s' {1..12000} >"$work/lines"
echo status >>"$work/lines"
mkfifo "$work/late"
exec 8<>"$work/late"
"${small[@]}" >>"$work/cluster.log" 2>&8 <"$work/lines" &
cluster_pid=$!
eventually grep -q 'No topics' "$work/cluster.log"
assert_exit "a reader that comes late is told what was left out" 0 \
  timeout 60 grep -q 'lines are left out here' "$work/late"
stop_cluster

fresh_log
"${small[@]}" --data-dir "$work/closed" >>"$work/cluster.log" 2>&- <&- &
serves "a cluster serves with its input and standard error closed"
stop_cluster
assert_exit "and no message goes into a data file" 1 grep -rqi "broker 1 \|leader" "$work/closed" --exclude=meta.properties

fresh_log
nohup "${small[@]}" >>"$work/cluster.log" 2>&1 </dev/null &
eventually grep -q '^ready: ' "$work/cluster.log"
kill -HUP $!
serves "under nohup it ignores SIGHUP"
stop_cluster

background "$work/cluster.log" env --default-signal=HUP "${small[@]}"
eventually grep -q '^ready: ' "$work/cluster.log"
kill -HUP "$pid"
wait "$pid" || fail "otherwise SIGHUP ends it cleanly"
echo "ok: otherwise SIGHUP ends it cleanly"
