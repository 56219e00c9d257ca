#!/usr/bin/env bash
# KafkaJS against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

npm ci --silent --prefix "$interop/node"
ln -s "$interop/node/node_modules" "$work/node_modules"
start_quick_cluster

name=kafkajs
client=(node "$interop/node/client.mjs")
check_acks
check_codecs gzip
check_retries
check_group
check_documented_duplicate js "$work/first.mjs" node "$work/first.mjs"
