// A consumer with assigned partitions.
#include "client/consumer/consumer_events.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {

TEST_CASE("auto.offset.reset says where a consumer starts") {
  World world;
  world.create("t");
  world.write("t", "A B");
  TestConsumer earliest(world);
  TestConsumer latest(world, {{"auto.offset.reset", "latest"}}, "d");
  TestConsumer none(world, {{"auto.offset.reset", "none"}}, "e");
  for (TestConsumer* consumer : {&earliest, &latest, &none}) consumer->core->assign({{"t", 0}});
  world.pass(500ms);
  world.write("t", "C");
  earliest.until_read("A B C");
  latest.until_read("C");
  CHECK(none.read.empty());
  CHECK(none.errors.at(0) == ErrorCode::offset_out_of_range);
}

TEST_CASE("a position moves with poll, not with fetching, and a seek may land inside a batch") {
  World world;
  world.create("t");
  world.write("t", "A B C D E");
  TestConsumer consumer(world, {{"max.poll.records", "2"}});
  consumer.stuck = true;
  consumer.core->assign({{"t", 0}});
  world.pass(1s);
  CHECK(consumer.core->position({"t", 0}).value == 0);
  consumer.poll();
  CHECK(consumer.core->position({"t", 0}).value == 2);
  consumer.core->seek({"t", 0}, Offset(3));
  consumer.stuck = false;
  consumer.until_read("A B D E");
}

TEST_CASE("a batch larger than the fetch limits is read all the same") {
  World world;
  world.create("t");
  world.write("t", "A B");
  world.write("t", "C");
  TestConsumer consumer(world, {{"max.partition.fetch.bytes", "10"}, {"fetch.max.bytes", "10"}});
  consumer.core->assign({{"t", 0}});
  consumer.until_read("A B C");
}

TEST_CASE("a consumer follows its partition to a new leader") {
  World world;
  world.create("t");
  TestConsumer consumer(world);
  consumer.core->assign({{"t", 0}});
  world.write("t", "A");
  consumer.until_read("A");
  world.stage->crash("1");
  world.write("t", "B");
  consumer.until_read("A B");
  CHECK(consumer.errors.empty());
}

TEST_CASE("after an unclean election a consumer goes back to where the logs part") {
  World world;
  world.create("t", 1, {{"min.insync.replicas", "1"}, {"unclean.leader.election.enable", "true"}});
  TestConsumer consumer(world);
  consumer.core->assign({{"t", 0}});
  world.write("t", "A");
  world.stage->crash("2");
  world.stage->crash("3");
  world.write("t", "B C");
  consumer.until_read("A B C");
  world.stage->crash("1");
  world.stage->faults().isolate("c");
  world.stage->start("2");
  world.write("t", "X Y Z");
  world.stage->faults().heal();
  consumer.until_read("A B C X Y Z");
  CHECK(world.seen<TruncationNoticed>().at(0).new_position.value == 1);
}

TEST_CASE("a whole topic includes partitions that are added later") {
  World world;
  world.create("t");
  TestConsumer consumer(world, {{"metadata.max.age.ms", "1000"}});
  consumer.core->assign_topic("t");
  world.until([&] { return consumer.core->ready(); });
  world.await<AdminResult>([&](auto done) { world.admin->add_partitions({"t", 2}, done); });
  world.write("t", "A", 1);
  consumer.until_read("A");
}

TEST_CASE("an admin call gives the broker's reason, or times out") {
  World world;
  world.create("t");
  const auto create = [&] {
    return world.await<AdminResult>(
        [&](auto done) { world.admin->create_topic({"t", 1, 1}, done); });
  };
  CHECK(create().error == ErrorCode::topic_already_exists);
  world.stage->crash("1");
  CHECK(create().error == ErrorCode::topic_already_exists);
  world.stage->faults().isolate("admin");
  const Time before = world.now();
  CHECK(create().error == ErrorCode::request_timed_out);
  CHECK(world.now() - before == 60s);
}

}  // namespace minikafka::client_tests
