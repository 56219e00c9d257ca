// Seeded properties of every message, in every version.
#include <doctest/doctest.h>

#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/runtime/random.h"
#include "scenarios/engine/faults/apis.h"

namespace minikafka {
namespace {

// Walks a message's field list, and gives each member a random value.
struct Filler {
  Random& random;

  void operator()(const char* /*name*/, auto& value, Versions /*versions*/ = {}) { fill(value); }
  void operator()(unsigned /*tag*/, const char* /*name*/, auto& value) { fill(value); }
  void unused(const char* /*name*/, const auto& /*value*/, Versions /*versions*/ = {}) {}

  template <class Value>
  void fill(Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      value = random.below(2) == 0;
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(random.next());
    } else if constexpr (std::is_base_of_v<Blob, Value>) {
      fill(value.bytes);
    } else if constexpr (requires { value.known(); }) {
      fill(value.value);
    } else if constexpr (requires { value.has_value(); }) {
      random.below(3) == 0 ? value.reset() : fill(value.emplace());
    } else if constexpr (requires { value.begin(); }) {
      // Now and then a string is long enough to need two bytes of varint.
      const bool lengthy = std::is_same_v<Value, std::string> && random.below(30) == 0;
      if constexpr (requires { value.resize(0); }) value.resize(lengthy ? 130 : random.below(3));
      for (auto& item : value) fill(item);
    } else {
      Value::fields(value, *this);
      if constexpr (requires { Value::tagged_fields(value, *this); }) {
        Value::tagged_fields(value, *this);
      }
    }
  }
};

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
