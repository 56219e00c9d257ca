#!/usr/bin/env bash
# libFuzzer on requests, a running broker, batches, log recovery and scripts: 3 minutes each.
#
# By itself it takes the targets' names, and $FUZZ_SECONDS. What it finds is left in build-fuzz/;
# once that is fixed, the input belongs in tests/unit/fuzz/inputs/.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools/packages.sh build test clang xxd
tools/build.sh fuzz fuzzer

corpus=build-fuzz/corpus
mkdir -p $corpus/{request,broker,batch,recovery,script}
cp scenarios/*/*.scenario $corpus/script
number=0
while read -r request _; do
  number=$((number + 1))
  xxd -r -p <<<"${request:8}" | tee $corpus/request/$number >$corpus/broker/$number
done < <(grep -v '^#' tests/unit/protocol/captured.txt)
while read -r segment; do
  number=$((number + 1))
  tee $corpus/batch/$number <"$segment" >$corpus/recovery/$number
done < <(find tests/cluster/data-format-1 -name '*.log')

[[ $# -gt 0 ]] || set -- request broker batch recovery script
for target in "$@"; do
  echo "== $target"
  log=build-fuzz/$target.log
  FUZZ_TARGET=$target build-fuzz/tests/fuzzer -max_total_time="${FUZZ_SECONDS:-180}" -max_len=4096 \
    -timeout=30 -artifact_prefix="build-fuzz/$target-" "$corpus/$target" \
    "tests/unit/fuzz/inputs/$target" 2>"$log" || { tail -40 "$log" && exit 1; }
  tail -2 "$log"
done
