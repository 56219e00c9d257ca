#!/usr/bin/env bash
# Every lesson's story, verdict, comparison and explanations are those in tests/golden.
# With --rewrite, those files are written anew. Read their diff before you commit it.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
golden=$root/tests/golden

# Where in the source a step was decided changes with every edit, so only the file's stem is kept.
show() {
  printf '\n$ minikafka %s\n' "$*"
  "$MINIKAFKA" "$@" | sed -E 's/^( +\([a-z_/]+)\.(h|cpp):[0-9]+\)$/\1)/'
}

# The first record of each sentence under the verdict's table or, with no sentence, of the table.
records_to_explain() {
  local verdict
  verdict=$(sed -n '/^Verdict/,$p')
  sed -nE 's/^    (Each of )?([A-Za-z0-9:-]+)((\.\.|,)[^:]*)?: [a-z]+[.,: ].*/\2/p' <<<"$verdict" | head -3 | grep . ||
    sed -nE '3s/^ +[^ ]+ +([A-Za-z0-9:-]+).*/\1/p' <<<"$verdict"
}

tell() {
  local lesson=$1 variant flags story label variants
  variants=$(awk '$1 == "variant" { print $2 }' "$root"/scenarios/lessons/*/"$lesson.scenario")
  for variant in "" $variants; do
    flags=(${variant:+--variant "$variant"})
    story=$(show run "$lesson" "${flags[@]}")
    echo "$story"
    for label in $(records_to_explain <<<"$story"); do show explain "$lesson" "$label" "${flags[@]}"; done
  done
  [[ -z $variants ]] || show compare "$lesson"
}

mkdir "$work/told"
while read -r lesson; do
  tell "$lesson" >"$work/told/$lesson.txt"
done < <(grep '^[a-z]' "$root/scenarios/lessons/course.txt")

if [[ ${1-} == --rewrite ]]; then rm -rf "$golden" && cp -r "$work/told" "$golden"; fi
diff -ru "$golden" "$work/told" || fail "the lessons are told otherwise. If that is meant, run: $0 --rewrite"
echo "ok: $(find "$golden" -name '*.txt' | wc -l) lessons are told as before"
