// What the page shows of a node, and of a message between two. web/data.js describes each member.
#pragma once

#include <map>

#include "scenarios/engine/script/script.h"

namespace minikafka::page {

struct Item {
  std::string text;
  std::string mark;
  bool plain = false;
  TopicPartition partition;
  Offset offset;
};

// Items in the order of their arrival. An accumulator under load has 100,000 to take from.
class Shelf {
 public:
  explicit Shelf(std::string title) : name(std::move(title)) {}

  void put(Item item) {
    places_.emplace(item.text, next_);
    items_.emplace(next_++, std::move(item));
  }
  void put(const Labels& labels, const std::string& mark = "") {
    for (const std::string& label : labels) put(Item{label, mark});
  }
  void take(const Labels& labels) {
    for (const std::string& label : labels) {
      const auto place = places_.lower_bound(label);
      if (place == places_.end() || place->first != label) continue;
      items_.erase(place->second);
      places_.erase(place);
    }
  }
  // Changes the mark of the last item with this text.
  void mark(const std::string& text, std::string mark) {
    if (has(text)) items_[std::prev(places_.upper_bound(text))->second].mark = std::move(mark);
  }
  void clear() {
    items_.clear();
    places_.clear();
  }

  [[nodiscard]] bool has(const std::string& label) const { return places_.contains(label); }
  [[nodiscard]] const std::map<std::int64_t, Item>& items() const { return items_; }

  std::string name;
  bool shown = false;  // An application has an accumulator too, but it is not the point.

 private:
  std::map<std::int64_t, Item> items_;
  std::multimap<std::string, std::int64_t> places_;
  std::int64_t next_ = 0;
};

struct Card {
  NodeName name;
  std::string kind;
  std::string terms;
  std::string state = "running";
  std::map<std::string, std::string> badges;  // By what each is about, so that news replaces it.
  std::vector<Shelf> shelves;

  [[nodiscard]] Shelf& shelf(const std::string& title) {
    const auto found = std::ranges::find(shelves, title, &Shelf::name);
    return found != shelves.end() ? *found : shelves.emplace_back(title);
  }
  Shelf& show(const std::string& title) {
    shelf(title).shown = true;
    return shelf(title);
  }
};

struct Arrow {
  NodeName from;
  NodeName to;
  std::string text;
  Labels labels;
  std::string kind = "message";
  TopicPartition partition;  // The log at the broker's end, if there is one.
};

}  // namespace minikafka::page
