#include "common/records/compression.h"

#define ZLIB_CONST
#include <lz4frame.h>
#include <snappy.h>
#include <zlib.h>
#include <zstd.h>

#include <memory>

#include "common/base/result.h"
#include "common/protocol/wire.h"

namespace minikafka {
namespace {

constexpr int gzip_window_bits = 15 + 16;  // Adding 16 asks zlib for the gzip wrapper.

// What one call to a streaming decompressor did.
struct Progress {
  std::size_t read = 0;
  std::size_t written = 0;
  bool at_frame_end = false;
  bool failed = false;
};

// Calls `step(input, output, room)` until the input is used up. The output grows only as it fills.
std::optional<Bytes> unpack(BytesView packed, auto step) {
  Bytes plain;
  std::size_t size = 0;
  while (size <= max_decompressed_bytes) {
    if (size == plain.size()) {
      plain.resize(std::min(2 * (size + packed.size()) + 64, max_decompressed_bytes + 1));
    }
    const Progress progress = step(packed, plain.data() + size, plain.size() - size);
    if (progress.failed) break;
    packed.remove_prefix(progress.read);
    size += progress.written;
    if (progress.at_frame_end && packed.empty() && size <= max_decompressed_bytes) {
      plain.resize(size);
      return plain;
    }
    if (progress.read == 0 && progress.written == 0) break;
  }
  return std::nullopt;
}

void aim(z_stream& stream, BytesView input, char* output, std::size_t room) {
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(output);
  stream.avail_out = static_cast<uInt>(room);
}

Bytes pack_gzip(BytesView plain) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window_bits, 8, Z_DEFAULT_STRATEGY);
  Bytes packed(deflateBound(&stream, plain.size()), '\0');
  aim(stream, plain, packed.data(), packed.size());
  const int status = deflate(&stream, Z_FINISH);
  MK_ASSERT(status == Z_STREAM_END, "deflateBound leaves enough room");
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::optional<Bytes> unpack_gzip(BytesView packed) {
  z_stream stream{};
  inflateInit2(&stream, gzip_window_bits);
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closer(&stream, inflateEnd);
  return unpack(packed, [&](BytesView input, char* output, std::size_t room) {
    aim(stream, input, output, room);
    const int status = inflate(&stream, Z_NO_FLUSH);
    const Progress progress{input.size() - stream.avail_in, room - stream.avail_out,
                            status == Z_STREAM_END, status != Z_OK && status != Z_STREAM_END};
    if (progress.at_frame_end) inflateReset(&stream);
    return progress;
  });
}

Bytes pack_lz4(BytesView plain) {
  LZ4F_preferences_t preferences{};
  preferences.frameInfo.blockMode = LZ4F_blockIndependent;  // Java reads no other kind.
  Bytes packed(LZ4F_compressFrameBound(plain.size(), &preferences), '\0');
  packed.resize(
      LZ4F_compressFrame(packed.data(), packed.size(), plain.data(), plain.size(), &preferences));
  return packed;
}

std::optional<Bytes> unpack_lz4(BytesView packed) {
  LZ4F_dctx* context = nullptr;
  LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> closer(
      context, LZ4F_freeDecompressionContext);
  return unpack(packed, [&](BytesView input, char* output, std::size_t room) {
    std::size_t read = input.size();
    const std::size_t hint = LZ4F_decompress(context, output, &room, input.data(), &read, nullptr);
    return Progress{read, room, hint == 0, LZ4F_isError(hint) != 0};
  });
}

Bytes pack_zstd(BytesView plain) {
  Bytes packed(ZSTD_compressBound(plain.size()), '\0');
  packed.resize(
      ZSTD_compress(packed.data(), packed.size(), plain.data(), plain.size(), ZSTD_CLEVEL_DEFAULT));
  return packed;
}

std::optional<Bytes> unpack_zstd(BytesView packed) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  return unpack(packed, [&](BytesView input, char* output, std::size_t room) {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output, room, 0};
    const std::size_t hint = ZSTD_decompressStream(context.get(), &out, &in);
    return Progress{in.pos, out.pos, hint == 0, ZSTD_isError(hint) != 0};
  });
}

Bytes pack_snappy(BytesView plain) {
  Bytes packed;
  snappy::Compress(plain.data(), plain.size(), &packed);
  return packed;
}

bool append_snappy_block(BytesView block, Bytes& plain) {
  std::size_t size = 0;
  if (!snappy::GetUncompressedLength(block.data(), block.size(), &size) ||
      plain.size() + size > max_decompressed_bytes ||
      !snappy::IsValidCompressedBuffer(block.data(), block.size())) {
    return false;
  }
  plain.resize(plain.size() + size);
  return snappy::RawUncompress(block.data(), block.size(), plain.data() + plain.size() - size);
}

// librdkafka sends one bare block. Java sends "xerial" framing: a header, then sized blocks.
std::optional<Bytes> unpack_snappy(BytesView packed) {
  constexpr BytesView xerial_magic("\x82SNAPPY\0", 8);
  constexpr std::size_t xerial_header_size = 16;
  Bytes plain;
  if (!packed.starts_with(xerial_magic)) {
    return append_snappy_block(packed, plain) ? std::optional(std::move(plain)) : std::nullopt;
  }
  Reader reader(packed);
  reader.bytes(xerial_header_size);
  while (!reader.rest().empty()) {
    if (!append_snappy_block(reader.bytes(reader.integer<std::uint32_t>()), plain)) reader.fail();
  }
  return reader.ok() ? std::optional(std::move(plain)) : std::nullopt;
}

}  // namespace

Bytes compress(Compression codec, BytesView plain) {
  switch (codec) {
    case Compression::gzip: return pack_gzip(plain);
    case Compression::snappy: return pack_snappy(plain);
    case Compression::lz4: return pack_lz4(plain);
    case Compression::zstd: return pack_zstd(plain);
    case Compression::none: break;
  }
  return Bytes(plain);
}

std::optional<Bytes> decompress(Compression codec, BytesView packed) {
  switch (codec) {
    case Compression::none: return Bytes(packed);
    case Compression::gzip: return unpack_gzip(packed);
    case Compression::snappy: return unpack_snappy(packed);
    case Compression::lz4: return unpack_lz4(packed);
    case Compression::zstd: return unpack_zstd(packed);
  }
  return std::nullopt;
}

std::optional<std::size_t> size_that_java_reads(Compression codec, BytesView packed) {
  if (codec != Compression::lz4) return packed.size();
  constexpr int independent_blocks = 0x20;
  constexpr int block_checksums = 0x10;
  constexpr int content_size = 0x08;
  constexpr int content_checksum = 0x04;
  constexpr int dictionary_id = 0x01;
  Reader frame(packed);
  frame.bytes(4);  // The magic number.
  const int flags = frame.integer<std::uint8_t>();
  if ((flags & (independent_blocks | dictionary_id)) != independent_blocks) return std::nullopt;
  const auto skip_if = [&](int flag, int size) { frame.bytes((flags & flag) != 0 ? size : 0); };
  skip_if(content_size, 8);
  frame.bytes(2);  // The size of a block, and the header's checksum.
  // Sizes are little-endian. The top bit marks a block that is stored as it is.
  while (const std::uint32_t size = __builtin_bswap32(frame.integer<std::uint32_t>()) & INT32_MAX) {
    frame.bytes(size);
    skip_if(block_checksums, 4);
  }
  skip_if(content_checksum, 4);
  return packed.size() - frame.rest().size();
}

}  // namespace minikafka
