// Seeded properties of compression, record batches and the cutting of a stream into frames.
#include <doctest/doctest.h>

#include "common/native/frame_buffer.h"
#include "common/records/record.h"
#include "common/runtime/random.h"

namespace minikafka {
namespace {

constexpr Compression real_codecs[] = {Compression::gzip, Compression::snappy, Compression::lz4,
                                       Compression::zstd};

// Of any size up to 2^bits, with small sizes as likely as large, and from repetitive to noise.
Bytes random_bytes(Random& random, std::size_t bits) {
  Bytes bytes(random.below(std::size_t{1} << random.below(bits + 1)), '\0');
  const std::size_t alphabet = std::size_t{1} << random.below(9);
  for (char& byte : bytes) byte = static_cast<char>(random.below(alphabet));
  return bytes;
}

TEST_CASE("what is packed unpacks, and what is cut short does not") {
  for (const Compression codec : real_codecs) {
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      INFO("codec ", static_cast<int>(codec), " seed ", seed);
      Random random(seed);
      const Bytes plain = random_bytes(random, 18);
      const Bytes packed = compress(codec, plain);
      REQUIRE((decompress(codec, packed) == plain));
      REQUIRE_FALSE(decompress(codec, packed.substr(0, random.below(packed.size()))));
    }
  }
}

TEST_CASE("a few bytes may not unpack past the limit") {
  const Bytes mebibyte(std::size_t{1} << 20, 'a');
  for (const Compression codec : real_codecs) {
    INFO("codec ", static_cast<int>(codec));
    // Frames may follow one another. For snappy, that takes Java's framing.
    Bytes piece = compress(codec, mebibyte);
    Bytes packed;
    if (codec == Compression::snappy) {
      packed = Bytes("\x82SNAPPY\0\0\0\0\1\0\0\0\1", 16);
      piece.insert(0, frame_size_bytes, '\0');
      end_frame(piece);
    }
    for (std::size_t i = 0; i < max_decompressed_bytes / mebibyte.size(); ++i) packed += piece;
    CHECK(decompress(codec, packed).value_or("").size() == max_decompressed_bytes);
    CHECK_FALSE(decompress(codec, packed + piece));
  }
}

TEST_CASE("the checksum is CRC-32C") { CHECK(crc32c("123456789") == 0xe3069283); }

TEST_CASE("a batch gives back its records, and its checksum notices any flipped bit") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    const Bytes pool = random_bytes(random, 10);
    const auto some_bytes = [&]() -> NullableBytes {
      if (random.below(4) == 0) return std::nullopt;
      return BytesView(pool).substr(random.below(pool.size() + 1));
    };

    std::vector<RecordView> records(1 + random.below(80));
    BatchBuilder builder;
    Timestamp newest = -1;
    for (RecordView& record : records) {
      record = {some_bytes(), some_bytes(), static_cast<Timestamp>(random.below(1ULL << 42))};
      record.headers.resize(random.below(3), {some_bytes().value_or(""), some_bytes()});
      newest = std::max(newest, record.timestamp);
      const std::size_t predicted = builder.size() + builder.size_of(record);
      builder.add(record);
      REQUIRE(builder.size() == predicted);
    }
    Bytes bytes = builder.finish(static_cast<Compression>(seed % compression_names.size()));
    stamp_leader(bytes, Offset(40), LeaderEpoch(3));
    REQUIRE(Batch(bytes).intact());
    REQUIRE(Batch(bytes).max_timestamp() == newest);
    REQUIRE(Batch(bytes).end_offset() == Offset(40) + std::ssize(records));

    RecordReader reader{Batch(bytes)};
    Offset offset(40);
    for (const RecordView& written : records) {
      const RecordView* read = reader.next();
      REQUIRE(read != nullptr);
      REQUIRE((read->key == written.key && read->value == written.value));
      REQUIRE((read->timestamp == written.timestamp && read->offset == offset));
      REQUIRE(std::ranges::equal(read->headers, written.headers, [](HeaderView a, HeaderView b) {
        return a.key == b.key && a.value == b.value;
      }));
      offset = offset + 1;
    }
    REQUIRE((reader.next() == nullptr && reader.ok()));

    const Bytes log = bytes + bytes + bytes.substr(0, random.below(bytes.size()));
    REQUIRE(split_batches(log).size() == 2);

    bytes[Batch::magic_at + random.below(bytes.size() - Batch::magic_at)] ^= 1 << random.below(7);
    REQUIRE_FALSE(Batch(bytes).intact());
  }
}

// Returns how many bytes there was room for.
std::size_t feed(FrameBuffer& buffer, BytesView bytes) {
  const std::span<char> room = buffer.room();
  const std::size_t size = bytes.copy(room.data(), room.size());
  buffer.filled(size);
  return size;
}

TEST_CASE("frames come out whole and in order, however the stream is cut") {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    INFO("seed ", seed);
    Random random(seed);
    std::vector<Bytes> sent(1 + random.below(20));
    Bytes stream;
    for (Bytes& frame : sent) {
      frame = Bytes(frame_size_bytes, '\0') + random_bytes(random, 16);
      end_frame(frame);
      stream += frame;
    }

    FrameBuffer buffer;
    std::vector<Bytes> received;
    for (BytesView rest = stream; !rest.empty();) {
      rest.remove_prefix(feed(buffer, rest.substr(0, std::size_t{1} << random.below(16))));
      while (buffer.has_frame()) received.emplace_back(buffer.take_frame());
    }
    REQUIRE((received == sent));
  }
}

TEST_CASE("a frame's size is a promise, for which no memory is set aside") {
  const auto after_promising = [](std::int64_t size) {
    Bytes prefix;
    Writer(prefix).integer(static_cast<std::int32_t>(size));
    FrameBuffer buffer;
    feed(buffer, prefix);
    CHECK_FALSE(buffer.has_frame());
    CHECK(buffer.room().size() < 4096);
    return buffer;
  };
  CHECK_FALSE(after_promising(max_frame_bytes).malformed());
  CHECK(after_promising(max_frame_bytes + 1).malformed());
  CHECK(after_promising(-1).malformed());
}

}  // namespace
}  // namespace minikafka
