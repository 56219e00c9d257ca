#!/usr/bin/env bash
# No lesson's outcome hangs on chance: each passes on 100 seeds, and so does each of its variants.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

for file in "$root"/scenarios/*/*.scenario; do
  lesson=$(basename "$file" .scenario)
  for variant in "" $(awk '$1 == "variant" { print $2 }' "$file"); do
    for seed in {1..100}; do
      "$MINIKAFKA" run "$lesson" ${variant:+--variant "$variant"} --seed "$seed" --json >"$work/out" ||
        fail "$lesson $variant --seed $seed: $(cat "$work/out")"
    done
    echo "ok: $lesson $variant"
  done
done
