// Small things that views do with lists.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

namespace minikafka {

// What `make` gives for each item. It may be a function or a member.
template <class Items, class Make>
[[nodiscard]] auto transformed(const Items& items, Make make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *items.begin()))>> made;
  for (const auto& item : items) made.push_back(std::invoke(make, item));
  return made;
}

// The first or the last `most` items of a vector, or all if it has fewer.
[[nodiscard]] auto first_of(const auto& items, std::size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}
[[nodiscard]] auto last_of(const auto& items, std::size_t most) {
  return std::span(items).last(std::min(most, items.size()));
}

}  // namespace minikafka
