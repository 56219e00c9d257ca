// codec.h: turns a message into bytes and back, by walking the message's list of fields.
//
// An Encoder and a Decoder are each passed to `fields` (see message.h), and pick a layout by the
// member's type. Names are not sent: both sides must agree on the version, which gives the order.
//
//                             classic versions             flexible versions
//   integer, enum, Number     big-endian, at its own size  the same
//   string                    length(2), bytes             varint(length + 1), bytes
//   Blob, Records             length(4), bytes             varint(length + 1), bytes
//   vector                    count(4), items              varint(count + 1), items
//   null string or vector     a length of -1               a varint of 0
//   struct                    its fields                   its fields, then its tagged fields
//
// Tagged fields are a count, and for each a tag, a size and a value. The size lets a reader skip a
// tag that it does not know. So Heartbeat{"g", 5, "m"} is, in version 0:
//
//   00 01 'g'   00 00 00 05   00 01 'm'
//
// This file is slow to compile: include it only where MK_INSTANTIATE_CODEC is used.
//
// Invariant: no input can make a Decoder read outside its bytes. It only makes the Reader fail.
// In Kafka:  the classes that are generated from its JSON definitions of messages.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

// An empty array element takes one byte on the wire and far more in memory, so they are counted.
constexpr std::int64_t max_elements_per_message = 1'000'000;

template <class Struct, class Walker>
concept HasFields = requires(Struct& value, Walker& walker) { Struct::fields(value, walker); };
template <class Struct, class Walker>
concept HasTaggedFields =
    requires(Struct& value, Walker& walker) { Struct::tagged_fields(value, walker); };

class Encoder {
 public:
  Encoder(GatheringWriter& writer, Format format) : writer_(writer), format_(format) {}

  void operator()(const char* /*name*/, const auto& value, Versions versions = {}) {
    if (versions.contains(format_.version)) put(value);
  }
  void unused(const char* name, const auto& value, Versions versions = {}) {
    (*this)(name, value, versions);
  }

  template <HasFields<Encoder> Struct>
  void put(const Struct& value) {
    Struct::fields(value, *this);
    if (!format_.flexible) return;
    std::size_t count = 0;
    if constexpr (HasTaggedFields<Struct, Encoder>) {
      auto count_tagged = [&](unsigned, const char*, const auto& member) {
        count += member ? 1 : 0;
      };
      Struct::tagged_fields(value, count_tagged);
    }
    writer_.unsigned_varint(count);
    if constexpr (HasTaggedFields<Struct, Encoder>) {
      auto put_tagged = [&](unsigned tag, const char* /*name*/, const auto& member) {
        if (!member) return;
        const Bytes encoded = to_bytes(*member, format_);
        writer_.unsigned_varint(tag);
        writer_.unsigned_varint(encoded.size());
        writer_.bytes(encoded);
      };
      Struct::tagged_fields(value, put_tagged);
    }
  }
  void put(std::integral auto value) { writer_.integer(value); }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void put(Enum value) {
    put(static_cast<std::underlying_type_t<Enum>>(value));
  }
  template <class Meaning, class Integer>
  void put(Number<Meaning, Integer> number) {
    put(number.value);
  }
  void put(const Uuid& uuid) {
    writer_.bytes({reinterpret_cast<const char*>(uuid.data()), uuid.size()});
  }
  void put(const std::string& text) {
    put_length<std::int16_t>(std::ssize(text));
    writer_.bytes(text);
  }
  void put(const Blob& blob) {
    put_length<std::int32_t>(std::ssize(blob.bytes));
    writer_.bytes(blob.bytes);
  }
  void put(const Records& records) {
    if (records.shared.bytes.empty()) return put(static_cast<const Blob&>(records));
    put_length<std::int32_t>(std::ssize(records.shared.bytes));
    writer_.flush().splice(records.shared.bytes);
  }
  template <class Item>
  void put(const std::vector<Item>& items) {
    if constexpr (requires { items[0].partitions[0].records; }) reserve_for_records(items);
    put_length<std::int32_t>(std::ssize(items));
    for (const Item& item : items) put(item);
  }
  void put(const NullableString& text) { text ? put(*text) : put_length<std::int16_t>(-1); }
  template <class Item>
  void put(const std::optional<std::vector<Item>>& items) {
    items ? put(*items) : put_length<std::int32_t>(-1);
  }
  template <HasFields<Encoder> Struct>
  void put(const std::optional<Struct>& value) {
    put(static_cast<std::int8_t>(value ? 1 : -1));
    if (value) put(*value);
  }

 private:
  // Records are nearly all of a frame. If it grew as they came, they would be copied again.
  void reserve_for_records(const auto& topics) {
    constexpr std::size_t other_fields = 64;
    std::size_t size = 0;
    for (const auto& topic : topics) {
      size += topic.name.size() + other_fields;
      for (const auto& each : topic.partitions) size += each.records.bytes.size() + other_fields;
    }
    writer_.flush().reserve(size);
  }

  template <class Classic>
  void put_length(std::int64_t length) {
    format_.flexible ? writer_.unsigned_varint(length + 1) : put(static_cast<Classic>(length));
  }

  GatheringWriter& writer_;
  Format format_;
};

class Decoder {
 public:
  Decoder(Reader& reader, Format format) : reader_(reader), format_(format) {}

  void operator()(const char* /*name*/, auto& value, Versions versions = {}) {
    if (versions.contains(format_.version)) take(value);
  }
  void unused(const char* name, auto value, Versions versions = {}) {
    (*this)(name, value, versions);
  }

  template <HasFields<Decoder> Struct>
  void take(Struct& value) {
    Struct::fields(value, *this);
    if (!format_.flexible) return;
    for (std::uint64_t left = reader_.unsigned_varint(); left > 0 && reader_.ok(); --left) {
      [[maybe_unused]] const std::uint64_t tag = reader_.unsigned_varint();
      [[maybe_unused]] Reader content(reader_.bytes(reader_.unsigned_varint()));
      if constexpr (HasTaggedFields<Struct, Decoder>) {
        auto take_tagged = [&](unsigned known_tag, const char* /*name*/, auto& member) {
          if (known_tag == tag) decode(content, member.emplace(), format_);
        };
        Struct::tagged_fields(value, take_tagged);
        if (!content.ok()) reader_.fail();
      }
    }
  }
  template <std::integral Integer>
  void take(Integer& value) {
    value = reader_.integer<Integer>();
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void take(Enum& value) {
    value = static_cast<Enum>(reader_.integer<std::underlying_type_t<Enum>>());
  }
  template <class Meaning, class Integer>
  void take(Number<Meaning, Integer>& number) {
    take(number.value);
  }
  void take(Uuid& uuid) {
    reader_.bytes(uuid.size()).copy(reinterpret_cast<char*>(uuid.data()), uuid.size());
  }
  void take(std::string& text) { take_text(text, take_length<std::int16_t>()); }
  void take(Blob& blob) {
    blob.bytes = reader_.bytes(std::max<std::int64_t>(take_length<std::int32_t>(), 0));
  }
  template <class Item>
  void take(std::vector<Item>& items) {
    take_items(items, take_length<std::int32_t>());
  }
  void take(NullableString& text) {
    text.reset();
    const std::int64_t length = take_length<std::int16_t>();
    if (length >= 0) take_text(text.emplace(), length);
  }
  template <class Item>
  void take(std::optional<std::vector<Item>>& items) {
    items.reset();
    const std::int64_t count = take_length<std::int32_t>();
    if (count >= 0) take_items(items.emplace(), count);
  }
  template <HasFields<Decoder> Struct>
  void take(std::optional<Struct>& value) {
    if (reader_.integer<std::int8_t>() >= 0) take(value.emplace());
  }

 private:
  template <class Classic>
  std::int64_t take_length() {
    if (!format_.flexible) return reader_.integer<Classic>();
    return static_cast<std::int64_t>(reader_.unsigned_varint() - 1);
  }
  void take_text(std::string& text, std::int64_t length) {
    if (length < 0 || length > INT16_MAX) return reader_.fail();
    text = reader_.bytes(length);
  }
  // Beyond the first few, the vector grows as items really arrive, whatever count the peer claims.
  template <class Item>
  void take_items(std::vector<Item>& items, std::int64_t count) {
    if (count < 0 || count > elements_left_) return reader_.fail();
    elements_left_ -= count;
    items.clear();
    items.reserve(std::min<std::int64_t>(count, 32));
    while (count-- > 0 && reader_.ok()) take(items.emplace_back());
  }

  Reader& reader_;
  Format format_;
  std::int64_t elements_left_ = max_elements_per_message;
};

template <class Message>
void encode(Writer& writer, const Message& message, Format format) {
  GatheringWriter gathering(writer);
  Encoder(gathering, format).put(message);
  gathering.flush();
}

template <class Message>
void decode(Reader& reader, Message& message, Format format) {
  Decoder(reader, format).take(message);
}

}  // namespace minikafka

#define MK_INSTANTIATE_CODEC(...)                            \
  template void encode(Writer&, const __VA_ARGS__&, Format); \
  template void decode(Reader&, __VA_ARGS__&, Format)

#define MK_INSTANTIATE_API(Request) \
  MK_INSTANTIATE_CODEC(Request);    \
  MK_INSTANTIATE_CODEC(Request::Response)
