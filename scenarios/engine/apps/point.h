// The places in an application's code at which a script can crash or pause it.
#pragma once

#include "common/base/types.h"

namespace minikafka {

enum class Point : std::uint8_t { read, halfway, pre_committed, checkpointed, charged };

// As scripts write them, in the same order.
[[nodiscard]] inline std::vector<std::string> point_words() {
  return {"read", "halfway", "pre-committed", "checkpointed", "charged"};
}

[[nodiscard]] inline std::string point_word(Point point) {
  return point_words().at(static_cast<std::size_t>(point));
}

}  // namespace minikafka
