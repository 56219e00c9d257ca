// The application's side of the fetcher. The brokers' side is in fetcher_requests.cpp.
#include "client/consumer/fetcher.h"

#include "client/consumer/consumer_events.h"

namespace minikafka {

Fetcher::Fetcher(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
                 Hooks hooks)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      hooks_(std::move(hooks)),
      timer_(runtime.clock) {}

void Fetcher::assign(const std::vector<TopicPartition>& partitions) {
  const auto before = std::exchange(readings_, {});
  for (const TopicPartition& partition : partitions) {
    metadata_.track(partition.topic);
    const auto kept = before.find(partition);
    readings_[partition] = kept != before.end() ? kept->second : std::make_shared<Reading>();
  }
  wake();
}

std::vector<TopicPartition> Fetcher::assignment() const {
  std::vector<TopicPartition> partitions;
  for (const auto& [partition, reading] : readings_) partitions.push_back(partition);
  return partitions;
}

Offset Fetcher::position(const TopicPartition& partition) const {
  const auto found = readings_.find(partition);
  const bool known = found != readings_.end() && found->second->phase == Phase::reading;
  return known ? found->second->position.offset : Offset{};
}

Positions Fetcher::positions() const {
  Positions known;
  for (const auto& [partition, reading] : readings_) {
    if (reading->phase == Phase::reading) known[partition] = reading->position.offset.value;
  }
  return known;
}

ReadMarks Fetcher::read_marks() const {
  ReadMarks marks;
  for (const auto& [partition, reading] : readings_) {
    marks[partition] = {reading->mark().offset.value, reading->mark().epoch.value};
  }
  return marks;
}

void Fetcher::seek(const TopicPartition& partition, Position position) {
  const auto found = readings_.find(partition);
  if (found == readings_.end()) return;
  const Reading& old = *found->second;
  const Offset began = old.began.known() ? old.began : position.offset;
  found->second = std::make_shared<Reading>(Reading{Phase::reading, position, began, old.mark()});
  wake();
}

void Fetcher::forget_positions() {
  for (auto& [partition, reading] : readings_) {
    reading = std::make_shared<Reading>(Reading{.began = reading->began});
  }
  wake();
}

bool Fetcher::has_news() const {
  return std::ranges::any_of(readings_, [](const auto& entry) {
    return entry.second->fetched || entry.second->error != ErrorCode::none;
  });
}

Result<std::vector<ConsumerRecord>> Fetcher::take() {
  std::vector<ConsumerRecord> records;
  // Each poll begins after the partition that filled the last, so that none is starved.
  auto next = readings_.upper_bound(last_taken_);
  for (std::size_t left = readings_.size(); left > 0; --left, ++next) {
    if (next == readings_.end()) next = readings_.begin();
    const ErrorCode error = take_from(next->first, *next->second, records);
    if (error != ErrorCode::none) return error;
    if (records.size() < config_.max_poll_records) continue;
    last_taken_ = next->first;
    break;
  }
  return records;
}

ErrorCode Fetcher::take_from(const TopicPartition& partition, Reading& reading,
                             std::vector<ConsumerRecord>& out) {
  if (reading.fetched) {
    const std::size_t first = out.size();
    const bool intact =
        reading.fetched->take(reading.position, config_.max_poll_records, out, runtime_.events);
    if (out.size() > first && runtime_.events.traced()) {
      RecordsConsumed event{partition, Offset(out[first].offset), reading.position.offset};
      for (std::size_t i = first; i < out.size(); ++i) {
        event.values.push_back(out[i].value.value_or("null"));
      }
      runtime_.events.emit(std::move(event));
    }
    if (!intact) reading.error = ErrorCode::corrupt_message;
    if (!intact || reading.fetched->spent()) {
      reading.fetched.reset();
      wake();
    }
  }
  // Positions have moved past the records in hand, so an error must wait for a poll without any.
  if (reading.error == ErrorCode::none || !out.empty()) return ErrorCode::none;
  reading.retry_at = runtime_.clock.now() + config_.retry_backoff.longest;
  wake();
  return std::exchange(reading.error, ErrorCode::none);
}

}  // namespace minikafka
