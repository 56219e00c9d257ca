#include "scenarios/views/pages/scene.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/batch.h"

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

// A full shelf shows its last items, and the first of those that are missing from their log.
json::value shelf_json(const Shelf& shelf, const NodeName& owner, const Moment& moment) {
  constexpr std::ptrdiff_t most_missing_shown = 4;
  std::set<std::int64_t> missing;
  for (const auto& told : moment.missing) {
    const auto place = told->producer == owner ? shelf.place_of(*told) : std::nullopt;
    if (place) missing.insert(*place);
  }
  const std::size_t count = shelf.items().size();
  std::set<std::int64_t> shown;
  for (auto item = shelf.items().rbegin(); shown.size() < (count > most_items_shown ? 2 : count);) {
    shown.insert(item++->first);
  }
  shown.insert(missing.begin(),
               std::next(missing.begin(), std::min(std::ssize(missing), most_missing_shown)));

  json::array items;
  for (const std::int64_t place : shown) {
    items.push_back(item_json(shelf.items().at(place)));
    if (missing.erase(place) > 0) items.back().as_object()["missing"] = true;
  }
  return json::object{{"name", text_json(shelf.name)},
                      {"source", shelf.is_source},
                      {"more", count - shown.size()},
                      {"more_missing", missing.size()},
                      {"items", std::move(items)}};
}

std::string state_of(const Card& card, const Moment& moment) {
  const auto server = moment.servers.find(card.name);
  const NodeState state = server != moment.servers.end() ? server->second : card.state;
  return card.has_power ? state_word(state) : "off";
}

json::value card_json(const Card& card, const Moment& moment) {
  json::array badges;
  json::array bad_badges;
  const auto add = [&](const Badge& badge) {
    if (badge.bad) bad_badges.push_back(badges.size());
    badges.push_back(text_json(badge.text));
  };
  for (const auto& [subject, badge] : card.badges) add(badge);
  for (const LinkFault& link : moment.cluster.links) {
    const NodeName& name = card.client_id.empty() ? card.name : card.client_id;
    if (link.command == "isolate" && link.from == name) add({"✂ cut off", true});
  }
  json::array terms;
  for (const auto& [text, setting] : card.terms) {
    terms.push_back(json::object{{"text", text_json(text)}, {"setting", text_json(setting)}});
  }
  json::array shelves;
  for (const Shelf& shelf : card.shelves) {
    if (shelf.shown) shelves.push_back(shelf_json(shelf, card.name, moment));
  }
  json::object object{
      {"name", text_json(card.name)},        {"kind", card.kind},
      {"state", state_of(card, moment)},     {"terms", text_json(terms_text(card.terms))},
      {"term_list", std::move(terms)},       {"badges", std::move(badges)},
      {"bad_badges", std::move(bad_badges)}, {"shelves", std::move(shelves)}};
  if (!card.client_id.empty()) object["client_id"] = text_json(card.client_id);
  return object;
}

json::value cell_json(const ListedRecord& record) {
  constexpr std::array marks{"",        "open",   "",
                             "aborted", "commit", "abort"};  // For each TransactionStatus.
  return json::object{{"offset", record.offset.value},
                      {"text", label_json(record.label)},
                      {"key", label_json(record.tombstone ? "" : record.key.value_or(""))},
                      {"epoch", record.epoch.value},
                      {"sequence", record.sequence.value},
                      {"mark", marks.at(static_cast<int>(record.status))}};
}

// Those near the end of the longest log, which is the part that a picture shows.
json::array missing_json(const Snapshot::Partition& partition, const Moment& moment) {
  constexpr auto near = static_cast<std::int64_t>(most_cells_shown);
  Offset end{0};
  for (const Snapshot::Replica& replica : partition.replicas) end = std::max(end, replica.end);
  json::array items;
  for (const auto& told : moment.missing) {
    if (told->partition != partition.name || std::abs(told->offset - end) > near) continue;
    items.push_back(item_json({told->label, "", false, told->partition, told->offset}));
  }
  return items;
}

json::array readers_json(const TopicPartition& partition, const Scene& scene) {
  json::array readers;
  if (!scene.readers.contains(partition)) return readers;
  for (const auto& [reader, offset] : scene.readers.at(partition)) {
    if (readers.size() == most_clients_shown) break;
    readers.push_back(json::object{
        {"name", text_json(reader.second)}, {"committed", reader.first}, {"offset", offset.value}});
  }
  return readers;
}

json::value partition_json(const Snapshot::Partition& partition, const Moment& moment,
                           const Scene& scene) {
  const PartitionState& decided = partition.decided;
  json::array replicas;
  for (const Snapshot::Replica& replica : partition.replicas) {
    if (!is_shown(replica.broker)) continue;
    json::array tail;
    for (const ListedRecord& record :
         std::span(replica.tail).last(std::min(replica.tail.size(), most_cells_shown))) {
      tail.push_back(cell_json(record));
      if (scene.annotate) scene.annotate(partition.name, record, tail.back().as_object());
    }
    replicas.push_back(json::object{{"broker", node_name(replica.broker)},
                                    {"leads", replica.thinks_it_leads},
                                    {"end", replica.end.value},
                                    {"tail", std::move(tail)}});
  }
  const auto terms = scene.topic_terms.find(partition.name.topic);
  return json::object{{"name", fmt::format("{}", partition.name)},
                      {"terms", terms != scene.topic_terms.end() ? terms->second : ""},
                      {"leader", decided.leader.known() ? node_name(decided.leader) : ""},
                      {"epoch", decided.leader_epoch.value},
                      {"isr", brokers_json(decided.isr)},
                      {"elr", brokers_json(decided.elr)},
                      {"watermark", partition.high_watermark.value},
                      {"stable", partition.last_stable_offset.value},
                      {"replicas", std::move(replicas)},
                      {"missing", missing_json(partition, moment)},
                      {"readers", readers_json(partition.name, scene)}};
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
  constexpr std::size_t longest = 200;
  const std::string text = printable(label);
  const std::string start = shorten(text, longest);
  return json::string(start == text ? text : fmt::format("{} #{:08x}", start, crc32c(label)));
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

json::object scene_json(const Moment& moment, const Scene& scene) {
  const Snapshot& snapshot = moment.cluster;
  json::array nodes;
  std::size_t clients = 0;
  for (const Card& card : scene.cards) {
    const BrokerId broker = broker_named(card.name);
    if (broker.known() ? is_shown(broker)
                       : card.kind == "controller" || card.kind == "coordinator" ||
                             ++clients <= most_clients_shown) {
      nodes.push_back(card_json(card, moment));
    }
  }
  json::array partitions;
  for (const Snapshot::Partition& partition : snapshot.partitions) {
    if (partitions.size() < most_partitions_shown) {
      partitions.push_back(partition_json(partition, moment, scene));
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
