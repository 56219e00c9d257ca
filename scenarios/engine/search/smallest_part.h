// Shrinking a list by experiment. `explore` shrinks scripts so, and `explain` faults and settings.
#pragma once

#include <algorithm>
#include <vector>

namespace minikafka::searching {

// Offers `attempt` the list without each stretch of it: long stretches first, and from the end.
// To accept one, `attempt` changes `best` and returns true. The first `fixed` items always stay.
template <class Item>
bool cut_stretches(const std::vector<Item>& best, std::size_t fixed, auto attempt) {
  bool improved = false;
  for (std::size_t length = std::max<std::size_t>(best.size() / 2, 1); length > 0; length /= 2) {
    for (std::size_t end = best.size(); end >= fixed + length; end -= length) {
      if (end > best.size()) continue;
      std::vector<Item> rest = best;
      rest.erase(rest.begin() + (end - length), rest.begin() + end);
      improved = attempt(std::move(rest)) || improved;
    }
  }
  return improved;
}

// `is_enough` must be true of `items`. It is true of the result too, and false without any one of
// the result's items: the last round has tried each of those, and has accepted none.
template <class Item>
std::vector<Item> smallest_part(std::vector<Item> items, auto is_enough) {
  const auto attempt = [&](std::vector<Item> rest) {
    if (!is_enough(rest)) return false;
    items = std::move(rest);
    return true;
  };
  if (!items.empty()) attempt({});
  while (cut_stretches(items, 0, attempt)) {
  }
  return items;
}

}  // namespace minikafka::searching
