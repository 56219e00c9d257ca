#include "scenarios/engine/ledger/judge.h"

#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {
namespace {

// A record that was acknowledged twice was meant twice. An earlier copy does not stand in for the
// later one if that copy is gone, or if the record deletes its key.
bool lacks_last_send(const SentRecord& record, const Judge::Copies& found) {
  if (!record.tombstone && !found.in_logs.empty()) return false;
  if (std::ranges::count_if(record.sends, &SendOutcome::promised) < 2) return false;
  const SendOutcome& last = record.sends.back();
  const auto is_of_last = [&](const Copy& copy) {
    return copy.partition.index == last.partition && copy.offset == last.offset;
  };
  return last.promised() && last.offset.known() &&
         std::ranges::none_of(found.in_logs, is_of_last) &&
         std::ranges::none_of(found.cleaned, is_of_last);
}

}  // namespace

Judge::Judge(Ledger& ledger, When when) : ledger_(ledger), observer_(ledger.observer) {
  if (ledger.live != nullptr && when == When::now) ledger.live->catch_up();
  ledger.take_out_forgotten();
}

const std::vector<const RecordList*>& Judge::leaders_logs(const std::string& topic) {
  const auto [entry, is_new] = logs_.try_emplace(topic);
  for (TopicPartition name{topic, 0}; is_new && observer_.decided(name); ++name.index) {
    const ReplicaLog* log = observer_.leaders_log(name);
    entry->second.push_back(log != nullptr ? &log->data() : nullptr);
  }
  return entry->second;
}

// While a broker in another process is asked, clients go on. An ack may then be newer than the logs
// that were read before, so those are looked at again.
const std::vector<Offset>& Judge::high_watermarks(const std::string& topic) {
  const auto [entry, is_new] = watermarks_.try_emplace(topic);
  if (!is_new) return entry->second;
  for (const TopicPartition& name : observer_.partitions(topic)) {
    entry->second.push_back(observer_.ask_leader(name).value_or(BrokerBelief{}).high_watermark);
  }
  logs_.clear();
  entry->second.resize(leaders_logs(topic).size());
  return entry->second;
}

void Judge::Copies::add(const Copy& copy) {
  const bool in_log = copy.state == Copy::State::in_log;
  if (copy.status != TransactionStatus::aborted) {
    return (in_log ? in_logs : cleaned).push_back(copy);
  }
  aborted += in_log ? 1 : 0;
  aborted_offsets.insert(copy.offset);
}

// (1)
Judge::Copies Judge::copies(const SentRecord& record) {
  if (ledger_.live != nullptr && !record.sends.empty()) return ledger_.live->copies(record);
  const std::vector<const RecordList*>& logs = leaders_logs(record.topic);
  Copies found;
  bool offline = false;
  for (std::int32_t index = 0; index < std::ssize(logs); ++index) {
    if (logs[index] == nullptr) {
      offline |=
          record.was_told(Told::pending) || any_has(record.sends, &SendOutcome::partition, index);
      continue;
    }
    for (const std::size_t place : logs[index]->places_of(record.label)) {
      const ListedRecord& listed = logs[index]->records()[place];
      found.add({{record.topic, index}, listed.offset, listed.status});
    }
  }
  for (const Copy& copy : observer_.cleaned(record.topic, record.label)) {
    const RecordList* log =
        copy.partition.index < std::ssize(logs) ? logs[copy.partition.index] : nullptr;
    const ListedRecord* kept = log != nullptr ? log->at(copy.offset) : nullptr;
    if (kept == nullptr || kept->label != record.label) found.add(copy);
  }
  // One send goes to one partition, so a copy elsewhere shows that it was not the offline one.
  const bool has_copy = !found.in_logs.empty() || found.aborted > 0;
  found.known = !offline || (has_copy && record.sends.size() == 1);
  return found;
}

// The table in verdict.h. Two copies are a duplicate whatever an offline partition holds, but no
// record is called lost while such a partition may have it.
Fate Judge::fate(const SentRecord& record, const Copies& found) {
  if (found.in_logs.size() > 1) return Fate::duplicated;
  if (!found.known) return Fate::unavailable;
  if (lacks_last_send(record, found)) return Fate::lost;
  if (!found.in_logs.empty()) {
    const Copy& copy = found.in_logs.front();
    const Offset watermark = ledger_.live != nullptr
                                 ? ledger_.live->partitions[copy.partition].high_watermark
                                 : high_watermarks(record.topic).at(copy.partition.index);
    if (!watermark.known()) return Fate::unavailable;
    const bool committed = copy.status != TransactionStatus::open && copy.offset < watermark;
    return committed ? Fate::stored : Fate::uncommitted;
  }
  if (!found.cleaned.empty()) {
    return found.cleaned.back().state == Copy::State::expired ? Fate::expired : Fate::compacted;
  }
  if (record.promised()) return Fate::lost;
  return found.aborted > 0 ? Fate::aborted : Fate::absent;
}

BrokerIds Judge::replicas_holding(const SentRecord& record) {
  if (ledger_.live != nullptr) {
    if (!record.trace || record.trace->places.empty()) return {};
    return ledger_.live->replicas_holding(record.topic, record.trace->places.back());
  }
  const auto [logs, is_new] = replicas_.try_emplace(record.topic);
  for (TopicPartition name{record.topic, 0}; is_new && observer_.decided(name); ++name.index) {
    for (const BrokerId broker : observer_.replicas(name)) {
      logs->second.emplace_back(broker, &observer_.log(name, broker).data());
    }
  }
  std::set<BrokerId> brokers;
  for (const auto& [broker, log] : logs->second) {
    if (log->count(record.label) > 0) brokers.insert(broker);
  }
  return {brokers.begin(), brokers.end()};
}

// (2) A record has overtaken another if its first copy is before that of one that was sent earlier.
void Judge::find_overtaking() {
  overtook_.emplace();
  // For each producer and partition: the records so far that each reached a new highest offset.
  std::map<std::tuple<std::string_view, int, TopicPartition>, std::map<Offset, std::string>> rising;
  for (const auto& [id, record] : ledger_.records()) {
    if (record.trace && record.trace->folded) continue;  // It has no order any more.
    const SendOutcome& send = record.sends.front();
    // An application that sends a record again after an abort has chosen its new place itself.
    if (!obstacle(record.topic).empty() || (record.sends.size() > 1 && send.transaction)) continue;
    const Copies found = copies(record);
    std::map<TopicPartition, Offset> firsts;
    for (const Copy& copy : found.in_logs) firsts.try_emplace(copy.partition, copy.offset);
    for (const Copy& gone : found.cleaned) {
      Offset& first = firsts.try_emplace(gone.partition, gone.offset).first->second;
      first = std::min(first, gone.offset);
    }
    for (const auto& [partition, first] : firsts) {
      auto& earlier = rising[{send.producer, send.incarnation, partition}];
      if (const auto later = earlier.upper_bound(first); later != earlier.end()) {
        overtook_->try_emplace(id, later->second);
      } else {
        earlier.try_emplace(first, record.label);
      }
    }
  }
}

// How one send has ended. Aborted stands for missing too, and open for whatever cannot be told yet.
TransactionStatus Judge::status(const SentRecord& record, const SendOutcome& send) {
  Copies found = copies(record);
  if (!found.known) return TransactionStatus::open;
  std::vector<Copy>& all = found.cleaned;
  add_all(all, found.in_logs);
  if (all.empty()) return TransactionStatus::aborted;
  // Without an offset, a copy can be this send's for certain only if there was no other send.
  if (!send.offset.known()) {
    return record.sends.size() == 1 ? all.front().status : TransactionStatus::open;
  }
  for (const Copy& copy : all) {
    if (copy.offset == send.offset && copy.partition.index == send.partition) return copy.status;
  }
  return TransactionStatus::aborted;
}

const Judge::Endings& Judge::endings(const SentTransaction& transaction) {
  const auto [entry, is_new] = endings_.try_emplace(&transaction);
  Endings& seen = entry->second;
  for (const SendIdentity id : is_new ? transaction.sends : std::span<const SendIdentity>()) {
    const SentRecord* record = ledger_.entry(id.record);
    if (record == nullptr || !obstacle(record->topic).empty()) continue;
    const TransactionStatus ended = status(*record, record->sends[id.number]);
    if (ended == TransactionStatus::committed && !seen.committed) seen.committed = record->label;
    if (ended == TransactionStatus::aborted && !seen.undone) seen.undone = record->label;
  }
  return seen;
}

// Torn: one of its records counts, and another does not, or its producer was told that none would.
std::optional<std::string> Judge::torn_from(const SentRecord& record) {
  for (const SendOutcome& send : record.sends) {
    if (!send.transaction) continue;
    const auto& [committed, undone] = endings(*send.transaction);
    if (!committed || (!undone && send.transaction->told != Ending::aborted)) continue;
    return status(record, send) == TransactionStatus::committed ? undone.value_or("") : *committed;
  }
  return std::nullopt;
}

RecordVerdict Judge::judge(RecordId id, Evidence evidence) {
  RecordVerdict verdict{ledger_.records().at(id)};
  const Copies found = copies(verdict);
  verdict.fate = fate(verdict, found);
  verdict.copies = std::ssize(found.in_logs) + found.aborted;
  verdict.aborted_copies = found.aborted;
  verdict.cleaned_copies = std::ranges::count_if(
      found.cleaned, [](const Copy& copy) { return copy.status != TransactionStatus::open; });
  verdict.copies_known = found.known;
  if (evidence >= Evidence::other_records) {
    if (!overtook_) find_overtaking();
    if (verdict.trace) verdict.overtook = verdict.trace->overtook;
    if (overtook_->contains(id)) verdict.overtook = overtook_->at(id);
    verdict.torn_from = torn_from(verdict);
  }
  const bool asks_readers = evidence == Evidence::readers;
  if (asks_readers && verdict.copies == 0) verdict.only_on = replicas_holding(verdict);
  if (asks_readers && verdict.is_labelled()) {
    ask_readers(verdict);
    verdict.outputs = arrivals(verdict);
    for (Arrivals& output : verdict.outputs) {
      if (!verdict.trace) break;  // Otherwise other records may have its label, and so its output.
      const Copies alike = copies({verdict.topic, verdict.label});
      output.inputs = std::max<std::int64_t>(output.inputs, std::ssize(alike.in_logs));
    }
  }
  verdict.anomalies = find_anomalies(verdict);
  return verdict;
}

// Such a topic is not watched all the time, so a record that was cleaned would look lost.
const std::string& Judge::obstacle(const std::string& topic) {
  const auto [entry, is_new] = obstacles_.try_emplace(topic);
  if (!is_new || !ledger_.outside_topics.contains(topic)) return entry->second;
  for (const TopicPartition& name : observer_.partitions(topic)) {
    const ReplicaLog* log = observer_.leaders_log(name);
    if (log == nullptr || !log->is_cleaned()) continue;
    entry->second = "retention or compaction has removed records from " + topic;
  }
  return entry->second;
}

Verdict Judge::verdict_on_records() {
  observer_.look_for_cleaning();
  Verdict verdict;
  verdict.records.reserve(ledger_.records().size());
  if (!ledger_.incomplete.empty()) verdict.left_out.insert(ledger_.incomplete);
  if (!ledger_.deleted_topics.empty()) {
    verdict.left_out.insert("in topics that were deleted, nothing is left to look at");
  }
  if (ledger_.live != nullptr) {
    for (const auto& [topic, why] : ledger_.live->doubts) {
      verdict.left_out.insert("in " + topic + ", " + why);
    }
  }
  for (const auto& [id, record] : ledger_.records()) {
    if (const std::string& why = obstacle(record.topic); !why.empty()) {
      verdict.left_out.insert(why);
    } else {
      verdict.records.push_back(judge(id));
    }
  }
  return verdict;
}

Verdict Judge::verdict() {
  Verdict verdict = verdict_on_records();
  for (const TopicPartition& partition : observer_.partitions()) {
    const RecordList* log = leaders_logs(partition.topic).at(partition.index);
    verdict.logs[partition] = log != nullptr ? std::optional(log->records()) : std::nullopt;
  }
  for (const auto& [name, tables] : ledger_.services) verdict.balances[name] = balances_in(tables);
  return verdict;
}

}  // namespace minikafka
