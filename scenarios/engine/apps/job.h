// job.h: a stream job in the manner of Flink, with its checkpoint coordinator.
//
//   barriers --> aligned --> pre-commit --> store the checkpoint --> commit --> next transaction
//                                        ^                        ^
//                                  [pre-committed]          [checkpointed]
//
// After a crash at the first point, no checkpoint holds the output: it is aborted, and its input is
// read again. After a crash at the second, the input will not be read again, so the output must be
// committed. Throwing away every pre-commit would lose it.
//
// Invariant: the committed output is that of the records before a stored checkpoint's offsets.
// In Flink:  CheckpointCoordinator.
// Left out:  operators with state, and writing the next transaction while a checkpoint completes.
// Lessons:   checkpoint-sink, checkpoint-timeout.
#pragma once

#include <list>

#include "scenarios/engine/apps/alignment.h"
#include "scenarios/engine/apps/application_events.h"
#include "scenarios/engine/apps/checkpoint.h"
#include "scenarios/engine/apps/source.h"
#include "scenarios/engine/apps/two_phase_sink.h"

namespace minikafka {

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

  Job(Runtime runtime, Witness& witness, Disk& disk, Options options);

  // One checkpoint at a time: if the job is busy with another, or is recovering, this one follows.
  void request_checkpoint();

  [[nodiscard]] bool ready() const override;
  [[nodiscard]] bool busy() const override;
  [[nodiscard]] std::optional<Positions> positions() const override;

 private:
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

  Runtime runtime_;
  Witness& witness_;
  Disk& disk_;
  Options options_;
  State state_ = State::recovering;
  Checkpoint stored_;
  Checkpoint next_;
  bool requested_ = false;
  std::list<Source> sources_;
  Alignment alignment_;
  std::unique_ptr<TwoPhaseSink> sink_;
  std::vector<Bytes> written_;  // In the open transaction.
  Timer interval_timer_;
  Timer retry_timer_;
};

}  // namespace minikafka
