// The hash that places a keyed record. Every client that must agree with Java's uses this one.
#pragma once

#include "common/base/types.h"

namespace minikafka {

[[nodiscard]] std::uint32_t murmur2(BytesView key);

}  // namespace minikafka
