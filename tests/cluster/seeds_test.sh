#!/usr/bin/env bash
# No lesson's outcome hangs on chance: each passes on 100 seeds, and so does each of its variants.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

# passes LESSON VARIANT SEED...
passes() {
  local seed
  for seed in "${@:3}"; do
    "$MINIKAFKA" run "$1" ${2:+--variant "$2"} --seed "$seed" --json >"$work/$3" ||
      { echo "seed $seed: $(cat "$work/$3")" && return 1; }
  done
}

for file in "$root"/scenarios/lessons/*/*.scenario; do
  lesson=$(basename "$file" .scenario)
  for variant in "" $(awk '$1 == "variant" { print $2 }' "$file"); do
    passes "$lesson" "$variant" {1..50} &
    if ! passes "$lesson" "$variant" {51..100} || ! wait $!; then fail "$lesson $variant"; fi
    echo "ok: $lesson $variant"
  done
done
