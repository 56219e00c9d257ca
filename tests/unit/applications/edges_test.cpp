// Scripts at the edge of what the runner and its report expect.
#include "tests/unit/applications/scripts.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {

TEST_CASE("an internal topic obeys the limit on partitions") {
  const Replay told =
      replay("brokers 3 offsets.topic.num.partitions=2000000000\ntopic t\nconsumer c t group.id=g");
  CHECK(!told.run.passed());
  CHECK(told.says("past the limit of 500 partitions"));
}

TEST_CASE("the transaction log never has an unclean election") {
  const Replay told = replay(
      "brokers 3 unclean.leader.election.enable=true transaction.state.log.num.partitions=1\n"
      "producer t transactional.id=t\nstop 3\nstop 2\ncrash 1\nwait 12s\nstart 3\nwait 5s\n"
      "crash coordinator of t\n");
  CHECK_MESSAGE(told.says("t has no coordinator now"), told.text);
}

TEST_CASE("a verdict may have more columns than fit") {
  std::string lines = small_cluster;
  for (int i = 0; i < 40; ++i) {
    const std::string n = std::to_string(i);
    lines += "topic out" + n + "\nprocessor app" + n + " in to out" + n + "\n";
  }
  CHECK(replay(lines + "send p in A\nsettle\nexpect lost none\n").run.passed());
}

TEST_CASE("a long output that is wrong is blamed on a record, and not on its order") {
  const Run run = run_lines(
      "processor app in to out\nsend p in m11..m20\nsend p in m1..m10\nsettle\n"
      "expect output out is m1..m19\n");
  CHECK(run.expectations.at(0).found.ends_with("it has an extra m20"));
}

TEST_CASE("a paused client cannot be stopped, and goes on when it is resumed") {
  CHECK(run_lines("pause p\nstop p\nresume p\nsend p in A\nsettle\nexpect acked A\n").passed());
}

}  // namespace minikafka
