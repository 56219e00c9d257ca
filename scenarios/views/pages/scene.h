// scene.h: one picture of the page, and its JSON.
//
// A picture has a card for each node, the end of each log, and arrows for messages. The C++ decides
// what is in it, and the JavaScript only draws it. web/page/data.js describes each member.
#pragma once

#include "scenarios/views/reports/json.h"
#include "scenarios/views/story/cluster_watcher.h"
#include "scenarios/views/story/step.h"

namespace minikafka::page {

// A record, or another small thing that a node holds.
struct Item {
  std::string text;
  std::string mark;
  bool plain = false;
  TopicPartition partition;
  Offset offset;
};

// A named row of items on a card, in the order of their arrival. An accumulator under load has
// 100,000 to take from.
class ItemList {
 public:
  explicit ItemList(std::string title) : name(std::move(title)) {}

  void put(Item item) {
    places_.emplace(item.text, next_);
    items_.emplace(next_++, std::move(item));
  }
  void put(const Labels& labels, const std::string& mark = "") {
    for (const std::string& label : labels) put(Item{label, mark});
  }
  void put_marking_repeats(const Labels& labels) {
    for (const std::string& label : labels) put(Item{label, has(label) ? "again" : ""});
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
  // The key in items() of this record, if it is here.
  [[nodiscard]] std::optional<std::int64_t> place_of(const Acknowledged& told) const {
    for (auto [place, end] = places_.equal_range(told.label); place != end; ++place) {
      const Item& item = items_.at(place->second);
      if (item.partition == told.partition && item.offset == told.offset) return place->second;
    }
    return std::nullopt;
  }
  [[nodiscard]] const std::map<std::int64_t, Item>& items() const { return items_; }

  std::string name;
  bool shown = false;      // An application has an accumulator too, but its card leaves that out.
  bool is_source = false;  // It holds what a job has read from one partition.

 private:
  std::map<std::int64_t, Item> items_;
  std::multimap<std::string, std::int64_t> places_;
  std::int64_t next_ = 0;
};

struct Badge {
  std::string text;
  bool bad = false;
};
BOOST_DESCRIBE_STRUCT(Badge, (), (text, bad))

// What the page shows of one node.
struct Card {
  NodeName name;
  std::string kind;
  Terms terms;
  NodeState state = NodeState::running;  // Unless the Moment has it, as it has a server's.
  bool has_power = true;
  std::map<std::string, Badge> badges;  // By what each is about, so that a new one replaces it.
  std::vector<ItemList> lists;
  NodeName client_id;  // On the live page, where several cards may have the same one.

  [[nodiscard]] ItemList& list(const std::string& title) {
    return find_or_add(lists, &ItemList::name, ItemList(title));
  }
  ItemList& show(const std::string& title) {
    list(title).shown = true;
    return list(title);
  }
  // What a client was told, has read or has made durable stays on its card, because the reader must
  // see what the application believed.
  void wipe_memory() {
    for (ItemList& each : lists) {
      const std::array<std::string_view, 3> in_memory{"accumulator", "in flight", "sink: written"};
      if (each.is_source || contains(in_memory, each.name)) each.clear();
    }
  }
};

// A message between two nodes.
struct Arrow {
  NodeName from;
  NodeName to;
  std::string text;
  Labels labels;
  std::string kind = "message";
  TopicPartition partition;  // The log at the broker's end, if there is one.
  std::string api;           // Only for a frame that a fault caught.
  bool is_response = false;
};

// All of a picture that a Moment does not have.
struct Scene {
  // A consumer that has read up to some offset, or with `true` a group that has committed it.
  using Reader = std::pair<bool, std::string>;
  using Readers = std::map<Reader, Offset>;

  std::deque<Card> cards;
  std::map<std::string, std::string> topic_terms;
  std::map<TopicPartition, Readers> readers;
  std::vector<Arrow> held;  // Frames that a `hold` has caught.
  // On the live page: adds to a cell what is known of its record.
  std::function<void(const TopicPartition&, const ListedRecord&, JsonObject&)> annotate;
};

// What fits on a projector.
constexpr std::size_t most_partitions_shown = 6;
constexpr std::size_t most_cells_shown = 12;

[[nodiscard]] JsonObject arrow_json(const Arrow& arrow);
// What parts of a picture are about: a card's kind, a list's name, a badge's key or an item's mark;
// "settings"; and "isr", which includes the epochs and the watermarks.
using Subjects = std::set<std::string>;
// Both together make the Scene that web/page/data.js describes.
[[nodiscard]] JsonObject scene_json(const Moment& moment, const Scene& scene,
                                    const Subjects& left_out = {});

}  // namespace minikafka::page
