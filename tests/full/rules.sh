#!/usr/bin/env bash
# The lab's seven rules: each starting file and wrong answer fails, and each right answer passes.
#
# The answers in tests/lab were written from the tasks alone, and are model-labelled. Give names to
# try only those exercises. QUICK=1 leaves out those answers. REWRITE_DOCS=1 writes the tour's runs.
# shellcheck source=tests/cluster/lib.sh
source tests/cluster/lib.sh
export TMPDIR=$work
before=$(git status --porcelain; cksum "$MINIKAFKA" build/*.a)

# marked STATUS EXERCISE FILE
marked() {
  local start=$SECONDS
  assert_exit "$2: ${3##*/} gets $1" "$1" "$MINIKAFKA" lab "$2" "$3"
  echo "    in $((SECONDS - start)) s: $(tail -1 <<<"$output")"
}

[[ $# -gt 0 ]] || set -- high-watermark acks election truncation retry duplicate-check last-stable-offset
for name in "$@"; do
  "$MINIKAFKA" lab "$name" >"$work/start.cpp"
  marked 1 "$name" "$work/start.cpp"
  told=scenarios/views/tour/runs/$name.txt
  run=$(sed '/^Trying: /d; / \.\.\.$/d; /^To replay it/,$d' <<<"$output" | sed '/./,$!d')
  [[ -z ${REWRITE_DOCS-} ]] || echo "$run" >"$told"
  assert_equal "the tour shows that run" "$(<"$told")" "$run"

  page=$(sed -n 's/^As a page: *\.\/run.sh \(.*\) found.html$/\1/p' <<<"$output")
  eval "\"\$MINIKAFKA\" $page \"\$work/$name.html\"" >/dev/null || true # It may hold a failure.
  [[ -s $work/$name.html ]] || fail "the command for a page has written none"
  if [[ $run == *"(your rule"* ]]; then
    assert_contains "its page quotes the student's rule" "yours/" "$(grep -o yours/ "$work/$name.html")"
  fi

  [[ -z ${QUICK-} ]] || continue
  marked 0 "$name" "$(sed -n 's|^// replaces: ||p' scenarios/lab/*-"$name".cpp)"
  for answer in tests/lab/"$name"/wrong-*.cpp; do marked 1 "$name" "$answer"; done
  for answer in tests/lab/"$name"/right-*.cpp; do marked 0 "$name" "$answer"; done
done

# broken STATUS REASON STATEMENT: our own rule, with that statement before its first.
broken() {
  sed "s/^  if (isr_size < min_isr)/  $3\n&/" broker/partition/high_watermark.cpp >"$work/broken.cpp"
  marked "$1" high-watermark "$work/broken.cpp"
  assert_contains "and it says why" "$2" "$output"
}
broken 2 "$work/broken.cpp:" 'current = leader;'
broken 1 "crashes (Segmentation fault)" '*static_cast<volatile int*>(nullptr) = 1;'
broken 1 "crashes (Aborted)" '(void)followers[followers.size()];'
broken 1 "does not end within" 'for (volatile bool goes_on = true; goes_on;) continue;'
broken 1 "needs more than 2 GiB" 'for (static std::vector<std::string> all;;) all.emplace_back(1 << 26, 1);'
broken 1 '"run first-record" fails' 'std::exit(0);'
broken 1 '"run first-record" fails' 'return current;'
: >"$work/empty.cpp"
marked 2 high-watermark "$work/empty.cpp"
assert_contains "our own rule does not stand in for a missing one" "next_high_watermark" "$output"

mkdir "$work/class" "$work/bin"
cp "$work/empty.cpp" "$work/broken.cpp" "$work/class"
{ printf '\xef\xbb\xbf' && sed 's/$/\r/' broker/partition/high_watermark.cpp; } >"$work/class/windows.cpp"
assert_equal "a class of rules is marked" '"broken.cpp","failed" "empty.cpp","refused" "windows.cpp","passed"' \
  "$("$MINIKAFKA" lab high-watermark "$work/class" --csv | sed 1d | cut -d, -f1,2 | paste -sd ' ')"

cp "$MINIKAFKA" "$work/bin"
assert_exit "a program without its source cannot mark a rule" 2 "$work/bin/minikafka" lab acks "$work/empty.cpp"
assert_contains "and says what it needs" "source and a compiler" "$output"
[[ -n ${REWRITE_DOCS-} ]] ||
  assert_equal "the checkout is as it was" "$before" "$(git status --porcelain; cksum "$MINIKAFKA" build/*.a)"
