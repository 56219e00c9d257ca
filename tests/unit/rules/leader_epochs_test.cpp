#include "broker/log/leader_epochs.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("an epoch ends where the next one that wrote here begins") {
  LeaderEpochs epochs;
  epochs.observe(LeaderEpoch(0), Offset(0));
  epochs.observe(LeaderEpoch(1), Offset(3));  // This leader writes nothing.
  epochs.observe(LeaderEpoch(2), Offset(3));
  const auto end_of = [&](int epoch) { return epochs.end_of(LeaderEpoch(epoch), Offset(5)); };
  CHECK(end_of(0) == EpochEnd{LeaderEpoch(0), Offset(3)});
  CHECK(end_of(1) == EpochEnd{LeaderEpoch(0), Offset(3)});
  CHECK(end_of(2) == EpochEnd{LeaderEpoch(2), Offset(5)});
  CHECK(end_of(3) == EpochEnd{});
  epochs.truncate(Offset(3));
  CHECK(epochs.latest() == LeaderEpoch(0));
}

}  // namespace minikafka
