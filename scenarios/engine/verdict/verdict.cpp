#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {
namespace {

bool may_be_in(const SentRecord& record, const TopicPartition& partition) {
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.partition == partition.index || send.told == Told::pending;
  });
}

}  // namespace

std::string_view fate_word(Fate fate) {
  constexpr std::array words{"stored", "duplicated", "lost", "absent", "uncommitted", "unavailable"};
  return words.at(static_cast<std::size_t>(fate));
}

std::string_view told_word(Told told) {
  constexpr std::array words{"pending", "acked", "failed"};
  return words.at(static_cast<std::size_t>(told));
}

std::vector<Judge::Evidence>& Judge::evidence(const std::string& topic) {
  const auto [entry, is_new] = topics_.try_emplace(topic);
  for (TopicPartition name{topic, 0}; is_new && observer_.decided(name); ++name.index) {
    const BrokerId leader = observer_.leader(name);
    entry->second.push_back({name, leader.known() ? &observer_.log(name, leader).data() : nullptr});
  }
  return entry->second;
}

Judge::Copies Judge::copies(const SentRecord& record) {
  Copies copies;
  bool offline = false;
  for (const Evidence& seen : evidence(record.topic)) {
    if (seen.log != nullptr) copies.count += seen.log->copies(record.label).count;
    offline = offline || (seen.log == nullptr && may_be_in(record, seen.partition));
  }
  // One send goes to one partition, so a copy elsewhere shows that it was not the offline one.
  copies.known = !offline || (copies.count > 0 && record.sends.size() == 1);
  return copies;
}

Fate Judge::fate(const SentRecord& record) {
  const Copies found = copies(record);
  if (found.count > 1) return Fate::duplicated;
  if (!found.known) return Fate::unavailable;
  if (found.count == 0) return record.was_told(Told::acked) ? Fate::lost : Fate::absent;

  Evidence& seen = *std::ranges::find_if(evidence(record.topic), [&](const Evidence& each) {
    return each.log != nullptr && each.log->copies(record.label).count > 0;
  });
  if (!seen.high_watermark) {
    const std::optional<BrokerBelief> belief = observer_.ask_leader(seen.partition);
    seen.high_watermark = belief ? belief->high_watermark : Offset{};
  }
  if (!seen.high_watermark->known()) return Fate::unavailable;
  const bool committed = seen.log->copies(record.label).first < *seen.high_watermark;
  return committed ? Fate::stored : Fate::uncommitted;
}

bool Judge::is_reordered(std::size_t place) {
  // For each producer and log, the highest first copy among the records that it sent earlier.
  std::map<std::pair<std::string_view, const RecordList*>, Offset> highest;
  for (std::size_t i = reordered_.size(); i < ledger_.records().size(); ++i) {
    const SentRecord& record = ledger_.records()[i];
    bool overtook = false;
    for (const Evidence& seen : evidence(record.topic)) {
      const Offset first = seen.log != nullptr ? seen.log->copies(record.label).first : Offset{};
      if (!first.known()) continue;
      Offset& earlier = highest[{record.sends.front().producer, seen.log}];
      overtook = overtook || first < earlier;
      earlier = std::max(earlier, first);
    }
    reordered_.push_back(overtook);
  }
  return reordered_[place];
}

BrokerIds Judge::replicas_holding(const SentRecord& record) {
  std::set<BrokerId> holders;
  for (Evidence& seen : evidence(record.topic)) {
    if (seen.replicas.empty()) {
      const PartitionState state = observer_.decided(seen.partition).value_or(PartitionState{});
      for (const BrokerId broker : state.replicas) {
        seen.replicas[broker] = &observer_.log(seen.partition, broker).data();
      }
    }
    for (const auto& [broker, log] : seen.replicas) {
      if (log->copies(record.label).count > 0) holders.insert(broker);
    }
  }
  return {holders.begin(), holders.end()};
}

RecordVerdict Judge::judge(std::size_t place) {
  const SentRecord& record = ledger_.records()[place];
  RecordVerdict verdict{record, copies(record).count, fate(record), is_reordered(place)};
  if (verdict.copies == 0) verdict.only_on = replicas_holding(record);
  for (const auto& [consumer, reading] : ledger_.read) {
    if (reading.topic != record.topic) continue;
    verdict.reads.emplace_back(consumer, reading.records.copies(record.label).count);
  }
  return verdict;
}

Verdict Judge::verdict() {
  Verdict verdict;
  for (std::size_t i = 0; i < ledger_.records().size(); ++i) verdict.records.push_back(judge(i));
  for (const TopicPartition& partition : observer_.partitions()) {
    const RecordList* log = evidence(partition.topic).at(partition.index).log;
    verdict.logs[partition] = log != nullptr ? std::optional(log->labels()) : std::nullopt;
  }
  return verdict;
}

}  // namespace minikafka
