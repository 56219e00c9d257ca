#!/usr/bin/env bash
# Java's producer and ours meet the faults of the lessons on retries, and fare the same
# shellcheck source=../interop/clients.sh
source tests/interop/clients.sh

use_java
start_quick_cluster --set log.retention.check.interval.ms=1000

# Each sends the lines of its input, and prints an offset or an error for each.
java_producer() { "${java[@]}" Client produce "$bootstrap" "$topic" "$@"; }
our_producer() {
  "$MINIKAFKA" produce --bootstrap-server "$bootstrap" --topic "$topic" --print-offsets "${@/#/--set=}"
}
outcomes() { sed -En 's/^(. +acked|. +failed|line [0-9]+:( .* offset)?) //p' "$work/told" | sed s/unknown/-1/; }

# The words of a story. The producer reads from a pipe, so the story says when each record is sent.
start() {
  rm -f "$work/input"
  mkfifo "$work/input"
  "${name}_producer" "client.id=$name" "${settings[@]}" <"$work/input" >>"$work/told" 2>&1 &
  producer=$!
  exec 3>"$work/input"
}
send() { printf '%-40s\n' "$@" >&3; } # Even with batch.size=0, Java puts short values together.
has_outcomes() { (($(outcomes | wc -l) >= $1)); }
warm_up() { send A && eventually has_outcomes 1; }
close() {
  exec 3>&-
  wait "$producer" || true
}

lost_ack() {
  ctl drop produce response to "$name"
  send A
}
lost_request() {
  ctl drop produce request from "$name"
  send A
}
# failover LABEL...: the leader commits these, and dies before any answer arrives.
failover() {
  warm_up
  ctl hold produce response to "$name"
  send "$@"
  ctl wait until high-watermark "$topic" is $(($# + 1)) within 60s
  ctl wait until held produce within 60s
  ctl crash 1
  ctl release
  eventually has_outcomes $(($# + 1))
  ctl start 1
}
reordering() {
  warm_up
  ctl delay 1 to "$name" 1s # So that C, if it may leave at all, leaves before the refusal is heard.
  ctl reject produce request from "$name" with NOT_ENOUGH_REPLICAS
  send B C
}
# The broker takes B, its first batch from this producer, before A is retried.
first_batch() {
  ctl delay 1 to "$name" 1s
  ctl reject produce request from "$name" with NOT_ENOUGH_REPLICAS
  [[ $1 == answered ]] || ctl drop produce response to "$name"
  send A B
}
# B is given up, so C's retry is refused. The first copies of both arrive before that is heard.
late_batch() {
  warm_up
  ctl hold produce request from "$name"
  ctl hold produce response to "$name"
  send B
  ctl wait 5s
  send C
  ctl wait 500ms
  ctl cut "$name" from 1
  eventually has_outcomes 2
  ctl heal
  ctl wait 2s
  ctl release
}
# Broker 2 is restarted cleanly and takes over, while neither B nor C has been answered.
forgotten_batch() {
  warm_up
  ctl hold produce response to "$name"
  send B C
  ctl wait until high-watermark "$topic" is 3 within 60s
  ctl stop 2
  ctl start 2
  ctl wait until isr "$topic" is 1 2 3 within 60s
  ctl crash 1
  eventually has_outcomes 3
  ctl start 1
}
# Broker 2 is away until retention has removed A. It then takes over, and takes C before B's retry.
forgotten_producer() {
  ctl stop 2
  warm_up
  configure retention.ms=1
  eventually starts_at 1
  configure retention.ms=-1
  ctl start 2
  ctl wait until isr "$topic" is 1 2 3 within 60s
  ctl stop 1
  ctl wait until leader "$topic" is 2 within 60s
  ctl delay 2 to "$name" 1s
  ctl reject produce request from "$name" with NOT_ENOUGH_REPLICAS
  ctl drop produce response to "$name"
  send B C
  eventually has_outcomes 3
  ctl start 1
}
configure() { "$MINIKAFKA" topics --bootstrap-server "$bootstrap" --alter --topic "$topic" --config "$1"; }
starts_at() { [[ $(kcat -Q -b "$bootstrap" -t "$topic:0:-2" 2>/dev/null) == *"offset $1" ]]; }
# Broker 2 leads for a while, and never hears that it was replaced. So it lacks B when C's retry comes.
stale_refusal() {
  configure min.insync.replicas=1
  ctl stop 3
  warm_up
  ctl cut 1 from controller
  ctl wait until leader "$topic" is 2 within 60s
  ctl heal
  ctl wait until isr "$topic" is 1 2 within 60s
  ctl cut 2 from controller
  ctl wait until leader "$topic" is 1 within 60s
  ctl wait 1s
  send B
  eventually has_outcomes 2
  ctl delay "$name" to 1 3s # So that only broker 2 can say in time who leads.
  ctl drop produce response to "$name"
  send C
  ctl wait until log "$topic" on 2 has "$(send C 3>&1)" within 60s
  ctl heal
  eventually has_outcomes 3
  ctl start 3
}
# Five batches wait for the old leader's answers. G goes to the new one, whose answer is lost.
sixth_batch() {
  warm_up
  ctl hold produce response to "$name"
  send B C D E F G
  ctl wait until high-watermark "$topic" is 6 within 60s
  ctl drop produce response from 2 to "$name"
  ctl cut 1 from controller
  eventually has_outcomes 7
}
resend() {
  ctl hold produce response to "$name"
  send A
  ctl wait until held produce within 60s
  send A
  ctl release
}
restart() {
  warm_up
  close
  start
  send A
}
slow_answer() {
  warm_up
  ctl hold produce response to "$name"
  send B
  eventually has_outcomes 2
}

# compare STORY SETTINGS LOG OUTCOMES
cases=0
compare() {
  local words
  read -ra words <<<"$1"
  read -ra settings <<<"$2"
  for name in java our; do
    new_topic $((++cases))
    : >"$work/told"
    {
      start
      "${words[@]}"
      close
      ctl settle
    } >/dev/null
    assert_equal "$name producer, $1, $2: log $3; told $4" "$3; $4" \
      "$(read_topic "$topic" | xargs); $(outcomes | xargs)"
  done
}

plain=enable.idempotence=false
idempotent=enable.idempotence=true
one_by_one=batch.size=0
compare lost_ack $plain "A A" 1
compare lost_ack $idempotent A 0
compare lost_ack retries=0 A NETWORK_EXCEPTION
compare lost_ack acks=1 "A A" 1
compare lost_request acks=0 "" -1
compare lost_request acks=all A 0
compare "failover B" $plain "A B B" "0 2"
compare "failover B" $idempotent "A B" "0 1"
compare "failover B C D E F" "$idempotent batch.size=0" "A B C D E F" "0 1 2 3 4 5"
compare reordering "$plain $one_by_one" "A C B" "0 1 2"
compare reordering "$plain $one_by_one max.in.flight.requests.per.connection=1" "A B C" "0 1 2"
compare reordering "$idempotent $one_by_one" "A B C" "0 1 2"
compare "first_batch answered" \
  "$idempotent $one_by_one request.timeout.ms=5000 delivery.timeout.ms=8000" B "0 REQUEST_TIMED_OUT"
compare "first_batch unanswered" "$idempotent $one_by_one" "B A B" "1 2"
compare late_batch "$idempotent request.timeout.ms=6000 delivery.timeout.ms=16000" "A B C C" \
  "0 REQUEST_TIMED_OUT 3"
compare forgotten_batch "$idempotent $one_by_one" "A B C B C" "0 3 4"
compare forgotten_producer "$idempotent $one_by_one" "C B C" "0 2 3"
compare stale_refusal $idempotent "A B C C" "0 1 3"
compare sixth_batch "$idempotent $one_by_one metadata.max.age.ms=1000 request.timeout.ms=15000" \
  "A B C D E F G B C D E F G" "0 7 8 9 10 11 12"
compare resend $idempotent "A A" "0 1"
compare restart $idempotent "A A" "0 1"
compare slow_answer "linger.ms=0 request.timeout.ms=3000 delivery.timeout.ms=3000" "A B" \
  "0 REQUEST_TIMED_OUT"
