#include "broker/partition/copy_check.h"

#include <doctest/doctest.h>

#include "common/records/record.h"

namespace minikafka {

TEST_CASE("a follower refuses an answer that the leader's file changed under") {
  const auto batch = [](std::int64_t offset, std::int32_t epoch) {
    BatchBuilder builder;
    builder.add({.value = "x"});
    Bytes bytes = builder.finish();
    stamp_leader(bytes, Offset(offset), LeaderEpoch(epoch));
    return bytes;
  };
  const auto takes = [](const Bytes& batches) {
    return can_extend_log(batches, Offset(5), LeaderEpoch(3));
  };
  CHECK(takes(batch(5, 2) + batch(6, 3)));
  CHECK_FALSE(takes(batch(5, 3) + batch(6, 4)));
  CHECK_FALSE(takes(batch(5, 3) + batch(5, 3)));
  CHECK_FALSE(takes(batch(5, 3) + Bytes(batch(6, 3).size(), '\0')));
}

}  // namespace minikafka
