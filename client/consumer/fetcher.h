// Keeps a position in each assigned partition, and reads on from it. fetcher.cpp says how.
#pragma once

#include "client/cluster/metadata_cache.h"
#include "client/consumer/aborted_filter.h"
#include "client/consumer/consumer_config.h"
#include "client/consumer/consumer_events.h"
#include "minikafka/types.h"

namespace minikafka {

// A place in a partition, with the leader epoch of the batch before it. A leader that has no such
// batch can then tell the consumer from where their logs differ.
struct FetchPosition {
  Offset offset;
  LeaderEpoch epoch;
};

// One partition's part of a fetch response, opened a batch at a time as the application polls.
class CompletedFetch {
 public:
  CompletedFetch(TopicPartition partition, FetchResponse::Partition answer);

  [[nodiscard]] bool is_consumed() const;
  // Appends records until `out` has `limit`, and moves the position past them and past what is not
  // for the application. Returns false, with the position before it, at a damaged batch.
  [[nodiscard]] bool take(FetchPosition& position, std::size_t limit,
                          std::vector<ConsumerRecord>& out, Events& events);

 private:
  [[nodiscard]] std::optional<Batch> next_batch() const;
  [[nodiscard]] bool open(Batch batch, Offset from, Events& events);

  TopicPartition partition_;
  Bytes bytes_;
  std::size_t opened_bytes_ = 0;
  AbortedFilter aborted_;
  std::deque<ConsumerRecord> records_;  // What is left of the batch that was opened last.
  FetchPosition after_batch_;
};

using Committed = std::map<TopicPartition, FetchPosition>;
using OnCommitted = std::function<void(Result<Committed>)>;

class Fetcher {
 public:
  struct Hooks {
    Task on_available;
    // Asks for the group's committed offsets. The answer leaves out partitions that have none.
    std::function<void(const std::vector<TopicPartition>&, OnCommitted)> find_committed;
  };

  Fetcher(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata, Hooks hooks);

  // Partitions that it had before keep their positions.
  void assign(const std::vector<TopicPartition>& partitions);
  [[nodiscard]] std::vector<TopicPartition> assignment() const;
  [[nodiscard]] Offset position(const TopicPartition& partition) const;
  [[nodiscard]] Positions positions() const;
  [[nodiscard]] ReadMarks read_marks() const;

  // Does nothing to a partition that is not assigned.
  void seek(const TopicPartition& partition, FetchPosition position);
  void forget_positions();

  [[nodiscard]] bool has_available() const;
  [[nodiscard]] Result<std::vector<ConsumerRecord>> take();
  void wake();

 private:
  enum class Phase : std::uint8_t { unknown, asking_group, resetting, fetching };
  struct AssignedPartition {
    Phase phase = Phase::unknown;
    FetchPosition position;     // While resetting, the one that was out of range.
    Offset start;               // The first position that it had.
    FetchPosition before_seek;  // The last that had an epoch.
    std::unique_ptr<CompletedFetch> fetched;
    ErrorCode error = ErrorCode::none;  // For the next poll.
    bool in_flight = false;
    std::int64_t failures = 0;
    Time retry_at{};
    Offset log_end;  // While it resets by_duration, once the leader has said.

    [[nodiscard]] FetchPosition mark() const {
      return position.epoch.known() ? position : before_seek;
    }
  };
  // A seek replaces the AssignedPartition, so the answer to an earlier request is dropped.
  using Asked = std::map<TopicPartition, std::weak_ptr<AssignedPartition>>;

  void run();
  void find_starts();
  void on_committed(const TopicPartition& partition, AssignedPartition& state,
                    const Result<Committed>& committed);
  void list_offsets(BrokerId broker, Channel& channel, const Asked& asked);
  void fetch(BrokerId broker, Channel& channel, const Asked& asked);
  void on_fetched(const TopicPartition& partition, AssignedPartition& state,
                  FetchResponse::Partition answer);
  void on_out_of_range(const TopicPartition& partition, AssignedPartition& state);
  void on_diverged(const TopicPartition& partition, AssignedPartition& state, EpochEnd shared);
  void on_error(const TopicPartition& partition, AssignedPartition& state, ErrorCode error);
  void reset(const TopicPartition& partition, AssignedPartition& state, PositionProblem problem);
  [[nodiscard]] ErrorCode take_from(const TopicPartition& partition, AssignedPartition& state,
                                    std::vector<ConsumerRecord>& out);
  void finish_request(BrokerId broker, const Asked& asked,
                      const std::function<void(const TopicPartition&, AssignedPartition&)>& handle);

  Runtime runtime_;
  const ConsumerConfig& config_;
  MetadataCache& metadata_;
  Hooks hooks_;
  std::map<TopicPartition, std::shared_ptr<AssignedPartition>> assigned_;
  std::set<BrokerId> busy_;
  TopicPartition last_taken_;
  Timer timer_;
};

}  // namespace minikafka
