// The parts of a segment file whose batches have been read and found sound since it was opened.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace minikafka {

class CheckedStretches {
 public:
  [[nodiscard]] bool cover(std::int64_t from, std::int64_t to) const {
    const auto after = ends_.upper_bound(from);
    return after != ends_.begin() && std::prev(after)->second >= to;
  }

  void add(std::int64_t from, std::int64_t to) {
    auto after = ends_.upper_bound(to);
    while (after != ends_.begin() && std::prev(after)->second >= from) {
      const auto touching = std::prev(after);
      from = std::min(from, touching->first);
      to = std::max(to, touching->second);
      ends_.erase(touching);
    }
    ends_.emplace_hint(after, from, to);
  }

 private:
  std::map<std::int64_t, std::int64_t> ends_;  // By start. No two touch.
};

}  // namespace minikafka
