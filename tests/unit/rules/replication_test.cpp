#include <doctest/doctest.h>

#include "broker/base/cluster_metadata.h"
#include "broker/log/leader_epochs.h"
#include "broker/partition/high_watermark.h"
#include "broker/partition/in_sync.h"
#include "broker/partition/min_isr.h"
#include "broker/partition/truncation.h"
#include "common/runtime/random.h"

using namespace minikafka;

namespace {

std::int64_t watermark_with(const std::vector<FollowerPosition>& followers, std::size_t isr_size) {
  return next_high_watermark(Offset(2), Offset(9), followers, isr_size, 2).value.value;
}

// A log as truncation sees it: the epoch that wrote each offset.
struct EpochLog {
  [[nodiscard]] Offset end() const { return Offset(std::ssize(writers)); }
  [[nodiscard]] EpochEnd end_of(LeaderEpoch epoch, LeaderEpoch leading = {}) const {
    LeaderEpochs epochs;
    for (Offset at(0); at < end(); at = at + 1) epochs.observe(writers[at.value], at);
    epochs.observe(leading, end());
    return epochs.end_of(epoch, end());
  }

  std::vector<LeaderEpoch> writers;
};

void cut_to_match(EpochLog& follower, const EpochLog& leader, LeaderEpoch leading) {
  while (!follower.writers.empty()) {
    const EpochEnd leaders = leader.end_of(follower.writers.back(), leading);
    if (!has_diverged(follower.writers.back(), follower.end(), leaders)) return;
    const Offset cut = truncation_point(leaders, follower.end_of(leaders.epoch)).value;
    REQUIRE(cut < follower.end());
    follower.writers.resize(cut.value);
  }
}

}  // namespace

TEST_CASE("the high watermark waits for the slowest replica that counts") {
  CHECK(watermark_with({{Offset(7), true}, {Offset(4), true}}, 3) == 4);
  CHECK(watermark_with({{Offset(7), true}, {Offset(4), false}}, 2) == 7);
}

TEST_CASE("the high watermark stands still for an unheard follower, and below the floor") {
  CHECK(watermark_with({{Offset(7), true}, {Offset(), true}}, 3) == 2);
  CHECK(watermark_with({{Offset(9), false}}, 1) == 2);
}

TEST_CASE("the floor refuses only acks=all, and never exceeds the replicas") {
  CHECK(check_before_append(Acks::all, 1, 2).value == ErrorCode::not_enough_replicas);
  CHECK(check_before_append(Acks::all, 2, 2).value == ErrorCode::none);
  CHECK(check_before_append(static_cast<Acks>(1), 1, 2).value == ErrorCode::none);
  CHECK(effective_min_isr(2, {BrokerId(1)}) == 1);
}

TEST_CASE("the check after the append waits for the watermark before it counts the ISR") {
  CHECK_FALSE(check_after_append(Offset(5), Offset(4), 1, 2).value.has_value());
  CHECK(check_after_append(Offset(5), Offset(5), 1, 2).value ==
        ErrorCode::not_enough_replicas_after_append);
  CHECK(check_after_append(Offset(5), Offset(5), 2, 2).value == ErrorCode::none);
}

TEST_CASE("a follower that is always one fetch behind stays in sync, until it stops") {
  FollowerProgress follower;
  for (int second = 0; second < 100; ++second) {
    follower.on_fetch(Offset(second), Offset(second + 1), Time(second * 1s));
  }
  CHECK(follower.caught_up(Offset(100), Time(100s), 30s));
  CHECK_FALSE(follower.caught_up(Offset(100), Time(130s), 30s));
  CHECK(follower.caught_up(Offset(99), Time(1h), 30s));  // Nothing has been written since.
}

TEST_CASE("to join the ISR a follower needs the watermark and the start of the epoch") {
  CHECK_FALSE(may_join_isr(Offset(4), Offset(5), Offset(0)).value);
  CHECK_FALSE(may_join_isr(Offset(5), Offset(5), Offset(6)).value);
  CHECK(may_join_isr(Offset(6), Offset(5), Offset(6)).value);
}

TEST_CASE("after any elections, truncation leaves exactly what two logs share") {
  for (std::uint64_t seed = 1; seed <= 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::array<EpochLog, 3> logs;
    for (LeaderEpoch epoch(0); epoch.value < 12; epoch = epoch + 1) {
      EpochLog& leader = logs.at(random.below(3));
      leader.writers.resize(leader.writers.size() + random.below(4), epoch);
      for (EpochLog& follower : logs) {
        if (&follower == &leader || random.below(2) == 0) continue;
        const auto shared =
            std::ranges::mismatch(follower.writers, leader.writers).in1 - follower.writers.begin();
        cut_to_match(follower, leader, epoch);
        REQUIRE(follower.end().value == shared);
        const auto copied =
            static_cast<std::int64_t>(random.below(leader.end().value - shared + 1));
        follower.writers.assign(leader.writers.begin(), leader.writers.begin() + shared + copied);
      }
    }
  }
}
