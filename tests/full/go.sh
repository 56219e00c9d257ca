#!/usr/bin/env bash
# franz-go against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

go -C "$interop/go" build -o "$work/franz-go" .
start_quick_cluster

name=franz-go
client=("$work/franz-go")
check_acks
check_codecs gzip snappy lz4 zstd
check_retries
check_group
check_documented_duplicate go "$work/first.go" go -C "$interop/go" run "$work/first.go"
