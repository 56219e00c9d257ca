#!/usr/bin/env bash
# Each file and folder of a stopped cluster in turn is removed, emptied and cut short. Then every
# acknowledged record must be served, or the start refused with nothing changed. Older copies are in
# older_copies_test.sh.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

data=$work/data
for i in $(seq 220); do printf '%010000d\n' "$i"; done >"$work/records" # Three segments.

fingerprint() { (cd "$1" && find . -type f ! -name .lock -exec cksum {} + | sort); }
has_started_or_ended() { grep -q '^ready: ' "$work/cluster.log" || ! kill -0 "$pid" 2>/dev/null; }
serves_all() { read_topic orders | cmp -s - "$work/records"; }

remove() { rm -r "$1"; }
empty() { if [[ -d $1 ]]; then find "$1" -mindepth 1 -delete; else : >"$1"; fi; }
cut_short() { [[ -d $1 ]] || truncate -s $(($(wc -c <"$1") / 2)) "$1"; }

# make_sound_copy BROKERS
make_sound_copy() {
  rm -rf "$data" "$work/sound"
  start_cluster --brokers "$1" --data-dir "$data"
  ctl topic orders "replicas=$(seq -s , "$1")" segment.bytes=1048576 >/dev/null
  kcat -P -b "$bootstrap" -t orders -X acks=all -X batch.size=50000 -l "$work/records"
  stop_cluster
  cp -R "$data" "$work/sound"
}

# harm BROKERS HOW PATH: sets $outcome to served or refused.
harm() {
  local node=${3%%/*} before node_before=
  rm -rf "$data"
  cp -R "$work/sound" "$data"
  "$2" "$data/$3"
  before=$(fingerprint "$data")
  [[ ! -d $data/$node ]] || node_before=$(fingerprint "$data/$node")
  background "$work/cluster.log" "$MINIKAFKA" cluster --port 0 --control-port 0 --brokers "$1" --data-dir "$data"
  cluster_pid=$pid
  eventually has_started_or_ended
  bootstrap=$(sed -n 's/^ready: //p' "$work/cluster.log")
  if [[ -z $bootstrap ]]; then
    outcome=refused
    if wait "$pid"; then fail "$*: the cluster ended without an error"; fi
    grep -q "$data" "$work/cluster.log" || fail "$*: the refusal names no file"
    [[ $(fingerprint "$data") == "$before" ]] || fail "$*: the refused start changed the data"
    return
  fi
  outcome=served
  patience=20 eventually serves_all
  if grep -q 'is down' "$work/cluster.log"; then
    [[ $(fingerprint "$data/$node") == "$node_before" ]] || fail "$*: the refused broker changed its data"
  fi
  stop_cluster
}

for brokers in 1 3; do
  make_sound_copy $brokers
  assert_equal "the log has three segments" 3 "$(find "$data/broker-1/orders-0" -name '*.log' | wc -l)"
  refusals=0
  for path in $(cd "$work/sound" && find ./* ! -name .lock | cut -c 3- | sort); do
    for how in remove empty cut_short; do
      harm $brokers $how "$path"
      echo "ok: $how $path: $outcome"
      [[ $outcome == served ]] || refusals=$((refusals + 1))
      [[ $outcome == served || $brokers -eq 1 || $path == controller* ]] ||
        fail "the other brokers did not serve"
    done
  done
  ((refusals > 0)) || fail "no harm was noticed"
done

# Without the mark of a clean shutdown, it is the brokers that know what the controller has lost.
rm "$work/sound/controller/clean-shutdown"
for start in first second; do
  harm 3 empty controller/__cluster_metadata-0/00000000000000000000.log
  assert_equal "after a crash, too, an empty controller is refused at the $start start" refused "$outcome"
  rm -r "$work/sound" && cp -R "$data" "$work/sound"
done
