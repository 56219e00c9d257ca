#include "scenarios/engine/page/live_page.h"

#include <boost/json/serialize.hpp>

#include "common/base/text.h"
#include "common/protocol/fetch.h"
#include "scenarios/engine/embedded.h"
#include "scenarios/engine/page/document.h"
#include "scenarios/engine/page/log_tail.h"
#include "scenarios/engine/page/scene_json.h"

namespace minikafka::page {

void LivePage::hear(const Entry& entry) {
  constexpr std::size_t most_origins = 1000;
  if (const auto* event = entry.as<Event>()) origins_[heard_] = {{}, event->file, event->line};
  if (origins_.size() > most_origins) origins_.erase(origins_.begin());
  ++heard_;
  editor_.hear(entry);
}

void LivePage::time_passes(Duration now) {
  constexpr std::size_t most_recent = 50;
  for (Step& step : editor_.take_finished(now)) {
    const auto origin = origins_.find(step.first_entry);
    recent_.push_back(origin != origins_.end() ? origin->second : Told{});
    recent_.back().step = std::move(step);
    if (recent_.size() > most_recent) recent_.pop_front();
  }
}

HttpResponse LivePage::get(std::string_view target) {
  target = target.substr(0, target.find('?'));
  if (target == "/") return {200, document(R"({"kind":"live"})"), "text/html; charset=utf-8"};
  if (target == "/state") return {200, state(""), "application/json"};
  if (target.starts_with("/state/")) return {200, state(target.substr(7)), "application/json"};
  for (const auto& [path, content] : source_files()) {
    if (target.starts_with("/source/") && target.substr(8) == path) {
      return {200, std::string(content)};
    }
  }
  return {404, "there is no such page\n"};
}

// Only the partitions that are shown are read, and only their ends.
Snapshot LivePage::look(std::string_view topic) {
  Observer observer(stage_);
  Snapshot snapshot{.links = stage_.faults().links()};
  for (const TopicPartition& name : observer.partitions()) {
    if (name.topic != topic) continue;
    snapshot.partitions.push_back({name, observer.decided(name).value_or(PartitionState{})});
    if (snapshot.partitions.size() > most_partitions_shown) continue;
    Snapshot::Partition& partition = snapshot.partitions.back();
    for (const BrokerId broker : partition.decided.replicas) {
      const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
      const bool leads = belief && belief->leader == broker;
      if (leads && broker == partition.decided.leader) {
        partition.high_watermark = belief->high_watermark;
        partition.last_stable_offset = belief->last_stable_offset;
      }
      LogTail tail = read_tail(stage_.disk(broker), name, most_cells_shown);
      partition.replicas.push_back(
          {broker, stage_.state(node_name(broker)), leads, tail.end, std::move(tail.records)});
    }
  }
  return snapshot;
}

Cast LivePage::cast() {
  Cast cast;
  cast.cards.push_back({controller_name, "controller"});
  for (BrokerId id(1); id.value <= brokers_; id = id + 1) {
    cast.cards.push_back({node_name(id), "broker"});
    if (!stage_.decisions().is_active(id)) cast.cards.back().badges["fenced"] = "fenced";
  }
  for (Card& card : cast.cards) card.state = state_word(stage_.state(card.name));
  add_clients(cast);
  return cast;
}

// Anybody's programs may be the clients. All that is known of them is the requests that they send.
void LivePage::add_clients(Cast& cast) {
  constexpr Duration remembered = 1min;
  const Time now = stage_.clock().now();
  for (const auto& [asker, count] : stage_.faults().requests()) {
    const auto& [name, api_key] = asker;
    const bool writes = api_key == ProduceRequest::api.key;
    if (broker_named(name).known() || name == controller_name) continue;
    if (!writes && api_key != FetchRequest::api.key) continue;
    if (!cast.cards.empty() && cast.cards.back().name == name) continue;  // It does both.
    Activity& activity = clients_[name];
    if (std::exchange(activity.requests, count) != count) activity.last = now;
    if (now - activity.last > remembered) continue;
    cast.cards.push_back({name, writes ? "producer" : "consumer",
                          count_of(count, writes ? "produce request" : "fetch request")});
  }
}

std::string LivePage::state(std::string_view topic) {
  std::vector<std::string> topics;
  for (const TopicPartition& partition : Observer(stage_).partitions()) {
    if (partition.index == 0) topics.push_back(partition.topic);
  }
  if (!contains(topics, topic)) topic = topics.empty() ? std::string_view() : topics.front();

  json::array steps;
  for (const auto& [step, file, line] : recent_) {
    steps.push_back(json::object{{"kind", step.fault ? "fault" : "event"},
                                 {"time", to_millis(step.time)},
                                 {"who", text_json(step.who)},
                                 {"text", text_json(step.text)},
                                 {"file", file},
                                 {"line", line}});
  }
  std::vector<std::string> servers;
  for (const Address& address : stage_.bootstrap_servers()) servers.push_back(address.text());
  std::vector<std::string> armed;
  for (const MessageFault& fault : stage_.faults().armed()) armed.push_back(fault.text);
  return json::serialize(json::object{{"servers", texts_json(servers)},
                                      {"topics", texts_json(topics)},
                                      {"topic", topic},
                                      {"armed", texts_json(armed)},
                                      {"steps", std::move(steps)},
                                      {"scene", scene_json(look(topic), cast())}});
}

}  // namespace minikafka::page
