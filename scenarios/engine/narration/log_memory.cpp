#include "scenarios/engine/narration/log_memory.h"

#include "broker/log/log_events.h"
#include "broker/membership.h"
#include "common/records/record.h"
#include "common/records/summary.h"
#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {

void LogMemory::put(Records& records, Offset offset, std::string_view label) {
  constexpr std::size_t most_kept = 10'000;
  records[offset] = label;
  if (records.size() > most_kept) records.erase(records.begin());
}

void LogMemory::learn(const Event& event) {
  const auto note = [&](const TopicPartition& partition, BytesView batches) {
    Records& records = logs_[{event.node, partition}];
    for (const Batch batch : split_batches(batches)) {
      records.erase(records.lower_bound(batch.base_offset()), records.end());
      RecordReader reader(batch);
      while (const RecordView* record = reader.next()) {
        put(records, record->offset,
            batch.is_control() ? marker_name : record->value.value_or("null"));
      }
    }
  };
  const auto forget = [&](const TopicPartition& partition, Offset end) {
    Records& records = logs_[{event.node, partition}];
    records.erase(records.lower_bound(end), records.end());
  };
  if (const auto* loaded = event.as<LogLoaded>()) forget(loaded->partition, loaded->log_end);
  if (const auto* cut = event.as<Truncated>()) forget(cut->partition, cut->new_end);
  if (const auto* marker = event.as<MarkerWritten>()) {
    put(logs_[{event.node, marker->partition}], marker->offset, marker_name);
  }
  if (const auto* appended = event.as<Appended>()) note(appended->partition, appended->batch);
  if (const auto* copied = event.as<Replicated>()) note(copied->partition, copied->batches);
}

Labels LogMemory::between(const NodeName& broker, const TopicPartition& partition, Offset from,
                          Offset to) const {
  const auto log = logs_.find({broker, partition});
  Labels labels;
  for (Offset offset = from; log != logs_.end() && offset < to; offset = offset + 1) {
    const auto record = log->second.find(offset);
    if (record == log->second.end()) return {};
    labels.push_back(record->second);
  }
  return labels;
}

Labels LogMemory::records_in(const Event& event) const {
  if (const auto* moved = event.as<WatermarkMoved>()) {
    return between(event.node, moved->partition, moved->from, moved->to);
  }
  if (const auto* ack = event.as<AckDecided>()) {
    return between(event.node, ack->partition, ack->base_offset, ack->end_offset);
  }
  if (const auto* synced = event.as<LogSynced>()) {
    return between(event.node, synced->partition, synced->log_end - 1, synced->log_end);
  }
  return event.body->records();
}

Step LogMemory::step_of(const Event& event, Duration time, const Focus& focus) const {
  if (event.is<ControllerUnreachable>()) {  // Its address is for an operator's log.
    return {time, node_title(event.node), "gets no answer from the controller"};
  }
  const auto name_records = [&](const TopicPartition& partition, Offset from, Offset to) {
    return name_values(between(event.node, partition, from, to));
  };
  return {
      time, node_title(event.node),
      printable(event.body->sentence({focus.name_partitions, focus.on_replication, name_records})),
      event.is<FrameDropped, FrameHeld, FrameReleased, FrameRejected>()};
}

bool LogMemory::was_committed(const NodeName& broker, const TopicPartition& partition) {
  const Records& log = logs_[{broker, partition}];
  const Records& committed = committed_[partition];
  if (log.empty()) return false;
  const auto same = committed.find(log.rbegin()->first);
  return same != committed.end() && *same == *log.rbegin();
}

bool LogMemory::commit(const NodeName& broker, const WatermarkMoved& moved) {
  Records& committed = committed_[moved.partition];
  bool is_new = false;
  Offset offset = moved.from;
  for (const std::string& label : between(broker, moved.partition, moved.from, moved.to)) {
    is_new = is_new || committed[offset] != label;
    put(committed, offset, label);
    offset = offset + 1;
  }
  return is_new;
}

}  // namespace minikafka
