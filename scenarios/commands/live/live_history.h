// What the live page shows of the past: its feed, its charts, and the rebalances that have begun.
#pragma once

#include "scenarios/commands/live/live_coordinators.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka::page {

class LiveHistory {
 public:
  using Sample = std::array<std::int64_t, 5>;  // As web/page/data.js describes it.

  explicit LiveHistory(Ledger& ledger) : ledger_(ledger) {}

  void hear(const Entry& entry);
  // It observes.
  void time_passes(Duration now);
  [[nodiscard]] json::array feed_json() const;

  std::int64_t steps_told = 0;
  std::map<std::string, std::deque<Sample>> samples;  // By topic, since it was written or shown.
  LiveCoordinators::States rebalancing;

 private:
  void take_samples(Duration now);

  Ledger& ledger_;
  StepBuilder builder_{Focus{}};
  // Both by their numbers. They are kept apart, so that traffic cannot push out an election.
  std::map<std::int64_t, JsonObject> routine_;
  std::map<std::int64_t, JsonObject> notable_;
  Duration sampled_at_{};
};

}  // namespace minikafka::page
