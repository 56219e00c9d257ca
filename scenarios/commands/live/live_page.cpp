#include "scenarios/commands/live/live_page.h"

#include "broker/base/topic_name.h"
#include "scenarios/views/pages/excerpt.h"

namespace minikafka::page {

void LivePage::hear(const Entry& entry) {
  history_.hear(entry);
  const Line* line = entry.as<Line>();
  if (line == nullptr || line->as<action::AddClient>() == nullptr) return;
  const Introduction added = introduction(*line);
  own_clients_[added.name] = {added.name, added.kind, added.terms};
}

HttpResponse LivePage::get(std::string_view target) try {
  target = target.substr(0, target.find('?'));
  Texts parts = split(target, '/');
  parts.resize(3);
  if (parts[0].empty()) return {200, document(R"({"kind":"live"})"), "text/html; charset=utf-8"};
  if (parts[0] == "state") return state(parts[1], parse_integer(parts[2]).value_or(0));
  if (parts[0] == "feed") return json_response({{"steps", history_.feed_json()}});
  const std::string source(target.starts_with("/source/") ? source_file(target.substr(8)) : "");
  if (source.empty()) return {404, "there is no such page\n"};
  return {200, source};
} catch (const DiskError& unreadable) {
  return {500, fmt::format("{}\n", unreadable.what())};
}

// An old watermark says nothing of the records that a later leader has put below it.
void use_last_answer(Snapshot::Partition& partition, const BrokerBelief& last) {
  for (const Snapshot::Replica& replica : partition.replicas) {
    for (const ListedRecord& record : replica.tail) {
      if (record.offset < last.high_watermark && record.epoch > last.leader_epoch) return;
    }
  }
  partition.high_watermark = last.high_watermark;
  partition.last_stable_offset = last.last_stable_offset;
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
    const bool gone = run_.clients.at(name)->was_stopped && run_.state(name) == NodeState::down;
    if (!gone) scene.cards.push_back(card);
  }
  for (Card& card : scene.cards) card.state = run_.state(card.name);
  for (const Card& card : outside_clients_.cards()) {
    if (!run_.clients.contains(card.client_id)) scene.cards.push_back(card);
  }
  return scene;
}

json::array LivePage::faults_json(const Scene& scene) const {
  std::vector<FaultInForce> faults;
  for (const Card& card : scene.cards) {
    if (card.state == NodeState::running) continue;
    const std::string verb = card.state == NodeState::down ? "start" : "resume";
    const std::string quote = own_clients_.contains(card.name) ? "\"" : "";
    const std::string why = run_.stage.failure(card.name);
    faults.push_back({fmt::format("{} is {}{}{}", node_title(card.name), state_word(card.state),
                                  why.empty() ? "" : ", because ", why),
                      fmt::format("{0} {1}{2}{1}", verb, quote, card.name)});
  }
  std::ranges::move(faults_in_force(run_.stage.faults()), std::back_inserter(faults));
  return json_array(faults, [](const FaultInForce& fault) {
    return JsonObject{{"text", fault.text}, {"ended_by", fault.ended_by}};
  });
}

// Only the partitions that are shown are read, from `first` on, and only their ends.
HttpResponse LivePage::state(std::string topic, std::int64_t first) {
  constexpr std::int64_t partitions_side_by_side = 3;
  Texts topics = keys_of(run_.stage.decisions().topics);
  std::erase_if(topics, is_internal_topic);
  if (!contains(topics, topic)) topic = topics.empty() ? "" : topics.front();
  const std::vector<TopicPartition> partitions = run_.observer.partitions(topic);
  if (first < 0 || first >= std::ssize(partitions)) first = 0;
  first -= first % partitions_side_by_side;

  Moment moment;
  std::vector<bool> unanswered;
  for (auto i = first; i < std::min(first + partitions_side_by_side, std::ssize(partitions)); ++i) {
    auto& shown = moment.cluster.partitions.emplace_back(run_.observer.snapshot(partitions[i]));
    unanswered.push_back(!shown.high_watermark.known());
    if (unanswered.back()) use_last_answer(shown, run_.observer.last_answer(shown.name));
  }
  moment.cluster.links = run_.stage.faults().links();
  const LiveCoordinators coordinators(run_.ledger);
  const LiveFates fates(run_.ledger, topic);
  moment.missing = fates.missing(moment.cluster);
  Scene scene = nodes();
  scene.annotate = std::bind_front(&LiveFates::annotate, &fates);
  coordinators.add_commits(scene, moment.cluster.partitions.size() > 2 ? 6 : 16);
  JsonObject picture = scene_json(moment, scene);
  for (std::size_t i = 0; i < unanswered.size(); ++i) {
    picture["partitions"].at(i).as_object()["unanswered"] = static_cast<bool>(unanswered[i]);
  }

  std::int64_t under_replicated = 0;
  std::int64_t offline = 0;
  for (const auto& [name, state] : run_.stage.decisions().topics) {
    for (const PartitionState& each : state.partitions) {
      offline += each.leader.known() ? 0 : 1;
      under_replicated += each.leader.known() && each.isr.size() < each.replicas.size() ? 1 : 0;
    }
  }
  const JsonObject shown{
      {"first", first}, {"at_once", partitions_side_by_side}, {"count", partitions.size()}};
  return json_response(
      {{"servers", servers_},
       {"topics", topics},
       {"topic", topic},
       {"partitions", shown},
       {"faults", faults_json(scene)},
       {"waiting", waiting_line},
       {"fates", fates.summary_json()},
       {"groups", coordinators.groups_json(topic, moment.cluster, history_.rebalancing)},
       {"transactions", coordinators.transactions_json()},
       {"coordinators_answer", coordinators.all_answered},
       {"under_replicated", under_replicated},
       {"offline", offline},
       {"traffic", steady_.rates[topic]},
       {"members", steady_.members[topic]},
       {"history", history_.samples[topic]},
       {"steps_told", history_.steps_told},
       {"scene", std::move(picture)}});
}

}  // namespace minikafka::page
