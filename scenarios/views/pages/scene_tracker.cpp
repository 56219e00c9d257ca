// What the script's lines, the cluster and the network do to a picture.
#include "scenarios/views/pages/scene_tracker.h"

#include "broker/controller/controller_events.h"
#include "broker/membership.h"

namespace minikafka::page {
namespace {

// The lists that each kind of card has from the start, so that it does not grow later.
const std::vector<std::pair<std::string, std::string>> first_lists{
    {"producer", "accumulator"}, {"producer", "in flight"},      {"producer", "was told"},
    {"consumer", "has read"},    {"processor", "has read"},      {"processor", "has written"},
    {"job", "sink: written"},    {"job", "sink: pre-committed"}, {"job", "sink: committed"},
    {"service", "charges"},      {"service", "balances"},        {"service", "dedupe table"},
    {"database", "rows"}};

// A Produce request shows its records. Any other frame shows the name of its API.
Arrow frame_arrow(const FrameCaught& caught) {
  const FrameInfo& frame = caught.frame;
  Arrow arrow{.from = frame.from,
              .to = frame.to,
              .text = frame.is_request() ? frame.api_name() : frame.kind(),
              .labels = frame.records(),
              .kind = caught.fate_word(),
              .api = frame.api_name(),
              .is_response = !frame.is_request()};
  for_each_batch(frame.produce(), [&](const TopicPartition& partition, Batch) {
    arrow.partition = partition;
    arrow.text = caught.fate == FrameCaught::released ? "" : arrow.kind;
  });
  return arrow;
}

void apply_setup(const Line& line, Scene& scene) {
  if (const auto* launch = line.as<action::Launch>()) {
    scene.cards.push_back(
        {controller_name, "controller", with_settings(Terms{}, launch->settings)});
    for (int id = 1; id <= launch->brokers; ++id) {
      scene.cards.push_back({std::to_string(id), "broker"});
    }
    return;
  }
  if (const auto* topic = line.as<action::CreateTopic>()) {
    scene.topic_terms[topic->name] = terms_text(with_settings(Terms{}, topic->settings));
    return;
  }
  const Introduction node = introduction(line);
  Card& added = scene.cards.emplace_back(Card{node.name, node.kind, node.terms});
  for (const auto& [kind, list] : first_lists) {
    if (kind == added.kind && line.as<action::AddProgram>() == nullptr) added.show(list);
  }
  // What goes only to a database is on that database's card.
  const auto* application = line.as<action::AddClient>();
  if (application != nullptr && application->output.empty()) {
    added.list("has written").shown = false;
  }
}

}  // namespace

Card& SceneTracker::card(const NodeName& name) {
  const auto found = std::ranges::find(scene.cards, name, &Card::name);
  return found != scene.cards.end() ? *found : unseen_card_ = {};
}

// Each function below knows one family of events, and ignores the others.
void SceneTracker::apply(const Entry& entry, const Snapshot& cluster) {
  arrows.clear();
  show_commits(entry);
  if (entry.as<Event>() != nullptr) {
    // All instances of the user's program share a card.
    Event event = *entry.as<Event>();
    actor = event.node = without_instance(event.node);
    apply_cluster(event);
    apply_producer(event);
    apply_consumer(event);
    apply_transactions(event);
    apply_groups(event);
    apply_offsets(event, entry.time);
    apply_payments(event);
    apply_job(event);
    apply_program(event);
    apply_database(event);
    for (Arrow& arrow : arrows) {
      if (arrow.from != from_leader) continue;
      const auto* found = find_by(cluster.partitions, &Snapshot::Partition::name, arrow.partition);
      arrow.from = found != nullptr ? node_name(found->decided.leader) : "";
    }
    return;
  }
  // A `stop` lasts until its nodes have shut down, and only then does the script go on.
  for (const NodeName& name : std::exchange(stopping_, {})) take_down(card(name));
  const Line* line = entry.as<Line>();
  if (line == nullptr) return;
  if (line->is_setup()) apply_setup(*line, scene);
  if (const auto* fault = line->as<action::NodeFault>()) apply_fault(*fault);
  if (const auto* close = line->as<action::Close>()) {
    card(close->producer).badges["life"] = {"closed"};
  }
}

void SceneTracker::apply_fault(const action::NodeFault& fault) {
  for (const NodeRef& node : fault.nodes) {
    Card& affected = card(node.name);
    switch (fault.kind) {
      case NodeAction::pause: affected.state = NodeState::paused; break;
      case NodeAction::start:
        affected.badges.erase("life");
        affected.has_power = true;
        [[fallthrough]];
      case NodeAction::resume: affected.state = NodeState::running; break;
      case NodeAction::stop:
        affected.badges["life"] = {"shutting down"};
        stopping_.push_back(node.name);
        break;
      case NodeAction::power_off: affected.has_power = false; [[fallthrough]];
      case NodeAction::crash: take_down(affected); break;
      default: break;
    }
  }
}

// A node that goes down loses what it had only in memory.
void SceneTracker::take_down(Card& affected) {
  affected.state = NodeState::down;
  std::erase_if(affected.badges, [](const auto& badge) {
    return badge.first != "fenced" && badge.first != "checkpoint";
  });
  affected.wipe_memory();
  sessions_.erase(affected.name);
  for (auto& [partition, readers] : scene.readers) readers.erase({false, affected.name});
  std::erase_if(scene.held, [&](const Arrow& frame) {
    return frame.from == affected.name && frame.is_response;
  });
}

// Events are not messages, but most of these stand for one: a broker that becomes leader has
// learned so from the controller. That message is the arrow.
void SceneTracker::apply_cluster(const Event& event) {
  const NodeName& node = event.node;
  if (const auto* fenced = event.as<BrokerFenced>()) {
    card(node_name(fenced->broker)).badges["fenced"] = {"fenced"};
    if (fenced->reason != FenceReason::session_expired) return;
    arrows.push_back({node_name(fenced->broker), node, "no heartbeat", {}, "lost"});
  } else if (const auto* unfenced = event.as<BrokerUnfenced>()) {
    card(node_name(unfenced->broker)).badges.erase("fenced");
  } else if (const auto* registered = event.as<BrokerRegistered>()) {
    arrows.push_back({node_name(registered->broker), node, "I am back"});
  } else if (event.is<BecameLeader>()) {
    arrows.push_back({controller_name, node, "you lead"});
  } else if (const auto* follower = event.as<BecameFollower>()) {
    arrows.push_back({controller_name, node, fmt::format("follow {}", follower->leader)});
  } else if (const auto* shrink = event.as<IsrShrinkProposed>()) {
    arrows.push_back({node, controller_name, "drop " + comma_list(shrink->lagging)});
  } else if (const auto* expand = event.as<IsrExpandProposed>()) {
    arrows.push_back({node, controller_name, fmt::format("add {}", expand->follower)});
  } else if (event.is<ControllerUnreachable>()) {
    arrows.push_back({node, controller_name, "no answer", {}, "lost"});
  } else if (const auto* copied = event.as<Replicated>()) {
    arrows.push_back({node_name(copied->leader), node, "", record_values(copied->batches)});
  } else if (const auto* truncated = event.as<Truncated>()) {
    arrows.push_back({node_name(truncated->leader), node, "logs differ"});
  } else if (const auto* caught = event.as<FrameCaught>()) {
    const Arrow arrow = frame_arrow(*caught);
    (caught->fate == FrameCaught::held ? scene.held : arrows).push_back(arrow);
    if (caught->fate != FrameCaught::released) return;
    std::erase_if(scene.held, [&](const Arrow& frame) {
      return frame.from == arrow.from && frame.to == arrow.to && frame.api == arrow.api &&
             frame.is_response == arrow.is_response;
    });
  }
}

}  // namespace minikafka::page
