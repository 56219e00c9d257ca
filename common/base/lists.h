// Small things that are often done with lists and texts.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace minikafka {

using Texts = std::vector<std::string>;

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

template <class Item>
void add_once(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

// The item whose `member` is the same as that of `item`. If there is none, `item` is added.
template <class Items>
auto& find_or_add(Items& items, auto member, typename Items::value_type item) {
  auto* found = find_by(items, member, std::invoke(member, item));
  return found != nullptr ? *found : items.emplace_back(std::move(item));
}

// The lists that `make` gives for each item, one after another.
[[nodiscard]] auto flattened(const auto& items, auto make) {
  std::decay_t<decltype(std::invoke(make, *items.begin()))> all;
  for (const auto& item : items) add_all(all, std::invoke(make, item));
  return all;
}

// The value under this key, or null.
template <class Map>
[[nodiscard]] auto* find_in(Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

// A copy of that value, or `otherwise`.
template <class Map>
[[nodiscard]] auto value_in(const Map& map, const typename Map::key_type& key,
                            const typename Map::mapped_type& otherwise = {}) {
  const auto* found = find_in(map, key);
  return found != nullptr ? *found : otherwise;
}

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
