// One row of `minikafka perf`: what one guarantee costs on one cluster.
#pragma once

#include "common/base/types.h"
#include "minikafka/types.h"

namespace minikafka {

struct PerfLoad {
  std::int64_t records = 0;  // Sent as fast as they are taken, for throughput.
  std::size_t record_size = 0;
  std::int64_t rate = 0;  // Records a second, for latency.
  std::int64_t seconds = 0;
};

// Each record starts with its number, so that reading back can tell which are there.
constexpr std::size_t smallest_perf_record = sizeof(std::int64_t);

struct PerfResult {
  double records_per_second = 0;
  std::vector<Duration> latencies;  // Sorted.
  std::int64_t sent = 0;
  std::int64_t failed = 0;
  std::int64_t missing = 0;
  std::int64_t duplicates = 0;

  // The least latency that this share of the records did not exceed.
  [[nodiscard]] Duration percentile(double share) const;
};

// Writes to an empty topic and reads it back. `on_progress` is given shares from 0 to 1.
[[nodiscard]] PerfResult measure_guarantee(const Properties& producer, const std::string& topic,
                                           std::int32_t partitions, const PerfLoad& workload,
                                           const std::function<void(double)>& on_progress);

}  // namespace minikafka
