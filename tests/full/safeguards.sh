#!/usr/bin/env bash
# Does each exercise of the tour: a safeguard is removed, and a search or a lesson must notice.
#
# A search that finds nothing means little unless it would find a bug. Give names to try only those.
# One copy of the source gets all the changes, each behind an environment variable of its own, so it
# is built once. The copy stays in build-safeguards/, so that a second run compiles little.
# shellcheck source=tests/cluster/lib.sh
MINIKAFKA=$PWD/build-safeguards/copy/build/minikafka
source tests/cluster/lib.sh
copy=$root/build-safeguards/copy
table=$root/scenarios/views/tour/exercises.txt
mapfile -t names < <(sed -n 's/^# //p' "$table")

# field NAME KEY
field() { sed -n "/^# $1\$/,/^\$/s/^$2: //p" "$table"; }

# Puts the change into the files under $work/source.
add_change() {
  local file text before old after switch
  file=$work/source/$(field "$1" file)
  text=$(<"$file")
  IFS='`' read -r before old after < <(field "$1" code)
  [[ $text == *"$before$old$after"* ]] || fail "$1: its file no longer has: $before$old$after"
  switch="(std::getenv(\"WITHOUT_${1//-/_}\") ? ($(field "$1" becomes)) : ($old))"
  printf '%s\n' "${text/"$before$old$after"/"$before$switch$after"}" >"$file"
}

# Only a file that differs is written, so that the others keep their times.
build() {
  local name file
  mkdir "$work/source"
  git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$work/source"
  for name in "${names[@]}"; do add_change "$name"; done
  mkdir -p "$copy"
  while IFS= read -r file; do
    [[ -e $work/source/$file ]] || rm "$copy/$file"
  done < <(cd "$copy" && find . -path ./build -prune -o -type f -print)
  while IFS= read -r file; do
    cmp -s "$work/source/$file" "$copy/$file" || install -D "$work/source/$file" "$copy/$file"
  done < <(cd "$work/source" && find . -type f)
  "$copy/tools/build.sh" release minikafka 2>"$work/build.log" || fail "$(tail -30 "$work/build.log")"
}

# With the change, the command must fail as the table says. Without it, the same must pass.
try() {
  local arguments runs status=0
  read -ra arguments < <(field "$1" run)
  printf '\n-- without %s: minikafka %s\n' "$1" "${arguments[*]}"
  env "WITHOUT_${1//-/_}=1" "$MINIKAFKA" "${arguments[@]}" >"$work/output" 2>&1 || status=$?
  tail -25 "$work/output"
  if [[ $status -ne 1 || $(tr -s ' \n' ' ' <"$work/output") != *"$(field "$1" prints)"* ]]; then
    echo "NOT CAUGHT (exit status $status)"
    missed+=("$1")
    return
  fi
  runs=$(sed -n 's/^Run \([0-9]*\) .*/\1/p' "$work/output")
  assert_exit "it passes with the safeguard" 0 "$MINIKAFKA" "${arguments[@]}" ${runs:+--runs "$runs"}
}

build
[[ $# -gt 0 ]] || set -- "${names[@]}"
missed=()
for name in "$@"; do
  [[ " ${names[*]} " == *" $name "* ]] || fail "there is no exercise called $name"
  try "$name"
done
[[ ${#missed[@]} -eq 0 ]] || fail "nothing noticed the removal of: ${missed[*]}"
printf '\n%d removals were caught.\n' $#
