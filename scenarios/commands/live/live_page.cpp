#include "scenarios/commands/live/live_page.h"

#include "scenarios/commands/live/live_coordinators.h"
#include "scenarios/commands/live/live_fates.h"
#include "scenarios/engine/runner/faults_in_force.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {
namespace {

constexpr std::int64_t partitions_side_by_side = 3;

HttpResponse json_response(JsonObject object) {
  return {200, json::serialize(printable_data(std::move(object))), "application/json"};
}

}  // namespace

void LivePage::hear(const Entry& entry) {
  if (const auto* line = entry.as<Line>()) note_own_clients(*line);
  builder_.hear(entry);
}

void LivePage::time_passes(Duration now) {
  constexpr std::size_t most_recent = 50;
  std::ranges::move(builder_.take_finished(now), std::back_inserter(recent_));
  while (recent_.size() > most_recent) recent_.pop_front();
}

void LivePage::note_own_clients(const Line& line) {
  using Kind = action::NodeFault::Kind;
  if (line.as<action::AddClient>() != nullptr) {
    const Introduction added = introduction(line);
    own_clients_[added.name] = {added.name, added.kind, added.terms};
  } else if (const auto* close = line.as<action::Close>()) {
    ended_clients_.insert(close->producer);
  } else if (const auto* fault = line.as<action::NodeFault>()) {
    for (const NodeRef& node : fault->nodes) {
      if (fault->kind == Kind::stop) ended_clients_.insert(node.name);
      if (fault->kind == Kind::start) ended_clients_.erase(node.name);
    }
  }
}

std::optional<HttpResponse> LivePage::get(std::string_view target) {
  target = target.substr(0, target.find('?'));
  std::vector<std::string> parts = split(target, '/');
  if (parts.empty()) {
    return HttpResponse{200, document(R"({"kind":"live"})"), "text/html; charset=utf-8"};
  }
  if (parts[0] == "state") {
    parts.resize(3);
    return state(parts[1], parse_integer(parts[2]).value_or(0));
  }
  if (parts[0] == "record" && parts.size() == 5) return record(std::span(parts).subspan(1));
  const std::string source(target.starts_with("/source/") ? source_file(target.substr(8)) : "");
  if (!source.empty()) return HttpResponse{200, source};
  return std::nullopt;
}

std::optional<HttpResponse> LivePage::record(std::span<const std::string> place) {
  const BrokerId broker = broker_named(place[0]);
  const TopicPartition name{place[1],
                            static_cast<std::int32_t>(parse_integer(place[2]).value_or(-1))};
  const Offset offset(parse_integer(place[3]).value_or(-1));
  if (!contains(run_.observer.decided(name).value_or(PartitionState{}).replicas, broker)) return {};
  const Bytes bytes = run_.observer.log(name, broker, ReplicaLog::Extent::tail).batch_at(offset);
  for (const Batch batch : split_batches(bytes)) {
    if (!batch.intact()) break;
    RecordReader reader(batch);
    while (const RecordView* found = reader.next()) {
      if (found->offset != offset) continue;
      JsonObject whole{{"epoch", batch.leader_epoch()}};
      if (found->key && !batch.is_control()) whole["key"] = *found->key;
      if (found->value) whole["value"] = batch.is_control() ? "" : *found->value;
      return json_response(whole);
    }
  }
  return std::nullopt;
}

Snapshot::Partition LivePage::look(const TopicPartition& name,
                                   std::set<TopicPartition>& unanswered) {
  Snapshot::Partition partition = run_.observer.snapshot(name, ReplicaLog::Extent::tail);
  if (partition.high_watermark.known()) return partition;
  unanswered.insert(name);
  // An old watermark says nothing of the records that a later leader has put below it.
  const BrokerBelief last = run_.observer.last_answer(name);
  for (const Snapshot::Replica& replica : partition.replicas) {
    for (const ListedRecord& record : replica.tail) {
      if (record.offset < last.high_watermark && record.epoch > last.leader_epoch) return partition;
    }
  }
  partition.high_watermark = last.high_watermark;
  partition.last_stable_offset = last.last_stable_offset;
  return partition;
}

Scene LivePage::nodes() {
  Scene scene;
  scene.cards.push_back({controller_name, "controller"});
  for (const BrokerId id : run_.stage.brokers()) {
    scene.cards.push_back({node_name(id), "broker"});
    if (!run_.stage.decisions().is_active(id)) scene.cards.back().badges["fenced"] = {"fenced"};
  }
  for (const auto& [name, card] : own_clients_) {
    if (!run_.clients.contains(name)) continue;  // It is a database.
    const bool gone = ended_clients_.contains(name) && run_.state(name) == NodeState::down;
    if (!gone) scene.cards.push_back(card);
  }
  for (Card& card : scene.cards) card.state = run_.state(card.name);
  std::ranges::move(outside_clients_.cards(), std::back_inserter(scene.cards));
  return scene;
}

json::array LivePage::faults_json(const Scene& scene) const {
  std::vector<FaultInForce> faults;
  for (const Card& card : scene.cards) {
    if (card.state == NodeState::running) continue;
    const std::string verb = card.state == NodeState::down ? "start" : "resume";
    const std::string quote = own_clients_.contains(card.name) ? "\"" : "";
    faults.push_back({fmt::format("{} is {}", node_title(card.name), state_word(card.state)),
                      fmt::format("{0} {1}{2}{1}", verb, quote, card.name)});
  }
  std::ranges::move(faults_in_force(run_.stage.faults()), std::back_inserter(faults));
  return json_array(faults, [](const FaultInForce& fault) {
    return JsonObject{{"text", fault.text}, {"ended_by", fault.ended_by}};
  });
}

// Only the partitions that are shown are read, from `first` on, and only their ends.
HttpResponse LivePage::state(std::string topic, std::int64_t first) {
  std::vector<std::string> topics;
  for (const TopicPartition& partition : run_.observer.partitions()) {
    if (partition.index == 0) topics.push_back(partition.topic);
  }
  if (!contains(topics, topic)) topic = topics.empty() ? "" : topics.front();
  const std::vector<TopicPartition> partitions = run_.observer.partitions(topic);
  if (first < 0 || first >= std::ssize(partitions)) first = 0;
  first -= first % partitions_side_by_side;

  Moment moment;
  std::set<TopicPartition> unanswered;
  for (auto i = first; i < std::min(first + partitions_side_by_side, std::ssize(partitions)); ++i) {
    moment.cluster.partitions.push_back(look(partitions[i], unanswered));
  }
  moment.cluster.links = run_.stage.faults().links();
  const LiveCoordinators coordinators(run_.observer);
  const LiveFates fates(run_.ledger, topic);
  moment.missing = fates.lost_sends;
  Scene scene = nodes();
  scene.annotate = std::bind_front(&LiveFates::annotate, &fates);
  coordinators.add_commits(scene);
  JsonObject picture = scene_json(moment, scene);
  for (std::size_t i = 0; i < moment.cluster.partitions.size(); ++i) {
    picture["partitions"].at(i).as_object()["unanswered"] =
        unanswered.contains(moment.cluster.partitions[i].name);
  }

  const JsonObject shown{
      {"first", first}, {"at_once", partitions_side_by_side}, {"count", partitions.size()}};
  return json_response({{"servers", json_array(run_.stage.bootstrap_servers(), &Address::text)},
                        {"topics", topics},
                        {"topic", topic},
                        {"partitions", shown},
                        {"armed", json_array(run_.stage.faults().armed(), &MessageFault::text)},
                        {"faults", faults_json(scene)},
                        {"waiting", waiting_line},
                        {"fates", fates.summary_json()},
                        {"groups", coordinators.groups_json(topic, moment.cluster, unanswered)},
                        {"transactions", coordinators.transactions_json()},
                        {"coordinators_answer", coordinators.all_answered},
                        {"steps", json_array(recent_, caption_json)},
                        {"scene", std::move(picture)}});
}

}  // namespace minikafka::page
