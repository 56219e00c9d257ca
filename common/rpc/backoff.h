// How long to wait before trying again: twice as long each time, up to a limit, plus or minus a
// fifth so that clients which failed together do not return together. In Kafka: ExponentialBackoff.
#pragma once

#include "common/runtime/random.h"

namespace minikafka {

struct Backoff {
  Duration first;
  Duration longest;

  [[nodiscard]] Duration after(std::int64_t failures, Random& random) const {
    if (longest <= first) return longest;
    const int doublings = static_cast<int>(std::clamp<std::int64_t>(failures - 1, 0, 20));
    const Duration wait = std::min(first * (1 << doublings), longest);
    return std::min(random.between(wait * 4 / 5, wait * 6 / 5), longest);
  }
};

}  // namespace minikafka
