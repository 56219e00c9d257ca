#include "scenarios/engine/verdict/verdict.h"

#include "scenarios/engine/apps/books.h"

namespace minikafka {
namespace {

bool may_be_in(const SentRecord& record, const TopicPartition& partition) {
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.partition == partition.index || send.told == Told::pending;
  });
}

}  // namespace

std::string_view fate_word(Fate fate) {
  constexpr std::array words{"stored",  "duplicated",  "lost",       "absent",
                             "aborted", "uncommitted", "unavailable"};
  return words.at(static_cast<std::size_t>(fate));
}

std::string_view told_word(Told told) {
  constexpr std::array words{"pending", "acked", "failed"};
  return words.at(static_cast<std::size_t>(told));
}

std::string_view ending_word(Ending ending) {
  constexpr std::array words{"open", "committed", "aborted", "failed"};
  return words.at(static_cast<std::size_t>(ending));
}

std::vector<Judge::Evidence>& Judge::evidence(const std::string& topic) {
  const auto [entry, is_new] = topics_.try_emplace(topic);
  for (TopicPartition name{topic, 0}; is_new && observer_.decided(name); ++name.index) {
    const BrokerId leader = observer_.leader(name);
    entry->second.push_back({name, leader.known() ? &observer_.log(name, leader).data() : nullptr});
  }
  return entry->second;
}

Offset Judge::high_watermark(Evidence& seen) {
  if (!seen.high_watermark) {
    const std::optional<BrokerBelief> belief = observer_.ask_leader(seen.partition);
    seen.high_watermark = belief && seen.log != nullptr ? belief->high_watermark : Offset{};
  }
  return *seen.high_watermark;
}

Judge::Copies Judge::copies(const SentRecord& record) {
  Copies copies;
  bool offline = false;
  for (const Evidence& seen : evidence(record.topic)) {
    if (seen.log == nullptr) {
      offline = offline || may_be_in(record, seen.partition);
      continue;
    }
    const RecordList::Copies here = seen.log->copies(record.label);
    copies.count += here.count;
    copies.aborted += here.aborted;
  }
  // One send goes to one partition, so a copy elsewhere shows that it was not the offline one.
  copies.known = !offline || (copies.count > 0 && record.sends.size() == 1);
  return copies;
}

Fate Judge::fate(const SentRecord& record) {
  const Copies found = copies(record);
  if (found.live() > 1) return Fate::duplicated;
  if (!found.known) return Fate::unavailable;
  if (found.live() == 0 && record.promised()) return Fate::lost;
  if (found.live() == 0) return found.aborted > 0 ? Fate::aborted : Fate::absent;

  Evidence& seen = *std::ranges::find_if(evidence(record.topic), [&](const Evidence& each) {
    return each.log != nullptr && each.log->copies(record.label).first != nullptr;
  });
  if (!high_watermark(seen).known()) return Fate::unavailable;
  const ListedRecord& copy = *seen.log->copies(record.label).first;
  const bool committed = copy.standing != Standing::open && copy.offset < high_watermark(seen);
  return committed ? Fate::stored : Fate::uncommitted;
}

bool Judge::is_reordered(std::size_t place) {
  // For each producer and log, the highest first copy among the records that it sent earlier.
  // After a restart it is a new producer, which promises nothing about its predecessor's records.
  std::map<std::tuple<std::string_view, int, const RecordList*>, Offset> highest;
  for (std::size_t i = reordered_.size(); i < ledger_.records().size(); ++i) {
    const SentRecord& record = ledger_.records()[i];
    bool overtook = false;
    for (const Evidence& seen : evidence(record.topic)) {
      const auto* copy = seen.log != nullptr ? seen.log->copies(record.label).first : nullptr;
      // An application that sends a record again after an abort has chosen its new place itself.
      if (copy == nullptr || (record.sends.size() > 1 && record.sends.front().transaction)) {
        continue;
      }
      const Offset first = copy->offset;
      Offset& earlier =
          highest[{record.sends.front().producer, record.sends.front().life, seen.log}];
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
  verdict.aborted_copies = copies(record).aborted;
  verdict.torn = is_torn(record);
  verdict.outputs = arrivals(record);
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
  for (const NodeName& service : ledger_.services) {
    verdict.balances[service] = Books::read(ledger_.disks.at(service)).balances;
  }
  return verdict;
}

}  // namespace minikafka
