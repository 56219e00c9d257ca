#!/usr/bin/env bash
# Removes one safeguard at a time from a copy of the source: a search or a lesson must notice.
#
# A search that finds nothing means little unless it would find a bug. Give names to try only those.
# The copy and its build stay in build-safeguards/, so that a second run compiles little.
# shellcheck source=tests/cluster/lib.sh
MINIKAFKA=$PWD/build-safeguards/copy/build/minikafka
source tests/cluster/lib.sh
copy=$root/build-safeguards/copy
wanted=" $* "
caught=0
missed=()

# Only a file that differs is written, so that the others keep their times.
restore() {
  local file
  while IFS= read -r file; do
    cmp -s "$file" "$copy/$file" || { mkdir -p "$(dirname "$copy/$file")" && cp "$file" "$copy/$file"; }
  done < <(find . -type d \( -name 'build*' -o -name .git -o -name node_modules \) -prune -o -type f -print)
}

build() { "$copy/tools/build.sh" release minikafka 2>"$work/build.log" || fail "$(tail -30 "$work/build.log")"; }

# safeguard NAME FILE OLD NEW -- ARGUMENTS...: with OLD replaced, `minikafka ARGUMENTS` must exit 1.
# What it then fails on must pass with the safeguard in place.
safeguard() {
  local name=$1 file=$copy/$2 old=$3 new=$4 text runs limit=() status=0
  shift 5
  [[ $wanted == "  " || $wanted == *" $name "* ]] || return 0
  restore
  text=$(<"$file")
  [[ $text == *"$old"* ]] || fail "$name: ${file#"$copy"/} no longer has: $old"
  printf '%s\n' "${text/"$old"/"$new"}" >"$file"
  build

  printf '\n-- without %s: minikafka %s\n' "$name" "$*"
  [[ $1 != explore ]] || limit=(--runs 5000)
  "$MINIKAFKA" "$@" "${limit[@]}" >"$work/output" || status=$?
  if [[ $status -ne 1 ]]; then
    echo "NOT CAUGHT (exit status $status)"
    missed+=("$name")
    return
  fi
  if [[ $1 == explore ]]; then
    sed -n '/^Run [0-9]* /,$p' "$work/output"
    runs=$(sed -n 's/^Run \([0-9]*\) .*/\1/p' "$work/output")
    assert_exit "the sound broker survives those runs" 0 "$work/sound" "$@" --runs "$runs"
  else
    tail -8 "$work/output"
    assert_exit "the sound broker passes it" 0 "$work/sound" "$@" --json
  fi
  caught=$((caught + 1))
}

restore
build
cp "$MINIKAFKA" "$work/sound"

producer=(explore --claim "no-loss,no-duplicates,in-order")
transactions=(explore --claim atomic)
floor=(--set min.insync.replicas=2)

safeguard duplicate-check broker/partition/duplicate_check.h \
  'seen.first == batch.first_sequence() &&' 'false &&' -- "${producer[@]}"
safeguard sequence-check broker/partition/duplicate_check.h \
  'batch.first_sequence() != expected' 'false' -- "${producer[@]}" "${floor[@]}"
safeguard follower-producer-state broker/partition/replica.cpp \
  '    write(batches);' '    const auto before = log_->producers(); write(batches); log_->producers() = before;' \
  -- "${producer[@]}"
safeguard truncation-by-epoch broker/partition/truncation.h \
  'ours.epoch < follower_epoch || ours.end_offset < follower_end' 'false && ours.epoch < follower_epoch && follower_end.known()' \
  -- "${producer[@]}"
safeguard maximal-isr broker/partition/leadership.cpp \
  'contains(proposal_->isr, replica)' 'false' -- "${producer[@]}" --faults cut
safeguard acks-wait-for-watermark broker/partition/min_isr.h \
  'high_watermark < batch_end' 'false && high_watermark < batch_end' -- "${producer[@]}"
safeguard duplicate-waits-for-watermark broker/partition/leadership.cpp \
  'sequence->original_offset + view.record_count()' 'Offset(0)' -- "${producer[@]}"
safeguard min-isr-before-append broker/partition/min_isr.h \
  'acks == Acks::all &&' 'false && acks == Acks::all &&' -- run too-few-replicas
safeguard min-isr-freezes-watermark broker/partition/high_watermark.h \
  'if (isr_size < min_isr)' 'if (false && isr_size < min_isr)' -- "${producer[@]}" "${floor[@]}"
safeguard min-isr-after-append broker/partition/min_isr.h \
  'if (maximal_isr_size < min_isr)' 'if (false && maximal_isr_size < min_isr)' \
  -- run tests/unit/explore/found/shrunk-after-append.scenario
safeguard reads-stop-at-watermark broker/api/fetch.cpp \
  'follower ? log.end_offset()' 'true ? log.end_offset()' -- "${producer[@]}"
safeguard producer-epoch-fencing broker/coordinators/transactions/transaction_states.h \
  'producer.epoch == current.epoch ?' 'producer.epoch <= current.epoch ?' -- run zombie-producer
safeguard last-stable-offset broker/log/last_stable_offset.h \
  'oldest != nullptr ? oldest->first' 'false ? oldest->first' -- "${transactions[@]}"
safeguard markers-after-failover broker/coordinators/transactions/transaction_coordinator.cpp \
  'if (!is_prepared(transaction.state)) continue;' 'continue;' -- run coordinator-crash

printf '\n%d removals were caught.\n' "$caught"
[[ ${#missed[@]} -eq 0 ]] || fail "nothing noticed the removal of: ${missed[*]}"
((caught > 0)) || fail "there is no safeguard called$wanted"
