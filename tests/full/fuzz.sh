#!/usr/bin/env bash
# libFuzzer on each of our parsers, and on a running broker: 5 minutes each.
#
# By itself it takes the targets' names, and $FUZZ_SECONDS. What it finds is left in build-fuzz/;
# once that is fixed, the input belongs in tests/unit/fuzz/inputs/.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools/packages.sh build test clang llvm-19 xxd
tools/build.sh fuzz fuzzer
fuzzer=build-fuzz/tests/fuzzer
corpus=build-fuzz/corpus

# Each target, and the source whose lines it should reach.
declare -A source=(
  [request]="common/protocol common/native/frame_buffer.h"
  [response]="common/protocol"
  [broker]="broker/api common/rpc/server.cpp"
  [batch]="common/records broker/partition/batch_check.cpp"
  [recovery]="broker/log/segment.cpp"
  [index]="broker/log/segment.cpp broker/log/sparse_index.h"
  [snapshot]="broker/log/log_state.cpp"
  [script]="scenarios/engine/script"
  [properties]="broker/native/properties.cpp"
)

FUZZ_SEEDS=$corpus LLVM_PROFILE_FILE=/dev/null $fuzzer
cp -r tests/unit/fuzz/inputs/. $corpus
number=0
while read -r request _; do
  number=$((number + 1))
  xxd -r -p <<<"${request:8}" | tee $corpus/request/captured-$number >$corpus/broker/captured-$number
done < <(grep -v '^#' tests/unit/protocol/captured.txt)

[[ $# -gt 0 ]] || set -- "${!source[@]}"
for target in "$@"; do
  out=build-fuzz/$target
  FUZZ_TARGET=$target LLVM_PROFILE_FILE=$out.profraw $fuzzer -max_total_time="${FUZZ_SECONDS:-300}" \
    -max_len=4096 -timeout=30 -artifact_prefix="$out-" "$corpus/$target" 2>"$out.log" ||
    { tail -40 "$out.log" && exit 1; }
  llvm-profdata-19 merge -o "$out.profile" "$out.profraw"
  read -ra files <<<"${source[$target]}"
  llvm-cov-19 report $fuzzer -instr-profile "$out.profile" "${files[@]}" >"$out.lines"
  awk -v target="$target" -v done="$(grep '^Done' "$out.log")" \
    '/^TOTAL/ { print target ": " done ", and reached " $8 - $9 " of " $8 " lines" }' "$out.lines"
done
