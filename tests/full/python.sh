#!/usr/bin/env bash
# confluent-kafka and kafka-python against our cluster
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_python
start_quick_cluster

name=confluent-kafka
client=("$python" "$interop/python/confluent_client.py")
check_acks
check_codecs gzip snappy lz4 zstd
check_retries
check_group
check_documented_duplicate python "$work/first.py" "$python" "$work/first.py"

name=kafka-python
client=("$python" "$interop/python/kafka_python_client.py")
check_acks
check_codecs gzip
check_retries
check_group
