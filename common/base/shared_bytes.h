// Bytes that can be handed on without a copy. They last as long as anybody holds their owner.
#pragma once

#include <memory>

#include "common/base/types.h"

namespace minikafka {

struct SharedBytes {
  BytesView bytes;
  std::shared_ptr<const void> owner;

  bool operator==(const SharedBytes& other) const { return bytes == other.bytes; }
};

}  // namespace minikafka
