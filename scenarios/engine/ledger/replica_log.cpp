#include "scenarios/engine/ledger/replica_log.h"

#include "broker/base/topic_name.h"
#include "broker/log/log_store.h"
#include "scenarios/engine/script/script.h"

namespace minikafka {

std::string short_label(std::string_view label) {
  if (std::ssize(label) <= script_limits::label_bytes) return std::string(label);
  return fmt::format("{}~{:08x}", label.substr(0, script_limits::label_bytes - 9), crc32c(label));
}

std::vector<ListedRecord> ReplicaLog::refresh() {
  for (bool look = seen_.is_new(disk_.revision()); look;) {
    const std::string folder = partition_folder(partition_);
    LogFiles files(disk_, folder, Batch::header_size);
    segments_ = files.segments();
    forget_what_is_gone(files);
    read_on(files);
    look = files.missed_a_file && LogFiles(disk_, folder).segments() != segments_;
  }
  return std::exchange(forgotten_, {});
}

void ReplicaLog::forget_all() {
  batches_.clear();
  add_all(forgotten_, std::exchange(data_, {}).records());
  markers_ = {};
  open_.clear();
  kept_from_ = Offset(0);
}

void ReplicaLog::forget_what_is_gone(LogFiles& files) {
  while (!batches_.empty() && batches_.front().place.segment < segments_.front()) {  // (1)
    batches_.pop_front();
  }
  for (; !batches_.empty() && !batches_.back().is_in(files); batches_.pop_back()) {  // (2)
    const KnownBatch& last = batches_.back();
    const ProducerId producer = last.batch().producer_id();
    if (last.transaction_start.known()) {
      set_status(producer, open_[producer] = last.transaction_start, TransactionStatus::open);
    } else if (open_.contains(producer) && open_.at(producer) == last.batch().base_offset()) {
      open_.erase(producer);
    }
  }
  if (batches_.empty() || was_rewritten(files)) return forget_all();
  add_all(forgotten_, data_.keep_only(start(), next_offset()));
  markers_.keep_only(start(), next_offset());
  std::erase_if(open_, [&](const auto& open) {
    return open.second < start() &&
           !contains(data_.records() | std::views::transform(&ListedRecord::producer), open.first);
  });
}

// Compaction moves the last batch of an earlier segment, or removes it.
bool ReplicaLog::was_rewritten(LogFiles& files) const {
  const auto segment_of = [](const KnownBatch& known) { return known.place.segment; };
  for (auto next = batches_.begin(); segment_of(*next) != segment_of(batches_.back());) {
    next = std::ranges::upper_bound(batches_, segment_of(*next), {}, segment_of);
    if (!std::prev(next)->is_in(files)) return true;
  }
  return false;
}

// (3) Stops at the first batch that is not sound.
void ReplicaLog::read_on(LogFiles& files) {
  const std::int64_t kept = extent_ == Extent::tail ? 200 : newest_kept;
  if (extent_ == Extent::tail && files.end() - kept > next_offset()) {
    forget_all();
    kept_from_ = files.end() - kept;
  }
  if (!batches_.empty() && !batches_.back().is_in(files)) return;
  while (true) {
    const Bytes bytes = files.batch_from(next_offset());
    if (bytes.empty() || !Batch(bytes).intact()) return;
    batches_.push_back({files.position, bytes.substr(0, Batch::header_size)});
    Batch(bytes).is_control() ? add_marker(Batch(bytes)) : add_records(Batch(bytes));
    // The more records would have to be copied, the less often.
    const bool is_due = next_offset() - kept_from_ > 2 * kept + std::ssize(data_.records()) / 2;
    if (extent_ != Extent::whole && is_due) thin_out(next_offset() - kept);
  }
}

// In a coordinator's log, the last record of each key is its whole state.
void ReplicaLog::thin_out(Offset below) {
  const auto is_needed = [&](const ListedRecord& record) {
    if (!is_internal_topic(partition_.topic)) return is_asked_for_(record.label);
    return record.status == TransactionStatus::open || &record == data_.latest(record.label, below);
  };
  kept_from_ = below;
  while (batches_.front().batch().end_offset() <= below) batches_.pop_front();
  markers_.keep_only(below, next_offset());
  data_ = data_.only([&](const ListedRecord& record) {
    return record.offset >= below || (extent_ == Extent::thinned && is_needed(record));
  });
}

void ReplicaLog::add_records(Batch batch) {
  if (batch.is_transactional()) open_.try_emplace(batch.producer_id(), batch.base_offset());
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    if (record->offset < kept_from_) continue;
    ListedRecord listed{.offset = record->offset,
                        .epoch = batch.leader_epoch(),
                        .producer = batch.producer_id(),
                        .tombstone = !record->value};
    if (batch.is_transactional()) listed.status = TransactionStatus::open;
    if (is_internal_topic(partition_.topic)) {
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
    if (record.producer != producer || record.status == TransactionStatus::plain) continue;
    record.status = status;
  }
}

std::vector<ListedRecord> ReplicaLog::tail(std::size_t size) const {
  std::vector<ListedRecord> both;
  std::ranges::merge(last_of(data_.records(), size), last_of(markers_.records(), size),
                     std::back_inserter(both), {}, &ListedRecord::offset, &ListedRecord::offset);
  return {last_of(both, size).begin(), last_of(both, size).end()};
}

}  // namespace minikafka
