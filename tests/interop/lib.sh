# shellcheck shell=bash
# What tests with other toolchains share, beyond tests/cluster/lib.sh.
# shellcheck source=tests/cluster/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cluster/lib.sh"
interop=$root/tests/interop

# Fetches Kafka's jars and compiles java/, for run_java.
use_java() {
  kafka_home=$("$interop/kafka-home.sh")
  javac -proc:none -cp "$kafka_home/libs/*" -d "$work/classes" "$interop"/java/*.java
  java=(java -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1
    -cp "$work/classes:$kafka_home/libs/*" -Dlog4j2.configurationFile="$interop/java/log4j2.properties")
}

# run_java CLASS ARGUMENT...
run_java() { timeout 300 "${java[@]}" "$@"; }

# start_kafka BROKERS: Apache Kafka, in place of start_cluster. Sets $bootstrap.
start_kafka() {
  at_exit=("$interop/kafka.sh" kill "$work/kafka")
  bootstrap=$("$interop/kafka.sh" prepare "$work/kafka" "$1")
  "$interop/kafka.sh" launch "$work/kafka" "$1"
}

# tool CLASS ARGUMENT...: one of Kafka's command-line tools, pointed at the cluster.
tool() { run_java "org.apache.kafka.tools.$1" --bootstrap-server "$bootstrap" "${@:2}"; }

# Installs the Python clients, and sets $python.
use_python() {
  python=$("$root/tools/venv.sh" python --requirement "$interop/python/requirements.txt")/python
  export python
}
