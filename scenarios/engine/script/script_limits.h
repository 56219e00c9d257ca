// How large a script may be. docs/scenario-language.md lists these.
#pragma once

#include "common/base/types.h"

namespace minikafka::script_limits {

constexpr std::int64_t file_bytes = std::int64_t{4} << 20;
constexpr std::int64_t brokers = 32;
constexpr std::int64_t partitions = 500;  // Of all topics together.
constexpr std::int64_t clients = 100;
constexpr std::int64_t variants = 100;
constexpr std::int64_t records = 500'000;
constexpr std::int64_t labels = 4 * records;  // Sent, or named in conditions.
constexpr std::int64_t label_bytes = 1000;
constexpr Duration time = 6h;  // All waits and paced sends together.

}  // namespace minikafka::script_limits
