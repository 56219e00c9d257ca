#!/usr/bin/env bash
# Rewrites tests/unit/protocol/captured.txt with what kcat and the Java client say to Apache Kafka
# and what it answers, and java/samples.txt with what the Java client prints meanwhile.
MINIKAFKA=unused
# shellcheck source=tests/interop/lib.sh
source "$(dirname "$0")/lib.sh"

use_java
start_kafka 1
background "$work/frames" python3 "$interop/capture_proxy.py" "${bootstrap##*:}"
eventually test -s "$work/frames"
bootstrap=127.0.0.1:$(head -1 "$work/frames")

run_java Samples "$bootstrap" >"$interop/java/samples.txt"
for codec in none gzip snappy lz4 zstd; do
  printf 'key:%s\n:\n' "$(printf 'ab%.0s' {1..50})" |
    kcat -P -b "$bootstrap" -t kcat -p 0 -K: -Z -z "$codec" -H text=x -H empty= -H null \
      -X client.id=kcat -X enable.idempotence=true -X linger.ms=200
done
read_topic kcat -X client.id=kcat >/dev/null

{
  echo "# A request and its response on each line. To capture again: tests/interop/capture-frames.sh"
  # Every Produce, and the longest exchange of each other API, version and client.
  sed 1d "$work/frames" | grep -E '^[0-9a-f]+ [0-9a-f]+$' | awk '
    { kind = substr($1, 9, 8) substr($1, 25, 12) }
    kind ~ /^0000/ { print; next }
    length($0) > length(longest[kind]) { longest[kind] = $0 }
    END { for (kind in longest) print longest[kind] }'
} >"$root/tests/unit/protocol/captured.txt"
