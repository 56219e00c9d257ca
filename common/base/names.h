// Finding what a user has named, and refusing input that is wrong.
#pragma once

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {

// The user's word between quotes, cut short if it is long.
[[nodiscard]] inline std::string in_quotes(std::string_view text) {
  return '"' + shorten(printable(text), 60) + '"';
}

// Throws InputError with the reason, if the input is wrong.
inline void refuse_if(bool is_wrong, std::string_view reason) {
  if (is_wrong) throw InputError(std::string(reason));
}

// The same, for a reason that is a format.
template <class First, class... More>
void refuse_if(bool is_wrong, fmt::format_string<const First&, const More&...> reason,
               const First& first, const More&... more) {
  if (is_wrong) throw InputError(fmt::format(reason, first, more...));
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
