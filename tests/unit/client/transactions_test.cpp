// A transactional producer, and what each kind of reader sees of it.
#include "common/protocol/transactions.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

const KeyValues transactional{{"transactional.id", "x"}};
constexpr auto init = &ProducerCore::init_transactions;
constexpr auto commit = &ProducerCore::commit_transaction;
constexpr auto abort = &ProducerCore::abort_transaction;

std::string text(TransactionResult result) {
  constexpr std::array remedies{"", ", retry", ", abort", ", close"};
  return error_name(result.error) + remedies.at(static_cast<std::size_t>(result.remedy));
}

// Each test case that uses it runs twice.
KeyValues either_version() {
  const char* version = "";
  SUBCASE("under transactions v1") { version = "1"; }
  SUBCASE("under transactions v2") { version = "2"; }
  return {{"transaction.version", version}};
}

}  // namespace

TEST_CASE("read_committed sees a commit on all partitions, and no abort") {
  World world(1, either_version());
  world.create("t", 2);
  TestProducer producer(world, transactional);
  producer.open();
  producer.send("A", "t", 0);
  producer.send("B", "t", 1);
  producer.flush();
  CHECK(world.read("t", "read_committed").empty());
  CHECK(text(producer.call(abort)) == "NONE");
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  producer.send("C", "t", 0);
  producer.send("D", "t", 1);
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(producer.deliveries.size() == 4);
  CHECK(world.read("t", "read_committed") == "C D");
  CHECK(world.read("t") == "A C B D");
}

TEST_CASE("an abort drops what is unsent, and an empty transaction asks nothing of anyone") {
  World world(1, either_version());
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  producer.send("A");
  CHECK(text(producer.call(abort)) == "NONE");
  CHECK(producer.told == "A:OPERATION_NOT_ATTEMPTED");
  CHECK(world.requests("p", EndTxnRequest::api) == 0);
  CHECK(world.read("t").empty());
}

TEST_CASE("a call in the wrong state changes nothing") {
  World world;
  world.create("t");
  TestProducer plain(world, {}, "q");
  CHECK(text(plain.call(init)) == "INVALID_TXN_STATE");
  TestProducer producer(world, transactional);
  CHECK(text(producer.core->begin_transaction()) == "INVALID_TXN_STATE");
  CHECK(text(producer.call(init)) == "NONE");
  for (const auto step : {init, commit, abort}) {
    CHECK(text(producer.call(step)) == "INVALID_TXN_STATE");
  }
  producer.send("A");
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  CHECK(text(producer.core->begin_transaction()) == "INVALID_TXN_STATE");
  producer.send("B");
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(producer.told == "A:INVALID_TXN_STATE B@0");
}

TEST_CASE("too long a timeout finishes the producer") {
  World world;
  TestProducer producer(world, {{"transactional.id", "x"}, {"transaction.timeout.ms", "900001"}});
  CHECK(text(producer.call(init)) == "INVALID_TRANSACTION_TIMEOUT, close");
}

TEST_CASE("after a failed record a transaction can only abort, and the next has a new epoch") {
  World world(1, either_version());
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  producer.warm_up();
  world.reject_produce(ErrorCode::invalid_record);
  producer.send("A");
  CHECK(text(producer.call(commit)) == "INVALID_RECORD, abort");
  CHECK(text(producer.call(commit)) == "INVALID_RECORD, abort");
  CHECK(text(producer.call(abort)) == "NONE");
  CHECK(producer.core->identity().epoch.value == 1);
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  producer.send("B");
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(world.read("t", "read_committed") == "B");
}

TEST_CASE("a transaction on a topic that has been deleted can be aborted") {
  World world(1, {{"auto.create.topics.enable", "false"}});
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  producer.warm_up();
  CHECK(text(producer.call(commit)) == "NONE");
  world.await<AdminResult>([&](auto done) { world.admin->delete_topic("t", done); });
  world.pass(1s);
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  producer.send("A");
  producer.flush();
  CHECK(text(producer.call(commit)) == "REQUEST_TIMED_OUT, abort");
  CHECK(text(producer.call(abort)) == "NONE");
}

TEST_CASE("under v2 a producer goes on after its transaction has timed out") {
  World world;
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  producer.warm_up();
  world.pass(75s);
  producer.send("A");
  CHECK(text(producer.call(commit)) == "INVALID_PRODUCER_EPOCH, abort");
  CHECK(text(producer.call(abort)) == "NONE");
  CHECK(text(producer.core->begin_transaction()) == "NONE");
  producer.send("B");
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(world.read("t", "read_committed") == "B");
  CHECK(world.requests("p", AddPartitionsToTxnRequest::api) == 0);
}

TEST_CASE("a producer that is fenced must close") {
  World world(1, {{"transaction.version", "1"}});
  world.create("t");
  TestProducer zombie(world, transactional);
  zombie.open();
  zombie.warm_up();
  TestProducer successor(world, transactional, "q");
  SUBCASE("by its transaction's timeout") { world.pass(75s); }
  SUBCASE("by a successor") { successor.open(); }
  SUBCASE("which a refused record only hints at") {
    successor.open();
    zombie.send("A");
    CHECK(text(zombie.call(commit)) == "INVALID_PRODUCER_EPOCH, abort");
    CHECK(text(zombie.call(abort)) == "PRODUCER_FENCED, close");
  }
  CHECK(text(zombie.call(commit)) == "PRODUCER_FENCED, close");
  CHECK(text(zombie.core->begin_transaction()) == "PRODUCER_FENCED, close");
  zombie.close();
  CHECK(world.read("t", "read_committed").empty());
}

TEST_CASE("a commit that times out can only be repeated") {
  World world;
  world.create("t");
  TestProducer producer(world, {{"transactional.id", "x"}, {"max.block.ms", "5000"}});
  producer.open();
  producer.warm_up();
  world.hold(EndTxnRequest::api, Direction::response);
  CHECK(text(producer.call(commit)) == "REQUEST_TIMED_OUT, retry");
  CHECK(text(producer.call(abort)) == "INVALID_TXN_STATE");
  CHECK(world.read("t", "read_committed") == "w");
  world.stage->faults().release({});
  SUBCASE("before its answer") {}
  SUBCASE("or after") { world.pass(1s); }
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(world.requests("p", EndTxnRequest::api) == 1);
}

TEST_CASE("a commit survives a lost answer and a dead coordinator") {
  World world(1, either_version());
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  producer.warm_up();
  world.drop(EndTxnRequest::api, Direction::response);
  world.stage->crash(world.coordinator(transactions_topic, "x"));
  CHECK(text(producer.call(commit)) == "NONE");
  CHECK(world.read("t", "read_committed") == "w");
}

TEST_CASE("closing aborts, so that nobody waits for the timeout") {
  World world(1, either_version());
  world.create("t");
  TestProducer producer(world, transactional);
  producer.open();
  producer.send("A");
  producer.close();
  world.write("t", "B");
  CHECK(world.read("t", "read_committed") == "B");
}

TEST_CASE("a new producer commits a dead one's transaction from its saved identity") {
  World world;
  world.create("t");
  TestProducer first(world, transactional);
  first.open();
  first.warm_up();
  const ProducerIdAndEpoch saved = first.core->identity();
  first.core.reset();
  const auto recover = [&] {
    TestProducer next(world, transactional, "q");
    next.core->resume_transaction(saved);
    return text(next.call(commit));
  };
  SUBCASE("as often as it restarts") {
    CHECK(recover() == "NONE");
    CHECK(recover() == "NONE");
    CHECK(world.requests("q", InitProducerIdRequest::api) == 0);
    CHECK(world.read("t", "read_committed") == "w");
  }
  SUBCASE("but not after the timeout") {
    world.pass(75s);
    CHECK(recover() == "INVALID_TXN_STATE, close");
    CHECK(world.read("t", "read_committed").empty());
  }
}

TEST_CASE("offsets in a transaction") {
  World world;
  world.create("t");
  world.write("t", "A");
  const KeyValues member{
      {"group.id", "g"}, {"enable.auto.commit", "false"}, {"max.poll.interval.ms", "10000"}};
  TestConsumer consumer(world, member);
  consumer.subscribe();
  consumer.until_read("A");
  TestProducer producer(world, transactional);
  producer.open();
  const auto send_offsets = [&] {
    return text(producer.send_offsets(consumer.core->positions(), consumer.core->membership()));
  };

  SUBCASE("count once it commits, and a reader of them waits until then") {
    CHECK(send_offsets() == "NONE");
    consumer.core->seek_to_committed();
    world.pass(5s);
    CHECK_FALSE(consumer.core->ready());
    CHECK(text(producer.call(commit)) == "NONE");
    world.pass(5s);
    CHECK(consumer.read == "A");
    CHECK(world.committed("g") == Positions{{{"t", 0}, 1}});
  }
  SUBCASE("go with an abort") {
    CHECK(send_offsets() == "NONE");
    CHECK(text(producer.call(abort)) == "NONE");
    consumer.core->seek_to_committed();
    consumer.until_read("A A");
  }
  SUBCASE("are refused from a member that has been put out") {
    consumer.stuck = true;
    world.pass(15s);
    CHECK(send_offsets() == "UNKNOWN_MEMBER_ID, abort");
    CHECK(text(producer.call(abort)) == "NONE");
    CHECK(world.committed("g").empty());
  }
}

}  // namespace minikafka::client_tests
