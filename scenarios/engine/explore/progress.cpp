// The last invariant: once everything is healed and restarted, new records get all the way through.
// A cluster that does nothing at all would keep every other promise.
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/explore/trial.h"

namespace minikafka::searching {

void Trial::demand_progress() {
  // Long enough for any open transaction to time out.
  constexpr Duration longest_recovery = 16min;

  const std::size_t faults_end = draft_.lines.size();
  const auto recover = [&] {
    const std::size_t before = draft_.lines.size();
    revive();
    if (draft_.lines.size() > before) play("settle");
  };
  recover();
  // A new producer with the default settings, since p may be allowed to give up.
  play("producer probe");
  Labels probes;
  for (int index = 0; !over() && observer_.decided({"orders", index}); ++index) {
    probes.push_back(fmt::format("probe{}", index));
    play(fmt::format("send probe orders {} partition={}", probes.back(), index));
  }
  play("settle");

  const Time deadline = stage_->clock().now() + longest_recovery;
  while (!over()) {
    const std::optional<Breach> breach = standstill(probes);
    if (!breach) return conclude();
    if (stage_->clock().now() > deadline) report(*breach, true);
    play("wait 20s");
    revive();
    play("settle");
  }
  if (!finding_ || finding_->breach.name != "progress") return;
  std::vector<std::string>& lines = finding_->draft.lines;
  const auto recovery = lines.begin() + std::min(faults_end, lines.size());
  finding_->recovery.assign(recovery, lines.end());
  lines.erase(recovery, lines.end());
}

std::optional<Breach> Trial::standstill(const Labels& probes) {
  // What forgets records may forget a transaction's marker, or a group's position. Kafka leaves
  // the repair of those to an operator.
  const bool readers_excused =
      invariants_.may_have_forgotten() && (workload_.transactional || workload_.has_processor);
  for (const std::string& probe : probes) {
    if (!holds("acked " + probe)) {
      return Breach{"progress", "a new record is refused", {"failed " + probe, "pending " + probe}};
    }
  }
  if (readers_excused) return {};

  for (const TopicPartition& partition : observer_.partitions()) {
    const std::optional<BrokerBelief> leader = observer_.ask_leader(partition);
    if (!leader || leader->last_stable_offset == leader->high_watermark) continue;
    return Breach{
        "progress",
        "a transaction never ends",
        {fmt::format("last-stable-offset {} is {}", partition, leader->last_stable_offset),
         fmt::format("high-watermark {} is {}", partition, leader->high_watermark)}};
  }
  for (const std::string& probe : probes) {
    // That a processor has skipped a record is for a claim to object to.
    const bool arrived = workload_.has_processor ? holds("output out has " + probe) ||
                                                       holds("skipped " + probe + " in out")
                                                 : holds("read c has " + probe);
    if (!arrived) return Breach{"progress", "a new record is never read", {"acked " + probe}};
  }
  if (!unrest_.empty()) return Breach{"progress", unrest_, {"acked " + join(probes, " ")}};
  return {};
}

}  // namespace minikafka::searching
