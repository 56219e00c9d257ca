#!/usr/bin/env bash
# franz-go and sarama against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

go -C "$interop/go" build -o "$work/franz-go" .
go -C "$interop/go" build -o "$work/sarama" ./sarama
start_quick_cluster

name=franz-go
client=("$work/franz-go")
check_acks
check_codecs gzip snappy lz4 zstd
check_retries
check_group
check_documented_duplicate go "$work/first.go" go -C "$interop/go" run "$work/first.go"

name=sarama
new_topic times retention.ms=-1
assert_equal "sarama's records are found by time, though it leaves the max timestamp unset" \
  $'1000 A\n1500 B\n3000 C' "$(timeout 120 "$work/sarama" "$bootstrap" "$topic")"
