// What each producer of a topic has paid for its guarantee, in time.
#pragma once

#include "scenarios/views/reports/report.h"

namespace minikafka {

struct Plot {
  struct Row {
    std::string producer;
    std::vector<double> values;  // Sorted. Each is above 0, so that a log scale can show it.
  };

  std::string title;
  bool has_bars = false;  // Then each row has one value. Otherwise each value is a dot.
  std::vector<Row> rows;
};

// Those that the script's `plot` lines ask for.
[[nodiscard]] std::vector<Plot> plots_of(const Run& run);

}  // namespace minikafka
