// The verdict beyond one log: did each transaction end as one, and what did the applications make
// of each record? Output is read back from logs, files and books, and never taken on anyone's word.
#include "scenarios/engine/apps/books.h"
#include "scenarios/engine/apps/two_phase_sink.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

// Aborted stands for missing too, and open for whatever cannot be told yet.
Standing Judge::standing(const SentRecord& record, const SendOutcome& send) {
  const Copies found = copies(record);
  if (!found.known) return Standing::open;
  if (found.live() == 0) return Standing::aborted;
  for (const Evidence& seen : evidence(record.topic)) {
    if (seen.log == nullptr) continue;
    if (send.offset.known() && seen.partition.index == send.partition) {
      const ListedRecord* copy = seen.log->at(send.offset);
      return copy != nullptr && copy->label == record.label ? copy->standing : Standing::aborted;
    }
    // Without an offset, a copy can be this send's for certain only if there was no other.
    const ListedRecord* copy = seen.log->copies(record.label).first;
    if (copy != nullptr && record.sends.size() == 1) return copy->standing;
  }
  return Standing::open;
}

bool Judge::is_torn(const SentTransaction& transaction) {
  const auto [entry, is_new] = torn_.try_emplace(&transaction);
  if (!is_new) return entry->second;
  bool some_committed = false;
  bool some_undone = transaction.told == Ending::aborted;
  for (const auto& [place, send] : transaction.sends) {
    const SentRecord& record = ledger_.records()[place];
    const Standing found = standing(record, record.sends[send]);
    some_committed = some_committed || found == Standing::committed;
    some_undone = some_undone || found == Standing::aborted;
  }
  return entry->second = some_committed && some_undone;
}

bool Judge::is_torn(const SentRecord& record) {
  return std::ranges::any_of(record.sends, [&](const SendOutcome& send) {
    return send.transaction && is_torn(*send.transaction);
  });
}

const Judge::Output& Judge::output(const std::string& place) {
  const auto [entry, is_new] = outputs_.try_emplace(place);
  Output& output = entry->second;
  if (!is_new) return output;
  const auto add = [](RecordList& list, const std::vector<std::string>& labels) {
    for (const std::string& label : labels) list.add({.label = label});
  };
  if (ledger_.services.contains(place)) {
    add(output.committed, Books::read(ledger_.disks.at(place)).orders);
    return output;
  }
  for (const auto& [name, flow] : ledger_.flows) {
    if (flow.output != place) continue;
    add(output.committed, read_file_sink(ledger_.disks.at(name), place, true));
    add(output.undecided, read_file_sink(ledger_.disks.at(name), place, false));
  }
  for (Evidence& seen : evidence(place)) {
    const Offset watermark = high_watermark(seen);
    output.known = output.known && watermark.known();
    if (!watermark.known()) continue;
    for (const ListedRecord& record : seen.log->records()) {
      if (record.standing == Standing::aborted) continue;
      const bool committed = record.standing != Standing::open && record.offset < watermark;
      (committed ? output.committed : output.undecided).add(record);
    }
  }
  return output;
}

bool Judge::has_passed(const Flow& flow, const SentRecord& record) {
  return std::ranges::any_of(evidence(record.topic), [&](const Evidence& seen) {
    const ListedRecord* copy = seen.log != nullptr ? seen.log->copies(record.label).first : nullptr;
    const auto done = flow.done.find(seen.partition);
    return copy != nullptr && done != flow.done.end() && copy->offset.value < done->second;
  });
}

std::vector<Arrivals> Judge::arrivals(const SentRecord& record) {
  std::vector<Arrivals> all;
  for (const auto& [name, flow] : ledger_.flows) {
    if (flow.input != record.topic) continue;
    for (const std::string& place : {flow.output, flow.service}) {
      if (place.empty()) continue;
      auto found = std::ranges::find(all, place, &Arrivals::place);
      if (found == all.end()) found = all.insert(found, {place, place == flow.service});
      const Output& seen = output(place);
      const Copies input = copies(record);
      found->known = seen.known && input.known;
      found->times = seen.committed.copies(record.label).count;
      // A record that the input holds twice is its producer's doing, and is called duplicated.
      found->repeated = input.known && found->times > std::max<std::int64_t>(input.live(), 1);
      const bool missing = found->times == 0 && seen.undecided.copies(record.label).count == 0;
      found->skipped = found->skipped || (found->known && missing && has_passed(flow, record));
    }
  }
  return all;
}

}  // namespace minikafka
