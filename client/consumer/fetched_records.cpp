#include "client/consumer/fetched_records.h"

#include "client/consumer/consumer_events.h"
#include "common/records/record.h"

namespace minikafka {
namespace {

std::optional<std::string> copy_of(NullableBytes bytes) {
  return bytes ? std::optional<std::string>(*bytes) : std::nullopt;
}

}  // namespace

FetchedRecords::FetchedRecords(TopicPartition partition, FetchResponse::Partition answer)
    : partition_(std::move(partition)),
      bytes_(std::move(answer.records.bytes)),
      aborted_(answer.aborted_transactions.value_or(std::vector<AbortedFilter::Aborted>())) {}

// A size limit may have cut the last batch short. It comes whole with the next fetch.
std::optional<Batch> FetchedRecords::next_batch() const {
  BytesView rest = BytesView(bytes_).substr(opened_bytes_);
  return take_batch(rest);
}

bool FetchedRecords::spent() const { return records_.empty() && !next_batch(); }

bool FetchedRecords::take(Position& position, std::size_t limit, std::vector<ConsumerRecord>& out,
                          Events& events) {
  while (out.size() < limit) {
    if (records_.empty()) {
      const std::optional<Batch> batch = next_batch();
      if (!batch) break;
      if (!open(*batch, position.offset, events)) return false;
      opened_bytes_ += batch->bytes().size();
      after_batch_ = {std::max(position.offset, batch->end_offset()), batch->leader_epoch()};
    }
    for (; !records_.empty() && out.size() < limit; records_.pop_front()) {
      out.push_back(std::move(records_.front()));
    }
    // The position is the next offset to hand out, which may be in the middle of this batch.
    position = after_batch_;
    if (!records_.empty()) position.offset = Offset(out.back().offset + 1);
  }
  return true;
}

bool FetchedRecords::open(Batch batch, Offset from, Events& events) {
  if (!batch.intact()) return false;
  if (aborted_.hides(batch)) {
    events.emit(AbortedBatchSkipped{partition_, events.keep(batch.bytes())});
    return true;
  }
  if (batch.is_control()) return true;
  RecordReader reader(batch);
  while (const RecordView* record = reader.next()) {
    if (record->offset < from) continue;  // A fetch from the middle of a batch brings all of it.
    ConsumerRecord& copy =
        records_.emplace_back(ConsumerRecord{partition_, record->offset.value, record->timestamp,
                                             copy_of(record->key), copy_of(record->value)});
    for (const HeaderView& header : record->headers) {
      copy.headers.push_back({std::string(header.key), copy_of(header.value)});
    }
  }
  if (!reader.ok()) records_.clear();
  return reader.ok();
}

}  // namespace minikafka
