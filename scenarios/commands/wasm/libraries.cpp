// In place of the system's libraries, which a browser does not have.
#include <boost/crc.hpp>
#include <boost/json/src.hpp>

#include "common/records/batch.h"

namespace minikafka {

std::uint32_t crc32c(BytesView bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, ~0U, ~0U, true, true> castagnoli;
  castagnoli.process_bytes(bytes.data(), bytes.size());
  return castagnoli.checksum();
}

Bytes compress(Compression codec, BytesView plain) {
  if (codec == Compression::none) return Bytes(plain);
  throw InputError(
      "the playground has no compression libraries; leave out compression.type, or save this "
      "script and use \"minikafka run FILE\"");
}

// Nothing was packed, so there is nothing to unpack.
std::optional<Bytes> decompress(Compression codec, BytesView packed) {
  return compress(codec, packed);
}

std::optional<std::size_t> size_that_java_reads(Compression /*codec*/, BytesView packed) {
  return packed.size();
}

}  // namespace minikafka
