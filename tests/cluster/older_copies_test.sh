#!/usr/bin/env bash
# Older copies of folders are put back under real processes, and each refusal's advice is followed.
# tests/unit/damage does this in the simulator, for every file and every order of starting.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

data=$work/data
log=controller/__cluster_metadata-0
flags=(--processes --data-dir "$data"
  --set broker.session.timeout.ms=2000 --set broker.heartbeat.interval.ms=200)
contents() { (cd "$data" && find . -type f ! -name .lock -exec cksum {} + | sort); }
write() { printf '%s\n' "$@" | kcat -P -b "$bootstrap" -t orders -X acks=all -X enable.idempotence=true; }
put_back() { rm -r "${data:?}/$1" && cp -R "$work/copy/$1" "$data/$1"; }
is_unlocked() { for lock in "$data"/*/.lock; do flock -n "$lock" true || return; done; }

# begin BROKERS: a new cluster that has A and B, and a copy of its folders from while it runs.
begin() {
  rm -rf "$data" "$work/copy"
  start_cluster "${flags[@]}" --brokers "$1"
  ctl topic orders "replicas=$(seq -s , "$1")" >/dev/null
  write A B
  cp -R "$data" "$work/copy"
}

# refused CLAIM PART [FLAG]...
refused() {
  assert_exit "$1" 1 timeout 60 "$MINIKAFKA" cluster --port 0 --control-port 0 "${flags[@]}" "${@:3}" </dev/null
  assert_contains "with the way to go on" "$2" "$output"
}

# goes_on RECORDS [FLAG]...: the cluster starts, stores E and F, and then has these records.
goes_on() {
  start_cluster "${flags[@]}" "${@:2}"
  write E F
  assert_equal "then it has $1" "$1" "$(read_topic orders | xargs)"
  stop_cluster
}

# controller_is_refused CLAIM
controller_is_refused() {
  local before
  before=$(contents)
  refused "$1" 'with a copy of the folder "metadata" of broker '
  assert_equal "and nothing has changed" "$before" "$(contents)"
  rm -r "${data:?}/$log"
  cp -R "$data/broker-${output: -1}/metadata" "$data/$log"
  goes_on "A B C D E F"
}

begin 3
ctl stop 3 >/dev/null
write C D
stop_cluster
put_back controller
controller_is_refused "a controller with an old ISR is refused"

begin 3
ctl stop 1 >/dev/null
write C D # The new leader takes a new block of producer ids.
stop_cluster
put_back controller
controller_is_refused "so is one that would give out producer ids again"

begin 3
write C D
kill_cluster
eventually is_unlocked
truncate -s -5 "$data/$log/00000000000000000000.log"
controller_is_refused "and one that lacks the last bytes of its log"

begin 3
write C D
stop_cluster
rm -r "$data/controller"
refused "a cluster without the controller's folder is refused" "write node=controller in the copy"
mkdir -p "$data/controller"
sed 's/^node=.*/node=controller/' "$data/broker-1/meta.properties" >"$data/controller/meta.properties"
largest=$(for copy in "$data"/broker-*/metadata; do echo "$(cat "$copy"/*.log | wc -c) $copy"; done | sort -n | tail -1)
cp -R "${largest#* }" "$data/$log"
goes_on "A B C D E F"

for path in broker-1 broker-1/orders-0; do
  begin 1
  write C D
  stop_cluster
  put_back $path
  for start in first second; do
    refused "an older $path with the only replica is refused at the $start start" \
      "start the controller once with unclean.leader.election.enable=true" --brokers 1
  done
  start_cluster "${flags[@]}" --brokers 1 --set unclean.leader.election.enable=true
  stop_cluster
  goes_on "A B E F" --brokers 1
done
