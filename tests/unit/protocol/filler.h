#pragma once

#include "common/protocol/message.h"
#include "common/runtime/random.h"

namespace minikafka {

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

}  // namespace minikafka
