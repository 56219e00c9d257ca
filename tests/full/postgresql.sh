#!/usr/bin/env bash
# The lessons' database and PostgreSQL get the same statements and crashes, and have the same rows.
#
# The server is this test's own. It has no TCP port, only a socket in a private folder.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${MINIKAFKA:=$PWD/build/minikafka}"
: "${UNIT_TESTS:=$(dirname "$MINIKAFKA")/tests/unit_tests}"
tools/packages.sh postgresql
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
folder=$(mktemp -d)

# PostgreSQL refuses to run as root.
as_server=(env --chdir "$folder")
if [[ $EUID -eq 0 ]]; then
  chown postgres "$folder"
  as_server+=(runuser -u postgres --)
fi
stop_server() {
  "${as_server[@]}" "$programs/pg_ctl" stop --silent -D data -m immediate || true
  rm -rf "$folder"
}
trap stop_server EXIT

unset "${!PG@}"
export PATH=$PATH:$programs PGHOST=$folder PGUSER=postgres PGOPTIONS='-c client_min_messages=warning'
"${as_server[@]}" "$programs/initdb" -D data -U postgres --auth=trust --no-locale --no-sync >/dev/null
"${as_server[@]}" "$programs/pg_ctl" start --silent --wait -D data -l log \
  -o "-k '$folder' -c listen_addresses= -c max_prepared_transactions=10 -c fsync=off"
psql -XqAt -c 'CREATE EXTENSION dblink' -c 'SELECT version()'
MINIKAFKA_TEST_POSTGRESQL=1 "$UNIT_TESTS" --source-file='*applications/postgresql_test.cpp'
