// Small things that are often done with lists and texts.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace minikafka {

// What `make` gives for each item. It may be a function or a member.
template <class Items, class Make>
[[nodiscard]] auto transformed(const Items& items, Make make) {
  std::vector<std::decay_t<decltype(std::invoke(make, *items.begin()))>> made;
  for (const auto& item : items) made.push_back(std::invoke(make, item));
  return made;
}

// Those items of which `test` is true.
template <class Item>
[[nodiscard]] std::vector<Item> filtered(std::vector<Item> items, auto test) {
  std::erase_if(items, std::not_fn(test));
  return items;
}

[[nodiscard]] std::vector<std::string> keys_of(const auto& map) {
  return transformed(map, [](const auto& entry) { return entry.first; });
}

// The first item whose `member` has this value, or null.
[[nodiscard]] auto* find_by(auto& items, auto member, const auto& value) {
  const auto found = std::ranges::find(items, value, member);
  return found != std::end(items) ? &*found : nullptr;
}

[[nodiscard]] bool any_has(const auto& items, auto member, const auto& value) {
  return find_by(items, member, value) != nullptr;
}

void add_all(auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); }

[[nodiscard]] inline std::string replace_all(std::string_view text, std::string_view part,
                                             std::string_view by) {
  std::string changed;
  for (std::size_t at = 0; (at = text.find(part)) != std::string::npos;
       text.remove_prefix(at + part.size())) {
    changed.append(text.substr(0, at)).append(by);
  }
  return changed.append(text);
}

// The first or the last `most` items of a vector, or all if it has fewer.
[[nodiscard]] auto first_of(const auto& items, std::size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}
[[nodiscard]] auto last_of(const auto& items, std::size_t most) {
  return std::span(items).last(std::min(most, items.size()));
}

}  // namespace minikafka
