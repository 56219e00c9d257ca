# shellcheck shell=bash disable=SC2154
# What our commands and examples must do on any three brokers at $bootstrap: ours, or Kafka's.
examples=${EXAMPLES:-$(dirname "$MINIKAFKA")/examples}

# mk COMMAND FLAG...: a client command, pointed at the cluster. The limit only ends one that hangs.
mk() { timeout 300 "$MINIKAFKA" "$1" --bootstrap-server "$bootstrap" "${@:2}"; }
example() { timeout 300 "$examples/$1" "$bootstrap" "${@:2}"; }

# prints PART COMMAND...: whether its output, with runs of spaces made one, has that part.
prints() { [[ $("${@:2}" 2>&1 | tr -s ' ') == *"$1"* ]]; }

# soon CLAIM PART COMMAND...: for a change that takes a moment to reach every broker.
soon() {
  eventually prints "${@:2}"
  echo "ok: $1"
}

# make_topic NAME PARTITIONS
make_topic() {
  mk topics --create --topic "$1" --partitions "$2" --replication-factor 3 \
    --config min.insync.replicas=2 >/dev/null
}

# first COUNT TOPIC [FLAG]...: that many values, on one line.
first() { mk consume --topic "$2" --from-beginning --max-messages "$1" "${@:3}" | paste -sd ' ' -; }

# has_no_lag GROUP PARTITIONS
has_no_lag() { [[ $(mk groups --describe --group "$1" | awk '$4 == "0"' | wc -l) -eq $2 ]]; }

is_gone() { ! prints "$1" mk topics --list; }

check_topics() {
  assert_equal "a topic is created" "Created topic shop." \
    "$(mk topics --create --topic shop --replica-assignment 2:3:1,3:1:2 --config retention.ms=60000)"
  soon "it is listed" shop mk topics --list
  soon "it has the replicas asked for" " 1 3 0 3,1,2 3,1,2 none" mk topics --describe --topic shop
  assert_exit "creating it again fails" 1 mk topics --create --topic shop
  assert_contains "and says why" TOPIC_ALREADY_EXISTS "$output"
  assert_exit "unless that is allowed" 0 mk topics --create --topic shop --if-not-exists
  mk topics --alter --topic shop --partitions 3 --config min.insync.replicas=2 \
    --delete-config retention.ms >/dev/null
  soon "it is altered" $'shop: 3 partitions, min.insync.replicas=2\n' mk topics --describe
  assert_exit "it cannot shrink" 1 mk topics --alter --topic shop --partitions 1
  assert_contains "and that says why" INVALID_PARTITIONS "$output"
  assert_exit "four replicas do not fit" 1 mk topics --create --topic wide --replication-factor 4
  assert_contains "and that says why" INVALID_REPLICATION_FACTOR "$output"
  assert_exit "a name cannot be a path" 1 mk topics --create --topic ../up
  assert_contains "and that says why" INVALID_TOPIC_EXCEPTION "$output"
  mk topics --delete --topic shop >/dev/null
  soon "it is deleted" UNKNOWN_TOPIC_OR_PARTITION mk topics --describe --topic shop
}

check_produce_and_consume() {
  make_topic lines 1
  assert_equal "produce says where each line went" \
    $'line 1: lines/0 offset 0\nline 2: lines/0 offset 1' \
    "$(printf '\xef\xbb\xbfolá\r\n你好' | mk produce --topic lines --print-offsets)"
  assert_equal "a file from Windows is read as its lines" "olá 你好" "$(first 2 lines)"
  printf 'k:a:b\n \n:\n' | mk produce --topic lines --key-separator :
  assert_equal "keys come back, and null is not empty" \
    $'lines/0 offset 1: null=你好\nlines/0 offset 2: k=a:b\nlines/0 offset 3: =' \
    "$(mk consume --topic lines --partition 0 --offset 1 --max-messages 3 --key-separator = \
      --print-offsets)"
  printf '\033]0;title\a\xff\xc2\x9b\n' | mk produce --topic lines
  assert_equal "control characters are spelled out" '\x1b]0;title\x07\xff\xc2\x9b' \
    "$(mk consume --topic lines --partition 0 --offset 4 --max-messages 1)"
  assert_equal "unless the bytes are asked for" $'\033]0;title\a\xff\xc2\x9b' \
    "$(mk consume --topic lines --partition 0 --offset 4 --max-messages 1 --raw)"
  assert_equal "a consumer starts at the end" "" "$(mk consume --topic lines --timeout-ms 300)"
  assert_exit "an offset past the end fails" 1 mk consume --topic lines --partition 0 --offset 99
  assert_contains "and says why" OFFSET_OUT_OF_RANGE "$output"
  assert_exit "so does a missing partition" 1 mk consume --topic lines --partition 9
  assert_exit "which cannot be written either" 1 mk produce --topic lines --partition 9 <<<A
  assert_contains "and that says why" "lines has only 1 partition" "$output"
  assert_exit "a line that is too long fails" 1 mk produce --topic lines \
    < <(head -c 2000000 /dev/zero | tr '\0' x)
  assert_contains "and is named" "line 1: MESSAGE_TOO_LARGE" "$output"

  assert_exit "so does a line without an end" 1 mk produce --topic lines </dev/zero
  assert_contains "at the limit" "longer than max.request.size, 1048576 bytes" "$output"

  make_topic endings 1
  produce_endings() { mk produce --topic endings --set acks=ALL "$@"; }
  for encoding in UTF-16 UTF-16LE UTF-16BE; do
    assert_exit "$encoding is wrong input" 2 produce_endings < <(printf 'A\nB\n' | iconv -t $encoding)
    assert_contains "and is named" "standard input is UTF-16" "$output"
  done
  assert_exit "input that cannot be read fails" 1 produce_endings <"$work"
  assert_contains "with the cause" "standard input: Is a directory" "$output"
  assert_exit "so does closed input" 1 eval 'produce_endings <&-'
  assert_contains "with the cause" "standard input: Bad file descriptor" "$output"
  printf 'A\rB\r\r\nC\n\nD\0E' | produce_endings
  assert_equal "a line ends in CR, CRLF or LF, and nothing refused was stored" \
    $'A\nB\n\nC\n\nD\\x00E' "$(mk consume --topic endings --from-beginning --max-messages 6)"
  printf '%65535s\r\nF\r\n' x >"$work/long"
  assert_equal "a CRLF across two blocks of input is one ending" \
    $'line 1: endings/0 offset 6\nline 2: endings/0 offset 7' \
    "$(produce_endings --print-offsets <"$work/long")"

  make_topic bulk 3
  for acks in 0 1 all; do seq 5000 | mk produce --topic bulk --set acks=$acks; done
  assert_equal "every acks level stores its lines" "$(seq 5000 | sed 'p;p')" \
    "$(mk consume --topic bulk --from-beginning --max-messages 15000 | sort -n)"
}

check_groups() {
  make_topic jobs 1
  seq 5 | mk produce --topic jobs
  assert_equal "a group starts at the beginning" "1 2" "$(first 2 jobs --group workers)"
  assert_equal "its lag is what was not printed" \
    $'workers: Empty, 0 members\n partition committed end lag member\n jobs/0 2 5 3 -' \
    "$(mk groups --describe --group workers | tr -s ' ')"
  background "$work/member.log" "$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic jobs \
    --group workers --set client.id=reader-1
  soon "a member is named" " reader-1" mk groups --describe --group workers
  eventually grep -qx 5 "$work/member.log"
  assert_exit "a group with a member stays" 1 mk groups --delete --group workers
  assert_contains "and that says why" NON_EMPTY_GROUP "$output"
  kill -TERM "$pid"
  wait "$pid"
  assert_equal "the member went on from the commit" "$(seq 3 5)" "$(cat "$work/member.log")"
  soon "a signal makes it commit and leave" "jobs/0 5 5 0 -" mk groups --describe --group workers
  assert_contains "the group is listed" workers "$(mk groups --list)"
  mk groups --delete --group workers >/dev/null
  assert_exit "it is deleted" 1 mk groups --describe --group workers
  assert_contains "and so not found" GROUP_ID_NOT_FOUND "$output"
}

check_tutorial_lines() {
  make_topic howto 1
  local one=(consume --topic howto --partition 0 --max-messages 1) line
  mk produce --topic howto --property parse.key=true --property key.separator=: \
    --producer-property acks=1 <<<k:a:b
  mk produce --topic howto --reader-property parse.key=true --reader-property null.marker=- \
    --command-property acks=all <<<$'-\t12345678\nk\t-'
  mk produce --topic howto --property key.separator=: <<<no:key
  assert_equal "properties say how lines are read and printed" \
    $'k\ta:b\nnull\t12345678\nk\tnull\nnull\tno:key' \
    "$(mk consume --topic howto --from-beginning --max-messages 4 --property print.key=true \
      --consumer-property client.id=student \
      --formatter org.apache.kafka.tools.consumer.DefaultMessageFormatter)"
  line=$(mk "${one[@]}" --offset earliest --formatter-property 'key.separator= | ' \
    --formatter-property=print.{key,offset,headers,partition,timestamp}=true)
  assert_equal "the columns come in Kafka's order" \
    "CreateTime:N | Partition:0 | Offset:0 | NO_HEADERS | k | a:b" \
    "$(sed -E 's/[0-9]{13}/N/' <<<"$line")"
  mk topics --create --topic stamped --config message.timestamp.type=LogAppendTime >/dev/null
  echo A | mk produce --topic stamped
  assert_contains "a time that the broker gave is marked so" LogAppendTime: \
    "$(mk consume --topic stamped --from-beginning --max-messages 1 --property print.timestamp=true)"
  assert_equal "--offset latest starts at the end" "" "$(mk "${one[@]}" --offset latest --timeout-ms 300)"
  assert_exit "a value that is no number fails" 1 mk consume --topic howto --partition 0 --offset 1 \
    --property value.deserializer=org.apache.kafka.common.serialization.LongDeserializer
  assert_contains "after those that are" "$((0x3132333435363738))"$'\nnull\nminikafka: Long' "$output"
}

check_group_tools() {
  make_topic desk 2
  seq 5 | mk produce --topic desk --partition 0
  # reset FLAG...: the new offsets.
  reset() { mk groups --reset-offsets --group desks "$@" | awk '$1 == "desks" { print $4 }' | xargs; }
  assert_equal "a new group is given offsets" "5 0" "$(reset --topic desk --to-latest --execute)"
  assert_equal "a dry run shows others" "0 0" "$(reset --all-topics --to-earliest --dry-run)"
  assert_equal "and changes nothing" "5 0" "$(reset --all-topics --to-current --dry-run)"
  assert_equal "an offset is kept inside the log" "5 0" "$(reset --topic desk --to-offset 99 --dry-run)"
  assert_equal "a time finds the next record, or the end" "0 5 0" \
    "$(for way in --to-datetime=2001-02-03T04:05:06.007+02:00 --by-duration={PT0S,P1DT2H}; do
      reset --topic desk:0 "$way" --dry-run
    done | xargs)"
  assert_equal "an offset is shifted" 3 "$(reset --topic desk:0 --shift-by -2 --execute)"

  local member=(consume --bootstrap-server "$bootstrap" --topic desk --group desks
    --set client.id=clerk --set group.instance.id=desk-1)
  background "$work/member.log" "$MINIKAFKA" "${member[@]}"
  eventually grep -qx 5 "$work/member.log"
  assert_equal "a member goes on from there" $'4\n5' "$(cat "$work/member.log")"
  assert_exit "its offsets cannot be reset" 1 mk groups --reset-offsets --group desks --all-topics \
    --to-earliest --execute
  assert_contains "and that says why" "group desks is Stable" "$output"
  mk groups --reset-offsets --group idle --topic desk --to-latest --execute >/dev/null
  assert_exit "nor can it be deleted" 1 mk groups --delete --group desks --group idle
  assert_contains "which does not stop the next group" "Deleted group idle." "$output"
  soon "--state shows the assignor" ") range Stable 1" mk groups --describe --group desks --state
  soon "a list can be by state" "desks Stable" mk groups --list --state stable
  assert_equal "and leaves out the others" "" "$(mk groups --list --state Empty | grep desks)"
  soon "--members shows the instance id" " desk-1 " mk groups --describe --group desks --members
  soon "and the partitions" " clerk 2 - desk:0,1 - -" mk groups --describe --all-groups --members --verbose

  local older=$pid status=0
  background "$work/successor.log" "$MINIKAFKA" "${member[@]}"
  wait "$older" || status=$?
  assert_equal "a second consumer with that instance id ends the first" 1 "$status"
  assert_contains "which says why" FENCED_INSTANCE_ID "$(cat "$work/member.log")"
  kill -TERM "$pid"
  wait "$pid"
  soon "a static member does not leave when it stops" "Stable, 1 member" mk groups --describe --group desks
}

check_consumer_protocol() {
  make_topic lanes 2
  seq 3 | mk produce --topic lanes --partition 1
  assert_equal "a classic group reads first" 1 "$(first 1 lanes --group lanes)"
  background "$work/member.log" "$MINIKAFKA" consume --bootstrap-server "$bootstrap" --topic lanes \
    --group lanes --set group.protocol=consumer --set group.remote.assignor=range --set client.id=driver
  eventually grep -qx 3 "$work/member.log"
  assert_equal "a member under KIP-848 goes on from its commit" $'2\n3' "$(grep -x . "$work/member.log")"
  soon "--state shows its assignor" ") range Stable 1" mk groups --describe --group lanes --state
  soon "--verbose its epoch and its target" " driver 2 2 lanes:0,1 2 lanes:0,1" \
    mk groups --describe --group lanes --members --verbose
  assert_exit "a classic consumer cannot join it" 1 mk consume --topic lanes --group lanes
  assert_contains "and is told why" "another group.protocol" "$output"
  kill -TERM "$pid"
  wait "$pid"
  soon "a signal makes it commit and leave" "lanes/1 3 3 0 -" mk groups --describe --group lanes
}

check_settings_files() {
  make_topic filed 1
  local file=$work/client.properties
  printf '%s\r\n' "bootstrap.servers = $bootstrap" security.protocol=PLAINTEXT acks=ALL \
    send.buffer.bytes=65536 auto.offset.reset=earliest \
    {key,value}.serializer=org.apache.kafka.common.serialization.StringSerializer >"$file"
  assert_exit "produce takes Kafka's file" 0 "$MINIKAFKA" produce --topic filed --producer.config "$file" <<<A
  assert_contains "and names what it does not use" \
    "no effect on this producer: send.buffer.bytes, auto.offset.reset" "$output"
  assert_equal "a flag overrides the file" "line 1: filed/0 offset unknown" \
    "$(mk produce --topic filed --command-config "$file" --set acks=0 --print-offsets <<<B 2>/dev/null)"
  assert_equal "consume takes the same file" A \
    "$("$MINIKAFKA" consume --topic filed --max-messages 1 --consumer.config "$file" 2>/dev/null)"
  assert_contains "and so does topics" filed "$("$MINIKAFKA" topics --list --command-config "$file" 2>/dev/null)"
  assert_exit "a flag may ask for what is done anyway" 0 mk groups --list --set security.protocol=plaintext
}

check_transactions() {
  make_topic ledger 1
  local writer=(produce --topic ledger --key-separator : --set transactional.id=clerk)
  assert_exit "a bad line ends a transaction" 2 mk "${writer[@]}" <<<$'k:A\nno key'
  assert_contains "and is named" "line 2" "$output"
  mk "${writer[@]}" <<<k:B
  assert_equal "its records were written" "A B" "$(first 2 ledger)"
  assert_equal "and aborted" B "$(first 1 ledger --isolation-level read_committed)"

  mkfifo "$work/zombie"
  mk "${writer[@]}" --print-offsets <"$work/zombie" >"$work/zombie.log" 2>&1 &
  local zombie=$! status=0
  exec 7>"$work/zombie"
  echo k:C >&7
  eventually grep -q offset "$work/zombie.log"
  mk "${writer[@]}" <<<k:D 7>&-
  exec 7>&-
  wait "$zombie" || status=$?
  assert_equal "a fenced producer fails" 1 "$status"
  assert_contains "and says why" PRODUCER_FENCED "$(cat "$work/zombie.log")"
  assert_equal "only its successor commits" "B D" "$(first 2 ledger --isolation-level read_committed)"
}

check_perf() {
  local json
  json=$(mk perf --num-records 2000 --rate 100 --seconds 1 --json)
  assert_equal "perf has a row for each guarantee" "acks=0 acks=1 acks=all idempotent transactional" \
    "$(sed -n 's/.*"guarantee": "\([^"]*\)".*/\1/p' <<<"$json" | paste -sd ' ' -)"
  assert_equal "each finds all that it wrote, once" 5 \
    "$(grep -c '"sent": 2106, "failed": 0, "missing": 0, "duplicates": 0' <<<"$json")"
  eventually is_gone minikafka-perf
}

check_examples() {
  make_topic five 1
  assert_equal "five_records prints each callback" \
    "$(for n in 1 2 3 4 5; do echo "record-$n: topic five, partition 0, offset $((n - 1))"; done)" \
    "$(example five_records five)"
  make_topic once 1
  example at_most_once once A >/dev/null
  assert_equal "at_most_once writes" A "$(first 1 once)"
  assert_contains "at_least_once writes" "offset 1," "$(example at_least_once once B)"
  assert_contains "idempotent writes" "offset 2" "$(example idempotent once C)"
  local codec offset=0 expected=
  for codec in none gzip snappy lz4 zstd; do
    expected+="offset $offset, time $((++offset))000, key [], value [null], codec $codec"$'\n'
  done
  assert_equal "round_trip keeps nulls, headers and times" \
    "${expected}first at or after time 2500: offset 2" "$(example round_trip trip)"
}

check_consume_transform_produce() {
  make_topic small 3
  make_topic big 3
  local loop=("$examples/consume_transform_produce" "$bootstrap" small big)
  seq 20000 | sed 's/.*/&:r&/' | mk produce --topic small --key-separator :
  background "$work/loop.log" "${loop[@]}"
  eventually grep -q committed "$work/loop.log"
  kill -KILL "$pid"
  wait "$pid" 2>/dev/null || true
  background "$work/loop.log" "${loop[@]}"
  eventually has_no_lag capitals-big 3
  assert_equal "a processor that is killed writes each input once" \
    "$(seq 20000 | sed 's/^/R/' | sort)" \
    "$(mk consume --topic big --from-beginning --isolation-level read_committed \
      --timeout-ms 2000 | sort)"
  kill -KILL "$pid"
  wait "$pid" 2>/dev/null || true
}
