#include "common/simulated/simulated_disk.h"
#include "tests/unit/coordinators/history.h"

namespace minikafka::history {
namespace {

TEST_CASE("a marker ends its transaction for readers only once it is below the high watermark") {
  SimulatedDisk disk;
  Events events;
  Log log(disk, events, "p", false);
  const ProducerId producer(7);
  BatchBuilder builder;
  builder.add({.value = "A", .timestamp = 1});
  log.append(builder.finish({}, {producer, ProducerEpoch(0), Sequence(0), true}), small_segments());
  History(1).end(log, producer, false);
  CHECK(log.transactions().last_stable_offset(Offset(1)) == Offset(0));
  CHECK(log.transactions().last_stable_offset(Offset(2)) == Offset(2));

  SUBCASE("truncating the marker opens the transaction again") {
    log.truncate(Offset(1));
    CHECK(log.transactions().open_since(producer) == Offset(0));
    CHECK(log.transactions().aborted(Offset(0), Offset(1)).empty());
  }
  SUBCASE("an open transaction keeps its producer from being forgotten") {
    log.truncate(Offset(1));
    log.producers().forget_idle_since(INT64_MAX, log.transactions());
    CHECK(log.producers().find(producer) != nullptr);
  }
}

TEST_CASE("through restarts and truncations, read_committed sees exactly the committed records") {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    SimulatedDisk disk;
    Events events;
    std::optional<Log> log(std::in_place, disk, events, "p", false);
    std::vector<std::pair<Offset, History>> past{{Offset(0), History(seed)}};
    for (int step = 0; step < 120; ++step) {
      const std::size_t fault = random.below(20);
      if (fault < 2) {
        if (fault == 0) log->close();
        log.emplace(disk, events, "p", fault == 0);
      } else if (fault == 2) {
        for (std::size_t n = random.below(8); n > 0 && past.size() > 1; --n) past.pop_back();
        log->truncate(past.back().first);
      } else {
        History next = past.back().second;
        next.append_one(*log);
        past.emplace_back(log->end_offset(), std::move(next));
      }
      const History& truth = past.back().second;
      REQUIRE(stable_end(*log) == truth.last_stable_offset(log->end_offset()));
      if (step % 10 != 9) continue;
      REQUIRE(read_committed(*log, static_cast<std::int64_t>(random.below(500))) ==
              truth.committed_below(stable_end(*log)));
    }
  }
}

}  // namespace
}  // namespace minikafka::history
