// The smallest parts of Kafka's encoding: big-endian integers, varints and runs of bytes.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "common/base/result.h"
#include "common/base/types.h"

namespace minikafka {

template <std::integral Integer>
[[nodiscard]] Integer load_big_endian(const char* bytes) {
  std::uint64_t value = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof(Integer); ++i) {
    value = (value << 8) | static_cast<std::uint8_t>(bytes[i]);
  }
  return static_cast<Integer>(value);
}

template <std::integral Integer>
void store_big_endian(char* bytes, Integer value) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof(Integer); ++i) {
    bytes[i] = static_cast<char>(static_cast<std::uint64_t>(value) >> (8 * (sizeof value - 1 - i)));
  }
}

// Zigzag folds the sign into the lowest bit, so that small negative numbers stay short.
[[nodiscard]] constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

// Bytes that belong at this place in a buffer, and have not been copied into it.
struct Splice {
  std::size_t at = 0;
  BytesView bytes;
};
using Splices = std::vector<Splice>;

// Appends to a buffer.
class Writer {
 public:
  explicit Writer(Bytes& out, Splices* splices = nullptr) : out_(out), splices_(splices) {}

  template <std::integral Integer>
  void integer(Integer value) {
    char buffer[sizeof value];
    store_big_endian(buffer, value);
    out_.append(buffer, sizeof value);
  }
  // Seven bits a byte, lowest first. The top bit says that more follow.
  void unsigned_varint(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out_.push_back(static_cast<char>(value | 0x80));
    out_.push_back(static_cast<char>(value));
  }
  void varint(std::int64_t value) { unsigned_varint(zigzag(value)); }
  void bytes(BytesView value) { out_.append(value); }
  // Like bytes(), but if the writer has splices, many bytes stay where they are.
  void splice(BytesView value) {
    constexpr std::size_t cheaper_to_copy = 8 << 10;
    if (splices_ == nullptr || value.size() <= cheaper_to_copy) return bytes(value);
    splices_->push_back({out_.size(), value});
  }
  void reserve(std::size_t more) { out_.reserve(out_.size() + more); }

 private:
  Bytes& out_;
  Splices* splices_;
};

// A Writer that gathers small pieces, because an append costs far more than a store of a few bytes.
class GatheringWriter {
 public:
  explicit GatheringWriter(Writer& writer) : writer_(writer) {}

  void integer(std::integral auto value) { store_big_endian(room(sizeof value), value); }
  void unsigned_varint(std::uint64_t value) {
    value < 0x80 ? integer(static_cast<std::uint8_t>(value)) : flush().unsigned_varint(value);
  }
  void bytes(BytesView value) {
    if (value.size() > gathered_.size()) return flush().bytes(value);
    std::ranges::copy(value, room(value.size()));
  }
  // Call it last.
  Writer& flush() {
    writer_.bytes({gathered_.data(), std::exchange(size_, 0)});
    return writer_;
  }

 private:
  [[gnu::always_inline]] char* room(std::size_t size) {
    if (size_ + size > gathered_.size()) flush();
    return gathered_.data() + std::exchange(size_, size_ + size);
  }

  Writer& writer_;
  std::array<char, 256> gathered_;
  std::size_t size_ = 0;
};

// Takes from the front of a buffer. After its first error it reads only zeros, so that a caller
// can check once, at the end.
class Reader {
 public:
  explicit Reader(BytesView input) : rest_(input) {}

  template <std::integral Integer>
  Integer integer() {
    const BytesView taken = bytes(sizeof(Integer));
    return taken.empty() ? Integer{} : load_big_endian<Integer>(taken.data());
  }
  std::uint64_t unsigned_varint() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return value;
    }
    fail();
    return 0;
  }
  std::int64_t varint() {
    const std::uint64_t folded = unsigned_varint();
    return static_cast<std::int64_t>(folded >> 1) ^ -static_cast<std::int64_t>(folded & 1);
  }
  [[gnu::always_inline]] BytesView bytes(std::uint64_t size) {
    if (size > rest_.size()) {
      fail();
      return {};
    }
    const BytesView taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  void fail() {
    ok_ = false;
    rest_ = {};
  }
  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] BytesView rest() const { return rest_; }

 private:
  BytesView rest_;
  bool ok_ = true;
};

}  // namespace minikafka
