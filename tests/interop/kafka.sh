#!/usr/bin/env bash
# A plain Apache Kafka on free loopback ports, with no proxy before it. Node 1 is also the controller.
#
#   kafka.sh prepare FOLDER BROKERS   formats their storage, and prints the bootstrap list
#   kafka.sh launch FOLDER BROKERS    returns once every broker serves
#   kafka.sh stop-broker FOLDER N     a controlled shutdown; returns when the broker has exited
#   kafka.sh start-broker FOLDER N
#   kafka.sh kill FOLDER
#
# The JVMs are small and quick to start, unless $KAFKA_JVM gives other flags.
set -euo pipefail
home=$("$(dirname "$0")/kafka-home.sh")
action=$1
folder=$2

read -ra flags <<<"${KAFKA_JVM:--Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1}"
jvm=(java "${flags[@]}" -cp "$home/libs/*" -Dorg.apache.logging.log4j.level=INFO)

# From below the range that Linux hands out by itself, so they are still free when a JVM is up.
free_ports() {
  python3 -c '
import itertools, random, socket, sys
def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
ports = filter(is_free, random.sample(range(20000, 32000), 100))
print(*itertools.islice(ports, int(sys.argv[1])))' "$1"
}

# Internal topics are set up as in minikafka, and a running group keeps its protocol.
configure() {
  local node=$1 brokers=$2 roles=broker listeners=PLAINTEXT://127.0.0.1:${ports[$1]}
  if [[ $node -eq 1 ]]; then
    roles+=,controller
    listeners+=,CONTROLLER://127.0.0.1:${ports[0]}
  fi
  cat >"$folder/$node.properties" <<END
node.id=$node
process.roles=$roles
listeners=$listeners
controller.listener.names=CONTROLLER
controller.quorum.voters=1@127.0.0.1:${ports[0]}
log.dirs=$folder/$node
offsets.topic.num.partitions=3
offsets.topic.replication.factor=$((brokers < 3 ? brokers : 3))
transaction.state.log.num.partitions=3
transaction.state.log.replication.factor=$((brokers < 3 ? brokers : 3))
transaction.state.log.min.isr=$((brokers < 2 ? brokers : 2))
group.consumer.migration.policy=disabled
log.segment.delete.delay.ms=100
log.initial.task.delay.ms=100
log.cleaner.dedupe.buffer.size=2097152
END
  "${jvm[@]}" kafka.tools.StorageTool format --config "$folder/$node.properties" \
    --cluster-id bWluaWthZmthLXRlc3RzAA >"$folder/$node.log" 2>&1 ||
    give_up "$node"
}

give_up() {
  tail -20 "$folder/$1.log" >&2
  echo "Kafka's node $1 did not start." >&2
  exit 1
}

# A process that has exited stays listed, as a zombie, until someone reaps it.
alive() { [[ $(ps -o stat= -p "$(cat "$folder/$1.pid")") == [^Z]* ]]; }

launch() {
  : >"$folder/$1.log"
  "${jvm[@]}" kafka.Kafka "$folder/$1.properties" >>"$folder/$1.log" 2>&1 </dev/null &
  echo $! >"$folder/$1.pid"
}

await() {
  until grep -q 'Kafka Server started' "$folder/$1.log"; do
    alive "$1" || give_up "$1"
    sleep 0.2
  done
}

case $action in
  prepare)
    mkdir -p "$folder"
    read -ra ports <<<"$(free_ports $(($3 + 1)))"
    for node in $(seq "$3"); do configure "$node" "$3"; done
    printf '127.0.0.1:%s\n' "${ports[@]:1}" | paste -sd, - | tee "$folder/bootstrap"
    ;;
  launch)
    for node in $(seq "$3"); do launch "$node"; done
    for node in $(seq "$3"); do await "$node"; done
    ;;
  start-broker)
    launch "$3"
    await "$3"
    ;;
  stop-broker)
    kill -TERM "$(cat "$folder/$3.pid")"
    while alive "$3"; do sleep 0.1; done
    rm "$folder/$3.pid"
    ;;
  kill)
    for file in "$folder"/*.pid; do
      [[ -f $file ]] || continue
      kill -KILL "$(cat "$file")" 2>/dev/null || true
      rm "$file"
    done
    ;;
  *)
    echo "kafka.sh has no action \"$action\"." >&2
    exit 2
    ;;
esac
