#!/usr/bin/env bash
# Every lesson and variant gives one verdict in the simulator, on processes and on Apache Kafka.
#
# Run by itself it takes lessons' names, and the flags of tests/interop/agreement.py.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${MINIKAFKA:=$PWD/build/minikafka}"
home=$(tests/interop/kafka-home.sh)

# Each run starts four JVMs. An archive of the classes that they load halves the cost of that.
archive=$PWD/build-tools/kafka-classes-$(echo "$home"/libs/* | cksum | cut -d' ' -f1).jsa
if [[ ! -f $archive ]]; then
  lists=$(mktemp -d)
  mkdir -p build-tools
  JDK_JAVA_OPTIONS=-XX:DumpLoadedClassList=$lists/%p \
    "$MINIKAFKA" run lost-ack --variant idempotent --on kafka --kafka-home "$home" >/dev/null
  cat "$lists"/* | sed 's/ id: .*//' | awk '!seen[$0]++' >"$lists/all"
  java -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile="$lists/all" \
    -XX:SharedArchiveFile="$archive" -cp "$home/libs/*" >/dev/null
  rm -r "$lists"
fi

echo "Apache Kafka $(basename "$home"/libs/kafka-clients-*.jar .jar | cut -d- -f3-)"
JDK_JAVA_OPTIONS=-XX:SharedArchiveFile=$archive \
  python3 tests/interop/agreement.py --minikafka "$MINIKAFKA" --kafka-home "$home" "$@"
