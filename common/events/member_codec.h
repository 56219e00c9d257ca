// Writes the members of a plain struct as bytes, or reads them back. One function does both, so
// the two cannot disagree. Boost.PFR finds the members, so a struct need not list them.
#pragma once

#include <boost/pfr/core.hpp>
#include <optional>

#include "common/protocol/wire.h"

namespace minikafka {

class MemberCodec {
 public:
  explicit MemberCodec(Writer& writer) : writer_(&writer) {}
  explicit MemberCodec(Reader& reader) : reader_(&reader) {}

  template <class Value>
  void transfer(Value& value) {
    if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      value = static_cast<Value>(number(static_cast<std::int64_t>(value)));
    } else {
      boost::pfr::for_each_field(value, [this](auto& member) { this->transfer(member); });
    }
  }
  template <class Meaning, class Integer>
  void transfer(Number<Meaning, Integer>& value) {
    transfer(value.value);
  }
  void transfer(Duration& value) { value = Duration(number(value.count())); }
  void transfer(std::string& text) {
    const std::int64_t size = number(std::ssize(text));
    if (writer_ != nullptr) return writer_->bytes(text);
    text = reader_->bytes(size);
  }
  template <class Item>
  void transfer(std::optional<Item>& item) {
    if (number(item.has_value()) != 0) transfer(item ? *item : item.emplace());
  }
  template <class Item>
  void transfer(std::vector<Item>& items) {
    const std::int64_t count = number(std::ssize(items));
    for (std::int64_t i = 0; i < count && (writer_ != nullptr || reader_->ok()); ++i) {
      transfer(writer_ != nullptr ? items[i] : items.emplace_back());
    }
  }

 private:
  // Writes the number and returns it, or returns the one that it reads.
  std::int64_t number(std::int64_t value) {
    if (writer_ == nullptr) return reader_->varint();
    writer_->varint(value);
    return value;
  }

  Writer* writer_ = nullptr;
  Reader* reader_ = nullptr;
};

[[nodiscard]] Bytes encode_members(auto value) {
  Bytes bytes;
  Writer writer(bytes);
  MemberCodec(writer).transfer(value);
  return bytes;
}

// Nothing if the bytes are missing, or end too early.
template <class Value>
[[nodiscard]] std::optional<Value> decode_members(const std::optional<Bytes>& bytes) {
  if (!bytes) return std::nullopt;
  Reader reader(*bytes);
  Value value;
  MemberCodec(reader).transfer(value);
  return reader.ok() ? std::optional(std::move(value)) : std::nullopt;
}

}  // namespace minikafka
