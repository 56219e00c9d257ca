// The static program has this in place of common/records/checksum.cpp: Debian has no static ISA-L.
#include <nmmintrin.h>

#include <cstring>

#include "common/records/batch.h"

namespace minikafka {
namespace {

// Intel's processors have had the instruction since 2008, and AMD's since 2011.
[[gnu::target("sse4.2")]] std::uint32_t crc32c_by_instruction(BytesView bytes) {
  std::uint64_t crc = ~0U;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    crc = _mm_crc32_u64(crc, word);
  }
  for (const char byte : bytes) crc = _mm_crc32_u8(crc, byte);
  return ~static_cast<std::uint32_t>(crc);
}

}  // namespace

std::uint32_t crc32c(BytesView bytes) { return crc32c_by_instruction(bytes); }

}  // namespace minikafka
