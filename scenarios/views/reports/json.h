// json.h: JSON from our own values.
//
//   JsonObject{{"offset", offset}, {"labels", labels}, {"steps", json_array(steps, step_json)}}
//
// A member may be anything that Boost.JSON converts: a list, a map, an optional, or a struct that
// BOOST_DESCRIBE_STRUCT names the members of. To those, this file adds our numbers and partitions.
#pragma once

#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_from.hpp>

#include "common/base/format.h"
#include "common/base/lists.h"
#include "common/base/text.h"
#include "common/records/batch.h"

namespace minikafka {

namespace json = boost::json;

template <class Meaning, class Integer>
void tag_invoke(json::value_from_tag, json::value& out, Number<Meaning, Integer> number) {
  out = number.value;
}

inline void tag_invoke(json::value_from_tag, json::value& out, const TopicPartition& partition) {
  out = fmt::format("{}", partition);
}

template <class Value>
[[nodiscard]] json::value json_of(Value&& value) {
  if constexpr (std::is_constructible_v<json::value, Value>) {
    return json::value(std::forward<Value>(value));
  } else {
    return json::value_from(std::as_const(value));
  }
}

struct JsonObject : json::object {
  struct Member {
    template <class Value>
    Member(std::string_view name, Value&& given)
        : key(name), value(json_of(std::forward<Value>(given))) {}

    std::string_view key;
    mutable json::value value;  // So that it can be moved out of an initializer_list.
  };

  JsonObject(std::initializer_list<Member> members = {}) { add(members); }

  [[nodiscard]] std::string text() const {
    return json::serialize(static_cast<const object&>(*this));
  }
  // A key that is there already keeps its place, and gets the new value.
  void add(std::initializer_list<Member> members) {
    for (const Member& member : members) (*this)[member.key] = std::move(member.value);
  }
};

// What `make` gives for each item.
[[nodiscard]] json::array json_array(const auto& items, auto make) {
  json::array array;
  for (const auto& item : items) array.push_back(json_of(std::invoke(make, item)));
  return array;
}

[[nodiscard]] json::value null_unless(bool known, const auto& value) {
  return known ? json_of(value) : nullptr;
}

[[nodiscard]] inline json::value null_if_empty(std::string_view text) {
  return null_unless(!text.empty(), text);
}

// Makes each string in it one that JSON can hold and a reader can see, whatever bytes it was. All
// data passes through this on its way to a page.
[[nodiscard]] inline json::value printable_data(json::value data) {
  if (data.is_string()) return json::string(printable(data.get_string()));
  if (json::array* items = data.if_array()) {
    for (json::value& item : *items) item = printable_data(std::move(item));
  } else if (json::object* members = data.if_object()) {
    for (auto& member : *members) member.value() = printable_data(std::move(member.value()));
  }
  return data;
}

// A record's value, as a page names it. A very long one is cut, and ends in a checksum that tells
// it from others.
[[nodiscard]] inline std::string label_json(std::string_view label) {
  constexpr std::size_t longest = 200;
  const std::string text = printable(label);
  const std::string start = shorten(text, longest);
  return start == text ? text : fmt::format("{} #{:08x}", start, crc32c(label));
}

}  // namespace minikafka
