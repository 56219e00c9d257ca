#include "scenarios/commands/live/live_page.h"

#include "scenarios/commands/live/live_coordinators.h"
#include "scenarios/commands/live/live_fates.h"
#include "scenarios/engine/runner/faults_in_force.h"
#include "scenarios/views/pages/excerpt.h"
#include "scenarios/views/pages/pages.h"
#include "scenarios/views/pages/report_json.h"
#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {
namespace {

constexpr std::int64_t partitions_side_by_side = 3;

std::string from_url(const std::string& part) {
  std::string text;
  for (std::size_t i = 0; i < part.size(); i += part[i] == '%' ? 3 : 1) {
    text += part[i] != '%'
                ? part[i]
                : static_cast<char>(std::strtol(part.substr(i + 1, 2).c_str(), nullptr, 16));
  }
  return text;
}

HttpResponse json_response(JsonObject object) {
  return {200, json::serialize(printable_data(std::move(object))), "application/json"};
}

}  // namespace

void LivePage::hear(const Entry& entry) {
  if (const auto* line = entry.as<Line>()) note_own_clients(*line);
  history_.hear(entry);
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
  if (parts[0] == "feed") return json_response({{"steps", history_.feed_json()}});
  if (parts[0] == "report" && parts.size() == 2) {
    const std::string line = from_url(parts[1]);
    if (!line.starts_with("find ") && !line.starts_with("show ")) return std::nullopt;
    ReportJson report;
    (line.starts_with("find") ? find_records : show_record)(run_.ledger, line.substr(4), report);
    return json_response({{"blocks", std::move(report.blocks)}});
  }
  const std::string source(target.starts_with("/source/") ? source_file(target.substr(8)) : "");
  if (!source.empty()) return HttpResponse{200, source};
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
  const LiveCoordinators coordinators(run_.ledger);
  const LiveFates fates(run_.ledger, topic);
  moment.missing = fates.missing(moment.cluster);
  Scene scene = nodes();
  scene.annotate = std::bind_front(&LiveFates::annotate, &fates);
  coordinators.add_commits(scene, moment.cluster.partitions.size() > 2 ? 6 : 16);
  JsonObject picture = scene_json(moment, scene);
  for (std::size_t i = 0; i < moment.cluster.partitions.size(); ++i) {
    picture["partitions"].at(i).as_object()["unanswered"] =
        unanswered.contains(moment.cluster.partitions[i].name);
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
       {"armed", json_array(run_.stage.faults().armed(), &MessageFault::text)},
       {"faults", faults_json(scene)},
       {"waiting", waiting_line},
       {"fates", fates.summary_json()},
       {"groups", coordinators.groups_json(topic, moment.cluster, history_.rebalancing)},
       {"transactions", coordinators.transactions_json()},
       {"coordinators_answer", coordinators.all_answered},
       {"under_replicated", under_replicated},
       {"offline", offline},
       {"traffic",
        steady_.rates.contains(topic) ? steady_.rates.at(topic) : SteadyClients::Rates()},
       {"members", steady_.members.contains(topic) ? steady_.members.at(topic) : 0},
       {"history", history_.samples[topic]},
       {"steps_told", history_.steps_told},
       {"scene", std::move(picture)}});
}

}  // namespace minikafka::page
