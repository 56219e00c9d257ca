#include "broker/partition/copy_check.h"

#include <doctest/doctest.h>

#include "common/records/record.h"

namespace minikafka {

TEST_CASE("a follower refuses a batch that is damaged, out of order, or from a later leader") {
  const auto batch = [](std::int64_t offset, std::int32_t epoch) {
    BatchBuilder builder;
    builder.add({.value = "x"});
    Bytes bytes = builder.finish();
    stamp_leader(bytes, Offset(offset), LeaderEpoch(epoch));
    return bytes;
  };
  const auto problem = [](const Bytes& batches) {
    return check_copy(batches, Offset(5), LeaderEpoch(3)).value;
  };
  CHECK(problem(batch(5, 2) + batch(6, 3)) == CopyProblem::none);
  CHECK(problem(batch(5, 3) + batch(6, 4)) == CopyProblem::later_leader);
  CHECK(problem(batch(5, 3) + batch(5, 3)) == CopyProblem::out_of_order);
  CHECK(problem(batch(5, 3) + Bytes(batch(6, 3).size(), '\0')) == CopyProblem::damaged);
}

}  // namespace minikafka
