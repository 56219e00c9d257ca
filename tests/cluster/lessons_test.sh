#!/usr/bin/env bash
# The commands that list, replay, compare and explain lessons.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"
cd "$work"

assert_exit "the lessons are listed" 0 "$MINIKAFKA" lessons
assert_equal "each on a line that starts with its name" "$(find "$root/scenarios" -name '*.scenario' -path '*/[0-9]-*' | wc -l)" \
  "$("$MINIKAFKA" lessons | grep -cE '^  [a-z][a-z0-9-]* +[0-9]+\. ')"
assert_contains "each with its question" "leader-crash 8. The leader acknowledged a record, and then crashed." \
  "$(tr -s ' \n' ' ' <<<"$output")"

for lesson in leader-crash rolling-restart; do
  assert_equal "one seed gives the same bytes twice, to the last frame: $lesson" \
    "$("$MINIKAFKA" run $lesson --seed 7 --wire | cksum)" \
    "$("$MINIKAFKA" run $lesson --seed 7 --wire | cksum)"
done
[[ $("$MINIKAFKA" run lost-ack --seed 7) != "$("$MINIKAFKA" run lost-ack --seed 8)" ]] ||
  fail "another seed gives another run"

assert_equal "a lesson's number runs it" "$("$MINIKAFKA" run leader-crash)" "$("$MINIKAFKA" run 8)"
assert_equal "a lesson's script is printed as it is" \
  "$(cat "$root/scenarios/lessons/1-acks/leader-crash.scenario")" "$("$MINIKAFKA" lessons leader-crash)"
assert_equal "help has a command's flags" "$("$MINIKAFKA" run --help)" "$("$MINIKAFKA" help run)"
assert_contains "and a term's meaning" "in-sync replicas" "$("$MINIKAFKA" help isr)"
assert_exit "a story" 1 grep -q generation <<<"$("$MINIKAFKA" run double-charge)"
assert_contains "leaves out what --all shows" generation "$("$MINIKAFKA" run double-charge --all)"

assert_exit "--wire replays" 0 "$MINIKAFKA" run lost-ack --wire
assert_contains "and decodes frames" "produce request" "$output"
assert_exit "--json replays" 0 "$MINIKAFKA" run leader-crash --json
assert_contains "and gives the verdict" '"logs":{"orders/0":["A"]}' "$output"
assert_exit "--set replays" 0 "$MINIKAFKA" run leader-crash --set p:acks=all
assert_contains "and answers the prediction anew" "Answer:  B is stored" "$output"
assert_contains "but skips the expectations" "expectations skipped" "$output"

sed 's/^expect log orders is A$/expect log orders is A B/' \
  "$root/scenarios/lessons/1-acks/leader-crash.scenario" >false.scenario
assert_exit "a false expectation exits 1" 1 "$MINIKAFKA" run false.scenario
assert_contains "saying what was expected" "expected: expect log orders is A B" "$output"
assert_contains "and what was found" "found:    the log of orders/0 is A" "$output"
assert_exit "also in a comparison" 1 "$MINIKAFKA" compare false.scenario

printf 'brokers 3\nsay "This must not be printed."\ncrsh 1\n' >wrong.scenario
assert_exit "a wrong script exits 2" 2 "$MINIKAFKA" run wrong.scenario
assert_contains "with its file and line" "wrong.scenario:3:" "$output"
[[ $output != *"must not be printed"* ]] || fail "nothing of a wrong script runs"

refuses() {
  assert_exit "refused: ${*:2}" 2 "$MINIKAFKA" "${@:2}"
  assert_contains "because: $1" "$1" "$output"
}
refuses 'did you mean "leader-crash"' run leader-crush
refuses 'did you mean "safe"' run leader-crash --variant save
refuses 'did you mean "acks"' run leader-crash --set ack=0
refuses "needs its flag: --variant safe" run leader-crash safe
refuses "needs its flag: --set acks=all" run leader-crash acks=all
refuses 'there is no lesson or file "99"' run 99
refuses 'did you mean "ISR"' help IRS
refuses "cannot read missing.scenario" run missing.scenario
refuses "cannot read" run .
refuses "cannot be combined" run leader-crash --step --json
refuses "--html needs a value" run leader-crash --html --json
refuses "sends no record" explain leader-crash Z
refuses "has no variants" compare rolling-restart
refuses "varied twice" compare lost-ack --vary acks=0,1 --vary acks=all

printf 'brokers 1\ntopic t\nproducer p\nsend p t "a\xc2\x9bb\xe2\x80\xaec\x7f"\nsettle\nvariant v acks=1\n' >mine
cp mine kept
cp mine other.scenario
ln mine hard
ln -s mine soft
for command in run compare; do
  for page in mine "$work/./mine" hard soft other.scenario; do
    refuses "would replace the script" $command mine --html "$page"
  done
  assert_contains "$command --json escapes what would drive a terminal" \
    '"a\u009bb\u202ec\u007f"' "$("$MINIKAFKA" $command mine --json)"
  assert_exit "$command writes a page, also over an older one" 0 "$MINIKAFKA" $command mine --html page
  assert_exit "whose data has none of that either" 1 grep -qF -e $'\xc2\x9b' -e $'\xe2\x80\xae' page
done
refuses "would replace the script" tour --html other.scenario
assert_equal "the scripts are as they were" "$(cat kept kept)" "$(cat mine other.scenario)"
assert_contains "JSON is UTF-8, whatever bytes a flag has" '"caf\ufffd"' \
  "$("$MINIKAFKA" compare commit-order --vary $'group.id=caf\xe9' --json)"

for words in --help --version --completion "run --help" lessons tour "run mine" "run mine --json" \
  "run mine --step" "run mine --html page" "compare mine" "explain lost-ack A" "explore --runs 1"; do
  assert_exit "$words fails if it cannot write" 1 eval "$MINIKAFKA $words </dev/null >/dev/full"
  assert_equal "and says why" "minikafka: cannot write to standard output: No space left on device" \
    "$output"
done

assert_exit "explain tells a record's fate" 0 "$MINIKAFKA" explain leader-crash B
assert_contains "with the source of each decision" "broker/controller/election.cpp:" "$output"
assert_contains "and the search that tests its repair" "explore --claim no-loss --set acks=all" "$output"
assert_exit "explain has JSON" 0 "$MINIKAFKA" explain leader-crash B --json
assert_contains "with the repair" '"repairs":[{"settings":["acks=all"],"record":{' "$output"
assert_contains "and all that it changes" '"harms":[],"side_effects":["turns idempotence on for p"]' "$output"
assert_exit "compare runs every combination" 0 \
  "$MINIKAFKA" compare lost-ack --vary acks=0,1,all --vary enable.idempotence=true,false
assert_contains "and refuses the forbidden" "Refused: acks=1 enable.idempotence=true" "$output"
assert_exit "compare has JSON" 0 "$MINIKAFKA" compare leader-crash --json
assert_contains "with the time to each callback" '"ms_to_callback":' "$output"

assert_exit "a lesson replays" 0 "$MINIKAFKA" run leader-crash
assert_contains "and points into the tour" "minikafka tour election" "$output"
assert_exit "where that chapter" 0 "$MINIKAFKA" tour election
assert_contains "quotes the rule" "Decision<BrokerId> elect(" "$output"
assert_exit "the tour is also a page" 0 "$MINIKAFKA" tour --html tour.html
assert_contains "with that chapter" '<section id="election">' "$(cat tour.html)"
refuses 'did you mean "election"' tour elections
refuses "cannot write" tour --html missing/tour.html

assert_exit "--step follows its keys" 0 "$MINIKAFKA" run leader-crash --step <<<$'G\e[5~q'
assert_contains "to the answer" "Answer:  B is lost" "$output"
assert_exit "and ends with its input" 0 "$MINIKAFKA" run leader-crash --step </dev/null
