#include "client/consumer/aborted_filter.h"

#include <doctest/doctest.h>

#include "common/records/marker.h"
#include "common/records/record.h"

namespace minikafka {

TEST_CASE("an abort hides one producer's batches from its first offset to its marker") {
  AbortedFilter filter({{ProducerId(7), Offset(2)}});
  Offset next(0);
  const auto hides = [&](Bytes batch) {
    stamp_leader(batch, std::exchange(next, next + 1), LeaderEpoch(0));
    return filter.hides(Batch(batch));
  };
  const auto data = [](int producer) {
    BatchBuilder builder;
    builder.add({.value = "x"});
    return builder.finish(Compression::none,
                          {ProducerId(producer), ProducerEpoch(0), Sequence(0), true});
  };
  const auto marker = [](bool commit) {
    return marker_batch({ProducerId(7), ProducerEpoch(0), commit}, 0);
  };

  CHECK(!hides(data(7)));
  CHECK(!hides(marker(true)));
  CHECK(hides(data(7)));
  CHECK(!hides(data(8)));
  CHECK(hides(data(7)));
  CHECK(!hides(marker(false)));
  CHECK(!hides(data(7)));
}

}  // namespace minikafka
