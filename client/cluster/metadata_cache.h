// metadata_cache.h: who leads each partition, as far as this client knows.
//
// Nobody tells a client of an election. It asks again when something fails, and otherwise only
// every metadata.max.age.ms. A client whose old leader still answers has no reason to ask. And any
// broker may answer, also one that has not heard of the election itself.
//
// Invariant: an answer with an older leader epoch does not replace a newer one, unless that newer
//            leader keeps refusing the partition.
// In Kafka:  Metadata.
// Lesson:    zombie-leader.
#pragma once

#include "client/cluster/brokers.h"

namespace minikafka {

// A metadata answer has named another leader than the one that the client knew.
struct LeaderLearned {
  static constexpr auto about = Subject::replication;
  static constexpr auto importance = Importance::background;
  TopicPartition partition;
  BrokerId leader;

  std::string sentence(const Wording& words) const {
    if (!leader.known()) {
      return fmt::format("learns that {} has no leader", partition);
    }
    return fmt::format("learns that broker {} is the leader{}", leader,
                       words.place("of", partition));
  }
};

// A metadata answer has shown that a topic has grown.
struct PartitionLearned {
  TopicPartition partition;
  Duration max_age{};

  std::string sentence(const Wording&) const {
    return fmt::format(
        "learns of the new partition {}; while nothing fails, it asks only every {} "
        "(metadata.max.age.ms)",
        partition, duration_text(max_age));
  }
};

class MetadataCache {
 public:
  struct Leader {
    BrokerId id;
    LeaderEpoch epoch;
    int refusals = 0;  // How often it has answered that it is not this leader.
  };
  struct TopicInfo {
    ErrorCode error = ErrorCode::none;
    std::vector<Leader> leaders;  // By partition. Empty until the topic is known to exist.
    Uuid id{};
  };

  // `on_change` runs after each answer, and whenever a connection changes.
  MetadataCache(Runtime runtime, const ClientConfig& config, bool may_create_topics,
                Task on_change);

  [[nodiscard]] Brokers& brokers() { return brokers_; }

  // From now on the topic is asked about. The reference stays valid, and follows the answers.
  const TopicInfo& track(const std::string& topic);
  [[nodiscard]] Leader leader(const TopicPartition& partition) const;
  // The ready connection to the leader. If there is none, starts to get one and returns null.
  [[nodiscard]] Channel* reach(const Leader& leader);

  // The topics that it cannot find, and why it cannot reach the leaders of these partitions.
  [[nodiscard]] Obstacles obstacles(const std::vector<TopicPartition>& partitions) const;

  void refresh();
  // Refreshes, if the error suggests that the partition has another leader.
  void on_error(const TopicPartition& partition, ErrorCode error);
  void close();

 private:
  void ask();
  void on_answer(const Result<MetadataResponse>& answer);
  [[nodiscard]] bool learn(const MetadataResponse::Topic& topic);

  Runtime runtime_;
  const ClientConfig& config_;
  bool may_create_topics_;
  Task on_change_;
  Brokers brokers_;
  std::map<std::string, TopicInfo> topics_;
  bool asking_ = false;
  bool closed_ = false;
  std::int64_t unchanged_answers_ = 0;
  Time not_before_{};
  Timer timer_;
};

}  // namespace minikafka
