// What the fetcher asks the brokers, and what it makes of their answers.
#include "client/consumer/consumer_events.h"
#include "client/consumer/fetcher.h"
#include "common/protocol/partition_lists.h"

namespace minikafka {

void Fetcher::wake() {
  timer_.start_no_later_than(0us, [this] { run(); });
}

void Fetcher::run() {
  find_starts();
  struct Work {
    Asked to_reset;
    Asked to_fetch;
    bool unread = false;
  };
  std::map<BrokerId, Work> work_for;
  const Time now = runtime_.clock.now();
  for (const auto& [partition, reading] : readings_) {
    Work& work = work_for[metadata_.leader(partition).id];
    work.unread |= reading->fetched != nullptr;
    if (reading->in_flight || reading->fetched || reading->error != ErrorCode::none) continue;
    if (reading->retry_at > now) {
      timer_.start_no_later_than(reading->retry_at - now, [this] { run(); });
    } else if (reading->phase == Phase::resetting) {
      work.to_reset[partition] = reading;
    } else if (reading->phase == Phase::reading) {
      work.to_fetch[partition] = reading;
    }
  }
  for (const auto& [broker, work] : work_for) {
    // A fetch for only the idle partitions would wait at the broker, and hold up the busy ones.
    const bool fetches = !work.to_fetch.empty() && !work.unread;
    if (busy_.contains(broker) || (work.to_reset.empty() && !fetches)) continue;
    Channel* channel = metadata_.reach({broker});
    if (channel == nullptr) continue;
    busy_.insert(broker);
    work.to_reset.empty() ? fetch(broker, *channel, work.to_fetch)
                          : list_offsets(broker, *channel, work.to_reset);
  }
}

void Fetcher::find_starts() {
  std::vector<TopicPartition> fresh;
  Asked asked;
  for (const auto& [partition, reading] : readings_) {
    if (reading->error != ErrorCode::none || reading->retry_at > runtime_.clock.now()) continue;
    const ErrorCode topic_error = metadata_.track(partition.topic).error;
    if (topic_error != ErrorCode::none && !is_retriable(topic_error)) {
      on_error(partition, *reading, topic_error);
    } else if (reading->phase == Phase::fresh) {
      reading->phase = Phase::asking_group;
      fresh.push_back(partition);
      asked[partition] = reading;
    }
  }
  if (fresh.empty()) return;
  hooks_.find_committed(fresh, [this, asked](const Result<Committed>& committed) {
    for (const auto& [partition, weak] : asked) {
      if (const auto reading = weak.lock()) on_committed(partition, *reading, committed);
    }
    wake();
  });
}

void Fetcher::on_committed(const TopicPartition& partition, Reading& reading,
                           const Result<Committed>& committed) {
  if (!committed) {
    reading.phase = Phase::fresh;
    return on_error(partition, reading, committed.error());
  }
  if (const auto found = committed->find(partition); found != committed->end()) {
    runtime_.events.emit(StartedAtCommit{partition, found->second.offset});
    // The first fetch carries the committed epoch, so the leader checks it: see on_diverged().
    return seek(partition, found->second);
  }
  // After a rewind, auto.offset.reset=latest would skip all that has been read since.
  reading.began.known() ? seek(partition, {reading.began}) : reset(reading);
}

void Fetcher::reset(Reading& reading) {
  if (config_.reset_to) {
    reading.phase = Phase::resetting;
    return;
  }
  if (reading.phase == Phase::asking_group) reading.phase = Phase::fresh;
  reading.error = ErrorCode::offset_out_of_range;
  hooks_.on_available();
}

void Fetcher::list_offsets(BrokerId broker, Channel& channel, const Asked& asked) {
  ListOffsetsRequest request{config_.fetch.isolation};
  for (const auto& [partition, reading] : asked) {
    reading.lock()->in_flight = true;
    add_partition(request.topics, partition.topic,
                  {partition.index, metadata_.leader(partition).epoch, *config_.reset_to});
  }
  channel.call(std::move(request), config_.request_timeout, [=, this](const auto& response) {
    finish_request(broker, asked, [&](const TopicPartition& partition, Reading& reading) {
      const auto answer = entry_for(response, partition);
      if (answer.error != ErrorCode::none) return on_error(partition, reading, answer.error);
      if (reading.position.offset.known()) {
        runtime_.events.emit(PositionReset{partition, reading.position.offset, answer.offset});
      }
      reading = {Phase::reading, {answer.offset}, answer.offset};
    });
  });
}

void Fetcher::fetch(BrokerId broker, Channel& channel, const Asked& asked) {
  FetchRequest request = config_.fetch;
  for (const auto& [partition, weak] : asked) {
    Reading& reading = *weak.lock();
    reading.in_flight = true;
    add_partition(request.topics, partition.topic,
                  {partition.index, metadata_.leader(partition).epoch, reading.position.offset,
                   reading.position.epoch, config_.max_partition_fetch_bytes});
  }
  const Duration timeout = config_.request_timeout + std::chrono::milliseconds(request.max_wait_ms);
  channel.call(std::move(request), timeout, [=, this](const auto& response) {
    finish_request(broker, asked, [&](const TopicPartition& partition, Reading& reading) {
      on_fetched(partition, reading, entry_for(response, partition));
    });
  });
}

void Fetcher::finish_request(BrokerId broker, const Asked& asked,
                             const std::function<void(const TopicPartition&, Reading&)>& handle) {
  busy_.erase(broker);
  for (const auto& [partition, weak] : asked) {
    const std::shared_ptr<Reading> reading = weak.lock();
    if (!reading) continue;
    reading->in_flight = false;
    handle(partition, *reading);
  }
  wake();
}

void Fetcher::on_fetched(const TopicPartition& partition, Reading& reading,
                         FetchResponse::Partition answer) {
  if (answer.error == ErrorCode::offset_out_of_range) return on_out_of_range(partition, reading);
  if (answer.error != ErrorCode::none) return on_error(partition, reading, answer.error);
  reading.failures = 0;
  if (answer.diverging_epoch) return on_diverged(partition, reading, *answer.diverging_epoch);
  if (answer.records.bytes.empty()) return;
  reading.fetched = std::make_unique<FetchedRecords>(partition, std::move(answer));
  // A broker always sends the first batch whole, so this is not one.
  if (reading.fetched->spent()) {
    reading.fetched.reset();
    return on_error(partition, reading, ErrorCode::corrupt_message);
  }
  hooks_.on_available();
}

// A leader from before the committed epoch has been deposed, and cannot judge the position. It is
// believed in the end only because a topic that is made again counts its epochs from 0.
void Fetcher::on_out_of_range(const TopicPartition& partition, Reading& reading) {
  constexpr int tries_to_find_successor = 10;
  const bool deposed = metadata_.leader(partition).epoch < reading.position.epoch;
  if (!deposed || reading.failures >= tries_to_find_successor) return reset(reading);
  on_error(partition, reading, ErrorCode::fenced_leader_epoch);
}

// After an unclean election the offsets that this consumer has read may hold other records.
void Fetcher::on_diverged(const TopicPartition& partition, Reading& reading, EpochEnd shared) {
  Position& position = reading.position;
  if (shared.end_offset < position.offset) {
    if (!config_.reset_to) return reset(reading);
    runtime_.events.emit(TruncationNoticed{partition, position.offset, shared.end_offset});
  }
  position = {std::min(position.offset, shared.end_offset), shared.epoch};
}

void Fetcher::on_error(const TopicPartition& partition, Reading& reading, ErrorCode error) {
  metadata_.on_error(partition, error);
  reading.retry_at =
      runtime_.clock.now() + config_.retry_backoff.after(++reading.failures, runtime_.random);
  if (is_retriable(error) && error != ErrorCode::corrupt_message) return;
  reading.error = error;
  hooks_.on_available();
}

}  // namespace minikafka
