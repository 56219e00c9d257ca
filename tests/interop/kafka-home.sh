#!/usr/bin/env bash
# Prints the path of a Kafka home, which is a folder with Kafka's jars in libs/. The first call
# makes it from the Maven artifacts. To use an unpacked release instead, set $KAFKA_HOME.
#
#   minikafka run lost-ack --on kafka --kafka-home "$(tests/interop/kafka-home.sh)"
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [[ -n ${KAFKA_HOME-} ]]; then
  echo "$KAFKA_HOME"
  exit
fi
exec "$here/maven-jars.sh" "$here/kafka/pom.xml" kafka
