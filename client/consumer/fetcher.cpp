// fetcher.cpp: finds a position in each assigned partition, and reads on from it.
//
//   unknown --> asking_group (1) -- a committed offset --> fetching:  (3) fetch a response
//                    |                                      ^   |     (4) poll() takes its records
//                   none                                    |   |
//                    v                                      |   |
//               resetting (2) ------ ListOffsets -----------+   |
//                    ^                                          |
//                    +------------ OFFSET_OUT_OF_RANGE ---------+
//
// Fetching runs ahead of the application, by one response for each partition. But the position
// moves only at (4), and it is the position that a commit stores. So a crash loses no record that
// was only fetched.
//
// The leader keeps no position for a consumer. Each fetch names the offset, and the leader epoch of
// the batch before it, so that the leader can say when its log is not the one that was read (5).
//
// Invariant: a position never moves past a record that is for the application and was not returned
//            to it, except by a seek or by auto.offset.reset.
// In Kafka:  Fetcher, OffsetFetcher, CompletedFetch and SubscriptionState.
// Lessons:   first-record, commit-order, abort-without-rewind.
#include "client/consumer/fetcher.h"

#include "common/records/record.h"

namespace minikafka {

namespace {

std::optional<std::string> copy_of(NullableBytes bytes) {
  return bytes ? std::optional<std::string>(*bytes) : std::nullopt;
}

}  // namespace

CompletedFetch::CompletedFetch(TopicPartition partition, FetchResponse::Partition answer)
    : partition_(std::move(partition)),
      bytes_(std::move(answer.records.bytes)),
      aborted_(answer.aborted_transactions.value_or(std::vector<AbortedFilter::Aborted>())) {}

// A size limit may have cut the last batch short. It comes whole with the next fetch.
std::optional<Batch> CompletedFetch::next_batch() const {
  BytesView rest = BytesView(bytes_).substr(opened_bytes_);
  return take_batch(rest);
}

bool CompletedFetch::is_consumed() const { return records_.empty() && !next_batch(); }

// (4) Markers and aborted records move the position too, although the application never sees them.
// Otherwise the next fetch would bring them again.
bool CompletedFetch::take(FetchPosition& position, std::size_t limit,
                          std::vector<ConsumerRecord>& out, Events& events) {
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
    // The position is the next offset to return, which may be in the middle of this batch.
    position = after_batch_;
    if (!records_.empty()) position.offset = Offset(out.back().offset + 1);
  }
  return true;
}

bool CompletedFetch::open(Batch batch, Offset from, Events& events) {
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
    copy.log_append_time = batch.has_log_append_time();
    for (const HeaderView& header : record->headers) {
      copy.headers.push_back({std::string(header.key), copy_of(header.value)});
    }
  }
  if (!reader.ok()) records_.clear();
  return reader.ok();
}

Fetcher::Fetcher(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata,
                 Hooks hooks)
    : runtime_(runtime),
      config_(config),
      metadata_(metadata),
      hooks_(std::move(hooks)),
      timer_(runtime.clock) {}

void Fetcher::assign(const std::vector<TopicPartition>& partitions) {
  const auto before = std::exchange(assigned_, {});
  for (const TopicPartition& partition : partitions) {
    metadata_.track(partition.topic);
    const auto kept = before.find(partition);
    assigned_[partition] =
        kept != before.end() ? kept->second : std::make_shared<AssignedPartition>();
  }
  wake();
}

std::vector<TopicPartition> Fetcher::assignment() const {
  std::vector<TopicPartition> partitions;
  for (const auto& [partition, state] : assigned_) partitions.push_back(partition);
  return partitions;
}

Offset Fetcher::position(const TopicPartition& partition) const {
  const auto found = assigned_.find(partition);
  const bool known = found != assigned_.end() && found->second->phase == Phase::fetching;
  return known ? found->second->position.offset : Offset{};
}

Positions Fetcher::positions() const {
  Positions known;
  for (const auto& [partition, state] : assigned_) {
    if (state->phase == Phase::fetching) known[partition] = state->position.offset.value;
  }
  return known;
}

ReadMarks Fetcher::read_marks() const {
  ReadMarks marks;
  for (const auto& [partition, state] : assigned_) {
    marks[partition] = {state->mark().offset.value, state->mark().epoch.value};
  }
  return marks;
}

// What was fetched from the old position is dropped, and so is an answer that is still to come.
void Fetcher::seek(const TopicPartition& partition, FetchPosition position) {
  const auto found = assigned_.find(partition);
  if (found == assigned_.end()) return;
  const AssignedPartition& old = *found->second;
  const Offset start = old.start.known() ? old.start : position.offset;
  found->second = std::make_shared<AssignedPartition>(
      AssignedPartition{Phase::fetching, position, start, old.mark()});
  wake();
}

void Fetcher::forget_positions() {
  for (auto& [partition, state] : assigned_) {
    state = std::make_shared<AssignedPartition>(AssignedPartition{.start = state->start});
  }
  wake();
}

bool Fetcher::has_available() const {
  return std::ranges::any_of(assigned_, [](const auto& entry) {
    return entry.second->fetched || entry.second->error != ErrorCode::none;
  });
}

Result<std::vector<ConsumerRecord>> Fetcher::take() {
  std::vector<ConsumerRecord> records;
  // Each poll begins after the partition that filled the last, so that each gets its turn.
  auto next = assigned_.upper_bound(last_taken_);
  for (std::size_t left = assigned_.size(); left > 0; --left, ++next) {
    if (next == assigned_.end()) next = assigned_.begin();
    const ErrorCode error = take_from(next->first, *next->second, records);
    if (error != ErrorCode::none) return error;
    if (records.size() < config_.max_poll_records) continue;
    last_taken_ = next->first;
    break;
  }
  return records;
}

ErrorCode Fetcher::take_from(const TopicPartition& partition, AssignedPartition& state,
                             std::vector<ConsumerRecord>& out) {
  if (state.fetched) {
    const std::size_t first = out.size();
    const bool intact =
        state.fetched->take(state.position, config_.max_poll_records, out, runtime_.events);
    if (out.size() > first && runtime_.events.traced()) {
      RecordsConsumed event{partition, Offset(out[first].offset), state.position.offset};
      for (std::size_t i = first; i < out.size(); ++i) {
        event.values.push_back(label_of(out[i]));
      }
      runtime_.events.emit(std::move(event));
    }
    if (!intact) state.error = ErrorCode::corrupt_message;
    if (!intact || state.fetched->is_consumed()) {
      state.fetched.reset();
      wake();
    }
  }
  // Positions have moved past the records in `out`, so an error must wait for a poll without any.
  if (state.error == ErrorCode::none || !out.empty()) return ErrorCode::none;
  state.retry_at = runtime_.clock.now() + config_.retry_backoff.longest;
  wake();
  return std::exchange(state.error, ErrorCode::none);
}

void Fetcher::wake() {
  timer_.start_no_later_than(0us, [this] { run(); });
}

// One round. Each leader gets at most one request at a time, for all the partitions that it leads.
void Fetcher::run() {
  find_starts();
  struct Work {
    Asked to_reset;
    Asked to_fetch;
    bool unread = false;
  };
  std::map<BrokerId, Work> work_for;
  const Time now = runtime_.clock.now();
  for (const auto& [partition, state] : assigned_) {
    Work& work = work_for[metadata_.leader(partition).id];
    work.unread |= state->fetched != nullptr;
    if (state->in_flight || state->fetched || state->error != ErrorCode::none) continue;
    if (state->retry_at > now) {
      timer_.start_no_later_than(state->retry_at - now, [this] { run(); });
    } else if (state->phase == Phase::resetting) {
      work.to_reset[partition] = state;
    } else if (state->phase == Phase::fetching) {
      work.to_fetch[partition] = state;
    }
  }
  for (const auto& [broker, work] : work_for) {
    // A fetch for only the idle partitions would wait at the broker, and delay the busy ones.
    const bool fetches = !work.to_fetch.empty() && !work.unread;
    if (busy_.contains(broker) || (work.to_reset.empty() && !fetches)) continue;
    Channel* channel = metadata_.reach({broker});
    if (channel == nullptr) continue;
    busy_.insert(broker);
    work.to_reset.empty() ? fetch(broker, *channel, work.to_fetch)
                          : list_offsets(broker, *channel, work.to_reset);
  }
}

// (1) Without a group.id the answer comes at once, and is that nothing is committed.
void Fetcher::find_starts() {
  std::vector<TopicPartition> unknown;
  Asked asked;
  for (const auto& [partition, state] : assigned_) {
    if (state->error != ErrorCode::none || state->retry_at > runtime_.clock.now()) continue;
    const ErrorCode topic_error = metadata_.track(partition.topic).error;
    if (topic_error != ErrorCode::none && !is_retriable(topic_error)) {
      on_error(partition, *state, topic_error);
    } else if (state->phase == Phase::unknown) {
      state->phase = Phase::asking_group;
      unknown.push_back(partition);
      asked[partition] = state;
    }
  }
  if (unknown.empty()) return;
  hooks_.find_committed(unknown, [this, asked](const Result<Committed>& committed) {
    for (const auto& [partition, weak] : asked) {
      if (const auto state = weak.lock()) on_committed(partition, *state, committed);
    }
    wake();
  });
}

void Fetcher::on_committed(const TopicPartition& partition, AssignedPartition& state,
                           const Result<Committed>& committed) {
  if (!committed) {
    state.phase = Phase::unknown;
    return on_error(partition, state, committed.error());
  }
  if (const auto found = committed->find(partition); found != committed->end()) {
    runtime_.events.emit(StartedAtCommit{partition, found->second.offset});
    // The first fetch carries the committed epoch, so the leader checks it: see on_diverged().
    return seek(partition, found->second);
  }
  // After a rewind, auto.offset.reset=latest would skip all that has been read since.
  state.start.known() ? seek(partition, {state.start})
                      : reset(partition, state, PositionProblem::no_commit);
}

// (2) auto.offset.reset decides. `earliest` may repeat records, `latest` may skip some, and `none`
// makes poll() fail, so that the application can decide.
void Fetcher::reset(const TopicPartition& partition, AssignedPartition& state,
                    PositionProblem problem) {
  if (config_.reset_to) {
    state.phase = Phase::resetting;
    return;
  }
  runtime_.events.emit(PositionMissing{partition, state.position.offset, problem});
  if (state.phase == Phase::asking_group) state.phase = Phase::unknown;
  state.error = ErrorCode::offset_out_of_range;
  hooks_.on_available();
}

// by_duration asks twice: for the log's end, and then for the first record that is young enough. If
// there is none, it starts at that end. In the other order, a record in between would be skipped.
void Fetcher::list_offsets(BrokerId broker, Channel& channel, const Asked& asked) {
  const std::optional<Duration> age = reset_age(config_.reset_policy);
  ListOffsetsRequest request{config_.fetch.isolation};
  for (const auto& [partition, weak] : asked) {
    AssignedPartition& state = *weak.lock();
    state.in_flight = true;
    const Timestamp target =
        age && state.log_end.known()
            ? std::max<Timestamp>(runtime_.clock.wall_time() - to_millis(*age), 0)
            : *config_.reset_to;
    add_partition(request.topics, partition.topic,
                  {partition.index, metadata_.leader(partition).epoch, target});
  }
  channel.call(std::move(request), config_.request_timeout, [=, this](const auto& response) {
    finish_request(broker, asked, [&](const TopicPartition& partition, AssignedPartition& state) {
      const auto answer = entry_for(response, partition);
      if (answer.error != ErrorCode::none) return on_error(partition, state, answer.error);
      if (age && !state.log_end.known()) {
        state.log_end = answer.offset;
        return;
      }
      const Offset start = answer.offset.known() ? answer.offset : state.log_end;
      runtime_.events.emit(
          PositionReset{partition, state.position.offset, start, config_.reset_policy});
      state = {Phase::fetching, {start}, start};
    });
  });
}

// (3) The leader may hold this request for fetch.max.wait.ms, so its timeout is that much longer.
void Fetcher::fetch(BrokerId broker, Channel& channel, const Asked& asked) {
  FetchRequest request = config_.fetch;
  for (const auto& [partition, weak] : asked) {
    AssignedPartition& state = *weak.lock();
    state.in_flight = true;
    add_partition(request.topics, partition.topic,
                  {partition.index, metadata_.leader(partition).epoch, state.position.offset,
                   state.position.epoch, config_.max_partition_fetch_bytes});
  }
  const Duration timeout = config_.request_timeout + std::chrono::milliseconds(request.max_wait_ms);
  channel.call(std::move(request), timeout, [=, this](const auto& response) {
    finish_request(broker, asked, [&](const TopicPartition& partition, AssignedPartition& state) {
      on_fetched(partition, state, entry_for(response, partition));
    });
  });
}

void Fetcher::finish_request(
    BrokerId broker, const Asked& asked,
    const std::function<void(const TopicPartition&, AssignedPartition&)>& handle) {
  busy_.erase(broker);
  for (const auto& [partition, weak] : asked) {
    const std::shared_ptr<AssignedPartition> state = weak.lock();
    if (!state) continue;
    state->in_flight = false;
    handle(partition, *state);
  }
  wake();
}

void Fetcher::on_fetched(const TopicPartition& partition, AssignedPartition& state,
                         FetchResponse::Partition answer) {
  if (answer.error == ErrorCode::offset_out_of_range) return on_out_of_range(partition, state);
  if (answer.error != ErrorCode::none) return on_error(partition, state, answer.error);
  state.failures = 0;
  if (answer.diverging_epoch) return on_diverged(partition, state, *answer.diverging_epoch);
  if (answer.records.bytes.empty()) return;
  state.fetched = std::make_unique<CompletedFetch>(partition, std::move(answer));
  // A broker always sends the first batch whole, so these bytes are damaged.
  if (state.fetched->is_consumed()) {
    state.fetched.reset();
    return on_error(partition, state, ErrorCode::corrupt_message);
  }
  hooks_.on_available();
}

// A leader whose epoch is older than the position's has been replaced, and cannot judge it. It is
// believed in the end only because a topic that is created again counts its epochs from 0.
void Fetcher::on_out_of_range(const TopicPartition& partition, AssignedPartition& state) {
  constexpr int tries_to_find_successor = 10;
  const bool replaced = metadata_.leader(partition).epoch < state.position.epoch;
  if (!replaced || state.failures >= tries_to_find_successor) {
    return reset(partition, state, PositionProblem::out_of_range);
  }
  on_error(partition, state, ErrorCode::fenced_leader_epoch);
}

// (5) After an unclean election, the offsets that this consumer has read may hold other records. If
// it read on from its position, it would skip those. What it has returned cannot be taken back.
void Fetcher::on_diverged(const TopicPartition& partition, AssignedPartition& state,
                          EpochEnd shared) {
  FetchPosition& position = state.position;
  if (shared.end_offset < position.offset) {
    if (!config_.reset_to) return reset(partition, state, PositionProblem::truncated);
    runtime_.events.emit(TruncationNoticed{partition, position.offset, shared.end_offset});
  }
  position = {std::min(position.offset, shared.end_offset), shared.epoch};
}

void Fetcher::on_error(const TopicPartition& partition, AssignedPartition& state, ErrorCode error) {
  metadata_.on_error(partition, error);
  state.retry_at =
      runtime_.clock.now() + config_.retry_backoff.after(++state.failures, runtime_.random);
  if (is_retriable(error) && error != ErrorCode::corrupt_message) return;
  state.error = error;
  hooks_.on_available();
}

}  // namespace minikafka
