// What the live page shows of the past: its feed, its charts, and the rebalances that have begun.
#pragma once

#include "broker/coordinators/coordinator_events.h"
#include "scenarios/commands/live/live_coordinators.h"
#include "scenarios/views/pages/pages.h"

namespace minikafka::page {

class LiveHistory {
 public:
  using Sample = std::array<std::int64_t, 5>;  // As web/page/data.js describes it.

  explicit LiveHistory(Ledger& ledger) : ledger_(ledger) {}

  // A coordinator stores nothing until a rebalance is over, so only its events tell of one.
  void hear(const Entry& entry) {
    builder_.hear(entry);
    const Event* event = entry.as<Event>();
    if (event == nullptr) return;
    if (const auto* started = event->as<RebalanceStarted>()) {
      rebalancing[started->group] = "PreparingRebalance";
    } else if (const auto* joined = event->as<GenerationStarted>()) {
      rebalancing[joined->group] = "CompletingRebalance";
      if (joined->members.empty()) rebalancing.erase(joined->group);
    } else if (const auto* stable = event->as<GroupStabilised>()) {
      rebalancing.erase(stable->group);
    } else if (const auto* loaded = event->as<CoordinatorLoaded>()) {
      for (const std::string& id : loaded->ids) rebalancing.erase(id);
    }
  }

  // It observes.
  void time_passes(Duration now) {
    for (const Step& step : builder_.take_finished(now)) {
      std::map<std::int64_t, JsonObject>& kept = is_routine(step) ? routine_ : notable_;
      JsonObject& told = kept[steps_told++] = caption_json(step);
      told["marked"] = step.fault || step.about() == Subject::election;
      if (kept.size() > (is_routine(step) ? 30U : 300U)) kept.erase(kept.begin());
    }
    if (now - sampled_at_ >= 1s) take_samples(now);
  }

  [[nodiscard]] json::array feed_json() const {
    std::map<std::int64_t, JsonObject> all = notable_;
    all.insert(routine_.begin(), routine_.end());
    return json_array(all, [](const auto& each) { return each.second; });
  }

  std::int64_t steps_told = 0;
  std::map<std::string, std::deque<Sample>> samples;  // By topic, since it was written or shown.
  LiveCoordinators::States rebalancing;

 private:
  // What happens again and again while clients work, or try to.
  static bool is_routine(const Step& step) {
    using enum Subject;
    return !step.fault && step.event &&
           (!step.records.empty() ||
            contains(std::array{attempt, outcome, transaction, offsets, polling, waiting},
                     step.about()));
  }

  void take_samples(Duration now) {
    constexpr std::size_t most_samples = 300;
    const Duration since = now - std::exchange(sampled_at_, now);
    auto acknowledged = std::exchange(ledger_.live->acknowledged, {});
    for (const auto& [topic, acks] : acknowledged) samples.try_emplace(topic);
    if (samples.empty()) return;
    const LiveCoordinators coordinators(ledger_);
    std::erase_if(samples, [&](auto& each) { return !ledger_.observer.decided({each.first, 0}); });
    for (auto& [topic, kept] : samples) {
      const auto [records, slowest] = acknowledged[topic];
      const std::int64_t lag = coordinators.most_lag(topic);
      const TopicState* state = ledger_.observer.stage().decisions().topic(topic);
      if (state == nullptr) continue;
      const auto isr_size = [](const PartitionState& each) { return std::ssize(each.isr); };
      kept.push_back({to_millis(now), records * 1s / since,
                      records > 0 ? to_millis(slowest + 999us) : -1, lag,
                      std::ranges::min(transformed(state->partitions, isr_size))});
      if (kept.size() > most_samples) kept.pop_front();
    }
  }

  Ledger& ledger_;
  StepBuilder builder_{Focus{}};
  // Both by their numbers. They are kept apart, so that traffic cannot push out an election.
  std::map<std::int64_t, JsonObject> routine_;
  std::map<std::int64_t, JsonObject> notable_;
  Duration sampled_at_{};
};

}  // namespace minikafka::page
