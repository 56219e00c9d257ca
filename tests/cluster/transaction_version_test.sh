#!/usr/bin/env bash
# A new cluster has transactions v2, and a data folder keeps the version that it was made with.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# commit_once FOLDER [FLAG]...: sets $rise to how much higher the marker's epoch is than its record's.
commit_once() {
  start_cluster --brokers 1 --data-dir "$work/$1" "${@:2}"
  echo A | "$MINIKAFKA" produce --bootstrap-server "$bootstrap" --topic t --set transactional.id=x
  ctl settle >/dev/null
  stop_cluster
  rise=$("$MINIKAFKA" dump-log --batches-only "$work/$1/broker-1/t-0" |
    sed -n 's/.*producer [0-9]*, epoch \([0-9]*\).*/\1/p' | tail -2 | xargs | awk '{print $2 - $1}')
}

commit_once new
assert_equal "in a new cluster a commit raises the epoch" 1 "$rise"
commit_once new
assert_equal "also after a restart" 1 "$rise"
commit_once old --set transaction.version=1
assert_equal "under version 1 it does not" 0 "$rise"
commit_once old
assert_equal "and the folder remembers that" 0 "$rise"
assert_exit "another version is refused" 2 "$MINIKAFKA" cluster --brokers 1 --port 0 --control-port 0 \
  --data-dir "$work/new" --set transaction.version=1
assert_contains "with the reason" "was made with transaction.version=2, and keeps it" "$output"
