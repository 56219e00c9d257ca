#include "scenarios/engine/page/cast.h"

#include "broker/controller/controller_events.h"
#include "broker/membership.h"
#include "broker/replication/partition_events.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/frame.h"
#include "common/records/batch.h"
#include "common/records/summary.h"
#include "scenarios/engine/faults/frame_events.h"
#include "scenarios/engine/narration/step.h"

namespace minikafka::page {
namespace {

const std::vector<std::pair<std::string, std::string>> first_shelves{
    {"producer", "accumulator"}, {"producer", "in flight"},      {"producer", "was told"},
    {"consumer", "has read"},    {"processor", "has read"},      {"processor", "has written"},
    {"job", "sink: written"},    {"job", "sink: pre-committed"}, {"job", "sink: committed"},
    {"service", "charges"},      {"service", "balances"},        {"service", "dedupe table"}};

Arrow frame_arrow(const FrameInfo& frame, std::string kind) {
  const Api* api = find_api(frame.api_key);
  const bool request = frame.direction == Direction::request;
  Arrow arrow{frame.from,
              frame.to,
              fmt::format("{} {}", api != nullptr ? api->name : "", request ? "request" : "answer"),
              {},
              std::move(kind)};
  if (!request || frame.api_key != ProduceRequest::api.key) return arrow;
  const auto produce = parse_request<ProduceRequest>(frame.frame, frame.version);
  for (const auto& topic : produce.value_or(ProduceRequest{}).topics) {
    for (const auto& partition : topic.partitions) {
      std::ranges::move(record_values(partition.records.bytes), std::back_inserter(arrow.labels));
      arrow.partition = {topic.name, partition.index};
    }
  }
  arrow.text = arrow.kind;
  return arrow;
}

std::string terms_of(const KeyValues& settings) {
  std::vector<std::string> terms;
  for (const auto& [key, value] : settings) terms.push_back(key + "=" + value);
  return join(terms, ", ");
}

}  // namespace

Card& Cast::card(const NodeName& name) {
  const auto found = std::ranges::find(cards, name, &Card::name);
  return found != cards.end() ? *found : stranger_ = {};
}

NodeName Cast::leader_of(const TopicPartition& partition) {
  return node_name(partitions[partition].decided.value_or(PartitionState{}).leader);
}

void Cast::hear(const Entry& entry) {
  arrows.clear();
  if (const auto* event = entry.as<Event>()) {
    actor = event->node;
    hear_cluster(*event);
    hear_frame(*event);
    hear_producer(*event);
    hear_consumer(*event);
    hear_transactions(*event);
    hear_groups(*event);
    hear_payments(*event);
    hear_job(*event);
  }
  const Line* line = entry.as<Line>();
  if (line == nullptr) return;
  if (line->is_setup()) hear_setup(*line);
  if (const auto* fault = line->as<action::NodeFault>()) hear_fault(*fault);
  if (const auto* flush = line->as<action::Flush>(); flush != nullptr && flush->close) {
    card(flush->producer).badges["life"] = "closed";
  }
}

void Cast::hear_setup(const Line& line) {
  if (const auto* launch = line.as<action::Launch>()) {
    cards.push_back({controller_name, "controller", terms_of(launch->settings)});
    for (int id = 1; id <= launch->brokers; ++id) cards.push_back({std::to_string(id), "broker"});
    return;
  }
  if (const auto* topic = line.as<action::CreateTopic>()) {
    topic_terms[topic->name] = terms_of(topic->settings);
    return;
  }
  const Step step = introduction(line);  // "producer", and "p: acks=1".
  const std::size_t colon = std::min(step.text.find(':'), step.text.size());
  Card& added = cards.emplace_back(Card{step.text.substr(0, colon), step.who});
  added.terms = trim(step.text.substr(std::min(colon + 1, step.text.size())));
  for (const auto& [kind, shelf] : first_shelves) {
    if (kind == added.kind) added.show(shelf);
  }
}

void Cast::hear_fault(const action::NodeFault& fault) {
  using Kind = action::NodeFault::Kind;
  for (const NodeRef& node : fault.nodes) {
    Card& struck = card(node.name);
    if (fault.kind == Kind::pause) struck.state = "paused";
    if (fault.kind == Kind::start || fault.kind == Kind::resume) struck.state = "running";
    if (fault.kind == Kind::start) struck.badges.erase("life");
    if (!contains(std::array{Kind::crash, Kind::power_off, Kind::stop}, fault.kind)) continue;

    struck.state = fault.kind == Kind::power_off ? "off" : "down";
    std::erase_if(struck.badges, [](const auto& badge) {
      return badge.first != "fenced" && badge.first != "checkpoint";
    });
    for (Shelf& shelf : struck.shelves) {
      if (shelf.name == "accumulator" || shelf.name == "in flight") shelf.clear();
    }
    for (auto& [name, partition] : partitions) partition.readers.erase({false, node.name});
    std::erase_if(held, [&](const Arrow& frame) {
      return frame.from == node.name && frame.text.ends_with("answer");
    });
  }
}

void Cast::hear_cluster(const Event& event) {
  const NodeName& node = event.node;
  if (const auto* created = event.as<PartitionCreated>();
      created != nullptr && !created->isr.empty()) {
    partitions[created->partition].decided = PartitionState{
        .isr = created->isr, .leader = created->isr.front(), .leader_epoch = LeaderEpoch(0)};
  } else if (const auto* elected = event.as<LeaderElected>()) {
    if (auto& decided = partitions[elected->partition].decided) {
      decided->leader = elected->leader;
      decided->leader_epoch = elected->epoch;
    }
  } else if (const auto* changed = event.as<IsrChanged>()) {
    if (auto& decided = partitions[changed->partition].decided) {
      decided->isr = changed->isr;
      decided->elr = changed->elr;
    }
  } else if (const auto* fenced = event.as<BrokerFenced>()) {
    card(node_name(fenced->broker)).badges["fenced"] = "fenced";
    if (fenced->reason != FenceReason::session_expired) return;
    arrows.push_back({node_name(fenced->broker), node, "no heartbeat", {}, "lost"});
  } else if (const auto* unfenced = event.as<BrokerUnfenced>()) {
    card(node_name(unfenced->broker)).badges.erase("fenced");
  } else if (const auto* registered = event.as<BrokerRegistered>()) {
    arrows.push_back({node_name(registered->broker), node, "I am back"});
  } else if (event.as<BecameLeader>() != nullptr) {
    arrows.push_back({controller_name, node, "you lead"});
  } else if (const auto* follower = event.as<BecameFollower>()) {
    arrows.push_back({controller_name, node, fmt::format("follow {}", follower->leader)});
  } else if (const auto* shrink = event.as<IsrShrinkProposed>()) {
    arrows.push_back({node, controller_name, "drop " + comma_list(shrink->lagging)});
  } else if (const auto* expand = event.as<IsrExpandProposed>()) {
    arrows.push_back({node, controller_name, fmt::format("add {}", expand->follower)});
  } else if (event.as<ControllerUnreachable>() != nullptr) {
    arrows.push_back({node, controller_name, "no answer", {}, "lost"});
  } else if (const auto* copied = event.as<Replicated>()) {
    arrows.push_back({node_name(copied->leader), node, "", record_values(copied->batches)});
  } else if (const auto* truncated = event.as<Truncated>()) {
    arrows.push_back({node_name(truncated->leader), node, "we diverge"});
  } else if (const auto* appended = event.as<Appended>()) {
    for (const Batch batch : split_batches(appended->batch)) {
      partitions[appended->partition].sequences[{batch.leader_epoch(), batch.base_offset()}] =
          batch.first_sequence();
    }
  }
}

void Cast::hear_frame(const Event& event) {
  if (const auto* dropped = event.as<FrameDropped>()) {
    arrows.push_back(frame_arrow(dropped->frame, "lost"));
  } else if (const auto* rejected = event.as<FrameRejected>()) {
    arrows.push_back(frame_arrow(rejected->frame, "refused"));
  } else if (const auto* caught = event.as<FrameHeld>()) {
    held.push_back(frame_arrow(caught->frame, "held"));
  } else if (const auto* released = event.as<FrameReleased>()) {
    const Arrow was = frame_arrow(released->frame, "held");
    std::erase_if(held, [&](const Arrow& frame) {
      return frame.from == was.from && frame.to == was.to && frame.text == was.text;
    });
    arrows.push_back({was.from, was.to, was.labels.empty() ? was.text : "", was.labels, "message",
                      was.partition});
  }
}

}  // namespace minikafka::page
