// splitting.cpp: an entry of a live cluster's ledger is split when its records' fates part.
//
// That happens at the end of what an election has kept, at the log's start, at the high watermark,
// and wherever compaction has been.
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {

// The entry keeps its first `count` records, which take that many `offsets`. Returns the rest.
RecordId LiveRecords::split(RecordId id, std::int64_t count, std::int64_t offsets) {
  SentRecord& first = *entry(id);
  const RecordId rest_id =
      first.trace->folded ? ledger_.last_id_ = ledger_.last_id_ + 1 : id + count;
  SentRecord& rest = ledger_.records_[rest_id] = first;
  rest.trace = std::make_shared<Trace>(*first.trace);
  first.count = count;
  rest.count -= count;
  for (Place& place : first.trace->places) place.end = std::min(place.end, place.offset + offsets);
  for (Place& place : rest.trace->places) {
    place.offset = std::min(place.end - 1, place.offset + offsets);
  }
  SendOutcome& send = rest.sends[0];
  if (send.offset.known()) send.offset = send.offset + offsets;
  if (send.transaction) send.transaction->sends.push_back({rest_id});
  if (std::vector<Trace::Name>& names = rest.trace->names; !names.empty()) {
    names.erase(names.begin(), std::next(names.begin(), count));
    first.trace->names.resize(count);
    relabel(rest);
  }
  ++entered_;
  return rest_id;
}

void LiveRecords::split_where_fates_differ(RecordId id) {
  const SentRecord& record = *entry(id);
  for (const Place& place : record.trace->places) {
    const Partition& partition = partitions[{record.topic, place.partition}];
    const auto standing = [&](std::int64_t offset) {
      const std::optional<Copy::State> state = partition.state_of(place, Offset(offset));
      return std::pair(state,
                       state == Copy::State::in_log && offset < partition.high_watermark.value);
    };
    const std::int64_t from = place.offset.value;
    const std::int64_t span = place.end - place.offset;
    if (record.count == 1 || standing(from) == standing(from + span - 1)) continue;
    const std::int64_t offsets =
        first_failing(0, span, [&](auto i) { return standing(from + i) == standing(from); });
    if (span != record.count) {
      doubts[record.topic] = "some counts are estimates, since old records were folded with gaps";
    }
    split(id, std::max<std::int64_t>(1, record.count * offsets / span), offsets);
  }
}

// Returns whether the log's start has moved.
bool LiveRecords::note_cleaning(const TopicPartition& name, LogFiles& leader) {
  Partition& partition = partitions[name];
  const Offset start = std::exchange(partition.start, leader.start());
  const Offset compacted = std::exchange(partition.compacted_below, leader.compacted_below());
  partition.log.expire_below(partition.start);
  if (compacted != partition.compacted_below) note_compaction(name, leader);
  return start != partition.start;
}

// Of many records in one entry, only the number that are left is noted.
void LiveRecords::note_compaction(const TopicPartition& name, LogFiles& leader) {
  const Partition& partition = partitions[name];
  for (auto& [id, record] : ledger_.records_) {
    if (record.topic != name.topic || !record.trace) continue;
    for (std::size_t i = 0; i < record.trace->places.size(); ++i) {
      Place& place = record.trace->places[i];
      const Offset end = std::min(place.end, partition.compacted_below);
      if (place.partition != name.index || place.compacted || end <= place.offset ||
          place.offset < partition.start || !partition.log.has(place.offset, place.epoch)) {
        continue;
      }
      const std::int64_t left = leader.count_records(place.offset, end) + (place.end - end);
      place.compacted = left == 0;
      if (left == 0 || left >= record.count) continue;
      record.trace->folded = true;
      record.trace->names.clear();
      relabel(record);
      const std::vector<Place> places = record.trace->places;
      Trace& gone = *entry(split(id, left, 0))->trace;
      record.trace->places = places;
      gone.places[i].compacted = true;
    }
  }
}

}  // namespace minikafka
