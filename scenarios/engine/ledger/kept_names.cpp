// kept_names.cpp: of which folded records does a live cluster keep the key and the value?
//
// Of the latest ones, so that a condition can name them. And of those that went wrong, since no
// leader's log may have them: the first and the last, if they are too many. Under load a batch is
// entered without its names, so those are read from a replica, while one still has them.
#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {

void relabel(SentRecord& record) {
  const std::vector<Trace::Name>& names = record.trace->names;
  record.label = names.empty() ? unnamed_label : names[0].label;
  record.key = names.empty() ? std::nullopt : names[0].key;
}

// Of a long entry, only those at its ends. Returns how many it has looked for.
std::int64_t LiveRecords::find_names(RecordId id) {
  constexpr std::int64_t most = 10'000;
  SentRecord& record = *entry(id);
  record.trace->searched = true;
  const std::vector<Place>& places = record.trace->places;
  if (places.empty() || places.back().end - places.back().offset != record.count) return 0;
  if (record.count > 2 * most) {
    const std::int64_t middle = record.count - 2 * most;
    const RecordId last = split(split(id, most, most), middle, middle);
    return find_names(id) + find_names(last);
  }
  const Place& place = places.back();
  std::vector<Trace::Name>& names = record.trace->names;
  for (const BrokerId broker : replicas_holding(record.topic, place)) {
    LogFiles& log = files({record.topic, place.partition}, broker);
    for (Offset next = place.offset; next.known() && next < place.end;) {
      next = log.read_batch(next, [&](Batch batch, const RecordView& found) {
        if (found.offset >= place.end || batch.leader_epoch() != place.epoch) return;
        names.push_back(Trace::name_of(found));
      });
    }
    if (std::ssize(names) == record.count) break;
    names.clear();
  }
  relabel(record);
  return record.count;
}

// Keeps as many of the first and of the last entries' names as fit.
void LiveRecords::drop_names(std::vector<RecordId> oldest_first, std::int64_t first_bytes,
                             std::int64_t last_bytes) {
  const auto size_of = [&](RecordId id) {
    std::size_t bytes = 4000;  // So that they are few as well, since each takes time to judge.
    for (const Trace::Name& name : entry(id)->trace->names) {
      bytes += sizeof name + name.label.size() + name.key.value_or("").size();
      for (const auto& tried : name.tries) bytes += 2 * sizeof(Try) / tried->entries.size();
    }
    return static_cast<std::int64_t>(bytes);
  };
  std::erase_if(oldest_first, [&](RecordId id) { return entry(id)->trace->names.empty(); });
  while (!oldest_first.empty() && last_bytes > 0) {
    last_bytes -= size_of(oldest_first.back());
    oldest_first.pop_back();
  }
  for (const RecordId id : oldest_first) {
    if (first_bytes > 0) {
      first_bytes -= size_of(id);
    } else {
      entry(id)->trace->names = std::vector<Trace::Name>();
      relabel(*entry(id));
    }
  }
}

void LiveRecords::keep_names(std::vector<RecordId> right, std::vector<RecordId> wrong) {
  const auto first_sent = [&](RecordId id) {
    const Trace& trace = *entry(id)->trace;
    return std::tuple(trace.tries[0]->time, trace.first_offset(), id);
  };
  std::ranges::sort(right, {}, first_sent);
  std::ranges::sort(wrong, {}, first_sent);
  drop_names(right, 0, 8 << 20);

  // From both ends, and only so many at a time that no client has to wait.
  std::int64_t left = 30'000;
  for (std::size_t i = 0; i < wrong.size(); ++i) {
    const RecordId id = wrong[i % 2 == 0 ? wrong.size() - 1 - i / 2 : i / 2];
    Trace& trace = *entry(id)->trace;
    trace.searched = trace.searched || !trace.names.empty();
    if (!trace.searched && left > 0) left -= find_names(id);
  }
  if (left <= 0) next_folding_ = {};
  drop_names(wrong, 12 << 20, 12 << 20);
}

}  // namespace minikafka
