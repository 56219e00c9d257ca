// Consumers with group.protocol=consumer.
#include "common/protocol/consumer_groups.h"
#include "common/protocol/group_offsets.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

KeyValues kip_848(KeyValues settings = {}) {
  settings.insert({{"group.id", "g"}, {"group.protocol", "consumer"}});
  return settings;
}

void until_owning(World& world, const TestConsumer& member, std::size_t count) {
  world.until([&] { return member.core->ready() && member.core->assignment().size() == count; });
}

TEST_CASE("KIP-848: only the partition that moves is revoked, and no record is repeated") {
  World world;
  world.create("t", 2);
  TestConsumer first(world, kip_848(), "a");
  first.subscribe();
  world.write("t", "A", 1);
  first.until_read("A");

  TestConsumer second(world, kip_848(), "b");
  second.subscribe();
  SUBCASE("when all goes well") {}
  SUBCASE("when the last commit is late") {
    world.drop(OffsetCommitRequest::api, Direction::request, 3);
  }
  SUBCASE("when answers are lost") {
    world.drop(ConsumerGroupHeartbeatRequest::api, Direction::response, 5);
  }
  SUBCASE("when the coordinator dies in the middle") {
    first.stuck = true;
    world.pass(7s);
    world.stage->crash(world.coordinator(offsets_topic, "g"));
    first.stuck = false;
    first.poll();
  }
  until_owning(world, second, 1);
  world.write("t", "B", 1);
  second.until_read("B");
  second.close();
  world.write("t", "C", 1);
  first.until_read("A C");
  CHECK(first.rebalances == "+0,1 -1 + +1");
}

TEST_CASE("KIP-848: a member that does not poll delays only what it must give up") {
  World world;
  world.create("t", 4);
  TestConsumer slow(world, kip_848({{"max.poll.interval.ms", "100000"}}), "a");
  TestConsumer other(world, kip_848(), "b");
  slow.subscribe();
  until_owning(world, slow, 4);
  other.subscribe();
  until_owning(world, other, 2);

  slow.stuck = true;
  TestConsumer newcomer(world, kip_848(), "c");
  newcomer.subscribe();
  world.pass(30s);
  world.write("t", "A", 3);
  other.until_read("A");
  CHECK(newcomer.core->assignment().empty());
  CHECK(other.rebalances == "+ +2,3");
  until_owning(world, newcomer, 2);
}

TEST_CASE("KIP-848: a member that is put out has its offsets refused, also when it is back") {
  World world;
  world.create("t");
  world.write("t", "A");
  const KeyValues settings = kip_848({{"enable.auto.commit", "false"}});
  TestConsumer slow(world, settings, "a");
  slow.subscribe();
  slow.until_read("A");
  const GroupMembership old = slow.core->membership();
  slow.host->pause();
  TestConsumer next(world, settings, "b");
  next.subscribe();
  world.pass(40s);
  CHECK(next.read.empty());  // The session has yet to run out.
  next.until_read("A");
  slow.stuck = true;
  slow.host->resume();
  CHECK(slow.commit() == ErrorCode::unknown_member_id);

  next.close();
  slow.stuck = false;
  slow.until_read("A A");
  TestProducer producer(world, {{"transactional.id", "x"}});
  producer.open();
  const TransactionResult result = producer.send_offsets({{{"t", 0}, 1}}, old);
  CHECK(result.error == ErrorCode::illegal_generation);
  CHECK(result.remedy == Remedy::abort);
  CHECK(world.committed("g").empty());
}

TEST_CASE("KIP-848: a static member that has stopped keeps its place, and a running one its id") {
  World world;
  world.create("t", 2);
  const KeyValues desk = kip_848({{"group.instance.id", "desk"}});
  TestConsumer stays(world, kip_848(), "a");
  stays.subscribe();
  until_owning(world, stays, 2);
  TestConsumer first(world, desk, "b");
  first.subscribe();
  until_owning(world, first, 1);

  TestConsumer rival(world, desk, "c");
  rival.subscribe();
  world.until([&] { return !rival.errors.empty(); });
  CHECK(rival.errors[0] == ErrorCode::unreleased_instance_id);

  first.close();
  world.write("t", "A", 1);
  world.pass(20s);
  TestConsumer second(world, desk, "d");
  second.subscribe();
  second.until_read("A");
  world.pass(1min);
  CHECK(stays.rebalances == "+0,1 -1 +");
  CHECK(second.rebalances == "+1");
}

TEST_CASE("KIP-848: the coordinator notices a topic that appears or grows") {
  World world(1, {{"auto.create.topics.enable", "false"}});
  TestConsumer consumer(world, kip_848());
  consumer.subscribe();
  until_owning(world, consumer, 0);
  world.create("t");
  until_owning(world, consumer, 1);
  world.await<AdminResult>([&](auto done) { world.admin->add_partitions({"t", 2}, done); });
  until_owning(world, consumer, 2);
  world.create("u");
  consumer.subscribe("u");
  world.write("u", "A");
  consumer.until_read("A");
  CHECK(consumer.rebalances == "+ +0 +1 -0,1 + +0");
}

TEST_CASE("a group changes its protocol only while it is empty, and keeps its offsets") {
  World world;
  world.create("t");
  const KeyValues classic{{"group.id", "g"}};
  for (const std::string value : {"A", "B", "C", "D"}) {
    const bool is_classic = value == "A" || value == "C";
    world.write("t", value);
    TestConsumer member(world, is_classic ? classic : kip_848(), "a" + value);
    member.subscribe();
    member.until_read(value);
    TestConsumer other(world, is_classic ? kip_848() : classic, "b" + value);
    other.subscribe();
    world.until([&] { return !other.errors.empty(); });
    CHECK(other.errors[0] ==
          (is_classic ? ErrorCode::group_id_not_found : ErrorCode::inconsistent_group_protocol));
    other.close();

    const NodeName coordinator = world.coordinator(offsets_topic, "g");
    world.stage->crash(coordinator);
    world.pass(1min);
    world.stage->start(coordinator);
    world.pass(10s);
    CHECK(member.rebalances == "+0");
    member.close();
  }
}

TEST_CASE("KIP-848: an offset expires only once no member reads its topic") {
  World world(
      1, {{"offsets.retention.minutes", "1"}, {"offsets.retention.check.interval.ms", "1000"}});
  world.create("t");
  TestConsumer consumer(world, kip_848({{"enable.auto.commit", "false"}}));
  consumer.subscribe();
  until_owning(world, consumer, 1);
  CHECK(consumer.commit() == ErrorCode::none);
  world.pass(2min);
  CHECK(world.committed("g").size() == 1);
  consumer.close();
  world.pass(2s);
  CHECK(world.committed("g").empty());
  const auto groups = world.await<Result<std::vector<std::string>>>(
      [&](auto done) { world.admin->list_groups(done); });
  CHECK(groups->empty());
}

TEST_CASE("the settings of one protocol are refused with the other") {
  const auto config = [](const KeyValues& values) {
    return ConsumerConfig(Settings(Scope::consumer, values));
  };
  CHECK(config({{"group.id", "g"}, {"group.protocol", "CONSUMER"}}).consumer_protocol);
  CHECK_THROWS_AS(config(kip_848({{"session.timeout.ms", "6000"}})), InputError);
  CHECK_THROWS_AS(config(kip_848({{"heartbeat.interval.ms", "100"}})), InputError);
  CHECK_THROWS_AS(config({{"group.id", "g"}, {"group.remote.assignor", "range"}}), InputError);
}

}  // namespace
}  // namespace minikafka::client_tests
