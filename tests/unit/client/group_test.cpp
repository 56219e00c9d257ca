// Consumers in groups.
#include "common/protocol/group_offsets.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

const KeyValues automatic{{"group.id", "g"}};
const KeyValues manual{{"group.id", "g"}, {"enable.auto.commit", "false"}};

void settle(World& world, std::initializer_list<TestConsumer*> members, std::size_t each) {
  world.until([&] {
    return std::ranges::all_of(members, [&](const TestConsumer* member) {
      return member->core->ready() && member->core->assignment().size() == each;
    });
  });
}

}  // namespace

TEST_CASE("members split a topic, and hand over without repeating a record") {
  World world;
  world.create("t", 2);
  TestConsumer first(world, automatic, "a");
  first.subscribe();
  world.write("t", "A", 1);
  first.until_read("A");

  TestConsumer second(world, automatic, "b");
  second.subscribe();
  settle(world, {&first, &second}, 1);
  world.write("t", "B", 1);
  second.until_read("B");

  // A member that leaves is not waited for.
  const Time before = world.now();
  second.close();
  world.write("t", "C", 1);
  first.until_read("A C");
  CHECK(world.now() - before < 4s);
  CHECK(first.rebalances == "+0,1 -0,1 +0 -0 +0,1");
  CHECK(second.rebalances == "+1 -1");
}

TEST_CASE("a crashed member's successor starts at the last commit") {
  World world;
  world.create("t");
  TestConsumer first(world, manual, "a");
  first.subscribe();
  world.write("t", "A");
  first.until_read("A");
  CHECK(first.commit() == ErrorCode::none);
  world.write("t", "B");
  first.until_read("A B");
  first.core.reset();

  TestConsumer second(world, manual, "b");
  second.subscribe();
  world.pass(40s);
  CHECK(second.read.empty());  // The session has yet to run out.
  second.until_read("B");
}

TEST_CASE("an automatic commit stores only what an earlier poll returned") {
  World world;
  world.create("t");
  TestConsumer consumer(world, automatic);
  consumer.subscribe();
  settle(world, {&consumer}, 1);
  consumer.stuck = true;
  world.write("t", "A");
  world.pass(10s);
  CHECK(world.committed("g").empty());
  consumer.poll();
  world.pass(1s);
  CHECK(consumer.read == "A");
  CHECK(world.committed("g") == Positions{{{"t", 0}, 0}});
  consumer.stuck = false;
  world.pass(5s);
  CHECK(world.committed("g") == Positions{{{"t", 0}, 1}});
}

TEST_CASE("a commit in on_revoked is stored before the partition moves") {
  World world;
  world.create("t", 2);
  world.write("t", "A", 1);
  TestConsumer first(world, manual, "a");
  first.core->subscribe(
      {"t"}, {.on_revoked = [&](const auto&) { first.core->commit(first.core->positions(), {}); }});
  first.until_read("A");
  world.drop(OffsetCommitRequest::api, Direction::request, 3);
  TestConsumer second(world, manual, "b");
  second.subscribe();
  settle(world, {&first, &second}, 1);
  CHECK(second.core->position({"t", 1}).value == 1);
  CHECK(second.read.empty());
}

TEST_CASE("a member that is put out has its commit refused, and comes back") {
  World world;
  world.create("t");
  world.write("t", "A");
  KeyValues settings = manual;
  settings.insert({{"max.poll.interval.ms", "10000"},
                   {"session.timeout.ms", "6000"},
                   {"heartbeat.interval.ms", "1000"}});
  TestConsumer slow(world, settings, "a");
  slow.subscribe();
  slow.until_read("A");
  world.pass(1min);
  CHECK(slow.rebalances == "+0");  // Being idle is not being stuck.

  slow.stuck = true;
  SUBCASE("because it does not poll") {}
  SUBCASE("because it does not heartbeat") { slow.host->pause(); }
  TestConsumer next(world, settings, "b");
  next.subscribe();
  next.until_read("A");
  if (slow.host->paused()) slow.host->resume();
  CHECK(slow.commit() == ErrorCode::unknown_member_id);
  CHECK(world.committed("g").empty());

  slow.stuck = false;
  slow.poll();
  world.until([&] { return slow.core->ready(); });
  CHECK(slow.rebalances == "+0 -0 +0");
}

TEST_CASE("a static member that is back within its session disturbs nobody") {
  World world;
  world.create("t", 2);
  const auto instance = [](const std::string& id) {
    return KeyValues{{"group.id", "g"}, {"group.instance.id", id}};
  };
  // Ranges go by instance id, and not by client id.
  TestConsumer stays(world, instance("two"), "a");
  TestConsumer first(world, instance("one"), "b");
  stays.subscribe();
  first.subscribe();
  world.write("t", "A", 0);
  first.until_read("A");
  first.close();
  world.write("t", "B", 0);
  world.pass(10s);
  CHECK(stays.read.empty());

  SUBCASE("under the same coordinator") {}
  SUBCASE("under the next one") { world.stage->crash(world.coordinator(offsets_topic, "g")); }
  TestConsumer second(world, instance("one"), "c");
  second.subscribe();
  second.until_read("B");
  world.pass(1min);
  CHECK(stays.rebalances == "+1");
  CHECK(second.rebalances == "+0");

  second.close();
  world.write("t", "C", 0);
  world.pass(30s);
  CHECK(stays.read.empty());
  stays.until_read("C");  // The session has ended.
}

TEST_CASE("of two consumers with one instance id, the older is fenced for good") {
  World world;
  world.create("t");
  world.write("t", "A");
  KeyValues settings = manual;
  settings["group.instance.id"] = "desk";
  TestConsumer older(world, settings, "a");
  older.subscribe();
  older.until_read("A");
  older.stuck = true;
  TestConsumer newer(world, settings, "b");
  newer.subscribe();
  newer.until_read("A");
  CHECK(older.commit() == ErrorCode::fenced_instance_id);
  CHECK(world.committed("g").empty());
  for (int polls = 0; polls < 2; ++polls) {
    CHECK(older.core->poll().error() == ErrorCode::fenced_instance_id);
    world.pass(1min);
  }
  CHECK(newer.commit() == ErrorCode::none);
  CHECK(newer.rebalances == "+0");
}

TEST_CASE("a group outlives its coordinator") {
  World world;
  world.create("t");
  world.write("t", "A");
  TestConsumer consumer(world, manual);
  consumer.subscribe();
  consumer.until_read("A");
  world.stage->crash(world.coordinator(offsets_topic, "g"));
  CHECK(consumer.commit() == ErrorCode::none);
  world.pass(1min);
  CHECK(world.committed("g") == Positions{{{"t", 0}, 1}});
  CHECK(consumer.rebalances == "+0");
}

TEST_CASE("the leader assigns again when a topic appears or grows") {
  World world(1, {{"auto.create.topics.enable", "false"}});
  TestConsumer consumer(world, {{"group.id", "g"}, {"metadata.max.age.ms", "5000"}});
  consumer.subscribe();
  settle(world, {&consumer}, 0);
  world.create("t");
  settle(world, {&consumer}, 1);
  world.await<AdminResult>([&](auto done) { world.admin->add_partitions({"t", 2}, done); });
  settle(world, {&consumer}, 2);
  CHECK(consumer.rebalances == "+ +0 -0 +0,1");
}

TEST_CASE("a consumer that is no member keeps its position in the group too") {
  World world;
  world.create("t");
  world.write("t", "A");
  for (const std::string expected : {"A", "B"}) {
    TestConsumer consumer(world, automatic);
    consumer.core->assign({{"t", 0}});
    consumer.until_read(expected);
    consumer.close();
    world.write("t", "B");
  }
}

TEST_CASE("a rewind with nothing committed goes back to where the consumer began") {
  World world;
  world.create("t");
  world.write("t", "old");
  TestConsumer consumer(
      world, {{"group.id", "g"}, {"enable.auto.commit", "false"}, {"auto.offset.reset", "latest"}});
  consumer.subscribe();
  settle(world, {&consumer}, 1);
  world.write("t", "A");
  consumer.until_read("A");
  consumer.core->seek_to_committed();
  consumer.until_read("A A");
}

TEST_CASE("what the coordinator will never accept is an error of poll") {
  World world;
  world.create("t");
  TestConsumer consumer(world, {{"group.id", "g"}, {"session.timeout.ms", "5000"}});
  consumer.subscribe();
  world.until([&] { return !consumer.errors.empty(); });
  CHECK(consumer.errors[0] == ErrorCode::invalid_session_timeout);
  TestConsumer alone(world, {}, "d");
  CHECK_THROWS_AS(alone.subscribe(), InputError);
}

TEST_CASE("a rebalance callback may destroy its consumer") {
  World world;
  world.create("t");
  TestConsumer first(world, automatic, "a");
  TestConsumer second(world, automatic, "b");
  first.core->subscribe({"t"}, {.on_revoked = [&](const auto&) { first.core.reset(); }});
  settle(world, {&first}, 1);
  second.core->subscribe({"t"}, {.on_assigned = [&](const auto&) { second.core.reset(); }});
  world.until([&] { return !first.core && !second.core; });
}

TEST_CASE("a successor goes back if an unclean election has reused the committed offset") {
  // The coordinators are made while only broker 3 is up, and so outlive the other two.
  World world(1, {{"offsets.topic.replication.factor", "1"},
                  {"transaction.state.log.replication.factor", "1"}});
  world.stage->stop("1");
  world.stage->stop("2");
  world.pass(5s);
  TestProducer producer(world, {{"transactional.id", "x"}});
  producer.open();
  CHECK(world.committed("g").empty());
  world.stage->start("1");
  world.stage->start("2");
  world.pass(5s);
  const CreateTopicsRequest::Topic topic{
      "t", -1, -1, {{0, {BrokerId(1), BrokerId(2)}}}, {{"unclean.leader.election.enable", "true"}}};
  world.await<AdminResult>([&](auto done) { world.admin->create_topic(topic, done); });

  world.write("t", "A");
  world.stage->stop("2");
  world.pass(5s);
  world.write("t", "B C");
  TestConsumer first(world, manual, "a");
  first.core->assign({{"t", 0}});
  first.until_read("A B C");
  SUBCASE("committed by the consumer") { CHECK(first.commit() == ErrorCode::none); }
  SUBCASE("after a seek back") {
    first.stuck = true;
    first.core->seek({"t", 0}, Offset(2));
    CHECK(first.commit() == ErrorCode::none);
  }
  SUBCASE("committed in a transaction") {
    CHECK(producer.send_offsets({{{"t", 0}, 3}}, first.core->membership()).error ==
          ErrorCode::none);
    CHECK(producer.call(&ProducerCore::commit_transaction).error == ErrorCode::none);
  }
  first.close();
  world.stage->crash("1");
  world.stage->start("2");
  world.write("t", "D E F");

  TestConsumer second(world, manual, "b");
  second.core->assign({{"t", 0}});
  world.pass(5s);
  CHECK(second.read == "D E F");
}

TEST_CASE("an offset beyond what was read is committed without an epoch") {
  World world;
  world.create("t");
  world.write("t", "A");
  TestConsumer first(world, manual, "a");
  first.core->assign({{"t", 0}});
  first.until_read("A");
  first.stuck = true;
  world.stage->stop("1");
  world.pass(5s);
  world.write("t", "B C");
  first.core->seek({"t", 0}, Offset(2));
  CHECK(first.commit() == ErrorCode::none);

  TestConsumer second(world, manual, "b");
  second.core->assign({{"t", 0}});
  world.pass(5s);
  CHECK(second.read == "C");
}

TEST_CASE("a successor does not reset its position on the word of a deposed leader") {
  World world;
  world.create("t");
  world.write("t", "A");
  TestConsumer second(world, manual, "b");
  second.core->assign({{"t", 0}});
  second.core->seek({"t", 0}, Offset(0));
  second.until_read("A");
  for (const char* other : {"2", "3", "controller", "a", "writer"}) {
    world.stage->faults().cut("1", other);
  }
  world.pass(15s);
  world.write("t", "B");
  TestConsumer first(world, manual, "a");
  first.core->assign({{"t", 0}});
  first.until_read("A B");
  CHECK(first.commit() == ErrorCode::none);
  world.write("t", "C");

  second.core->seek_to_committed();
  second.until_read("A C");
}

}  // namespace minikafka::client_tests
