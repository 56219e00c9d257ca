// Bytes that change in a leader's file, or on their way to a follower.
#include "broker/partition/replica.h"
#include "common/records/record.h"
#include "common/simulated/simulated_disk.h"
#include "tests/unit/damage/kept_cluster.h"

namespace minikafka::client_tests {
namespace {

TEST_CASE_FIXTURE(KeptCluster, "a leader stops at a changed byte, and a good replica takes over") {
  create("t");
  const std::string value(100'000, 'x');
  write("t", value);
  REQUIRE((read("t") == value));
  const std::unique_ptr<File> segment = disk("1").open("t-0/00000000000000000000.log");
  Bytes bytes = segment->read(0, segment->size());
  bytes[500] = 'y';
  segment->truncate(0);
  segment->append(bytes);

  TestConsumer consumer(*this);
  consumer.core->assign({{"t", 0}});
  until([&] { return !consumer.read.empty(); });
  CHECK((consumer.read == value));
  CHECK(consumer.errors.empty());
  CHECK(stage->failure("1").find("is damaged at byte 0") != std::string::npos);
  follow_advice();
  CHECK(stage->decisions().partition({"t", 0})->isr.size() == 3);
}

TEST_CASE_FIXTURE(World, "a follower says once that it refuses a damaged batch") {
  const std::unique_ptr<Host> host = stage->make_host("follower");
  SimulatedDisk disk;
  const Settings node(Scope::broker, {{"node.id", "2"}});
  BrokerContext broker(host->runtime(), disk, NodeConfig(node));
  const TopicConfig config({}, node);
  Replica replica(broker, {"t", 0}, {}, std::make_unique<Log>(disk, broker.events, "t-0", false),
                  Offset(0), config);
  replica.update({.leader = BrokerId(1), .leader_epoch = LeaderEpoch(0)}, config);

  BatchBuilder builder;
  builder.add({.value = "x"});
  FetchResponse::Partition answer;
  answer.records.bytes = builder.finish();
  stamp_leader(answer.records.bytes, Offset(0), LeaderEpoch(0));
  answer.records.bytes.back() ^= 1;
  CHECK_FALSE(replica.follow(answer));
  CHECK_FALSE(replica.follow(answer));
  REQUIRE(seen<CopyRefused>().size() == 1);
  CHECK(seen<CopyRefused>()[0].problem == CopyProblem::damaged);
  answer.records.bytes.back() ^= 1;
  CHECK(replica.follow(answer));
}

}  // namespace
}  // namespace minikafka::client_tests
