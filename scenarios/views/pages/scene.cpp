#include "scenarios/views/pages/scene.h"

namespace minikafka {

BOOST_DESCRIBE_STRUCT(Term, (), (text, setting))

namespace page {
namespace {

constexpr std::size_t most_clients_shown = 8;
constexpr std::size_t most_brokers_shown = 9;
constexpr std::size_t most_items_shown = 8;

bool is_shown(BrokerId broker) { return broker.value <= static_cast<int>(most_brokers_shown); }

std::string broker_name(BrokerId broker) { return broker.known() ? node_name(broker) : ""; }

JsonObject item_json(const Item& item) {
  return {{"text", label_json(item.text)}, {"mark", item.mark}, {"plain", item.plain}};
}

// A full list shows its last items, and the first of those that are missing from their log.
JsonObject list_json(const ItemList& list, const NodeName& owner, const Moment& moment,
                     const Subjects& left_out) {
  constexpr std::ptrdiff_t most_missing_shown = 4;
  std::set<std::int64_t> missing;
  for (const auto& told : moment.missing) {
    const auto place = told->producer == owner ? list.place_of(*told) : std::nullopt;
    if (place) missing.insert(*place);
  }
  const std::size_t count = list.items().size();
  std::set<std::int64_t> shown;
  for (auto item = list.items().rbegin(); shown.size() < (count > most_items_shown ? 2 : count);) {
    shown.insert(item++->first);
  }
  shown.insert(missing.begin(),
               std::next(missing.begin(), std::min(std::ssize(missing), most_missing_shown)));

  json::array items;
  for (const std::int64_t place : shown) {
    const Item& item = list.items().at(place);
    if (left_out.contains(item.mark)) continue;
    items.push_back(item_json(item));
    if (missing.erase(place) > 0) items.back().as_object()["missing"] = true;
  }
  return {{"name", list.name},
          {"source", list.is_source},
          {"more", count - shown.size()},
          {"more_missing", missing.size()},
          {"items", std::move(items)}};
}

JsonObject card_json(const Card& card, const Moment& moment, const Subjects& left_out) {
  const NodeState state = value_in(moment.cluster.servers, card.name, card.state);
  const NodeName& client_id = card.client_id.empty() ? card.name : card.client_id;
  std::vector<Badge> badges;
  for (const auto& [subject, badge] : card.badges) {
    if (!left_out.contains(subject)) badges.push_back(badge);
  }
  for (const LinkFault& link : moment.cluster.links) {
    if (link.command == "isolate" && link.from == client_id) badges.push_back({"✂ cut off", true});
  }
  json::array lists;
  for (const ItemList& list : card.lists) {
    if (!list.shown || left_out.contains(list.name)) continue;
    lists.push_back(list_json(list, card.name, moment, left_out));
  }
  return {{"name", card.name},
          {"client_id", client_id},
          {"kind", card.kind},
          {"state", card.has_power ? state_word(state) : "off"},
          {"terms", left_out.contains("settings") ? Terms() : card.terms},
          {"badges", badges},
          {"lists", std::move(lists)}};
}

JsonObject replica_json(const TopicPartition& partition, const Snapshot::Replica& replica,
                        const Scene& scene) {
  const auto cell_json = [&](const ListedRecord& record) {
    constexpr std::array marks{"", "open", "", "aborted", "commit", "abort"};  // By its status.
    JsonObject cell{{"offset", record.offset},
                    {"text", label_json(record.label)},
                    {"key", label_json(record.tombstone ? "" : record.key.value_or(""))},
                    {"epoch", record.epoch},
                    {"sequence", record.sequence},
                    {"mark", marks.at(static_cast<int>(record.status))}};
    if (scene.annotate) scene.annotate(partition, record, cell);
    return cell;
  };
  return {{"broker", node_name(replica.broker)},
          {"leads", replica.thinks_it_leads},
          {"end", replica.end},
          {"tail", json_array(last_of(replica.tail, most_cells_shown), cell_json)}};
}

// Those near the end of the longest log, which is the part that a picture shows.
json::array missing_json(const Snapshot::Partition& partition, const Moment& moment) {
  constexpr auto near = static_cast<std::int64_t>(most_cells_shown);
  json::array items;
  for (const auto& told : moment.missing) {
    if (told->partition != partition.name) continue;
    if (std::abs(told->offset - partition.end()) > near) continue;
    items.push_back(JsonObject{{"text", label_json(told->label)}, {"offset", told->offset}});
  }
  return items;
}

json::array readers_json(const TopicPartition& partition, const Scene& scene) {
  if (!scene.readers.contains(partition)) return {};
  const auto shown = scene.readers.at(partition) | std::views::take(most_clients_shown);
  return json_array(shown, [](const auto& each) -> JsonObject {
    const auto& [reader, offset] = each;
    return {{"name", reader.second}, {"committed", reader.first}, {"offset", offset}};
  });
}

JsonObject partition_json(const Snapshot::Partition& partition, const Moment& moment,
                          const Scene& scene, const Subjects& left_out) {
  const PartitionState& decided = partition.decided;
  json::array replicas;
  for (const Snapshot::Replica& replica : partition.replicas) {
    if (is_shown(replica.broker)) replicas.push_back(replica_json(partition.name, replica, scene));
  }
  const std::string terms = value_in(scene.topic_terms, partition.name.topic);
  return {{"name", partition.name},
          {"terms", left_out.contains("settings") ? "" : terms},
          {"basic", left_out.contains("isr")},
          {"leader", broker_name(decided.leader)},
          {"epoch", decided.leader_epoch},
          {"isr", json_array(decided.isr, broker_name)},
          {"elr", json_array(decided.elr, broker_name)},
          {"watermark", partition.high_watermark},
          {"stable", partition.last_stable_offset},
          {"replicas", std::move(replicas)},
          {"missing", missing_json(partition, moment)},
          {"readers", readers_json(partition.name, scene)}};
}

json::array links_json(const Snapshot& snapshot, const Scene& scene) {
  constexpr std::size_t most_links_shown = 24;
  std::vector<Arrow> links = scene.held;
  for (const auto& [command, from, to, latency] : snapshot.links) {
    if (command == "isolate") continue;
    const std::string text = command == "delay" ? duration_text(latency) : "";
    links.push_back({from, to, text, {}, std::string(command)});
  }
  return json_array(first_of(links, most_links_shown), arrow_json);
}

}  // namespace

JsonObject arrow_json(const Arrow& arrow) {
  auto items = transformed(arrow.labels, [](const std::string& label) { return Item{label}; });
  if (items.size() > most_items_shown) items = {{fmt::format("×{}", items.size()), "", true}};
  return {{"from", arrow.from},
          {"to", arrow.to},
          {"kind", arrow.kind},
          {"api", arrow.api},
          {"response", arrow.is_response},
          {"text", arrow.text},
          {"items", json_array(items, item_json)},
          {"partition", arrow.partition.topic.empty() ? "" : fmt::format("{}", arrow.partition)}};
}

JsonObject scene_json(const Moment& moment, const Scene& scene, const Subjects& left_out) {
  const Snapshot& snapshot = moment.cluster;
  json::array nodes;
  std::size_t clients = 0;
  std::int64_t more_nodes = 0;
  for (const Card& card : scene.cards) {
    const BrokerId broker = broker_named(card.name);
    const bool is_single = card.kind == "controller" || card.kind == "coordinator";
    const bool fits =
        broker.known() ? is_shown(broker) : is_single || ++clients <= most_clients_shown;
    if (!fits) ++more_nodes;
    if (fits && !left_out.contains(card.kind)) nodes.push_back(card_json(card, moment, left_out));
  }
  json::array partitions;
  for (const auto& partition : first_of(snapshot.partitions, most_partitions_shown)) {
    partitions.push_back(partition_json(partition, moment, scene, left_out));
  }

  const auto more_partitions = std::ssize(snapshot.partitions) - std::ssize(partitions);
  Texts unseen;
  if (more_nodes > 0) unseen.push_back(count_of(more_nodes, "more node"));
  if (more_partitions > 0) unseen.push_back(count_of(more_partitions, "more partition"));
  return {{"nodes", std::move(nodes)},
          {"partitions", std::move(partitions)},
          {"links", links_json(snapshot, scene)},
          {"unseen", unseen.empty() ? "" : "Not shown: " + join(unseen, " and ") + "."}};
}

}  // namespace page
}  // namespace minikafka
