#include "scenarios/engine/page/scene.h"

#include "common/base/format.h"
#include "common/base/text.h"

namespace minikafka::page {
namespace {

constexpr std::size_t most_clients_shown = 8;
constexpr std::size_t most_brokers_shown = 9;
constexpr std::size_t most_items_shown = 8;

bool is_shown(BrokerId broker) { return broker.value <= static_cast<int>(most_brokers_shown); }

json::array brokers_json(const BrokerIds& brokers) {
  json::array names;
  for (const BrokerId broker : brokers) names.emplace_back(node_name(broker));
  return names;
}

json::value item_json(const Item& item) {
  json::object object{{"text", label_json(item.text)}};
  if (!item.mark.empty()) object["mark"] = item.mark;
  if (item.plain) object["plain"] = true;
  if (item.offset.known()) {
    object["partition"] = fmt::format("{}", item.partition);
    object["offset"] = item.offset.value;
  }
  return object;
}

json::value shelf_json(const Shelf& shelf) {
  const std::size_t count = shelf.items().size();
  const auto shown = static_cast<std::ptrdiff_t>(count > most_items_shown ? 2 : count);
  json::array items;
  for (auto item = std::prev(shelf.items().end(), shown); item != shelf.items().end(); ++item) {
    items.push_back(item_json(item->second));
  }
  return json::object{{"name", text_json(shelf.name)},
                      {"source", shelf.is_source},
                      {"more", count - shown},
                      {"items", std::move(items)}};
}

// A broker that is asked to stop takes a while to, and one that fails is asked by nobody.
std::string state_of(const Card& card, const Snapshot& snapshot) {
  for (const Snapshot::Partition& partition : snapshot.partitions) {
    for (const Snapshot::Replica& replica : partition.replicas) {
      if (node_name(replica.broker) != card.name) continue;
      if (replica.state == NodeState::running) return "running";
      if (replica.state == NodeState::down && card.state != "off") return "down";
    }
  }
  return card.state;
}

json::value card_json(const Card& card, const Snapshot& snapshot) {
  json::array badges;
  json::array bad_badges;
  const auto add = [&](const Badge& badge) {
    if (badge.bad) bad_badges.push_back(badges.size());
    badges.push_back(text_json(badge.text));
  };
  for (const auto& [subject, badge] : card.badges) add(badge);
  for (const LinkFault& link : snapshot.links) {
    if (link.command == "isolate" && link.from == card.name) add({"✂ cut off", true});
  }
  json::array terms;
  for (const auto& [text, setting] : card.terms) {
    terms.push_back(json::object{{"text", text_json(text)}, {"setting", text_json(setting)}});
  }
  json::array shelves;
  for (const Shelf& shelf : card.shelves) {
    if (shelf.shown) shelves.push_back(shelf_json(shelf));
  }
  return json::object{
      {"name", text_json(card.name)},        {"kind", card.kind},
      {"state", state_of(card, snapshot)},   {"terms", text_json(terms_text(card.terms))},
      {"term_list", std::move(terms)},       {"badges", std::move(badges)},
      {"bad_badges", std::move(bad_badges)}, {"shelves", std::move(shelves)}};
}

// A record's sequence number is that of its batch, plus its place in the batch.
json::value cell_json(const ListedRecord& record, const Scene::Partition& tracked) {
  constexpr std::array marks{"",        "open",   "",
                             "aborted", "commit", "abort"};  // For each TransactionStatus.
  Sequence sequence;
  if (auto batch = tracked.sequences.upper_bound({record.epoch, record.offset});
      batch != tracked.sequences.begin() && (--batch)->second.known()) {
    sequence = advance(batch->second, record.offset - batch->first.second);
  }
  return json::object{{"offset", record.offset.value},
                      {"text", label_json(record.label)},
                      {"epoch", record.epoch.value},
                      {"sequence", sequence.value},
                      {"mark", marks.at(static_cast<int>(record.status))}};
}

json::value partition_json(const Snapshot::Partition& partition, const Scene& scene) {
  static const Scene::Partition untracked;
  const auto found = scene.partitions.find(partition.name);
  const Scene::Partition& tracked = found != scene.partitions.end() ? found->second : untracked;
  // The controller decides several things at once. Events give them one by one, as captions do.
  const PartitionState& decided = tracked.decided ? *tracked.decided : partition.decided;

  json::array replicas;
  for (const Snapshot::Replica& replica : partition.replicas) {
    if (!is_shown(replica.broker)) continue;
    json::array tail;
    for (const ListedRecord& record :
         std::span(replica.tail).last(std::min(replica.tail.size(), most_cells_shown))) {
      tail.push_back(cell_json(record, tracked));
    }
    replicas.push_back(json::object{{"broker", node_name(replica.broker)},
                                    {"leads", replica.thinks_it_leads},
                                    {"end", replica.end.value},
                                    {"tail", std::move(tail)}});
  }
  json::array readers;
  for (const auto& [reader, offset] : tracked.readers) {
    if (readers.size() == most_clients_shown) break;
    readers.push_back(json::object{
        {"name", text_json(reader.second)}, {"committed", reader.first}, {"offset", offset.value}});
  }
  const auto terms = scene.topic_terms.find(partition.name.topic);
  return json::object{
      {"name", fmt::format("{}", partition.name)},
      {"terms", terms != scene.topic_terms.end() ? terms->second : ""},
      {"leader", decided.leader.known() ? node_name(decided.leader) : ""},
      {"epoch", decided.leader_epoch.value},
      {"isr", brokers_json(decided.isr)},
      {"elr", brokers_json(decided.elr)},
      {"watermark", partition.high_watermark.value},
      {"stable", std::min(partition.last_stable_offset, partition.high_watermark).value},
      {"replicas", std::move(replicas)},
      {"readers", std::move(readers)}};
}

json::array links_json(const Snapshot& snapshot, const Scene& scene) {
  constexpr std::size_t most_links_shown = 24;
  json::array links;
  for (const Arrow& frame : scene.held) links.push_back(arrow_json(frame));
  for (const auto& [command, from, to, latency] : snapshot.links) {
    if (command == "isolate") continue;
    const std::string text = command == "delay" ? duration_text(latency) : "";
    links.push_back(arrow_json({from, to, text, {}, std::string(command)}));
  }
  if (links.size() > most_links_shown) links.resize(most_links_shown);
  return links;
}

}  // namespace

json::string text_json(std::string_view text) { return json::string(printable(text)); }

json::string label_json(std::string_view label) {
  constexpr std::size_t longest = 60;
  return json::string(shorten(printable(label.substr(0, 8 * longest)), longest));
}

json::array texts_json(const std::vector<std::string>& texts) {
  json::array array;
  for (const std::string& text : texts) array.push_back(text_json(text));
  return array;
}

json::value arrow_json(const Arrow& arrow) {
  json::array items;
  if (arrow.labels.size() > most_items_shown) {
    items.push_back(item_json({fmt::format("×{}", arrow.labels.size()), "", true}));
  } else {
    for (const std::string& label : arrow.labels) items.push_back(item_json({label}));
  }
  return json::object{
      {"from", text_json(arrow.from)},
      {"to", text_json(arrow.to)},
      {"kind", arrow.kind},
      {"api", arrow.api},
      {"response", arrow.is_response},
      {"text", text_json(arrow.text)},
      {"items", std::move(items)},
      {"partition", arrow.partition.topic.empty() ? "" : fmt::format("{}", arrow.partition)}};
}

json::object scene_json(const Snapshot& snapshot, const Scene& scene) {
  json::array nodes;
  std::size_t clients = 0;
  for (const Card& card : scene.cards) {
    const BrokerId broker = broker_named(card.name);
    if (broker.known() ? is_shown(broker)
                       : card.kind == "controller" || card.kind == "coordinator" ||
                             ++clients <= most_clients_shown) {
      nodes.push_back(card_json(card, snapshot));
    }
  }
  json::array partitions;
  for (const Snapshot::Partition& partition : snapshot.partitions) {
    if (partitions.size() < most_partitions_shown) {
      partitions.push_back(partition_json(partition, scene));
    }
  }

  std::vector<std::string> unseen;
  if (const auto more = std::ssize(scene.cards) - std::ssize(nodes)) {
    unseen.push_back(count_of(more, "more node"));
  }
  if (const auto more = std::ssize(snapshot.partitions) - std::ssize(partitions)) {
    unseen.push_back(count_of(more, "more partition"));
  }
  return {{"nodes", std::move(nodes)},
          {"partitions", std::move(partitions)},
          {"links", links_json(snapshot, scene)},
          {"unseen", unseen.empty() ? "" : "Not shown: " + join(unseen, " and ") + "."}};
}

}  // namespace minikafka::page
