#!/usr/bin/env bash
# --log-level chooses which lines a node writes.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

background "$work/controller.log" "$MINIKAFKA" controller --set listeners=CONTROLLER://127.0.0.1:0 \
  --set log.dirs="$work/controller"
eventually grep -q '^listening: ' "$work/controller.log"
controller=$(sed -n 's/^listening: //p' "$work/controller.log")
serves() { kcat -L -b "$bootstrap" -m 1 2>/dev/null | grep -q "1 brokers"; }

# levels_written FLAG...: has a broker store one record, and sets $levels to those in its log.
levels_written() {
  background "$work/broker.log" "$MINIKAFKA" broker --set node.id=1 --set log.dirs="$work/broker" \
    --set listeners=PLAINTEXT://127.0.0.1:0 --set controller.quorum.bootstrap.servers="$controller" \
    --set num.io.threads=8 "$@"
  eventually grep -q '^listening: ' "$work/broker.log"
  bootstrap=$(sed -n 's/^listening: //p' "$work/broker.log")
  eventually serves
  echo first | kcat -P -b "$bootstrap" -t orders
  kill -TERM "$pid"
  wait "$pid"
  levels=$(awk '/^[0-9:.]+ /{print $2}' "$work/broker.log" | sort -u | xargs)
}

levels_written
assert_equal "by default, a node logs its decisions and its trouble" "info warning" "$levels"
levels_written --log-level DEBUG
assert_equal "debug adds each batch" "debug info warning" "$levels"
assert_contains "with its records" "appends first" "$(cat "$work/broker.log")"
levels_written --log-level warn
assert_equal "warn leaves out the decisions" warning "$levels"
levels_written --log-level error
assert_equal "error leaves nothing, if all goes well" "" "$levels"

assert_exit "a node that cannot start says why at any level" 2 \
  "$MINIKAFKA" broker --log-level error --set no.such.setting=1
assert_contains "in its log" "no.such.setting" "$output"
assert_exit "an unknown level is refused" 2 "$MINIKAFKA" controller --log-level loud
assert_contains "with the choices" "debug, info, warn, error" "$output"
