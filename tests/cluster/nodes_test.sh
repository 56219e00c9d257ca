#!/usr/bin/env bash
# A controller and brokers started by hand, and clients that misbehave.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# start_node ROLE NAME ARGUMENT...: sets $address and $pid.
start_node() {
  background "$work/$2.log" "$MINIKAFKA" "$1" "${@:3}"
  eventually grep -q '^listening: ' "$work/$2.log"
  address=$(sed -n 's/^listening: //p' "$work/$2.log")
}

start_node controller c --set listeners=CONTROLLER://127.0.0.1:0 --set log.dirs="$work/c" \
  --set default.replication.factor=2 --set min.insync.replicas=2
controller=$address
for id in 1 2; do
  # As Notepad saves it.
  printf '\xef\xbb\xbf# broker\r\nprocess.roles=broker\r\n\r\nnode.id = %s \r\nlog.dirs=%s\r\n' \
    $id "$work/$id" >"$work/$id.properties"
  printf 'listeners=PLAINTEXT://127.0.0.1:0\r\ncontroller.quorum.voters=1000@%s' \
    "$controller" >>"$work/$id.properties"
  start_node broker $id --config "$work/$id.properties"
done
bootstrap=$address
two_brokers() { kcat -L -b "$bootstrap" -m 1 2>/dev/null | grep -q '2 brokers'; }
eventually two_brokers
echo A | kcat -P -b "$bootstrap" -t orders
assert_equal "nodes started by hand form a cluster" A "$(read_topic orders)"
assert_exit "and replicate" 0 cmp "$work"/{1,2}/orders-0/00000000000000000000.log

# hangs_up_on CLAIM BYTES
hangs_up_on() {
  exec 3<>"/dev/tcp/${bootstrap/://}"
  printf '%b' "$2" >&3
  local status=0
  timeout 60 cat <&3 >"$work/answer" 2>/dev/null || status=$?
  [[ $status -ne 124 && ! -s $work/answer ]] || fail "$1"
  echo "ok: $1"
}
exec 4<>"/dev/tcp/${bootstrap/://}"
printf '\x06\0\0\0half a frame' >&4
hangs_up_on "a frame past the limit closes its connection" '\x7f\xff\xff\xff'
hangs_up_on "so does a negative size" '\xff\xff\xff\xff'
hangs_up_on "and an unknown API" '\0\0\0\x0a\x03\xe7\0\0\0\0\0\x01\xff\xff'
hangs_up_on "and one of Kafka's that we lack" '\0\0\0\x0c\0\x1d\0\x01\0\0\0\x01\0\x02me'
hangs_up_on "and a version that we lack" '\0\0\0\x0c\0\x01\0\x03\0\0\0\x01\0\x02me'
eventually grep -q "of me: it sent Fetch v3, and minikafka serves only v4 to" "$work/2.log"
assert_contains "the broker names both" "of me: it sent DescribeAcls v1, and this node does not" \
  "$(cat "$work/2.log")"
hangs_up_on "and a list longer than its frame" '\0\0\0\x0e\0\x03\0\x01\0\0\0\x01\xff\xff\x7f\xff\xff\xff'
assert_equal "others are served, also while one client stalls" A "$(read_topic orders)"

kill -TERM "$pid"
wait "$pid" || fail "a broker ends with status 0 after SIGTERM"
bootstrap=$(sed -n 's/^listening: //p' "$work/1.log")
assert_exit "the controller's min.insync.replicas holds for a broker that was given none" 1 \
  "$MINIKAFKA" produce --bootstrap-server "$bootstrap" --topic orders --set retries=0 <<<B
assert_contains "so one copy is too few" NOT_ENOUGH_REPLICAS "$output"

printf 'log.dirs=x\nmin.insync.replica=2\n' >"$work/typo.properties"
assert_exit "an unknown setting is refused" 2 "$MINIKAFKA" broker --config "$work/typo.properties"
assert_contains "with its line" "typo.properties:2:" "$output"
assert_contains "and a suggestion" "min.insync.replicas" "$output"
printf '# lines end in CR\rlog.dirs=x\rnode.id=one\r' >"$work/cr.properties"
assert_exit "a carriage return ends a comment" 2 "$MINIKAFKA" broker --config "$work/cr.properties"
assert_contains "and a line" "cr.properties:3:" "$output"
assert_exit "a broker refuses another's folder" 1 \
  "$MINIKAFKA" broker --config "$work/2.properties" --set node.id=3
assert_contains "and says whose it is" "belongs to broker 2" "$output"
