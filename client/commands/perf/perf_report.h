// What `minikafka perf` prints.
#pragma once

#include "client/commands/perf/trial.h"

namespace minikafka {

struct PerfReport {
  struct Row {
    std::string guarantee;
    TrialResult result;
  };

  Workload workload;
  std::int32_t partitions = 0;
  std::int16_t replicas = 0;
  std::int16_t min_insync_replicas = 0;
  std::vector<Row> rows;

  void print_text() const;
  void print_json() const;
};

// On standard error, and only if that is a terminal. It wipes itself when it is destroyed.
class ProgressBar {
 public:
  ~ProgressBar();
  void show(std::string_view label, double share);

 private:
  std::string shown_;
  int percent_ = -1;
};

}  // namespace minikafka
