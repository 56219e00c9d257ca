// First in, first out, for a queue that is nearly always empty or short. A std::deque allocates
// when it is made, and again and again as items pass through. This keeps its memory.
#pragma once

#include <utility>
#include <vector>

namespace minikafka {

template <class Item>
class Queue {
 public:
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] auto begin() { return items_.begin() + taken_; }
  [[nodiscard]] auto end() { return items_.end(); }
  // Unlike a deque's, these references last only until the queue changes.
  [[nodiscard]] Item& front() { return *begin(); }
  [[nodiscard]] Item& back() { return items_.back(); }

  void push_back(Item&& item) { items_.push_back(std::move(item)); }
  Item take_front() {
    Item item = std::move(front());
    pop_front();
    return item;
  }
  // The item is destroyed once the queue is empty, or half of it has been taken.
  void pop_front() {
    if (++taken_ == std::ssize(items_)) return clear();
    if (taken_ * 2 < std::ssize(items_)) return;
    items_.erase(items_.begin(), begin());
    taken_ = 0;
  }
  void clear() {
    items_.clear();
    taken_ = 0;
  }

 private:
  std::vector<Item> items_;
  std::ptrdiff_t taken_ = 0;
};

}  // namespace minikafka
