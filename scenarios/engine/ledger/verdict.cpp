#include "scenarios/engine/ledger/verdict.h"

#include "scenarios/engine/apps/payment_service.h"

namespace minikafka {
namespace {

bool may_be_in(const SentRecord& record, const TopicPartition& partition) {
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.partition == partition.index || send.told == Told::pending;
  });
}

}  // namespace

std::string_view fate_word(Fate fate) {
  constexpr std::array words{"stored",      "duplicated",  "lost",    "absent",   "aborted",
                             "uncommitted", "unavailable", "expired", "compacted"};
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

std::vector<std::string> RecordVerdict::skipped_in() const {
  std::vector<std::string> names;
  for (const Arrivals& output : outputs) {
    if (output.skipped) names.push_back(output.place);
  }
  for (const Reading& reading : readings) {
    if (reading.skipped) names.push_back(reading.consumer);
  }
  return names;
}

std::vector<std::string> RecordVerdict::repeated_in() const {
  std::vector<std::string> names;
  for (const Arrivals& output : outputs) {
    if (output.repeated) names.push_back(output.place);
  }
  return names;
}

const Reading* RecordVerdict::early_reading() const {
  const auto found =
      std::ranges::find_if(readings, [](const Reading& each) { return !each.overtook.empty(); });
  return found != readings.end() ? &*found : nullptr;
}

std::vector<Judge::PartitionFacts>& Judge::facts(const std::string& topic) {
  const auto [entry, is_new] = topics_.try_emplace(topic);
  for (TopicPartition name{topic, 0}; is_new && observer_.decided(name); ++name.index) {
    const BrokerId leader = observer_.leader(name);
    entry->second.push_back({name, leader.known() ? &observer_.log(name, leader).data() : nullptr});
  }
  return entry->second;
}

Offset Judge::high_watermark(PartitionFacts& seen) {
  if (!seen.high_watermark) {
    const std::optional<BrokerBelief> belief = observer_.ask_leader(seen.partition);
    for (const auto& topic : topics_) stale_.insert(topic.first);
    seen.high_watermark = belief && seen.log != nullptr ? belief->high_watermark : Offset{};
  }
  return *seen.high_watermark;
}

Copies Judge::copies(const SentRecord& record) {
  Copies copies;
  bool offline = false;
  for (const PartitionFacts& seen : facts(record.topic)) {
    if (seen.log == nullptr) {
      offline = offline || may_be_in(record, seen.partition);
      continue;
    }
    const Copies here = seen.log->copies(record.label);
    copies.count += here.count;
    copies.aborted += here.aborted;
  }
  // While a broker in another process is asked, clients go on. So the ack may be newer than the
  // logs.
  if (copies.count == 0 && record.was_told(Told::acked) && stale_.erase(record.topic) > 0) {
    for (PartitionFacts& seen : facts(record.topic)) {
      const BrokerId leader = observer_.leader(seen.partition);
      if (seen.log != nullptr && leader.known()) {
        seen.log = &observer_.log(seen.partition, leader).data();
      }
    }
    return this->copies(record);
  }
  // One send goes to one partition, so a copy elsewhere shows that it was not the offline one.
  copies.known = !offline || (copies.count > 0 && record.sends.size() == 1);
  return copies;
}

// The copies that counted, and that the leaders have no more because of retention or compaction.
std::vector<CleanedRecord> Judge::cleaned(const std::string& topic, const std::string& label) {
  std::vector<CleanedRecord> gone = observer_.cleaning.cleaned(topic, label);
  std::erase_if(gone, [&](const CleanedRecord& copy) {
    const RecordList* log = facts(topic).at(copy.partition.index).log;
    const ListedRecord* kept = log != nullptr ? log->at(copy.offset) : nullptr;
    return copy.status == TransactionStatus::aborted || (kept != nullptr && kept->label == label);
  });
  return gone;
}

// The table in verdict.h. Two copies are a duplicate whatever an offline partition holds, but no
// record is called lost while such a partition may have it.
Fate Judge::fate(const SentRecord& record) {
  const Copies found = copies(record);
  if (found.live() > 1) return Fate::duplicated;
  if (!found.known) return Fate::unavailable;
  if (found.live() == 0) {
    const std::vector<CleanedRecord> gone = cleaned(record.topic, record.label);
    if (!gone.empty()) return gone.back().compacted ? Fate::compacted : Fate::expired;
    if (record.promised()) return Fate::lost;
    return found.aborted > 0 ? Fate::aborted : Fate::absent;
  }

  PartitionFacts& seen =
      *std::ranges::find_if(facts(record.topic), [&](const PartitionFacts& each) {
        return each.log != nullptr && each.log->copies(record.label).first != nullptr;
      });
  if (!high_watermark(seen).known()) return Fate::unavailable;
  const ListedRecord& copy = *seen.log->copies(record.label).first;
  const bool committed =
      copy.status != TransactionStatus::open && copy.offset < high_watermark(seen);
  return committed ? Fate::stored : Fate::uncommitted;
}

bool Judge::is_reordered(std::size_t place) {
  // For each producer and log, the highest first copy among the records that it sent earlier.
  // After a restart it is a new producer, which promises nothing about its predecessor's records.
  std::map<std::tuple<std::string_view, int, const RecordList*>, Offset> highest;
  for (std::size_t i = reordered_.size(); i < history_.records().size(); ++i) {
    const SentRecord& record = history_.records()[i];
    bool overtook = false;
    for (const PartitionFacts& seen : facts(obstacle(record.topic).empty() ? record.topic : "")) {
      const auto* copy = seen.log != nullptr ? seen.log->copies(record.label).first : nullptr;
      // An application that sends a record again after an abort has chosen its new place itself.
      if (copy == nullptr || (record.sends.size() > 1 && record.sends.front().transaction)) {
        continue;
      }
      // The first copy may have been cleaned, and a duplicate left.
      Offset first = copy->offset;
      for (const CleanedRecord& gone : cleaned(record.topic, record.label)) {
        if (gone.partition == seen.partition) first = std::min(first, gone.offset);
      }
      Offset& earlier =
          highest[{record.sends.front().producer, record.sends.front().incarnation, seen.log}];
      overtook = overtook || first < earlier;
      earlier = std::max(earlier, first);
    }
    reordered_.push_back(overtook);
  }
  return reordered_[place];
}

BrokerIds Judge::replicas_holding(const SentRecord& record) {
  std::set<BrokerId> brokers;
  for (PartitionFacts& seen : facts(record.topic)) {
    if (seen.replicas.empty()) {
      const PartitionState state = observer_.decided(seen.partition).value_or(PartitionState{});
      for (const BrokerId broker : state.replicas) {
        seen.replicas[broker] = &observer_.log(seen.partition, broker).data();
      }
    }
    for (const auto& [broker, log] : seen.replicas) {
      if (log->copies(record.label).count > 0) brokers.insert(broker);
    }
  }
  return {brokers.begin(), brokers.end()};
}

RecordVerdict Judge::judge(std::size_t place) {
  const SentRecord& record = history_.records()[place];
  RecordVerdict verdict{record, copies(record).count, fate(record), is_reordered(place)};
  verdict.aborted_copies = copies(record).aborted;
  verdict.torn = is_torn(record);
  verdict.outputs = arrivals(record);
  verdict.readings = readings(record);
  if (verdict.copies == 0) verdict.only_on = replicas_holding(record);
  for (const auto& [consumer, consumed] : history_.read) {
    if (consumed.topic != record.topic) continue;
    verdict.reads.emplace_back(consumer, consumed.records.copies(record.label).count);
  }
  return verdict;
}

// Such a topic is not watched all the time, so a record that was cleaned would look lost.
const std::string& Judge::obstacle(const std::string& topic) {
  const auto [entry, is_new] = obstacles_.try_emplace(topic);
  if (!is_new || !history_.outside_topics.contains(topic)) return entry->second;
  if (!history_.incomplete.empty()) return entry->second = history_.incomplete;
  for (const TopicPartition& name : observer_.partitions(topic)) {
    const BrokerId leader = observer_.leader(name);
    if (!leader.known() || !observer_.log(name, leader).is_cleaned()) continue;
    entry->second = "retention or compaction has removed records from " + topic;
  }
  return entry->second;
}

Verdict Judge::verdict_on_records() {
  Verdict verdict;
  if (!history_.incomplete.empty()) verdict.left_out.insert(history_.incomplete);
  for (std::size_t i = 0; i < history_.records().size(); ++i) {
    const std::string& topic = history_.records()[i].topic;
    if (!obstacle(topic).empty()) {
      verdict.left_out.insert(obstacle(topic));
    } else if (!topic.empty()) {
      verdict.records.push_back(judge(i));
    }
  }
  return verdict;
}

Verdict Judge::verdict() {
  Verdict verdict = verdict_on_records();
  for (const TopicPartition& partition : observer_.partitions()) {
    const RecordList* log = facts(partition.topic).at(partition.index).log;
    verdict.logs[partition] = log != nullptr ? std::optional(log->labels()) : std::nullopt;
    for (std::size_t i = 0; log != nullptr && i < log->records().size(); ++i) {
      if (log->records()[i].status == TransactionStatus::aborted) {
        verdict.aborted[partition].insert(i);
      }
    }
  }
  for (const NodeName& service : history_.services) {
    verdict.balances[service] = PaymentDatabase::read(history_.disks.at(service)).balances;
  }
  return verdict;
}

// Aborted stands for missing too, and open for whatever cannot be told yet.
TransactionStatus Judge::status(const SentRecord& record, const SendOutcome& send) {
  const Copies found = copies(record);
  if (!found.known) return TransactionStatus::open;
  for (const CleanedRecord& copy : cleaned(record.topic, record.label)) {
    if (!send.offset.known()) {
      return record.sends.size() == 1 ? copy.status : TransactionStatus::open;
    }
    if (copy.offset == send.offset && copy.partition.index == send.partition) return copy.status;
  }
  if (found.live() == 0) return TransactionStatus::aborted;
  for (const PartitionFacts& seen : facts(record.topic)) {
    if (seen.log == nullptr) continue;
    if (send.offset.known() && seen.partition.index == send.partition) {
      const ListedRecord* copy = seen.log->at(send.offset);
      return copy != nullptr && copy->label == record.label ? copy->status
                                                            : TransactionStatus::aborted;
    }
    // Without an offset, a copy can be this send's for certain only if there was no other.
    const ListedRecord* copy = seen.log->copies(record.label).first;
    if (copy != nullptr && record.sends.size() == 1) return copy->status;
  }
  return TransactionStatus::open;
}

// Torn: one of its records counts, and another does not, or its producer was told that none would.
bool Judge::is_torn(const SentTransaction& transaction) {
  const auto [entry, is_new] = torn_.try_emplace(&transaction);
  if (!is_new) return entry->second;
  bool some_committed = false;
  bool some_undone = transaction.told == Ending::aborted;
  for (const auto& [place, send] : transaction.sends) {
    const SentRecord& record = history_.records()[place];
    if (record.topic.empty() || !obstacle(record.topic).empty()) continue;
    const TransactionStatus found = status(record, record.sends[send]);
    some_committed = some_committed || found == TransactionStatus::committed;
    some_undone = some_undone || found == TransactionStatus::aborted;
  }
  return entry->second = some_committed && some_undone;
}

bool Judge::is_torn(const SentRecord& record) {
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.transaction && is_torn(*send.transaction);
  });
}

}  // namespace minikafka
