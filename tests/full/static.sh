#!/usr/bin/env bash
# The tarball's program, alone in an empty root: a lesson, and a cluster that kcat reaches by name
# shellcheck source=../cluster/lib.sh
source tests/cluster/lib.sh

tools/packages.sh test
usual=$MINIKAFKA
mkdir "$work/unpacked" "$work/root"
tar --extract --file "$(tools/release.sh)" --directory "$work/unpacked" --strip-components 1
assert_exit "the docs are with it" 0 diff -r docs "$work/unpacked/docs"
cp "$work/unpacked/minikafka" "$work/root"

MINIKAFKA=$work/alone
as_root=
[[ $EUID -eq 0 ]] || as_root=--map-root-user
printf '#!/bin/sh\nexec env -i %s %s --root=%q /minikafka "$@"\n' "$(command -v unshare)" "$as_root" "$work/root" >"$MINIKAFKA"
chmod +x "$MINIKAFKA"

for lesson in leader-crash consume-transform-produce; do
  assert_equal "$lesson is told as the usual build tells it" "$("$usual" run "$lesson")" "$("$MINIKAFKA" run "$lesson")"
done
assert_exit "it writes a page" 0 "$MINIKAFKA" run leader-crash --html /lesson.html

# A name needs a table. The modules are those of a desktop, and are not in this root.
mkdir "$work/root/etc"
echo "127.0.0.1 localhost" >"$work/root/etc/hosts"
echo "hosts: mdns4_minimal myhostname" >"$work/root/etc/nsswitch.conf"
start_cluster --host localhost --data-dir /data
assert_contains "the brokers give their name" "at localhost:" "$(kcat -L -b "$bootstrap")"
for codec in none gzip snappy lz4 zstd; do
  seq -f "$codec %g" 1000 | tee -a "$work/sent" | kcat -P -b "$bootstrap" -t orders -z "$codec" -X enable.idempotence=true
done
assert_equal "kcat reads what it wrote, and finds the checksums right" "$(cat "$work/sent")" "$(read_topic orders -X check.crcs=true)"
assert_exit "it can be broken" 0 ctl crash 1
stop_cluster
