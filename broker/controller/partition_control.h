// Applies the rules for the ISR and for elections. The steps are in partition_control.cpp.
#pragma once

#include "broker/controller/leader_change.h"
#include "broker/controller/lost_logs.h"
#include "broker/controller/metadata_log.h"

namespace minikafka {

class PartitionControl {
 public:
  PartitionControl(Runtime runtime, const NodeConfig& config, MetadataLog& log);

  // What a broker that registers can no longer be trusted with.
  struct Losses {
    bool crashed = false;                 // It may lack the unsynced end of every log.
    std::map<TopicPartition, Loss> logs;  // It lacks more than that of these.
    std::string refusal;                  // If not empty, why it must not start at all.
  };
  [[nodiscard]] Losses check_logs(const RegisterBrokerRequest& request) const;
  // What a starting broker knows to be committed is kept until the partition's leader is heard
  // from.
  void note_watermarks(const RegisterBrokerRequest& request);
  void forget_watermarks_led_by(BrokerId leader);

  // These record the brokers' new state together with all that follows from it, as one decision.
  void register_broker(const BrokerRegistration& broker, const std::vector<LogReport>& logs,
                       const Losses& losses);
  void update_brokers(const std::vector<BrokerRegistration>& brokers);

  void compare_logs(BrokerId broker, const std::vector<LogReport>& logs);
  [[nodiscard]] ErrorCode alter_partition(const AlterPartitionRequest& request);
  [[nodiscard]] ElectLeadersResponse elect_leaders(const ElectLeadersRequest& request);

 private:
  struct ChangeInputs {
    BrokerIds isr;
    BrokerIds active;
    BrokerId returning;  // The broker that registers, if that is the cause.
    bool crashed = false;
    Loss loss = Loss::none;
    LeaderEpoch written_epoch;  // The last in that broker's log.
    bool force_unclean = false;
    bool prefer_first_replica = false;
  };

  // Adds the partition's next state to `change`, if it differs, and returns it.
  PartitionState decide(const TopicPartition& name, const ChangeInputs& inputs,
                        MetadataChange& change);
  void decide_all(bool prefer_first_replica);
  [[nodiscard]] ErrorCode elect_on_request(const TopicPartition& name, bool unclean,
                                           MetadataChange& change);
  void commit(const MetadataChange& change);
  [[nodiscard]] bool accepts_loss_of(const TopicPartition& name) const;
  [[nodiscard]] std::vector<TopicPartition> all_partitions() const;
  [[nodiscard]] TopicConfig config_of(const TopicPartition& name) const;

  Events& events_;
  const NodeConfig& config_;
  MetadataLog& log_;
  const ClusterMetadata& cluster_;
  std::map<TopicPartition, std::map<BrokerId, EpochEnd>> log_ends_;  // While there is no candidate.
  std::map<TopicPartition, Offset> committed_;
  Timer election_timer_;
};

}  // namespace minikafka
