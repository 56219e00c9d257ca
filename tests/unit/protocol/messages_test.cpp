// Seeded properties of every message, in every version.
#include <doctest/doctest.h>

#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/runtime/random.h"
#include "scenarios/engine/faults/apis.h"
#include "tests/unit/protocol/filler.h"

namespace minikafka {
namespace {

// What the checks need of a message type, so that they are compiled only once.
struct Codec {
  Bytes (*random_message)(Random&, Format);
  std::optional<Bytes> (*decode_and_encode)(BytesView, Format);
};

template <class Message>
constexpr Codec codec_of{[](Random& random, Format format) {
                           Message message;
                           Filler{random}.fill(message);
                           return to_bytes(message, format);
                         },
                         [](BytesView bytes, Format format) {
                           const auto message = from_bytes<Message>(bytes, format);
                           return message ? std::optional(to_bytes(*message, format))
                                          : std::nullopt;
                         }};

void check_properties(const Api& api, const Codec& codec) {
  for (Version version = api.versions.from; version <= api.versions.to; ++version) {
    const Format format = api.format(version);
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
      INFO(api.name, " version ", version, " seed ", seed);
      Random random(seed);
      Bytes bytes = codec.random_message(random, format);
      REQUIRE((codec.decode_and_encode(bytes, format) == bytes));
      if (bytes.empty()) continue;
      REQUIRE_FALSE(codec.decode_and_encode(bytes.substr(0, random.below(bytes.size())), format));

      // Whatever damaged bytes are taken to mean, that meaning survives another trip.
      bytes[random.below(bytes.size())] = static_cast<char>(random.next());
      if (const auto meaning = codec.decode_and_encode(bytes, format)) {
        REQUIRE((codec.decode_and_encode(*meaning, format) == meaning));
      }
    }
  }
}

TEST_CASE("every message survives a round trip, and is refused when cut short") {
#define MK_CHECK(Request)                            \
  check_properties(Request::api, codec_of<Request>); \
  check_properties(Request::api, codec_of<Request::Response>)
  MK_FOR_EACH_REQUEST(MK_CHECK);
  MK_CHECK(ChargeRequest);
}

TEST_CASE("no two APIs share a key") {
  for (const Api& api : all_apis()) CHECK(find_api(api.key)->name == api.name);
}

TEST_CASE("an array that claims two billion items is refused") {
  CHECK_FALSE(from_bytes<MetadataRequest>(Bytes("\x7f\xff\xff\xff\0\0", 6), {1, false}));
}

TEST_CASE("varints are those of Protocol Buffers") {
  const auto encoded = [](std::int64_t value) {
    Bytes bytes;
    Writer(bytes).varint(value);
    CHECK(Reader(bytes).varint() == value);
    return bytes;
  };
  CHECK(encoded(-1) == "\x01");
  CHECK(encoded(63) == "\x7e");
  CHECK(encoded(150) == "\xac\x02");
  CHECK(encoded(INT64_MIN) == Bytes(9, '\xff') + "\x01");
  Random random(1);
  for (int bits = 0; bits < 64; ++bits) encoded(static_cast<std::int64_t>(random.next()) >> bits);

  const Bytes endless(11, '\x80');
  Reader reader(endless);
  reader.varint();
  CHECK_FALSE(reader.ok());
}

}  // namespace
}  // namespace minikafka
