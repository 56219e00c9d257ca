#!/usr/bin/env bash
# A cluster has more files, and is offered more connections, than it may have descriptors.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

ulimit -n 1024
start_cluster --data-dir "$work/data"
"$MINIKAFKA" topics --bootstrap-server "$bootstrap" --create --topic wide --partitions 400 --replication-factor 3
seq 2000 | sed 's/.*/&:&/' | kcat -P -b "$bootstrap" -t wide -K : -X acks=all
assert_equal "every broker still runs" 3 "$(ctl status | grep -c '^broker.*running$')"
stop_cluster

start_cluster --data-dir "$work/data"
assert_equal "the cluster starts again, with every record" "$(seq 2000)" "$(read_topic wide | sort -n)"

# Each shell has a limit of its own, so two can open more than the cluster has.
address=${bootstrap%%,*}
crowd() {
  local connection
  for _ in $(seq 600); do exec {connection}<>"/dev/tcp/${address%:*}/${address#*:}"; done
  echo "holding up to $connection"
  exec sleep 600
}
exec {early}> >(kcat -P -b "$bootstrap" -t wide -K : -X acks=all && touch "$work/written")
crowds=()
for name in first second; do
  background "$work/$name" crowd
  crowds+=("$pid")
  eventually grep -q holding "$work/$name"
done
seq 2001 4000 | sed 's/.*/&:&/' >&"$early"
sleep 6 # Long enough for the brokers to write their watermarks, which takes a descriptor.
kill "${crowds[@]}"
exec {early}>&-
eventually test -e "$work/written"
assert_equal "a crowd of connections stops no broker" 3 "$(ctl status | grep -c '^broker.*running$')"
assert_equal "and costs no record" 4000 "$(read_topic wide | sort -u | wc -l)"
