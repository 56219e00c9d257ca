// fetcher.h: keeps a position in each assigned partition, and reads on from it.
//
// Fetching runs ahead of the application, but a position moves only when poll() hands records
// over. That is the offset which a commit stores.
//
// In Kafka: Fetcher, OffsetFetcher and SubscriptionState.
#pragma once

#include "client/cluster/metadata_cache.h"
#include "client/consumer/consumer_config.h"
#include "client/consumer/fetched_records.h"
#include "common/protocol/fetch.h"

namespace minikafka {

using Committed = std::map<TopicPartition, Position>;
using OnPositions = std::function<void(Result<Committed>)>;

class Fetcher {
 public:
  struct Hooks {
    Task on_available;
    // Asks where the group left off. The answer leaves out partitions that it never committed.
    std::function<void(const std::vector<TopicPartition>&, OnPositions)> find_committed;
  };

  Fetcher(Runtime runtime, const ConsumerConfig& config, MetadataCache& metadata, Hooks hooks);

  // Partitions that it had before keep their positions.
  void assign(const std::vector<TopicPartition>& partitions);
  [[nodiscard]] std::vector<TopicPartition> assignment() const;
  [[nodiscard]] Offset position(const TopicPartition& partition) const;
  [[nodiscard]] Positions positions() const;
  [[nodiscard]] ReadMarks read_marks() const;

  // Does nothing to a partition that is not assigned.
  void seek(const TopicPartition& partition, Position position);
  void forget_positions();

  [[nodiscard]] bool has_news() const;
  [[nodiscard]] Result<std::vector<ConsumerRecord>> take();
  void wake();

 private:
  enum class Phase : std::uint8_t { fresh, asking_group, resetting, reading };
  struct Reading {
    Phase phase = Phase::fresh;
    Position position;     // While resetting, the one that was out of range.
    Offset began;          // The first position that it had.
    Position before_seek;  // The last that had an epoch.
    std::unique_ptr<FetchedRecords> fetched;
    ErrorCode error = ErrorCode::none;  // For the next poll.
    bool in_flight = false;
    std::int64_t failures = 0;
    Time retry_at{};

    [[nodiscard]] Position mark() const { return position.epoch.known() ? position : before_seek; }
  };
  // A seek replaces the Reading, so an answer to an earlier question finds nobody.
  using Asked = std::map<TopicPartition, std::weak_ptr<Reading>>;

  void run();
  void find_starts();
  void on_committed(const TopicPartition& partition, Reading& reading,
                    const Result<Committed>& committed);
  void list_offsets(BrokerId broker, Channel& channel, const Asked& asked);
  void fetch(BrokerId broker, Channel& channel, const Asked& asked);
  void on_fetched(const TopicPartition& partition, Reading& reading,
                  FetchResponse::Partition answer);
  void on_out_of_range(const TopicPartition& partition, Reading& reading);
  void on_diverged(const TopicPartition& partition, Reading& reading, EpochEnd shared);
  void on_error(const TopicPartition& partition, Reading& reading, ErrorCode error);
  void reset(Reading& reading);
  [[nodiscard]] ErrorCode take_from(const TopicPartition& partition, Reading& reading,
                                    std::vector<ConsumerRecord>& out);
  void finish_request(BrokerId broker, const Asked& asked,
                      const std::function<void(const TopicPartition&, Reading&)>& handle);

  Runtime runtime_;
  const ConsumerConfig& config_;
  MetadataCache& metadata_;
  Hooks hooks_;
  std::map<TopicPartition, std::shared_ptr<Reading>> readings_;
  std::set<BrokerId> busy_;
  TopicPartition last_taken_;
  Timer timer_;
};

}  // namespace minikafka
