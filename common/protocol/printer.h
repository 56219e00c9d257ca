// Walks a message's field list to explain it to a person.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

// Prints one struct. Its plain fields share a line; structs and batches inside it follow, indented.
class Printer {
 public:
  explicit Printer(Format format) : format_(format) {}

  template <class Struct>
  [[nodiscard]] std::vector<std::string> print(const Struct& value) {
    Struct::fields(value, *this);
    if constexpr (requires { Struct::tagged_fields(value, *this); }) {
      auto show_tagged = [&](unsigned /*tag*/, const char* name, const auto& member) {
        if (member) show(name, *member);
      };
      Struct::tagged_fields(value, show_tagged);
    }
    return lines_;
  }

  void operator()(const char* name, const auto& value, Versions versions = {}) {
    if (versions.contains(format_.version)) show(name, value);
  }
  void unused(const char* /*name*/, const auto& /*value*/, Versions /*versions*/ = {}) {}

 private:
  template <class Value>
  void show(const char* name, const Value& value) {
    if constexpr (requires { Value::fields(value, *this); }) {
      add_nested(name, Printer(format_).print(value));
    } else {
      add_plain(name, text(value));
    }
  }
  template <class Item>
  void show(const char* name, const std::vector<Item>& items) {
    if constexpr (requires { Item::fields(items[0], *this); }) {
      for (const Item& item : items) show(name, item);
      if (items.empty()) add_plain(name, "[]");
    } else {
      std::string list;
      for (const Item& item : items) list += (list.empty() ? "" : ",") + text(item);
      add_plain(name, "[" + list + "]");
    }
  }
  template <class Value>
  void show(const char* name, const std::optional<Value>& value) {
    value ? show(name, *value) : add_plain(name, "null");
  }
  void show(const char* name, const Records& records);

  template <class Value>
    requires std::is_integral_v<Value> || std::is_enum_v<Value>
  static std::string text(Value value) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  template <class Meaning, class Integer>
  static std::string text(Number<Meaning, Integer> number) {
    return text(number.value);
  }
  static std::string text(bool value) { return value ? "true" : "false"; }
  static std::string text(ErrorCode error) { return error_name(error); }
  static std::string text(const std::string& value);
  static std::string text(const Blob& blob);
  static std::string text(const Uuid& uuid);

  void add_plain(const char* name, const std::string& value);
  void add_nested(const char* name, const std::vector<std::string>& lines);

  Format format_;
  std::vector<std::string> lines_{""};
};

}  // namespace minikafka
