#include "broker/controller/lost_logs.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE(
    "a log that knows of a topic, a partition or an election that the controller does not is "
    "refused") {
  ClusterMetadata cluster;
  cluster.apply(
      {.topics = {{"t", Uuid{1}}}, .partitions = {{{"t", 0}, {.leader_epoch = LeaderEpoch(2)}}}});
  const auto accounted_for = [&](std::int32_t index, Uuid id, int epoch) {
    return is_accounted_for(
        {.partition = {"t", index}, .topic_id = id, .last = {LeaderEpoch(epoch)}}, cluster);
  };
  CHECK(accounted_for(0, Uuid{1}, 2));
  CHECK_FALSE(accounted_for(0, Uuid{9}, 2));
  CHECK_FALSE(accounted_for(1, Uuid{1}, 2));
  CHECK_FALSE(accounted_for(0, Uuid{1}, 3));
  cluster.apply({.deleted_topics = {"t"}});
  CHECK(accounted_for(0, Uuid{1}, 3));
}

TEST_CASE("a missing log is a loss only if it was there, or the controller counts on it") {
  const BrokerId in_sync(1);
  const BrokerId behind(2);
  const PartitionState partition{.replicas = {in_sync, behind}, .isr = {in_sync}};
  const LogReport gone{.condition = LogReport::Condition::gone};
  CHECK(find_loss(partition, behind, nullptr, false) == Loss::none);
  CHECK(find_loss(partition, in_sync, nullptr, false) == Loss::possible);
  CHECK(find_loss(partition, behind, &gone, false) == Loss::certain);
  CHECK(find_loss(partition, behind, nullptr, true) == Loss::certain);
  CHECK_FALSE(had_the_last_copy(partition, behind));
  CHECK(had_the_last_copy(with_loss(partition, in_sync, Loss::certain), behind));
  CHECK_FALSE(had_the_last_copy(with_loss(partition, in_sync, Loss::partial), behind));
}

}  // namespace minikafka
