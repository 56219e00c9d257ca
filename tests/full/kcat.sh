#!/usr/bin/env bash
# kcat against our cluster as separate processes, with faults
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

tools/packages.sh test
start_quick_cluster --processes

name=kcat
client=("$interop/kcat-client.sh")
check_acks
check_codecs gzip snappy lz4 zstd
check_retries
check_documented_duplicate bash "$work/first.sh" bash "$work/first.sh"
