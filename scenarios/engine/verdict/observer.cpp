#include "scenarios/engine/verdict/observer.h"

#include "broker/base/topic_name.h"
#include "broker/log/log_store.h"
#include "common/records/marker.h"
#include "common/records/record.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

void ReplicaLog::refresh(const Disk& disk, const TopicPartition& partition) {
  const std::string folder = partition_folder(partition);
  std::vector<std::string> segments;
  for (const std::string& name : disk.list(folder)) {
    if (name.ends_with(".log")) segments.push_back(folder + "/" + name);
  }
  if (!still_there(disk, segments)) *this = {};
  if (segments.empty()) return;

  first_segment_ = segments.front();
  for (const std::string& path : segments) {
    if (path < segment_) continue;
    const std::unique_ptr<const File> file = disk.open_to_read(path);
    if (!file || !read_segment(*file, path)) return;
  }
  // A log that retention has emptied ends where its segment's name says that it starts.
  if (header_.empty()) end_ = Offset(std::atoll(segments.back().c_str() + folder.size() + 1));
}

// Truncation, a loss of power and retention all take away what was read.
bool ReplicaLog::still_there(const Disk& disk, const std::vector<std::string>& segments) const {
  if (header_.empty() || segments.empty() || segments.front() != first_segment_) return false;
  const std::unique_ptr<const File> file = disk.open_to_read(segment_);
  return file && file->size() >= position_ + Batch(header_).size() &&
         file->read(position_, Batch::header_size) == header_;
}

bool ReplicaLog::read_segment(const File& file, const std::string& path) {
  std::int64_t position = path == segment_ ? position_ + Batch(header_).size() : 0;
  while (position < file.size()) {
    const Bytes header = file.read(position, Batch::header_size);
    if (header.size() < Batch::header_size) return false;
    const std::int64_t size = Batch(header).size();
    if (size < std::ssize(header) || size > file.size() - position) return false;
    const Bytes bytes = file.read(position, size);
    if (std::ssize(bytes) < size || !Batch(bytes).intact()) return false;

    read_batch(Batch(bytes));
    segment_ = path;
    position_ = position;
    header_ = header;
    position += size;
  }
  return true;
}

void ReplicaLog::read_batch(Batch batch) {
  end_ = batch.end_offset();
  if (batch.is_control()) {
    if (const std::optional<Marker> marker = read_marker(batch)) {
      end_transaction(batch, marker->commit);
    }
    return;
  }
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    ListedRecord listed{record->offset, batch.leader_epoch()};
    // Other programs' values may be huge, and no label can equal one that is.
    listed.label = record->value.value_or("null").substr(0, script_limits::label_bytes + 1);
    if (batch.first_sequence().known()) {
      listed.sequence = advance(batch.first_sequence(), record->offset - batch.base_offset());
    }
    if (batch.is_transactional()) {
      listed.status = TransactionStatus::open;
      open_[batch.producer_id()].push_back(data_.records().size());
    }
    data_.add(std::move(listed));
  }
}

void ReplicaLog::end_transaction(Batch marker, bool commit) {
  markers_.push_back({marker.base_offset(), marker.leader_epoch(), commit ? "commit" : "abort",
                      commit ? TransactionStatus::commit_marker : TransactionStatus::abort_marker});
  for (const std::size_t place : open_[marker.producer_id()]) {
    data_.set_status(place, commit ? TransactionStatus::committed : TransactionStatus::aborted);
  }
  open_.erase(marker.producer_id());
}

std::vector<ListedRecord> ReplicaLog::tail(std::ptrdiff_t size) const {
  std::vector<ListedRecord> tail;
  for (const std::vector<ListedRecord>* list : {&data_.records(), &markers_}) {
    tail.insert(tail.end(), list->end() - std::min(size, std::ssize(*list)), list->end());
  }
  std::ranges::sort(tail, {}, &ListedRecord::offset);
  tail.erase(tail.begin(), tail.end() - std::min(size, std::ssize(tail)));
  return tail;
}

std::vector<TopicPartition> Observer::partitions() {
  std::vector<TopicPartition> all;
  for (const auto& [name, topic] : stage_.decisions().topics) {
    if (is_internal_topic(name)) continue;
    for (std::int32_t i = 0; i < std::ssize(topic.partitions); ++i) all.push_back({name, i});
  }
  return all;
}

std::vector<TopicPartition> Observer::partitions(const std::string& topic) {
  std::vector<TopicPartition> all;
  for (TopicPartition name{topic, 0}; decided(name); ++name.index) all.push_back(name);
  return all;
}

std::optional<PartitionState> Observer::decided(const TopicPartition& partition) {
  const PartitionState* state = stage_.decisions().partition(partition);
  return state != nullptr ? std::optional(*state) : std::nullopt;
}

BrokerId Observer::leader(const TopicPartition& partition) {
  const PartitionState* state = stage_.decisions().partition(partition);
  return state != nullptr ? state->leader : BrokerId{};
}

std::optional<BrokerBelief> Observer::ask_leader(const TopicPartition& partition) {
  const BrokerId broker = leader(partition);
  if (!broker.known()) return std::nullopt;
  std::optional<BrokerBelief> belief = stage_.ask(broker, partition);
  if (belief && belief->leader == broker && belief->high_watermark.known()) return belief;
  return std::nullopt;
}

const ReplicaLog& Observer::log(const TopicPartition& partition, BrokerId broker) {
  ReplicaLog& log = logs_[{partition, broker}];
  log.refresh(stage_.disk(broker), partition);
  return log;
}

Snapshot Observer::snapshot() {
  constexpr std::ptrdiff_t tail_size = 16;
  Snapshot snapshot{.controller = stage_.state(controller_name), .links = stage_.faults().links()};
  for (const TopicPartition& name : partitions()) {
    Snapshot::Partition partition{name, decided(name).value_or(PartitionState{})};
    for (const BrokerId broker : partition.decided.replicas) {
      const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
      const bool thinks_it_leads = belief && belief->leader == broker;
      if (thinks_it_leads && broker == partition.decided.leader) {
        partition.high_watermark = belief->high_watermark;
        partition.last_stable_offset = belief->last_stable_offset;
      }
      const ReplicaLog& replica = log(name, broker);
      partition.replicas.push_back({broker, stage_.state(node_name(broker)), thinks_it_leads,
                                    replica.end(), replica.tail(tail_size)});
    }
    snapshot.partitions.push_back(std::move(partition));
  }
  return snapshot;
}

}  // namespace minikafka
