#!/usr/bin/env bash
# Java, confluent-kafka and franz-go each process exactly once, while they and the brokers are killed
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
# Later releases hang when the group's coordinator dies; docs/clients.md has the report.
python=$(tools/venv.sh python-transactions confluent-kafka==2.8.2)/python
go -C "$interop/go" build -o "$work/franz-go" .
start_quick_cluster --processes

name=java
client=("${java[@]}" Client)
check_transactions

name=confluent-kafka
client=("$python" "$interop/python/confluent_client.py")
check_transactions

name=franz-go
client=("$work/franz-go")
check_transactions

segment=$(find "$work/data" -path '*/java-output-0/*.log' | head -1)
dump=$(run_java org.apache.kafka.tools.DumpLogSegments --deep-iteration --files "$segment")
assert_contains "kafka-dump-log reads our commit markers" "endTxnMarker: COMMIT coordinatorEpoch" "$dump"
assert_contains "and our abort markers" "endTxnMarker: ABORT coordinatorEpoch" "$dump"
assert_contains "kafka-transactions lists them" franz-go "$(tool TransactionsCommand list)"
