// coordinators.h: which broker coordinates a group or a transaction?
//
// The hash of the group's or the transaction's id picks a partition of an internal topic. The
// leader of that partition is the coordinator. So there is no election of coordinators: when the
// controller moves the partition, a coordinator ends on one broker and begins on another.
#pragma once

#include "broker/coordinators/internal_topics.h"
#include "broker/groups/group_coordinator.h"
#include "broker/partition/replicas.h"
#include "broker/transactions/transaction_coordinator.h"
#include "broker/transactions/verifier.h"

namespace minikafka {

// One coordinator for each partition of an internal topic that this broker leads.
template <class Coordinator>
class Shards {
 public:
  using Make = std::function<std::unique_ptr<Coordinator>(Replica&)>;

  Shards(const ClusterMetadata& metadata, const Replicas& replicas, std::string_view topic,
         Make make)
      : metadata_(metadata), replicas_(replicas), topic_(topic), make_(std::move(make)) {}

  // A coordinator lasts for one leader epoch: in between, another broker may have written.
  void on_metadata() {
    std::erase_if(shards_, [this](const auto& entry) {
      const auto& [index, shard] = entry;
      const Result<Replica*> leader = replicas_.find_leader({topic_, index}, shard.epoch);
      if (leader && (*leader)->topic_id() == shard.topic_id) return false;
      shard.coordinator->resign();
      return true;
    });
    const TopicState* topic = metadata_.topic(topic_);
    for (std::int32_t i = 0; topic != nullptr && i < std::ssize(topic->partitions); ++i) {
      const Result<Replica*> leader = replicas_.find_leader({topic_, i});
      if (!leader || shards_.contains(i)) continue;
      shards_[i] = {topic->id, (*leader)->state().leader_epoch, make_(**leader)};
    }
  }

  // The coordinator of a group or a transactional id, if it is here and ready.
  [[nodiscard]] Result<Coordinator*> find(std::string_view key) const {
    const std::optional<TopicPartition> home = home_partition(metadata_, topic_, key);
    const auto found = home ? shards_.find(home->index) : shards_.end();
    if (found == shards_.end()) return ErrorCode::not_coordinator;
    if (!found->second.coordinator->loaded()) return ErrorCode::coordinator_load_in_progress;
    return found->second.coordinator.get();
  }

  [[nodiscard]] std::vector<Coordinator*> all() const {
    std::vector<Coordinator*> coordinators;
    for (const auto& [index, shard] : shards_) coordinators.push_back(shard.coordinator.get());
    return coordinators;
  }

 private:
  struct Shard {
    Uuid topic_id{};
    CoordinatorEpoch epoch;
    std::unique_ptr<Coordinator> coordinator;
  };

  const ClusterMetadata& metadata_;
  const Replicas& replicas_;
  std::string topic_;
  Make make_;
  std::map<std::int32_t, Shard> shards_;
};

struct Coordinators {
  Coordinators(BrokerContext& broker, const Replicas& replicas);

  // Call it as soon as the replicas have changed their roles.
  void on_metadata();

  Verifier verifier;
  MarkerSender markers;
  Shards<TransactionCoordinator> transactions;
  Shards<GroupCoordinator> groups;
};

}  // namespace minikafka
