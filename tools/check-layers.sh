#!/usr/bin/env bash
# Fails if a file includes one from a layer above its own, or if a portable layer touches the
# operating system. docs/architecture.md draws the same layers.
set -euo pipefail
cd "$(dirname "$0")/.."

# A layer, and those directly below it. It may include these, and all that they may include.
# A layer marked with * may use the operating system. The folders of scenarios/ are written without that.
layers='
common/include
common/base          common/include
common/settings      common/base
common/assignors     common/base
common/protocol      common/base
common/records       common/protocol
common/events        common/records
common/runtime       common/events
common/rpc           common/runtime common/settings
common/simulated     common/runtime
common/native*       common/rpc

broker/base          common/rpc
broker/log           broker/base
broker/controller    broker/log
broker/partition     broker/log
broker/coordinators  broker/partition
broker/groups        broker/coordinators common/assignors
broker/transactions  broker/coordinators
broker/api           broker/groups broker/transactions
broker               broker/api
broker/native*       broker common/native

client/include*      common/include
client/cluster       client/include common/rpc
client/producer      client/cluster
client/consumer      client/cluster common/assignors
client/admin         client/cluster
client/library*      client/producer client/consumer client/admin common/native
client/commands*     client/library
client/examples*     client/include

engine/faults        common/rpc
engine/verdict       common/records
engine/script        engine/verdict engine/faults broker/base client/producer client/consumer
engine/stages        engine/faults broker broker/controller common/simulated
engine/apps          engine/script client/admin common/simulated
engine/ledger        engine/apps engine/stages
engine/runner        engine/ledger
engine/words         engine/runner
engine/search        engine/words
engine/check         engine/words

views/story          engine/check
views/reports        views/story engine/search
views/explain        views/reports
views/pages          views/explain
views/playground     views/pages
views/tour           views/pages

lab                  broker/partition broker/controller client/producer

commands/files*      views/tour
commands/wasm*       views/playground commands/files
commands/stages*     engine/runner common/native
commands/live*       commands/stages views/pages
commands/cli*        commands/live commands/files
'

# shellcheck disable=SC2016 # The quoted text is awk.
git ls-files -z --cached --others --exclude-standard -- {common,broker,client,scenarios}/'*'.{h,cpp} |
  LAYERS=$layers xargs -0 awk '
    function layer_of(path) {
      sub(/^scenarios\//, "", path)
      sub(/\/minikafka\//, "/", path)
      sub(/\/[^\/]*$/, "", path)
      return path
    }
    function complain(what) { print FILENAME ":" FNR ": " what; failed = 1 }
    BEGIN {
      rows = split(ENVIRON["LAYERS"], row, "\n")
      for (r = 1; r <= rows; r++) {
        if ((count = split(row[r], name, " ")) == 0) continue
        is_native = sub(/\*$/, "", name[1])
        native[name[1]] = is_native
        below[name[1]] = " " name[1] " "
        for (i = 2; i <= count; i++) below[name[1]] = below[name[1]] below[name[i]]
      }
    }
    FNR == 1 && !((layer = layer_of(FILENAME)) in below) { complain(layer " is in no layer") }
    /^#include "/ && $2 !~ /^"minikafka\// {
      used = layer_of(substr($2, 2))
      if (!index(below[layer], " " used " ")) complain(layer " may not include from " used)
    }
    !native[layer] && !/^ *\/\// &&
    (/^#include <(sys\/|boost\/(asio|beast)|(unistd|fcntl|poll|termios)\.h)/ ||
     /^#include <(csignal|filesystem|fstream|future|iostream|mutex|random|thread)>/ ||
     /fmt::print\(|getenv\(|_clock::now\(/) { complain(layer " may not use the operating system") }
    END { exit failed }'
