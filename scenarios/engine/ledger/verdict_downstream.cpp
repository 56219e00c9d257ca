// verdict_downstream.cpp: the part of the verdict that goes beyond the log.
//
// What did the consumers and the applications make of each record? Output is read back from logs
// and files. No application is asked.
#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/two_phase_sink.h"
#include "scenarios/engine/ledger/verdict.h"

namespace minikafka {

const Judge::Output& Judge::output(const std::string& place) {
  const auto [entry, is_new] = outputs_.try_emplace(place);
  Output& output = entry->second;
  if (!is_new) return output;
  const auto add = [](RecordList& list, const std::vector<std::string>& labels) {
    for (const std::string& label : labels) list.add({.label = label});
  };
  if (history_.printed.contains(place)) return output = {history_.printed.at(place)};
  if (history_.services.contains(place)) {
    add(output.committed, PaymentDatabase::read(history_.disks.at(place)).orders);
    return output;
  }
  if (history_.databases.contains(place)) {
    const Database& database = history_.databases.at(place);
    for (const DatabaseRow& row : database.rows(place)) add(output.committed, {label_of(row)});
    for (const auto& [name, writes] : database.prepared()) {
      for (const Statement& write : writes) add(output.undecided, {label_of(write.row)});
    }
    return output;
  }
  for (const auto& [name, flow] : history_.flows) {
    if (flow.output != place) continue;
    if (!flow.database.empty()) {
      for (const DatabaseRow& row :
           history_.databases.at(flow.database).rows(outbox_table(place))) {
        add(output.undecided, {label_of(row)});
      }
    }
    add(output.committed, read_file_sink(history_.disks.at(name), place, true));
    add(output.undecided, read_file_sink(history_.disks.at(name), place, false));
  }
  for (PartitionFacts& seen : facts(place)) {
    const Offset watermark = high_watermark(seen);
    output.known = output.known && watermark.known();
    if (!watermark.known()) continue;
    for (const ListedRecord& record : seen.log->records()) {
      if (record.status == TransactionStatus::aborted) continue;
      const bool committed = record.status != TransactionStatus::open && record.offset < watermark;
      (committed ? output.committed : output.undecided).add(record);
    }
  }
  return output;
}

// Where a reader must pass it. It need not be handed a record that compaction has replaced.
std::vector<PartitionPosition> Judge::places_to_read(const SentRecord& record,
                                                     bool even_compacted) {
  std::vector<PartitionPosition> places;
  for (const PartitionFacts& seen : facts(record.topic)) {
    const ListedRecord* copy = seen.log != nullptr ? seen.log->copies(record.label).first : nullptr;
    if (copy != nullptr) places.push_back({seen.partition, copy->offset});
  }
  for (const CleanedRecord& copy : cleaned(record.topic, record.label)) {
    if (even_compacted || !copy.compacted) places.push_back({copy.partition, copy.offset});
  }
  return places;
}

// Whether the application has finished with this record, so that missing output will never come.
bool Judge::has_passed(const NodeName& application, const SentRecord& record) {
  const Positions& done = history_.flows.at(application).done;
  const bool was_read = history_.read.at(application).records.copies(record.label).count > 0;
  return std::ranges::any_of(places_to_read(record, was_read), [&](const PartitionPosition& place) {
    return done.contains(place.partition) && place.offset.value < done.at(place.partition);
  });
}

// Compaction takes nothing from a reader but this: it has a key's value, and the tombstone that is
// the key's last record is gone.
bool Judge::has_missed_deletion(const ConsumedRecords& consumed, const SentRecord& record) {
  if (!record.tombstone) return false;
  bool has_value = false;
  const SentRecord* last = nullptr;
  for (const SentRecord& other : history_.records()) {
    if (other.topic != record.topic || other.key != record.key) continue;
    has_value = has_value || consumed.records.copies(other.label).count > 0;
    last = &other;
  }
  return has_value && last == &record;
}

// A key keeps its order only while it stays in one partition. Empty if the record overtook none.
const std::string& Judge::overtaken_by(const NodeName& consumer, const SentRecord& record) {
  const auto [entry, is_new] = overtaken_.try_emplace(consumer);
  if (!is_new) return entry->second[&record];
  const RecordList& read = history_.read.at(consumer).records;
  // For each producer and key: of the records sent so far, the one that was read last.
  std::map<std::pair<std::string, std::string>, const SentRecord*> latest;
  for (const SentRecord& each : history_.records()) {
    const ListedRecord* turn = read.copies(each.label).first;
    if (each.topic != record.topic || !each.key || turn == nullptr) continue;
    const SentRecord*& earlier = latest[{each.sends.front().producer, *each.key}];
    if (earlier == nullptr || read.copies(earlier->label).first < turn) {
      earlier = &each;
    } else if (earlier->sends.back().partition != each.sends.back().partition) {
      entry->second[&each] = earlier->label;
    }
  }
  return entry->second[&record];
}

std::vector<Reading> Judge::readings(const SentRecord& record) {
  std::vector<Reading> all;
  for (const auto& [name, consumed] : history_.read) {
    if (consumed.topic != record.topic || history_.flows.contains(name)) continue;
    Reading& reading = all.emplace_back(Reading{name, consumed.records.copies(record.label).count});
    for (const auto& [other, theirs] : history_.read) {
      const bool together =
          !theirs.group.empty() && theirs.group == consumed.group && theirs.topic == record.topic;
      if (other == name || together) {
        reading.times_in_group += theirs.records.copies(record.label).count;
      }
    }
    if (record.key) reading.overtook = overtaken_by(name, record);
    if (reading.times_in_group > 0) continue;
    for (const PartitionPosition& place :
         places_to_read(record, has_missed_deletion(consumed, record))) {
      reading.skipped |= std::ranges::any_of(consumed.gaps, [&](const ConsumedRecords::Gap& gap) {
        return gap.from <= place.offset && place.offset < gap.to &&
               gap.partition == place.partition;
      });
    }
  }
  return all;
}

std::vector<Arrivals> Judge::arrivals(const SentRecord& record) {
  std::vector<Arrivals> all;
  for (const NodeName& name : history_.downstream_of(record.topic)) {
    const Flow& flow = history_.flows.at(name);
    // What one application of a chain has skipped never comes to the next.
    const auto before = std::ranges::find(all, flow.input, &Arrivals::place);
    const bool never_comes = before != all.end() && before->skipped;
    for (const std::string& place : {flow.database, flow.output, flow.service}) {
      if (place.empty()) continue;
      auto found = std::ranges::find(all, place, &Arrivals::place);
      if (found == all.end()) found = all.insert(found, {place, place == flow.service});
      const Output& seen = output(place);
      const Copies input = copies(record);
      found->known = seen.known && input.known;
      found->times =
          seen.committed.copies(record.label).count + std::ssize(cleaned(place, record.label));
      const std::int64_t inputs = input.live() + std::ssize(cleaned(record.topic, record.label));
      // A record that the input holds twice is its producer's doing, and is called duplicated.
      found->repeated = input.known && found->times > std::max<std::int64_t>(inputs, 1);
      const bool missing = found->times == 0 && seen.undecided.copies(record.label).count == 0;
      found->skipped =
          found->skipped || (found->known && missing &&
                             (never_comes || has_passed(name, {flow.input, record.label})));
    }
  }
  return all;
}

}  // namespace minikafka
