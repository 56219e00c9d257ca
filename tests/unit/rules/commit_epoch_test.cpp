#include "client/cluster/commit_epoch.h"

#include <doctest/doctest.h>

namespace minikafka {

TEST_CASE("an offset is committed with an epoch only if the consumer has read that far") {
  const ReadMarks read{{{"t", 0}, {.offset = 5, .leader_epoch = 2}}};
  CHECK(commit_epoch(read, {"t", 0}, 5) == LeaderEpoch(2));
  CHECK(commit_epoch(read, {"t", 0}, 3) == LeaderEpoch(2));
  CHECK(!commit_epoch(read, {"t", 0}, 6).known());
  CHECK(!commit_epoch(read, {"t", 1}, 0).known());
}

}  // namespace minikafka
