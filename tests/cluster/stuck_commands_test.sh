#!/usr/bin/env bash
# A client command that can get nowhere says why, and does not end well.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

mk() { "$MINIKAFKA" "$1" --bootstrap-server "$bootstrap" "${@:2}"; }
# says REASON COMMAND FLAG...: it says so while it is still trying. Sets $pid.
says() {
  : >"$work/said"
  "$MINIKAFKA" "$2" --bootstrap-server "$bootstrap" "${@:3}" >>"$work/said" 2>&1 <<<A &
  pid=$!
  eventually grep -qF "Still trying: $1" "$work/said"
  echo "ok: $2 says that $1"
}
# ends_with STATUS: what `says` started.
ends_with() {
  local status=0
  wait "$pid" || status=$?
  assert_equal "and ends with status $1" "$1" "$status"
}

start_cluster --set broker.session.timeout.ms=3000 --set broker.heartbeat.interval.ms=300 \
  --set group.initial.rebalance.delay.ms=0
mk topics --create --topic __consumer_offsets --replica-assignment 3 >/dev/null
ctl topic lone replicas=2 >/dev/null
ctl topic shared replicas=1 >/dev/null

mk produce --topic shared <<<A
background "$work/owner" "$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic shared --group g \
  --from-beginning --set group.protocol=consumer
eventually grep -qx A "$work/owner"
owner=$pid
assert_exit "a member that gets no partition fails" 1 \
  mk consume --topic shared --group g --set group.protocol=consumer --timeout-ms 3000
assert_contains "and says so" "group g has given this consumer no partition" "$output"
kill "$owner"
wait "$owner"

{ ctl stop 2 && ctl stop 3; } >/dev/null
assert_exit "a silence is a failure if a partition has no leader" 1 mk consume --topic lone --timeout-ms 2000
assert_contains "which is named" "lone/0 has no leader" "$output"
says "lone/0 has no leader" consume --topic lone
kill "$pid"
ends_with 1
says "group g has no coordinator" groups --describe --group g --set default.api.timeout.ms=6000
ends_with 1
says "lone/0 has no leader" produce --topic lone
ctl start 2 >/dev/null
ends_with 0
stop_cluster

# start_node ROLE ARGUMENT...: sets $bootstrap.
start_node() {
  background "$work/$1.log" "$MINIKAFKA" "$1" --set log.dirs="$work/$1" "${@:2}"
  eventually grep -q '^listening: ' "$work/$1.log"
  bootstrap=$(sed -n 's/^listening: //p' "$work/$1.log")
}
# The cluster that has just stopped has left an address at which nobody answers.
vacant=${bootstrap%%,*}
start_node controller --set listeners=CONTROLLER://127.0.0.1:0
start_node broker --set listeners=PLAINTEXT://127.0.0.1:0 --set advertised.listeners="PLAINTEXT://$vacant" \
  --set controller.quorum.bootstrap.servers="$bootstrap"
wrong="broker 1 advertises $vacant, and nobody answers there"
says "$wrong" produce --topic t --set request.timeout.ms=1000 --set delivery.timeout.ms=8000
ends_with 1
assert_exit "consume fails at a wrong address" 1 mk consume --topic t --timeout-ms 2000
assert_contains "and names it" "$wrong" "$output"
