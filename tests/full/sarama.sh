#!/usr/bin/env bash
# sarama, which never asks what a broker speaks, set to each Kafka release from 2.1 on
# shellcheck source=../interop/lib.sh
source tests/interop/lib.sh

go -C "$interop/go" build -o "$work/sarama" ./sarama
start_cluster --set group.initial.rebalance.delay.ms=0

for release in 2.{1..8}.0 3.{0..6}.0; do
  assert_equal "as Kafka $release, it prints what it printed on Kafka" \
    "$(cat "$interop/go/sarama/answers.txt")" "$(timeout 120 "$work/sarama" "$bootstrap" "$release")"
done
assert_equal "and no request was turned away" "" "$(grep 'closes a connection' "$work/cluster.log")"
