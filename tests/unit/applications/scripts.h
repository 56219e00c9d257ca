// Runs a few lines on a small cluster.
#pragma once

#include <doctest/doctest.h>

#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {

inline const std::string small_cluster =
    "brokers 3 group.initial.rebalance.delay.ms=0\n"
    "topic in partitions=2 replication.factor=3\n"
    "topic out replication.factor=3\n"
    "producer p\n";

inline Run run_lines(const std::string& lines, const std::vector<Override>& settings = {}) {
  Script script = parse_script(small_cluster + lines, "test");
  apply_overrides(script.lines, settings);
  return simulate(configure(script));
}

// Every expectation holds, and the runner has nothing to warn of.
inline Run check_lines(const std::string& lines, const std::vector<Override>& settings = {}) {
  Run run = run_lines(lines, settings);
  for (const Expectation& each : run.expectations) CHECK_MESSAGE(each.held, each.failure());
  for (const std::string& remark : run.remarks) FAIL_CHECK(remark);
  return run;
}

}  // namespace minikafka
