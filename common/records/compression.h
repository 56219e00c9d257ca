// The four codecs that a batch's records may be packed with.
#pragma once

#include <algorithm>
#include <optional>

#include "common/base/types.h"

namespace minikafka {

enum class Compression : std::uint8_t { none = 0, gzip = 1, snappy = 2, lz4 = 3, zstd = 4 };

// Indexed by Compression, and spelled as in compression.type.
constexpr std::array<std::string_view, 5> compression_names{"none", "gzip", "snappy", "lz4",
                                                            "zstd"};

[[nodiscard]] inline std::optional<Compression> compression_named(std::string_view name) {
  const auto index = std::ranges::find(compression_names, name) - compression_names.begin();
  if (index == std::ssize(compression_names)) return std::nullopt;
  return static_cast<Compression>(index);
}

// A few bytes can claim to unpack to gigabytes.
constexpr std::size_t max_decompressed_bytes = std::size_t{64} << 20;

[[nodiscard]] Bytes compress(Compression codec, BytesView plain);
// Nothing if the codec is unknown, the input is malformed, or the output would pass the limit.
[[nodiscard]] std::optional<Bytes> decompress(Compression codec, BytesView packed);
// Java unpacks less than the LZ4 library does. It stops after one frame, and reads nothing of a
// frame whose blocks refer to each other or to a dictionary.
[[nodiscard]] std::optional<std::size_t> size_that_java_reads(Compression codec, BytesView packed);

}  // namespace minikafka
