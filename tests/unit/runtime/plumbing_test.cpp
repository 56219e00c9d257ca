#include <doctest/doctest.h>

#include "common/base/queue.h"
#include "common/runtime/random.h"
#include "common/simulated/simulated_clock.h"
#include "common/simulated/simulated_disk.h"

namespace minikafka {

TEST_CASE("timers fire by time, then in the order of their starts, unless they are cancelled") {
  SimulatedClock clock;
  Random random(1);
  std::list<Timer> timers;
  std::vector<std::pair<Duration, int>> expected;
  std::vector<std::pair<Duration, int>> fired;
  for (int number = 0; number < 300; ++number) {
    const Duration delay = random.between(0us, 20us);
    timers.emplace_back(clock).start(
        delay, [&, number] { fired.emplace_back(clock.now().time_since_epoch(), number); });
    if (number % 3 != 0) expected.emplace_back(delay, number);
  }
  int number = 0;
  timers.remove_if([&](const Timer&) { return number++ % 3 == 0; });
  while (clock.step(Time(1s))) {
  }
  std::ranges::sort(expected);
  CHECK(fired == expected);
}

TEST_CASE("a timer repeats until it is started with another task") {
  SimulatedClock clock;
  Timer timer(clock);
  std::string calls;
  timer.repeat(1s, [&] {
    calls += 'r';
    if (calls.size() == 3) timer.start(1s, [&] { calls += 's'; });
  });
  while (clock.step(Time(1min))) {
  }
  CHECK(calls == "rrrs");
}

TEST_CASE("a queue keeps its order, however it is filled and emptied") {
  Queue<int> queue;
  Random random(1);
  int added = 0;
  int taken = 0;
  while (taken < 300) {
    if (queue.empty() || random.below(9) < 5) {
      queue.push_back(added++);
    } else {
      REQUIRE(queue.take_front() == taken++);
    }
    REQUIRE(queue.end() - queue.begin() == added - taken);
  }
}

TEST_CASE("every change of a simulated disk is a new revision, and reading is none") {
  SimulatedDisk disk;
  SeenRevision seen;
  const auto changed = [&] { return seen.is_new(disk.revision()); };
  CHECK(changed());
  const std::unique_ptr<File> file = disk.open("a/x");
  CHECK(changed());
  file->append("bytes");
  CHECK(changed());
  CHECK(read_file(disk, "a/x") == "bytes");
  CHECK(!changed());
  file->truncate(1);
  CHECK(changed());
  disk.rename("a/x", "a/y");
  CHECK(changed());
  disk.lose_power();
  CHECK(changed());
  disk.remove("a");
  CHECK(changed());
  // A disk that cannot tell must be read every time.
  CHECK(seen.is_new(std::nullopt));
  CHECK(seen.is_new(std::nullopt));
}

}  // namespace minikafka
