#include "scenarios/engine/ledger/replica_log.h"

#include <ranges>

#include "broker/base/topic_name.h"
#include "broker/log/log_store.h"
#include "scenarios/engine/ledger/log_files.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {
namespace {

constexpr std::int64_t records_in_tail = 200;

// Nothing unless a whole batch starts there. The broker may be in the middle of a write.
std::optional<Bytes> header_at(const File& file, std::int64_t position) {
  Bytes header = file.read(position, Batch::header_size);
  if (header.size() < Batch::header_size) return std::nullopt;
  const std::int64_t size = Batch(header).size();
  if (size < std::ssize(header) || size > file.size() - position) return std::nullopt;
  return header;
}

}  // namespace

std::string short_label(std::string_view label) {
  if (std::ssize(label) <= script_limits::label_bytes) return std::string(label);
  return fmt::format("{}~{:08x}", label.substr(0, script_limits::label_bytes - 9), crc32c(label));
}

ReplicaLog::ReplicaLog(const Disk& disk, const TopicPartition& partition, const LabelFinder& find)
    : disk_(disk),
      folder_(partition_folder(partition)),
      is_internal_(is_internal_topic(partition.topic)),
      find_(find) {}

std::unique_ptr<const File> ReplicaLog::open(Offset segment) const {
  return disk_.open_to_read(log_file_name(folder_, segment, ".log"));
}

std::vector<ListedRecord> ReplicaLog::refresh(Extent extent) {
  const bool whole = extent == Extent::whole;
  // While somebody also asks for the whole log, it would only have to be read again.
  const bool is_long =
      !std::exchange(wanted_whole_, whole) && std::ssize(data_.records()) > 10 * records_in_tail;
  if (whole && folded_below_.known()) {
    forget_all();
  } else if (!seen_.is_new(disk_.revision())) {
    return {};
  }
  // A real broker may delete a segment just as it is read. The files are then looked at again.
  std::vector<Offset> listed = log_file_offsets(disk_, folder_, ".log");
  do {
    segments_ = listed;
    forget_what_is_gone();
    if (read_from(!whole && (is_long || is_far_behind()) ? fold() : next_place())) break;
    listed = log_file_offsets(disk_, folder_, ".log");
  } while (listed != segments_);

  start_ = segments_.empty() ? Offset(0) : segments_.front();
  // The newest segment may be empty. Then the log ends where its name says that it starts.
  end_ = segments_.empty() ? Offset(0) : segments_.back();
  if (!batches_.empty()) end_ = std::max(end_, batches_.back().batch().end_offset());
  return std::exchange(forgotten_, {});
}

void ReplicaLog::forget_all() {
  batches_.clear();
  data_.keep_only({}, {}, forgotten_);
  markers_ = {};
  open_.clear();
  folded_below_ = {};
}

void ReplicaLog::forget_what_is_gone() {
  if (segments_.empty()) return forget_all();
  while (!batches_.empty() && batches_.front().place.segment < segments_.front()) {  // (1)
    batches_.pop_front();
  }
  for (; !batches_.empty() && !is_in_place(batches_.back()); batches_.pop_back()) {  // (2)
    const KnownBatch& last = batches_.back();
    const ProducerId producer = last.batch().producer_id();
    if (last.transaction_start.known()) {
      set_status(producer, open_[producer] = last.transaction_start, TransactionStatus::open);
    } else if (open_.contains(producer) && open_.at(producer) == last.batch().base_offset()) {
      open_.erase(producer);
    }
  }
  if (batches_.empty() || was_rewritten()) return forget_all();
  const Offset end = batches_.back().batch().end_offset();
  std::vector<ListedRecord> markers_gone;
  data_.keep_only(segments_.front(), end, forgotten_);
  markers_.keep_only(segments_.front(), end, markers_gone);
  std::erase_if(open_, [&](const auto& open) {
    return open.second < segments_.front() &&
           !contains(data_.records() | std::views::transform(&ListedRecord::producer), open.first);
  });
}

// Compaction makes an earlier segment shorter, or joins it to the one before.
bool ReplicaLog::was_rewritten() const {
  const auto segment_of = [](const KnownBatch& known) { return known.place.segment; };
  for (auto first = batches_.begin(); segment_of(*first) != segment_of(batches_.back());) {
    const auto next = std::ranges::upper_bound(batches_, segment_of(*first), {}, segment_of);
    const std::unique_ptr<const File> file = open(segment_of(*first));
    if (!file || file->size() != std::prev(next)->after().position) return true;
    first = next;
  }
  return false;
}

bool ReplicaLog::is_in_place(const KnownBatch& known) const {
  const std::unique_ptr<const File> file = open(known.place.segment);
  return file && header_at(*file, known.place.position) == known.header;
}

ReplicaLog::Place ReplicaLog::next_place() const {
  return batches_.empty() ? Place{} : batches_.back().after();
}

bool ReplicaLog::is_far_behind() const {
  constexpr std::int64_t most_unread_bytes = 256 << 10;
  std::int64_t unread = -next_place().position;
  for (const Offset segment : segments_) {
    const auto file = segment >= next_place().segment ? open(segment) : nullptr;
    if (file) unread += file->size();
  }
  return unread > most_unread_bytes;
}

// Forgets all, and returns where the tail starts. Only headers are read on the way there.
ReplicaLog::Place ReplicaLog::fold() {
  forget_all();
  LogFiles files(disk_, folder_);
  const Offset first = files.end() - records_in_tail;
  if (first <= Offset(0) || !files.header_from(first)) return {};
  folded_below_ = first;
  return {files.segment, files.position};
}

// (3) Stops at the first batch that is not sound. Returns false if a file has gone.
bool ReplicaLog::read_from(Place place) {
  for (const Offset segment : segments_) {
    if (segment < place.segment) continue;
    if (segment > place.segment) place = {segment, 0};
    const std::unique_ptr<const File> file = open(segment);
    if (!file) return false;
    for (; place.position < file->size(); place = batches_.back().after()) {
      std::optional<Bytes> header = header_at(*file, place.position);
      if (!header) return true;
      const Bytes bytes = file->read(place.position, Batch(*header).size());
      // A broker may have cut the file since its header was read.
      if (!bytes.starts_with(*header) || std::ssize(bytes) < Batch(bytes).size()) return true;
      if (!Batch(bytes).intact()) return true;
      batches_.push_back({place, std::move(*header)});
      Batch(bytes).is_control() ? add_marker(Batch(bytes)) : add_records(Batch(bytes));
    }
  }
  return true;
}

void ReplicaLog::add_records(Batch batch) {
  if (batch.is_transactional()) open_.try_emplace(batch.producer_id(), batch.base_offset());
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    if (record->offset < folded_below_) continue;
    ListedRecord listed{.offset = record->offset,
                        .epoch = batch.leader_epoch(),
                        .producer = batch.producer_id(),
                        .tombstone = !record->value};
    if (batch.is_transactional()) listed.status = TransactionStatus::open;
    if (is_internal_) {
      listed.label = record->key.value_or("");
      listed.value = record->value.value_or("");
      data_.add(std::move(listed));
      continue;
    }
    if (record->key) listed.key = short_label(*record->key);
    if (batch.first_sequence().known()) {
      listed.sequence = advance(batch.first_sequence(), record->offset - batch.base_offset());
    }
    for (std::string& label : labels_of(*record, find_)) {
      listed.label = std::move(label);
      data_.add(listed);
    }
  }
}

void ReplicaLog::add_marker(Batch batch) {
  using enum TransactionStatus;
  const std::optional<Marker> marker = read_marker(batch);
  if (!marker) return;
  markers_.add({batch.base_offset(), batch.leader_epoch(), marker->commit ? "commit" : "abort",
                marker->commit ? commit_marker : abort_marker});
  const auto ended = open_.extract(batch.producer_id());
  if (!ended) return;
  batches_.back().transaction_start = ended.mapped();
  set_status(batch.producer_id(), ended.mapped(), marker->commit ? committed : aborted);
}

void ReplicaLog::set_status(ProducerId producer, Offset from, TransactionStatus status) {
  for (ListedRecord& record : data_.from(from)) {
    if (record.producer == producer && record.status != TransactionStatus::plain) {
      record.status = status;
    }
  }
}

std::vector<ListedRecord> ReplicaLog::tail(std::size_t size) const {
  const auto last = [size](const std::vector<ListedRecord>& records) {
    return std::span(records).last(std::min(size, records.size()));
  };
  std::vector<ListedRecord> both;
  std::ranges::merge(last(data_.records()), last(markers_.records()), std::back_inserter(both), {},
                     &ListedRecord::offset, &ListedRecord::offset);
  return {last(both).begin(), last(both).end()};
}

}  // namespace minikafka
