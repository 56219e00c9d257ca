#include "broker/controller/leader_change.h"

#include <doctest/doctest.h>

#include "broker/controller/controller_events.h"
#include "broker/controller/eligible_replicas.h"
#include "broker/controller/isr_change.h"
#include "common/runtime/random.h"

using namespace minikafka;

namespace {

BrokerIds broker_set(std::initializer_list<int> numbers) {
  BrokerIds ids;
  for (const int number : numbers) ids.emplace_back(number);
  return ids;
}

PartitionState led_by_1() {
  return {.replicas = broker_set({1, 2, 3}),
          .isr = broker_set({1, 3, 2}),
          .leader = BrokerId(1),
          .leader_epoch = LeaderEpoch(4),
          .partition_epoch = PartitionEpoch(7)};
}

PartitionState after_losing(PartitionState partition, BrokerId gone, const BrokerIds& active,
                            bool elr) {
  partition = with_isr(partition, without(partition.isr, gone), 2, elr).value;
  return with_leader(partition, choose_leader(partition, active, {}).value);
}

}  // namespace

TEST_CASE("the next leader is the first in-sync replica in the order of the assignment") {
  const PartitionState next = after_losing(led_by_1(), BrokerId(1), broker_set({2, 3}), true);
  CHECK(next.leader == BrokerId(2));
  CHECK(next.leader_epoch == LeaderEpoch(5));
}

TEST_CASE("losing a follower does not change the leader epoch") {
  CHECK(after_losing(led_by_1(), BrokerId(2), broker_set({1, 3}), true).leader_epoch ==
        LeaderEpoch(4));
}

TEST_CASE("only replicas that leave below the floor stay eligible") {
  PartitionState partition = after_losing(led_by_1(), BrokerId(3), broker_set({1, 2}), true);
  partition = after_losing(partition, BrokerId(2), broker_set({1}), true);
  CHECK(partition.elr == broker_set({2}));
  partition = after_losing(partition, BrokerId(1), {}, true);
  CHECK_FALSE(partition.leader.known());

  CHECK(choose_leader(partition, broker_set({2, 3}), {})->reason ==
        ElectionReason::eligible_replica);
  CHECK_FALSE(choose_leader(partition, broker_set({3}), {})->leader.known());
  CHECK(choose_leader(partition, broker_set({3}), {.allow_unclean = true})->leader == BrokerId(3));
  partition.elr.clear();  // Both came back from a crash.
  CHECK(choose_leader(partition, broker_set({1, 2, 3}), {})->reason ==
        ElectionReason::last_known_leader);
}

TEST_CASE("a clean election never picks a replica that lacks a committed record") {
  for (std::uint64_t seed = 1; seed <= 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const bool elr = seed % 2 == 0;
    PartitionState partition = led_by_1();
    BrokerIds active = partition.replicas;
    BrokerIds complete = partition.replicas;
    for (int step = 0; step < 40; ++step) {
      const BrokerId broker = partition.replicas[random.below(3)];
      if (!contains(active, broker)) {
        active.push_back(broker);
        partition = with_leader(partition, choose_leader(partition, active, {}).value);
      } else if (partition.leader.known() && !contains(partition.isr, broker)) {
        BrokerIds isr = partition.isr;
        isr.push_back(broker);
        complete.push_back(broker);
        partition = with_isr(partition, isr, 2, elr).value;
      } else {
        active = without(active, broker);
        partition = after_losing(partition, broker, active, elr);
      }
      if (!partition.leader.known()) continue;
      REQUIRE(contains(complete, partition.leader));
      if (partition.isr.size() >= 2) complete = partition.isr;  // A record is committed.
    }
  }
}

TEST_CASE("the controller refuses an ISR change that rests on old facts") {
  ClusterMetadata cluster;
  for (const BrokerId id : broker_set({1, 2, 3})) {
    cluster.brokers[id] = {.id = id, .epoch = BrokerEpoch(10), .fenced = false};
  }
  cluster.topics["t"].partitions = {led_by_1()};
  AlterPartitionRequest request;
  request.sender = {BrokerId(1), BrokerEpoch(10)};
  request.partition = {"t", 0};
  request.leader_epoch = LeaderEpoch(4);
  request.partition_epoch = PartitionEpoch(7);
  request.isr = {request.sender, {BrokerId(2), BrokerEpoch(10)}};
  const auto answer = [&] { return check_isr_change(request, cluster).value; };

  CHECK(answer() == ErrorCode::none);
  request.isr[1].epoch = BrokerEpoch(9);
  CHECK(answer() == ErrorCode::ineligible_replica);
  request.partition_epoch = PartitionEpoch(6);
  CHECK(answer() == ErrorCode::invalid_update_version);
  request.leader_epoch = LeaderEpoch(3);
  CHECK(answer() == ErrorCode::fenced_leader_epoch);
  request.sender.epoch = BrokerEpoch(9);
  CHECK(answer() == ErrorCode::stale_broker_epoch);
}
