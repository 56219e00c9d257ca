#include "scenarios/engine/apps/job.h"

namespace minikafka {

// No topic has such a name, so no file sink has such a folder.
const std::string checkpoint_file = "latest checkpoint";

// One of a job's sources: it reads one partition, and sends records and barriers to the sink, in
// order, over a channel that takes a while.
class Job::Source {
 public:
  // Without an offset, it starts where auto.offset.reset says.
  Source(Job& job, const PartitionPosition& start) : job_(job), partition_(start.partition) {
    consumer_.assign({partition_});
    if (start.offset.known()) consumer_.seek(partition_, start.offset);
    consumer_.on_available([this] { poll(); });
  }

  [[nodiscard]] PartitionPosition position() const {
    return {partition_, consumer_.position(partition_)};
  }
  [[nodiscard]] Obstacles obstacles() const { return consumer_.obstacles(); }
  [[nodiscard]] bool sending() const { return in_channel_ > 0; }

  // `arrive` runs at the sink's end of the channel.
  void send(Task arrive) {
    ++in_channel_;
    channel_.after(latency_, [this, arrive = std::move(arrive)] {
      --in_channel_;
      arrive();
    });
  }

 private:
  void poll() {
    const Result<std::vector<ConsumerRecord>> records = consumer_.poll();
    if (!records) return job_.hooks_.note_error(records.error());
    for (const ConsumerRecord& record : *records) {
      job_.hooks_.note_read(record);
      send([this, record] { job_.on_record(record); });
    }
  }

  Job& job_;
  TopicPartition partition_;
  // The first source is near and the others are far, so that there is something to align.
  Duration latency_ = partition_.index == 0 ? 1ms : 200ms;
  ConsumerCore consumer_{job_.runtime_, job_.options_.consumer};
  Delays channel_{job_.runtime_.clock};
  std::int64_t in_channel_ = 0;
};

Job::Job(Runtime runtime, ApplicationHooks& hooks, Disk& disk, Options options)
    : Application(runtime, hooks), disk_(disk), options_(std::move(options)) {
  recover(ErrorCode::none);
  if (options_.interval == 0us) return;
  interval_timer_.repeat(options_.interval, [this] {
    if (state_ == State::running && !written_.empty()) request_checkpoint();
  });
}

Job::~Job() = default;

// The stored checkpoint divides all transactions. Its own must be committed, and the next aborted.
void Job::recover(ErrorCode cause) {
  state_ = State::recovering;
  sources_.clear();
  written_.clear();
  alignment_ = Alignment(options_.partitions);
  sink_ = options_.make_sink();
  stored_ = decode_members<Checkpoint>(read_file(disk_, checkpoint_file)).value_or(Checkpoint{});
  runtime_.events.emit(CheckpointRestored{stored_.number, stored_.sources, cause});

  const Task abort_next = [this] {
    tell(SinkStep::aborted, stored_.number + 1);
    sink_->abort(stored_.number + 1, or_stop([this] { begin_transaction(); }));
  };
  // It cannot know whether the crash came before the commit or after, so it commits again.
  stored_.number > 0 ? commit(SinkStep::recommitted, abort_next) : abort_next();
}

void Job::begin_transaction() {
  next_ = {stored_.number + 1};
  written_.clear();
  sink_->begin(next_.number, or_stop([this] {
                 tell(SinkStep::begun, next_.number);
                 state_ = State::running;
                 if (sources_.empty()) start_sources();
                 for (const ConsumerRecord& record : alignment_.release()) on_record(record);
                 if (requested_) send_barriers();
               }));
}

void Job::start_sources() {
  for (std::int32_t i = 0; i < options_.partitions; ++i) {
    const Offset start = i < std::ssize(stored_.sources) ? stored_.sources[i].offset : Offset();
    sources_.emplace_back(*this, PartitionPosition{{options_.input, i}, start});
  }
}

void Job::on_record(const ConsumerRecord& record) {
  if (!alignment_.admit(record)) {
    runtime_.events.emit(RecordHeldBack{label_of(record), record.partition, next_.number});
    return;
  }
  written_.push_back(label_of(record));
  const std::string transaction = sink_->name(next_.number);
  if (!transaction.empty()) runtime_.events.emit(SinkWrote{label_of(record), transaction});
  sink_->write(transform(record, options_.output));
}

void Job::request_checkpoint() {
  requested_ = true;
  if (state_ == State::running) send_barriers();
}

// (1) A barrier travels behind the records that were read before its offset, and ahead of the rest.
void Job::send_barriers() {
  requested_ = false;
  state_ = State::checkpointing;
  for (Source& source : sources_) {
    const PartitionPosition position = source.position();
    next_.sources.push_back(position);
    runtime_.events.emit(BarrierSent{next_.number, position});
    source.send([this, position] { on_barrier(position.partition); });
  }
}

// (2) With the last barrier, the sink has all the records of this checkpoint, and no later ones.
void Job::on_barrier(const TopicPartition& source) {
  const auto missing = static_cast<std::int64_t>(alignment_.barrier_from(source));
  runtime_.events.emit(BarrierArrived{next_.number, source, missing});
  if (missing > 0) return;
  sink_->pre_commit([this](ErrorCode error) {
    if (error != ErrorCode::none) {  // Some of the output is missing. Only a replay can supply it.
      hooks_.note_error(error);
      return retry_timer_.start(1s, [this, error] { recover(error); });
    }
    tell(SinkStep::pre_committed, next_.number);
    hooks_.reach(Point::pre_committed, "", [this] { complete_checkpoint(); });
  });
}

// (3) One write stores the offsets and the handle. Before the pre-commit it would be too early: the
// offsets would skip records whose output could still be lost.
void Job::complete_checkpoint() {
  next_.sink_handle = sink_->handle();
  // This is the decision. From here on, the output has to be committed.
  replace_file(disk_, checkpoint_file, encode_members(next_), Durability::synced);
  stored_ = next_;
  runtime_.events.emit(
      CheckpointCompleted{stored_.number, stored_.sources, sink_->name(stored_.number)});
  hooks_.reach(Point::checkpointed, "",
               [this] { commit(SinkStep::committed, [this] { begin_transaction(); }); });
}

// (4) If this fails, the input is behind the checkpoint and the output is gone. Flink logs that,
// and goes on.
void Job::commit(SinkStep step, const Task& next) {
  sink_->commit(stored_.number, stored_.sink_handle, [this, step, next](ErrorCode error) {
    if (error != ErrorCode::none) hooks_.note_error(error);
    tell(error == ErrorCode::none ? step : SinkStep::lost, stored_.number, error);
    Positions done;
    for (const auto& [partition, offset] : stored_.sources) done[partition] = offset.value;
    hooks_.note_progress(done);
    next();
  });
}

void Job::tell(SinkStep step, std::int64_t number, ErrorCode error, std::source_location where) {
  if (sink_->name(number).empty()) return;
  runtime_.events.emit(SinkStepped{step, number, sink_->name(number), written_, error}, where);
}

TwoPhaseSink::OnDone Job::or_stop(Task next) {
  return [this, next = std::move(next)](ErrorCode error) {
    if (error == ErrorCode::none) return next();
    hooks_.note_error(error);
    runtime_.events.emit(ApplicationStopped{error});
    state_ = State::stopped;
  };
}

bool Job::busy() const {
  if (state_ != State::running) return state_ != State::stopped;
  return std::ranges::any_of(sources_, &Source::sending) ||
         (options_.interval > 0us && !written_.empty());
}

Obstacles Job::obstacles() const {
  Obstacles found;
  for (const Source& source : sources_) found.merge(source.obstacles());
  return found;
}

Positions Job::positions() const {
  Positions positions;
  for (const Source& source : sources_) {
    const auto [partition, offset] = source.position();
    if (offset.known()) positions[partition] = offset.value;
  }
  return positions;
}

}  // namespace minikafka
