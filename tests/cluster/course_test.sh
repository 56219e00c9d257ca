#!/usr/bin/env bash
# A teacher's own course and exercises, and the marking of a class.
# shellcheck source=tests/cluster/lib.sh
source "$(dirname "$0")/lib.sh"
cd "$work"

# refused CAUSE ARGUMENT...
refused() {
  assert_exit "${*:2} is refused" 2 "$MINIKAFKA" "${@:2}"
  assert_contains "with its cause" "$1" "$output"
}

mkdir course
printf 'title "Mine?"\nbrokers 1\ntopic t\nproducer p\nsend p t A\nsettle\nexpect acked A\n' >course/mine.scenario
printf '\xef\xbb\xbf# Week 1\r\nmine.scenario\r\n\r\n#Week 2\r\n lost-ack \r\n> Q&A: mine, lost-ack\r\n' >course/course.txt
assert_exit "a course that was saved on Windows is listed" 0 "$MINIKAFKA" lessons course
assert_contains "in its parts" $'Week 1\n  mine      1. Mine?\n\nWeek 2\n  lost-ack  2.' "$output"
assert_contains "with its route" "Q&A: mine, lost-ack" "$output"
assert_exit "and written" 0 "$MINIKAFKA" lessons course --html site
assert_equal "as pages" "index.html lost-ack.html mine.html tour.html" "$(cd site && echo *)"
assert_equal "to which alone the tour links" "index lost-ack" \
  "$(grep -o 'href="[a-z-]*\.html' site/tour.html | sed 's/href="//; s/.html//' | sort -u | xargs)"
sed -i 's/acked A/lost A/' course/mine.scenario
assert_exit "a lesson whose expectation fails is reported" 1 "$MINIKAFKA" lessons course --html site
assert_contains "by its name" "FAILED in mine" "$output"

course() {
  printf '%b' "$2" >course/course.txt
  refused "$1" lessons course --html never
}
course 'course.txt:2: there is no file "lost-akc.scenario", and no such lesson of ours; did you mean "lost-ack"' 'mine\nlost-akc'
course "course.txt:2: an earlier line" 'mine\nmine'
course "cannot be the name of a page" '../course/mine'
course "cannot be the name of a page" 'index'
course 'in the route "Short": there is no lesson "lost-ack"' 'mine\n> Short: lost-ack'
course "write a route as" 'mine\n> mine'
echo "brokers x" >course/wrong.scenario
course "course/wrong.scenario:1" 'wrong'
course "names no lesson" '# Week 1'
course "save the file as UTF-8" '\xff\xfem\0'
[[ ! -e never ]] || fail "a course that is refused has written pages"

cat >twice.scenario <<'END'
title "Store A twice."
# Faults: 1
# hint 1: Lose
# an answer.
brokers 1
topic t
producer p enable.idempotence=false
send p t A
settle
expect duplicated A
END
"$MINIKAFKA" lab twice.scenario >start
assert_equal "a starting file has no rules and no hints" "" "$(grep '#' start || true)"
assert_equal "a hint comes on request" "Hint 1 of 1: Lose an answer." "$("$MINIKAFKA" lab twice.scenario --hint 1)"
refused "from 1 to 1" lab twice.scenario --hint 2

mkdir -p class/folder
sed '/^send/i drop produce response' start >class/right.scenario
sed 's/^send/Send/; s/^expect duplicated/EXPECT Duplicated/; s/$/\r/' class/right.scenario >"class/=1+1, \"x\""
sed '/^send/i drop produce response\ncrash controller\n# faults: 9' start >class/007
cp start class/start.scenario
head -c 2000 "$MINIKAFKA" >class/binary
touch class/.DS_Store
"$MINIKAFKA" lab twice.scenario class --csv >marks.csv
assert_equal "a class gets a heading and a row each, and names stay text" \
  "name,mark,reason,command
\"'007\",\"failed\",\"the answer has 2 faults, and may have 1\",\"minikafka lab twice.scenario class/007\"
\"'=1+1, \"\"x\"\"\",\"passed\",\"\",\"minikafka lab twice.scenario 'class/=1+1, \"\"x\"\"'\"" "$(head -3 marks.csv)"
assert_equal "and no bad file stops the others" \
  '"binary","refused" "folder","refused" "right.scenario","passed" "start.scenario","failed"' \
  "$(tail -n +4 marks.csv | cut -d, -f1,2 | paste -sd ' ')"
assert_contains "the same as JSON" \
  '{"name":"right.scenario","mark":"passed","reason":"","command":"minikafka lab twice.scenario class/right.scenario"}' \
  "$("$MINIKAFKA" lab twice.scenario class --json)"
refused "no answers" lab twice.scenario class/folder --csv

sed 's/^# Faults: 1/# claims: no-duplicates\n# runs: 60\n# keep: retries/; s/ enable.idempotence=false/ acks=1/' \
  twice.scenario >once.scenario
sed 's/acks=1/& retries=0/' once.scenario >answer
assert_exit "a setting that the exercise keeps cannot be added" 1 "$MINIKAFKA" lab once.scenario answer
assert_contains "and it says so" "does not let you set retries" "$output"
sed -i '/keep:/d' once.scenario
assert_exit "without that rule, it passes" 0 "$MINIKAFKA" lab once.scenario answer

exercise() {
  sed "$2" twice.scenario >bad.scenario
  refused "$1" lab bad.scenario start
}
exercise 'an exercise states "faults:"' '/Faults/d'
exercise 'an exercise states "faults:"' 's/Faults: 1/claims: no-duplicates/'
exercise 'did you mean "faults"' 's/Faults/fault/'
exercise 'must end with "settle"' '/^expect/d'
exercise "cannot break atomic" 's/Faults: 1/claims: atomic\n# runs: 10/'
exercise "stated twice" '/Faults/p'
exercise 'no setting "retrys"' 's/Faults: 1/claims: no-duplicates\n# runs: 10\n# keep: retrys/'
exercise "{answer}" 's/Faults: 1/must pass: run first-record/'
