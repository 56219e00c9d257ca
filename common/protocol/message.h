// A message is declared once: a struct, and a `fields` function that lists its members in wire
// order with the versions that have them. That one list encodes, decodes and prints the message.
//
//   field("name", self.name, since(3))       versions without it leave the member's default
//   field.unused("name", std::int32_t{0})    written with this value, and skipped when read
//
// Optional members that travel as tagged fields are listed in `tagged_fields`, by rising tag.
#pragma once

#include <optional>
#include <span>

#include "common/base/shared_bytes.h"
#include "common/base/types.h"
#include "common/protocol/wire.h"
#include "minikafka/error_code.h"

namespace minikafka {

using Version = std::int16_t;

struct Versions {
  Version from = 0;
  Version to = INT16_MAX;

  [[nodiscard]] constexpr bool contains(Version version) const {
    return from <= version && version <= to;
  }
};

[[nodiscard]] constexpr Versions since(Version version) { return {.from = version}; }
[[nodiscard]] constexpr Versions until(Version version) { return {.to = version}; }

// Which layout of a message is meant. Flexible ones have varint lengths and tagged fields.
struct Format {
  Version version = 0;
  bool flexible = true;
};

struct Api {
  std::int16_t key;
  std::string_view name;  // Kafka's name in kebab case, as scripts write it.
  Versions versions;      // Those that we speak.
  Version first_flexible;
  // Our producer sends nothing newer to a cluster whose transaction.version is 1.
  Version newest_under_v1 = INT16_MAX;
  // Our clients send nothing newer. Later versions are served, for clients that know no others.
  Version newest_sent = versions.to;

  [[nodiscard]] constexpr Format format(Version version) const {
    return {version, version >= first_flexible};
  }
};

using NullableString = std::optional<std::string>;

// Opaque bytes, and whole record batches. A null is read as empty.
struct Blob {
  Bytes bytes;

  bool operator==(const Blob&) const = default;
};
struct Records : Blob {
  SharedBytes shared;  // A broker's answer has its records here, and no other bytes.
};

// Many requests name partitions in the same way: grouped under their topic.
template <class Partition>
struct Topic {
  std::string name;
  std::vector<Partition> partitions;

  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("partitions", self.partitions);
  }
};

// Adds a partition's entry to such a list. Add one topic's partitions one after another.
template <class AnyTopic>
void add_partition(std::vector<AnyTopic>& topics, const std::string& topic,
                   typename decltype(AnyTopic::partitions)::value_type entry) {
  if (topics.empty() || topics.back().name != topic) topics.emplace_back().name = topic;
  topics.back().partitions.push_back(std::move(entry));
}

// These are defined in codec.h, which only the files that instantiate them include.
template <class Message>
void encode(Writer& writer, const Message& message, Format format);
template <class Message>
void decode(Reader& reader, Message& message, Format format);

// For messages that are stored by themselves, in a file or in a record.
template <class Message>
[[nodiscard]] Bytes to_bytes(const Message& message, Format format = {}) {
  Bytes bytes;
  Writer writer(bytes);
  encode(writer, message, format);
  return bytes;
}

template <class Message>
[[nodiscard]] std::optional<Message> from_bytes(BytesView bytes, Format format = {}) {
  Reader reader(bytes);
  std::optional<Message> message(std::in_place);
  decode(reader, *message, format);
  if (!reader.ok()) message.reset();
  return message;
}

// The table behind error_name() and is_retriable(), which is in errors.cpp.
struct ErrorInfo {
  ErrorCode code;
  std::string_view name;
  bool retriable = false;
};

[[nodiscard]] std::span<const ErrorInfo> known_errors();

}  // namespace minikafka
