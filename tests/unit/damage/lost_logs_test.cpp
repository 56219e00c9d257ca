// Brokers that come back without what they had. Here they stop one by one, as nodes run by hand do,
// so the last is the only one that the controller knows to have everything.
#include "broker/base/node.h"
#include "broker/controller/controller_events.h"
#include "tests/unit/client/world.h"

namespace minikafka::client_tests {
namespace {

struct StoppedCluster : World {
  explicit StoppedCluster(const KeyValues& settings = {}, std::uint64_t seed = 1)
      : World(seed, settings) {
    create("t", 1, {{"min.insync.replicas", "1"}});
    write("t", "A B");
    stop("1");
    write("t", "C");
    stop("2");
    stop("3");
  }

  void stop(const NodeName& node) {
    stage->stop(node);
    until([&] { return stage->state(node) == NodeState::down; });
  }
  void start(const std::vector<NodeName>& nodes) {
    for (const NodeName& node : nodes) stage->start(node);
    pass(20s);
  }
  Disk& disk(int broker) { return const_cast<Disk&>(stage->disk(BrokerId(broker))); }
  void wipe(int broker) {
    for (const std::string& name : disk(broker).list("")) disk(broker).remove(name);
  }
  BrokerId leader() { return stage->decisions().partition({"t", 0})->leader; }
  Bytes segment(int broker) {
    return read_file(disk(broker), "t-0/00000000000000000000.log").value_or("");
  }
  std::string failure() {
    const auto failures = seen<NodeFailed>();
    return failures.empty() ? "" : failures.back().why;
  }
};

TEST_CASE("the last replica in the ISR copies its log back, however it lost it") {
  for (const std::string elr : {"0", "1"}) {
    for (std::uint64_t seed = 1; seed <= 6; ++seed) {
      CAPTURE(elr);
      CAPTURE(seed);
      StoppedCluster it(KeyValues{{"eligible.leader.replicas.version", elr}}, seed);
      const Bytes whole = it.segment(3);
      seed % 3 == 0 ? it.wipe(3) : it.disk(3).remove("t-0");
      if (seed % 3 == 1) it.disk(3).remove("replication-offset-checkpoint");
      it.start({"3", "1"});
      CHECK_FALSE(it.leader().known());  // Broker 2 may have more than broker 1, and has.
      it.start({"2"});
      CHECK(it.seen<LeaderElected>().back().reason == ElectionReason::longest_log);
      CHECK(it.read("t") == "A B C");
      CHECK(it.segment(3) == whole);
      CHECK(it.stage->decisions().partition({"t", 0})->isr.size() == 3);
    }
  }
}

TEST_CASE("not even an unclean election picks a broker that has lost its log") {
  StoppedCluster it(KeyValues{{"unclean.leader.election.enable", "true"}});
  it.wipe(3);
  it.start({"3"});
  it.stage->crash(controller_name);
  it.start({controller_name});
  CHECK_FALSE(it.leader().known());
  it.start({"2"});
  CHECK(it.read("t") == "A B C");
}

TEST_CASE("a log that a crash has cut below its watermark gives way to a longer one") {
  StoppedCluster it;
  it.disk(3).remove("clean-shutdown");
  it.disk(3).open("t-0/00000000000000000000.log")->truncate(0);
  it.start({"3", "1", "2"});
  CHECK(it.read("t") == "A B C");
}

TEST_CASE("an unclean election may take a log that a crash has only made shorter") {
  StoppedCluster it(KeyValues{{"unclean.leader.election.enable", "true"}});
  it.disk(3).remove("clean-shutdown");
  it.disk(3).open("t-0/00000000000000000000.log")->truncate(Batch(it.segment(3)).size());
  it.start({"3"});
  CHECK(it.seen<LogLost>().size() == 1);
  CHECK(it.leader() == BrokerId(3));
}

TEST_CASE("a deleted topic leaves no watermark that its successor could be measured against") {
  StoppedCluster it;
  it.start({"1", "2", "3"});
  REQUIRE(it.await<AdminResult>([&](auto done) { it.admin->delete_topic("t", done); }).error ==
          ErrorCode::none);
  it.until([&] { return it.disk(1).list("t-0").empty(); });
  CHECK(read_file(it.disk(1), "replication-offset-checkpoint") == "0\n0\n");
}

TEST_CASE("the loss of the last copy stops the broker, until the loss is accepted") {
  StoppedCluster it;
  for (const int broker : {1, 2, 3}) it.disk(broker).remove("t-0");
  it.start({"1", "2"});
  for (int attempt = 0; attempt < 2; ++attempt) {
    it.start({"3"});
    CHECK(it.stage->state("3") == NodeState::down);
    CHECK(it.failure().find("has lost t-0, and no other broker has a copy") != std::string::npos);
  }
  REQUIRE(it.await<AdminResult>([&](auto done) {
              it.admin->alter_configs("t", {{"unclean.leader.election.enable", "true"}}, done);
            }).error == ErrorCode::none);
  it.start({"3"});
  it.write("t", "D");
  CHECK(it.read("t") == "D");
}

TEST_CASE("a log is deleted only with its own topic") {
  StoppedCluster it;
  for (const std::string& name : it.disk(1).list("t-0")) {
    replace_file(it.disk(1), "backup-0/" + name, read_file(it.disk(1), "t-0/" + name).value_or(""),
                 Durability::synced);
  }
  it.start({"2", "3"});
  REQUIRE(it.await<AdminResult>([&](auto done) { it.admin->delete_topic("t", done); }).error ==
          ErrorCode::none);
  it.start({"1"});
  CHECK(it.disk(1).list("t-0").empty());
  CHECK_FALSE(it.disk(1).list("backup-0").empty());

  it.create("backup");
  CHECK(it.failure().find("backup-0 holds the log of another topic") != std::string::npos);
  CHECK_FALSE(it.disk(1).list("backup-0").empty());
}

TEST_CASE("a preferred election takes no replica from outside the ISR") {
  StoppedCluster it;
  it.start({"1"});
  REQUIRE(it.await<AdminResult>([&](auto done) {
              it.admin->alter_configs("t", {{"unclean.leader.election.enable", "true"}}, done);
            }).error == ErrorCode::none);
  const auto election = it.await<AdminResult>([&](auto done) {
    it.admin->elect_leader({"t", 0}, ElectLeadersRequest::Type::preferred, done);
  });
  CHECK(election.error != ErrorCode::none);
  CHECK_FALSE(it.leader().known());
}

}  // namespace
}  // namespace minikafka::client_tests
