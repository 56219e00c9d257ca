// The checksum of a batch, by a library that uses the processor's instruction for it.
#include <isa-l/crc.h>

#include "common/records/batch.h"

namespace minikafka {

std::uint32_t crc32c(BytesView bytes) {
  auto* data = reinterpret_cast<unsigned char*>(const_cast<char*>(bytes.data()));
  return ~crc32_iscsi(data, static_cast<int>(bytes.size()), ~0U);
}

}  // namespace minikafka
