#!/usr/bin/env bash
# a real Flink job fails, restores a checkpoint, and writes each record once
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

jars=$("$interop/maven-jars.sh" "$interop/flink/pom.xml" flink)/libs
javac -proc:none -cp "$jars/*" -d "$work/classes" "$interop/flink/CopyJob.java"
start_quick_cluster

name=flink
new_topic output
new_topic input
seq 1000 | kcat -P -b "$bootstrap" -t flink-input -X enable.idempotence=true

assert_exit "the job finishes" 0 timeout 300 java -XX:TieredStopAtLevel=1 \
  -cp "$work/classes:$jars/*" CopyJob "$bootstrap" flink-input flink-output
resumed=$(sed -n 's/^restored at //p' <<<"$output")
((resumed > 1)) || fail "the job did not resume from a checkpoint: $output"
echo "ok: it resumed at record $resumed"
ctl settle >/dev/null
check_each_once flink-output 1000
