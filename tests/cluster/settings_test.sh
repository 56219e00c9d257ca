#!/usr/bin/env bash
# Settings that only a node's own flags can give, and a cluster that is too small for its settings.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

mk() { "$MINIKAFKA" "$1" --bootstrap-server "$bootstrap" "${@:2}"; }
# start_node ROLE NAME ARGUMENT...: sets $address.
start_node() {
  background "$work/$2.log" "$MINIKAFKA" "$1" --set log.dirs="$work/$2" \
    --set listeners=PLAINTEXT://127.0.0.1:0 "${@:3}"
  eventually grep -q '^listening: ' "$work/$2.log"
  address=$(sed -n 's/^listening: //p' "$work/$2.log")
}

printf '%s\n' log.retention.hours=2 auto.leader.rebalance.enable=false num.io.threads=4 \
  >"$work/all.properties"
start_node controller c --config "$work/all.properties" --set num.partitions=4
controller=$address
for id in 1 2; do
  start_node broker $id --config "$work/all.properties" --set node.id=$id \
    --set controller.quorum.bootstrap.servers="$controller" \
    --set num.partitions=2 --set default.replication.factor=2
done
bootstrap=$address
assert_equal "the controller names the setting that is the brokers'" log.retention.ms \
  "$(sed -n 's/.* warning  no effect on a controller.*: //p' "$work/c.log")"
assert_equal "and a broker the one that is the controller's" auto.leader.rebalance.enable \
  "$(sed -n 's/.* warning  no effect on a broker.*: //p' "$work/1.log")"
assert_contains "and what only tunes Kafka" "with no effect: num.io.threads" "$(cat "$work/1.log")"

mk produce --topic used <<<A
has_logs() { [[ $(find "$work" -name "$1-*" -type d | wc -l) -eq $2 ]]; }
eventually has_logs used 4
assert_equal "a topic made by its first use has the broker's partitions and replicas" \
  "1/used-0 1/used-1 2/used-0 2/used-1" "$(cd "$work" && echo ?/used-*)"
mk topics --create --topic made
eventually has_logs made 4
assert_equal "one that is asked for has the controller's" "made-0 made-1 made-2 made-3" \
  "$(basename -a "$work"/?/made-* | sort | xargs)"

assert_exit "two addresses for the controller are refused" 2 "$MINIKAFKA" broker \
  --set log.dirs="$work/x" --set controller.quorum.voters="1@$controller" \
  --set controller.quorum.bootstrap.servers="$bootstrap"
assert_contains "as a contradiction" contradicts "$output"
assert_exit "a cluster refuses what it must set itself" 2 \
  "$MINIKAFKA" cluster --port 0 --control-port 0 --set process.roles=broker

start_cluster --brokers 1 --set offsets.topic.replication.factor=3 \
  --set transaction.state.log.replication.factor=3
mk produce --topic t <<<A
assert_exit "consume fails if its group can have no coordinator" 1 \
  mk consume --topic t --group g --from-beginning --timeout-ms 100 --set default.api.timeout.ms=3000
assert_contains "and names the error" COORDINATOR_NOT_AVAILABLE "$output"
assert_exit "so does groups" 1 mk groups --describe --group g --set default.api.timeout.ms=3000
assert_contains "with the same error" COORDINATOR_NOT_AVAILABLE "$output"
assert_exit "a transaction cannot start either" 1 \
  mk produce --topic t --set transactional.id=x --set max.block.ms=3000 <<<B
for topic in __consumer_offsets __transaction_state; do
  eventually grep -q "cannot create $topic" "$work/cluster.log"
  assert_equal "the cluster says once why $topic is missing" 1 \
    "$(grep -c "cannot create $topic" "$work/cluster.log")"
done
