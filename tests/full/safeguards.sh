#!/usr/bin/env bash
# Does each one-line exercise of the tour: a safeguard is removed, and a search or a lesson must notice.
#
# A search that finds nothing means little unless it would find a bug. Give names to try only those.
# All the changes go into one program, each behind an environment variable of its own, so that it is
# built once.
# shellcheck source=tests/cluster/lib.sh
source tests/cluster/lib.sh
table=$work/table
cat scenarios/views/tour/tour.txt tests/full/more-safeguards.txt >"$table"
mapfile -t names < <(sed -n 's/^! //p' "$table")

# field NAME KEY
field() { sed -n "/^! $1\$/,/^\$/s/^$2: //p" "$table"; }

# Puts the change into the files under $work/source.
add_change() {
  local file text before old after switch
  file=$work/source/$(field "$1" file)
  [[ -f $file ]] || install -D "$(field "$1" file)" "$file"
  text=$(<"$file")
  IFS='`' read -r before old after < <(field "$1" code)
  [[ $text == *"$before$old$after"* ]] || fail "$1: its file no longer has: $before$old$after"
  switch="(std::getenv(\"WITHOUT_${1//-/_}\") ? ($(field "$1" becomes)) : ($old))"
  printf '%s\n' "${text/"$before$old$after"/"$before$switch$after"}" >"$file"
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

for name in "${names[@]}"; do add_change "$name"; done
tools/build-with.sh "$work/source"
MINIKAFKA=$work/source/minikafka
[[ $# -gt 0 ]] || set -- "${names[@]}"
missed=()
for name in "$@"; do
  [[ " ${names[*]} " == *" $name "* ]] || fail "there is no exercise called $name"
  try "$name"
done
[[ ${#missed[@]} -eq 0 ]] || fail "nothing noticed the removal of: ${missed[*]}"
printf '\n%d removals were caught.\n' $#
