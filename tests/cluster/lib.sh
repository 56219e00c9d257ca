# shellcheck shell=bash
# What tests of the binary share. Sourcing it makes the folder $work. When the script ends, that
# folder goes, and so does every process started through `background` or `start_cluster`.
set -euo pipefail
: "${MINIKAFKA:?set MINIKAFKA to the binary under test}"

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=$(mktemp -d)
export root work
at_exit=(true) # A command for whatever else must be cleared away.

clean_up() {
  local status=$? pid
  {
    for pid in $(jobs -p); do kill -KILL "$pid" || true; done
    wait
  } 2>/dev/null
  "${at_exit[@]}"
  if [[ $status -ne 0 && -f $work/cluster.log ]]; then
    printf -- '--- the end of what the cluster printed\n%s\n' "$(tail -30 "$work/cluster.log")" >&2
  fi
  rm -rf "$work"
}
trap clean_up EXIT

# Assertions. The first argument of each is the claim, which is printed whether it holds or not.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# assert_equal CLAIM EXPECTED FOUND
assert_equal() {
  [[ $2 == "$3" ]] || fail "$1"$'\n'"$(diff <(echo "$2") <(echo "$3") | head -20)"
  echo "ok: $1"
}

# assert_contains CLAIM PART TEXT
assert_contains() {
  [[ $3 == *"$2"* ]] || fail "$1"$'\n'"expected \"$2\" in:"$'\n'"${3:0:4000}"
  echo "ok: $1"
}

# assert_exit CLAIM STATUS COMMAND...: leaves what it printed, on both streams, in $output.
assert_exit() {
  local status=0
  output=$("${@:3}" 2>&1) || status=$?
  [[ $status -eq $2 ]] || fail "$1"$'\n'"expected exit status $2, found $status:"$'\n'"$output"
  echo "ok: $1"
}

# eventually COMMAND...: repeats it until it succeeds. The limit only ends a test that hangs.
eventually() {
  local give_up=$((SECONDS + ${patience:-120}))
  until "$@"; do
    ((SECONDS < give_up)) || fail "this never succeeded: $*"
    sleep 0.05
  done
}

# background LOG COMMAND...: starts it with both streams in that file, and sets $pid.
background() {
  : >"$1"
  "${@:2}" >>"$1" 2>&1 </dev/null &
  pid=$!
}

# start_cluster [FLAG]...: sets $bootstrap, $control_port and $cluster_pid. Without --port, the
# ports are free ones. What the cluster prints goes to $work/cluster.log.
start_cluster() {
  [[ " $* " == *" --port "* ]] || set -- --port 0 "$@"
  background "$work/cluster.log" "$MINIKAFKA" cluster --control-port 0 "$@"
  cluster_pid=$pid
  eventually cluster_is_ready
  bootstrap=$(sed -n 's/^ready: //p' "$work/cluster.log")
  control_port=$(sed -n 's/^control: .*://p' "$work/cluster.log")
  export bootstrap control_port
}

cluster_is_ready() {
  kill -0 "$cluster_pid" 2>/dev/null || fail "the cluster ended before it was ready"
  grep -q '^ready: ' "$work/cluster.log"
}

stop_cluster() {
  kill -TERM "$cluster_pid"
  wait "$cluster_pid" || fail "the cluster answered SIGTERM with exit status $?"
}

kill_cluster() {
  kill -KILL "$cluster_pid"
  wait "$cluster_pid" 2>/dev/null || true
}

# ctl WORD...: applies one scenario line to the cluster.
ctl() { "$MINIKAFKA" ctl --control-port "$control_port" "$@"; }

# read_topic TOPIC [KCAT-FLAG]...: prints every committed value, one a line.
read_topic() { kcat -C -b "$bootstrap" -t "$1" -e -q -X fetch.wait.max.ms=20 "${@:2}"; }

# stored_codecs TOPIC: the codec of each batch of partition 0, read from the attributes in one
# replica's segment. The cluster must have been started with --data-dir "$work/data".
stored_codecs() {
  local segment names=(none gzip snappy lz4 zstd) at=0 header
  segment=$(find "$work/data" -path "*/$1-0/00000000000000000000.log" | sort | head -1)
  while read -ra header < <(od -An -v -tu1 -j "$at" -N 23 "$segment" | xargs) && ((${#header[@]})); do
    echo "${names[header[22] & 7]}"
    at=$((at + 12 + (header[9] << 16) + (header[10] << 8) + header[11]))
  done
}
