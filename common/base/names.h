// Finding what a user has named, and refusing a name that nothing has.
#pragma once

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {

// The user's word between quotes, cut short if it is long.
[[nodiscard]] inline std::string in_quotes(std::string_view text) {
  return '"' + shorten(printable(text), 60) + '"';
}

// Throws InputError unless the name is among these: there is no NOUN "NAME"; did you mean...
inline void require_name(const std::vector<std::string>& names, const std::string& name,
                         const std::string& noun) {
  if (contains(names, name)) return;
  throw InputError("there is no " + noun + " " + in_quotes(name) + did_you_mean(name, names));
}

template <class Items>
[[nodiscard]] std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// The item whose member `name` is this one. Throws likewise.
template <class Item>
[[nodiscard]] const Item& entry_named(const std::vector<Item>& items, const std::string& name,
                                      const std::string& noun) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found == items.end()) require_name(names_of(items), name, noun);
  return *found;
}

}  // namespace minikafka
