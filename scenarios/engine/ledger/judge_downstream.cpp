// judge_downstream.cpp: the part of the verdict that goes beyond the log.
//
// What did the consumers and the applications make of each record? Output is read back from logs
// and files. No application is asked.

#include "scenarios/engine/apps/payment_service.h"
#include "scenarios/engine/apps/two_phase_sink.h"
#include "scenarios/engine/ledger/judge.h"

namespace minikafka {

const Judge::Output& Judge::output(const std::string& place) {
  const auto [entry, is_new] = outputs_.try_emplace(place);
  Output& output = entry->second;
  if (!is_new) return output;
  if (ledger_.printed.contains(place)) return output = {ledger_.printed.at(place)};
  if (const Database* service = find_in(ledger_.services, place)) {
    output.committed.add_labels(labels_of(service->rows(charges_table)));
    return output;
  }
  if (const Database* database = find_in(ledger_.databases, place)) {
    output.committed.add_labels(labels_of(database->rows(place)));
    for (const auto& [name, writes] : database->prepared()) {
      for (const Statement& write : writes) output.undecided.add({.label = label_of(write.row)});
    }
    return output;
  }
  for (const auto& [name, flow] : ledger_.flows) {
    if (flow.output != place) continue;
    if (const Database* database = find_in(ledger_.databases, flow.database)) {
      output.undecided.add_labels(labels_of(database->rows(outbox_table(place))));
    }
    output.committed.add_labels(read_file_sink(ledger_.disks.at(name), place, true));
    output.undecided.add_labels(read_file_sink(ledger_.disks.at(name), place, false));
  }
  const std::vector<Offset>& watermarks = high_watermarks(place);
  for (std::size_t index = 0; index < watermarks.size(); ++index) {
    const RecordList* log = watermarks[index].known() ? leaders_logs(place)[index] : nullptr;
    output.known = output.known && log != nullptr;
    output.is_thinned |=
        observer_.is_live() && watermarks[index].value >= 2 * ReplicaLog::newest_kept;
    if (log == nullptr) continue;
    for (const ListedRecord& record : log->records()) {
      if (record.status == TransactionStatus::aborted) continue;
      (record.is_committed(watermarks[index]) ? output.committed : output.undecided).add(record);
    }
  }
  return output;
}

// Where a reader must pass it. It need not be handed a record that compaction has replaced.
std::vector<Copy> Judge::places_to_read(const SentRecord& record, bool even_compacted) {
  Copies found = copies(record);
  for (const Copy& copy : found.cleaned) {
    if (even_compacted || copy.state == Copy::State::expired) found.in_logs.push_back(copy);
  }
  return found.in_logs;
}

// Whether the application has finished with this record, so that missing output will never come.
bool Judge::has_passed(const NodeName& application, const SentRecord& record) {
  const Positions& done = ledger_.flows.at(application).done;
  const bool was_read = ledger_.read.at(application).records.count(record.label) > 0;
  return std::ranges::any_of(places_to_read(record, was_read), [&](const Copy& place) {
    return done.contains(place.partition) && place.offset.value < done.at(place.partition);
  });
}

// Compaction takes nothing from a reader but this: it has a key's value, and the tombstone that is
// the key's last record is gone.
bool Judge::has_missed_deletion(const ConsumedRecords& consumed, const SentRecord& record) {
  if (!record.tombstone) return false;
  std::set<std::string> values;
  for (const auto& [id, other] : ledger_.records()) {
    if (other.topic != record.topic || other.key != record.key || other.tombstone) continue;
    if (other.sends.back().offset > record.sends.back().offset) return false;
    values.insert(other.label);
  }
  // A key may be deleted more than once, so what counts is the last thing that was read of it.
  for (const ListedRecord& read : consumed.records.records() | std::views::reverse) {
    if (read.label == record.label) return false;
    if (values.contains(read.label)) return true;
  }
  return false;
}

// A key keeps its order only while it stays in one partition. Empty if the record overtook none.
const std::string& Judge::overtaken_by(const NodeName& consumer, const SentRecord& record) {
  const auto [entry, is_new] = overtaken_.try_emplace(consumer);
  if (!is_new) return entry->second[record.label];
  const RecordList& read = ledger_.read.at(consumer).records;
  // For each producer and key: of the records sent so far, the one that was read last.
  std::map<std::pair<std::string, std::string>, const SentRecord*> latest;
  for (const auto& [id, each] : ledger_.records()) {
    if (each.topic != record.topic || !each.key || read.count(each.label) == 0) continue;
    const SentRecord*& earlier = latest[{each.sends.front().producer, *each.key}];
    if (earlier == nullptr || read.places_of(earlier->label)[0] < read.places_of(each.label)[0]) {
      earlier = &each;
    } else if (earlier->sends.back().partition != each.sends.back().partition) {
      entry->second[each.label] = earlier->label;
    }
  }
  return entry->second[record.label];
}

Reading Judge::reading_by(const NodeName& consumer, const SentRecord& record) {
  const ConsumedRecords& consumed = ledger_.read.at(consumer);
  Reading reading{consumer, consumed.records.count(record.label)};
  for (const auto& [other, theirs] : ledger_.read) {
    const bool together =
        !theirs.group.empty() && theirs.group == consumed.group && theirs.reads(record.topic);
    if (other == consumer || together) reading.times_in_group += theirs.records.count(record.label);
  }
  if (record.key) reading.overtook = overtaken_by(consumer, record);
  const bool missed_deletion = has_missed_deletion(consumed, record);
  const bool others_read_it = reading.times_in_group > reading.times;
  if (others_read_it || (reading.times > 0 && !missed_deletion)) return reading;
  for (const Copy& place : places_to_read(record, missed_deletion)) {
    if (missed_deletion && place.offset < record.sends.back().offset) continue;
    reading.passed |= std::ranges::any_of(consumed.gaps, [&](const ConsumedRecords::Gap& gap) {
      return gap.from <= place.offset && place.offset < gap.to && gap.partition == place.partition;
    });
  }
  return reading;
}

void Judge::ask_readers(RecordVerdict& record) {
  // A read is noted without its partition, so an offset at which another copy counts is left out.
  std::set<Offset> aborted = copies(record).aborted_offsets;
  for (const SendOutcome& send : record.sends) {
    if (send.transaction && send.transaction->told == Ending::aborted) aborted.insert(send.offset);
  }
  for (const Copy& copy : places_to_read(record, true)) aborted.erase(copy.offset);
  aborted.erase(Offset());

  for (const auto& [name, consumed] : ledger_.read) {
    if (!consumed.reads(record.topic)) continue;
    const RecordList& read = consumed.records;
    record.reads.emplace_back(name, read.count(record.label));
    for (const std::size_t place : read.places_of(record.label)) {
      if (aborted.contains(read.records()[place].offset)) add_once(record.readers_of_aborted, name);
    }
    if (!ledger_.flows.contains(name)) record.readings.push_back(reading_by(name, record));
  }
}

std::vector<Arrivals> Judge::arrivals(const SentRecord& record) {
  std::vector<Arrivals> all;
  for (const NodeName& name : ledger_.downstream_of(record.topic)) {
    const Flow& flow = ledger_.flows.at(name);
    // What one application of a chain has skipped never comes to the next.
    const std::string& from = ledger_.read.at(name).reads(record.topic) ? record.topic : flow.input;
    const auto before = std::ranges::find(all, from, &Arrivals::place);
    const bool never_comes = before != all.end() && before->passed;
    for (const std::string& place : {flow.database, flow.output, flow.service}) {
      if (place.empty()) continue;
      Arrivals& found = find_or_add(all, &Arrivals::place, {place, place == flow.service});
      const Output& seen = output(place);
      const Copies input = copies(record);
      found.known = seen.known && input.known && !flow.undecided.contains(record.label);
      found.inputs = std::ssize(input.in_logs) + std::ssize(input.cleaned);
      found.times =
          seen.committed.count(record.label) + std::ssize(copies({place, record.label}).cleaned);
      if (seen.is_thinned && found.times == 0) found.known &= observer_.is_asked_for(record.label);
      if (!found.known || found.times > 0 || seen.undecided.count(record.label) > 0) continue;
      found.passed |= never_comes || has_passed(name, {from, record.label});
      // A group gives a record to one member, even if its members do different work.
      for (const auto& [other, theirs] : ledger_.flows) {
        const ConsumedRecords& read = ledger_.read.at(other);
        if (read.group.empty() || read.group != ledger_.read.at(name).group) continue;
        if (contains(std::array{theirs.database, theirs.output, theirs.service}, place)) continue;
        if (read.records.count(record.label) == 0) continue;
        if (!has_passed(other, {from, record.label})) continue;
        found.passed = true;
        found.taken_by = other;
      }
    }
  }
  return all;
}

}  // namespace minikafka
