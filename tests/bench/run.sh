#!/usr/bin/env bash
# tests/bench/run.sh [PART]... [--rounds N]: the benchmark of docs/testing.md. Linux only.
# Set $MINIKAFKA and $OUR_PRODUCER to measure binaries that are already built.
set -euo pipefail
cd "$(dirname "$0")/../.."
bench=$PWD/tests/bench
out=$PWD/build-tools/bench
mkdir -p "$out"

tools/packages.sh build test java librdkafka-dev
if [[ -z ${MINIKAFKA-} ]]; then
  tools/build.sh tests minikafka bench_producer
  export MINIKAFKA=$PWD/build/minikafka OUR_PRODUCER=$PWD/build/tests/bench_producer
fi
jars=$(tests/interop/kafka-home.sh)/libs
export LOAD=$out/load LIBRDKAFKA_PRODUCER=$out/librdkafka JAVA_PRODUCER_PATH="$out:$jars/*"
go -C "$bench/load" build -o "$LOAD" .
cc -O2 -o "$LIBRDKAFKA_PRODUCER" "$bench/producers/librdkafka.c" -lrdkafka
javac -proc:none -cp "$jars/*" -d "$out" "$bench/producers/Java.java"

exec python3 "$bench/bench.py" "$@"
