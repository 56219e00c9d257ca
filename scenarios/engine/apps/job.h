// job.h: a stream job in the manner of Flink, with its checkpoint coordinator.
//
//   sources           sink             the job's disk
//      |-- barriers --->|                    |           (1) each source notes its offset
//      |                | pre-commit         |           (2) the output is safe, but hidden
//      |                |                    |           [pre-committed]
//      |                |-- offsets, handle->|           (3) the commit point
//      |                |                    |           [checkpointed]
//      |                | commit             |           (4) the output can be seen
//
// After a crash before (3), no checkpoint holds the output: it is aborted, and its input is read
// again. After a crash behind (3), the input will not be read again, so the output must be
// committed. Throwing away every pre-commit would lose it.
//
// The barriers are the markers of the Chandy-Lamport snapshot: they cut a running stream in two, so
// that each record is wholly before the checkpoint or wholly after it.
//
// Invariant: the committed output is that of the records before a stored checkpoint's offsets.
// In Flink:  CheckpointCoordinator.
// Left out:  operators with state, and writing the next transaction while a checkpoint completes.
// Lessons:   checkpoint-sink, checkpoint-timeout, database-sink.
#pragma once

#include "scenarios/engine/apps/alignment.h"
#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/two_phase_sink.h"

namespace minikafka {

// All that a job knows after a crash. It commits no offsets to Kafka: they are in here, in one file
// with the sink's handle, so that the two cannot disagree.
struct Checkpoint {
  std::int64_t number = 0;  // 0 if there is none yet.
  std::string sink_handle;
  std::vector<PartitionPosition> sources;
};

class Job final : public Application {
 public:
  struct Options {
    std::string input;
    std::int32_t partitions = 1;
    std::string output;
    Settings consumer;
    std::function<std::unique_ptr<TwoPhaseSink>()> make_sink;
    Duration interval{};  // With none, it checkpoints only when asked.
  };

  Job(Runtime runtime, ApplicationHooks& hooks, Disk& disk, Options options);
  ~Job() override;

  // One checkpoint at a time: if the job is busy with another, or is recovering, this one follows.
  void request_checkpoint();

  [[nodiscard]] bool ready() const override {
    return stopped() || std::ssize(positions()) == options_.partitions;
  }
  [[nodiscard]] bool busy() const override;
  [[nodiscard]] bool stopped() const override { return state_ == State::stopped; }
  [[nodiscard]] Positions positions() const override;
  [[nodiscard]] Obstacles obstacles() const override;

 private:
  class Source;
  enum class State : std::uint8_t { recovering, running, checkpointing, stopped };

  void recover(ErrorCode cause);
  void start_sources();
  void begin_transaction();
  void on_record(const ConsumerRecord& record);
  void send_barriers();
  void on_barrier(const TopicPartition& source);
  void complete_checkpoint();
  void commit(SinkStep step, const Task& next);
  void tell(SinkStep step, std::int64_t number, ErrorCode error = ErrorCode::none,
            std::source_location where = std::source_location::current());
  [[nodiscard]] TwoPhaseSink::OnDone or_stop(Task next);

  Disk& disk_;
  Options options_;
  State state_ = State::recovering;
  Checkpoint stored_;
  Checkpoint next_;
  bool requested_ = false;
  std::list<Source> sources_;
  Alignment alignment_{0};
  std::unique_ptr<TwoPhaseSink> sink_;
  std::vector<Bytes> written_;  // In the open transaction.
  Timer interval_timer_{runtime_.clock};
  Timer retry_timer_{runtime_.clock};
};

}  // namespace minikafka
