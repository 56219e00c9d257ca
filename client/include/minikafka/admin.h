// Creates, changes and describes topics and groups. Each call waits for its answer, for at most
// default.api.timeout.ms, and throws KafkaError if it fails. Any thread may call it.
#pragma once

#include <memory>

#include "minikafka/types.h"

namespace minikafka {

class Admin {
 public:
  struct NewTopic {
    std::string name;
    std::int32_t partitions = -1;  // With -1, the assignment or the cluster's default decides.
    std::int16_t replication_factor = -1;
    Properties configs{};
    std::vector<std::vector<std::int32_t>> assignment{};  // Each partition's brokers.
  };
  struct Partition {
    std::int32_t index = 0;
    std::int32_t leader = -1;
    std::int32_t leader_epoch = -1;
    std::vector<std::int32_t> replicas;
    std::vector<std::int32_t> isr;
    std::vector<std::int32_t> elr;
  };
  struct Config {
    std::string value;
    bool set_on_topic = false;
  };
  struct Member {
    std::string id;
    std::string client_id;
    std::vector<TopicPartition> partitions;
  };
  struct Group {
    // "Stable" or "Empty". In between, "PreparingRebalance" or "CompletingRebalance" in a classic
    // group, and "Assigning" or "Reconciling" with group.protocol=consumer.
    std::string state;
    std::vector<Member> members;
  };
  enum class Election : std::uint8_t { preferred, unclean };

  static constexpr std::int64_t latest = -1;
  static constexpr std::int64_t earliest = -2;

  // Throws std::invalid_argument for a setting that is unknown or out of range.
  explicit Admin(const Properties& properties);
  ~Admin();

  // The host:port of each live broker, by its id.
  [[nodiscard]] std::map<std::int32_t, std::string> brokers();

  void create_topic(const NewTopic& topic);
  void delete_topic(const std::string& topic);
  void add_partitions(const std::string& topic, std::int32_t new_total);
  [[nodiscard]] std::vector<std::string> list_topics();
  [[nodiscard]] std::vector<Partition> describe_topic(const std::string& topic);

  [[nodiscard]] std::map<std::string, Config> describe_configs(const std::string& topic);
  // A null value returns the setting to its default.
  void alter_configs(const std::string& topic,
                     const std::map<std::string, std::optional<std::string>>& changes);

  void elect_leader(const TopicPartition& partition, Election election);
  // The first offset at or after a timestamp, or -1 if there is none; or `earliest`, or `latest`.
  [[nodiscard]] std::int64_t list_offset(const TopicPartition& partition, std::int64_t timestamp);

  [[nodiscard]] std::vector<std::string> list_groups();
  [[nodiscard]] Group describe_group(const std::string& group);
  [[nodiscard]] Positions committed_offsets(const std::string& group);
  void delete_group(const std::string& group);

  // Why a call on another thread has not returned yet.
  [[nodiscard]] Obstacles obstacles() const;

 private:
  struct Shell;
  std::unique_ptr<Shell> shell_;
};

}  // namespace minikafka
