#!/usr/bin/env bash
# Apache Kafka's Java client against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
start_quick_cluster

assert_equal "nulls, headers, seeks, times and admin calls give what they gave on Kafka" \
  "$(cat "$interop/java/samples.txt")" "$(run_java Samples "$bootstrap")"
assert_equal "and so do transactions and groups" \
  "$(cat "$interop/java/coordinated.txt")" "$(run_java Coordinated "$bootstrap" 2>"$work/errors")"

name=java
client=("${java[@]}" Client)
check_acks
check_codecs snappy # Java frames it in its own way. Samples has tried the other codecs.
check_retries
check_documented_duplicate java "$work/First.java" "${java[@]}" "$work/First.java"

assert_contains "Java, whose handshake is too new for us, is told which version to use" \
  "ApiVersions(18): 0 to 4 [usable: 4]" "$(tool BrokerApiVersionsCommand)"
