// An enum that is defined with BOOST_DEFINE_FIXED_ENUM_CLASS knows the names of its values. So the
// words that scripts and reports have for those need no second list.
#pragma once

#include <boost/describe.hpp>

#include "common/base/lists.h"

namespace minikafka {

using boost::describe::enum_to_string;

// "pre-committed", for Point::pre_committed.
[[nodiscard]] std::string enum_word(auto value) {
  return replace_all(enum_to_string(value, ""), "_", "-");
}

// All of them, in the order of the enum.
template <class Enum>
[[nodiscard]] Texts enum_words() {
  Texts words;
  boost::mp11::mp_for_each<boost::describe::describe_enumerators<Enum>>(
      [&](auto each) { words.push_back(enum_word(each.value)); });
  return words;
}

}  // namespace minikafka
