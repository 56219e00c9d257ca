#include "scenarios/views/pages/scene_tracker.h"

#include <fmt/ranges.h>

#include "broker/controller/controller_events.h"
#include "broker/groups/consumer_group_events.h"
#include "broker/membership.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "scenarios/engine/runner/program.h"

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

// Each stands for whichever brokers do that work. No client can have such a name.
const NodeName transactions_card = "transaction coordinator";
const NodeName groups_card = "group coordinator";

// A consumer's events do not say which broker has answered it.
const NodeName from_leader = "the leader";

NodeName leader_in(const Snapshot& cluster, const TopicPartition& name) {
  const auto* found = find_by(cluster.partitions, &Snapshot::Partition::name, name);
  return found != nullptr ? node_name(found->decided.leader) : "";
}

std::string partition_names(const std::vector<TopicPartition>& partitions) {
  return partitions.empty() ? "nothing"
                            : shorten(fmt::format("{}", fmt::join(partitions, ", ")), 40);
}

}  // namespace

Card& SceneTracker::card(const NodeName& name) {
  const auto found = std::ranges::find(scene.cards, name, &Card::name);
  return found != scene.cards.end() ? *found : unseen_card_ = {};
}

// Each function below knows one family of events, and ignores the others.
void SceneTracker::apply(const Entry& entry, const Snapshot& cluster) {
  arrows.clear();
  if (entry.as<Event>() != nullptr) {
    // All instances of the user's program share a card.
    std::optional<Event> event = *entry.as<Event>();
    actor = event->node = without_instance(event->node);
    apply_cluster(*event);
    if (const auto* caught = event->as<FrameCaught>()) apply_frame(*caught);
    apply_producer(*event);
    apply_consumer(*event);
    apply_transactions(*event);
    apply_groups(*event);
    apply_payments(*event);
    apply_job(*event);
    apply_program(*event);
    apply_database(*event);
    for (Arrow& arrow : arrows) {
      if (arrow.from == from_leader) arrow.from = leader_in(cluster, arrow.partition);
    }
    return;
  }
  // A `stop` lasts until its nodes have shut down, and only then does the script go on.
  for (const NodeName& name : std::exchange(stopping_, {})) take_down(card(name));
  const Line* line = entry.as<Line>();
  if (line == nullptr) return;
  if (line->is_setup()) apply_setup(*line);
  if (const auto* fault = line->as<action::NodeFault>()) apply_fault(*fault);
  if (const auto* close = line->as<action::Close>()) {
    card(close->producer).badges["life"] = {"closed"};
  }
}

void SceneTracker::apply_setup(const Line& line) {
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

void SceneTracker::apply_fault(const action::NodeFault& fault) {
  using Kind = action::NodeFault::Kind;
  for (const NodeRef& node : fault.nodes) {
    Card& affected = card(node.name);
    switch (fault.kind) {
      case Kind::pause: affected.state = NodeState::paused; break;
      case Kind::start:
        affected.badges.erase("life");
        affected.has_power = true;
        [[fallthrough]];
      case Kind::resume: affected.state = NodeState::running; break;
      case Kind::stop:
        affected.badges["life"] = {"shutting down"};
        stopping_.push_back(node.name);
        break;
      case Kind::power_off: affected.has_power = false; [[fallthrough]];
      case Kind::crash: take_down(affected); break;
      default: break;
    }
  }
}

// What a client was told, has read or has made durable stays on its card, because the reader must
// see what the application believed.
void SceneTracker::wipe_memory(Card& client) {
  for (ItemList& list : client.lists) {
    const std::array<std::string_view, 3> in_memory{"accumulator", "in flight", "sink: written"};
    if (list.is_source || contains(in_memory, list.name)) list.clear();
  }
}

// A node that goes down loses what it had only in memory.
void SceneTracker::take_down(Card& affected) {
  affected.state = NodeState::down;
  std::erase_if(affected.badges, [](const auto& badge) {
    return badge.first != "fenced" && badge.first != "checkpoint";
  });
  wipe_memory(affected);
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
  }
}

void SceneTracker::apply_frame(const FrameCaught& caught) {
  const Arrow arrow = frame_arrow(caught);
  (caught.fate == FrameCaught::held ? scene.held : arrows).push_back(arrow);
  if (caught.fate != FrameCaught::released) return;
  std::erase_if(scene.held, [&](const Arrow& frame) {
    return frame.from == arrow.from && frame.to == arrow.to && frame.api == arrow.api &&
           frame.is_response == arrow.is_response;
  });
}

void SceneTracker::apply_producer(const Event& event) {
  const Labels labels = event.body->records();
  Card& client = card(event.node);
  const auto add_refusal = [&](std::string why) {
    if (labels.empty()) return;
    const Arrow& sent = last_sent_[labels[0]];
    arrows.push_back({sent.from, event.node, std::move(why), labels, "refused", sent.partition});
  };

  if (const auto* queued = event.as<RecordQueued>()) {
    client.list("accumulator").put(Item{queued->value});
  } else if (const auto* sent = event.as<BatchSent>()) {
    client.list("accumulator").take(labels);
    client.list("in flight").put(labels);
    send_batch({event.node, node_name(sent->broker), "", labels, "message", sent->partition});
  } else if (event.is<Appended>()) {
    if (!labels.empty()) arrows.push_back(last_sent_[labels[0]]);
  } else if (event.is<DuplicateSkipped>()) {
    sequences_mattered = true;
    add_refusal("duplicate");
  } else if (const auto* refused = event.as<AppendRefused>()) {
    sequences_mattered |= refused->error == ErrorCode::out_of_order_sequence_number;
    add_refusal("refused");
  } else if (const auto* retry = event.as<BatchWillRetry>()) {
    apply_outcome(event, labels, retry->error);
    client.list("accumulator").put(labels, "again");
  } else if (const auto* failed = event.as<BatchFailed>()) {
    if (!labels.empty() && !client.list("in flight").has(labels[0])) {
      client.list("accumulator").take(labels);
    }
    apply_outcome(event, labels, failed->error);
    client.list("was told").put(labels, "failed");
  } else if (const auto* unqueued = event.as<RecordRefused>()) {
    client.list("was told").put(Item{unqueued->value, "failed"});
  } else if (const auto* acked = event.as<BatchAcked>()) {
    apply_outcome(event, labels, ErrorCode::none);
    if (acked->acks == Acks::none) arrows.clear();
    if (client.kind == "processor") client.list("has written").put(labels);
    ItemList& told = client.list("was told");
    for (std::int64_t i = 0; i < std::ssize(labels); ++i) {
      const Offset offset = acked->base_offset.known() ? acked->base_offset + i : Offset();
      told.put(Item{labels[i], "acked", false, acked->partition, offset});
    }
  }
}

// A batch is no longer in flight. If a broker has answered, that is the arrow.
void SceneTracker::apply_outcome(const Event& event, const Labels& labels, ErrorCode error) {
  ItemList& in_flight = card(event.node).list("in flight");
  if (labels.empty() || !in_flight.has(labels[0])) return;
  in_flight.take(labels);
  const Arrow& sent = last_sent_[labels[0]];
  if (error == ErrorCode::none) {
    arrows.push_back({sent.to, event.node, "ack", labels, "message", sent.partition});
  } else if (error == ErrorCode::network_exception || error == ErrorCode::request_timed_out) {
    arrows.push_back({sent.to, event.node, "no ack", {}, "lost", sent.partition});
  } else {
    arrows.push_back({sent.to, event.node, "error", labels, "refused", sent.partition});
  }
}

void SceneTracker::move_reader(const Scene::Reader& reader,
                               const std::vector<PartitionPosition>& to) {
  for (const auto& [partition, offset] : to) scene.readers[partition][reader] = offset;
}

// The arrow is kept, so that the broker's answer can go back along it.
void SceneTracker::send_batch(Arrow arrow) {
  arrows.push_back(arrow);
  const Labels labels = std::exchange(arrow.labels, {});
  if (!labels.empty()) last_sent_[labels[0]] = std::move(arrow);
}

void SceneTracker::apply_consumer(const Event& event) {
  const auto move_to = [&](const TopicPartition& partition, Offset position) {
    move_reader({false, event.node}, {{partition, position}});
  };
  if (const auto* consumed = event.as<RecordsConsumed>()) {
    card(event.node).list("has read").put_marking_repeats(consumed->values);
    arrows.push_back(
        {from_leader, event.node, "", consumed->values, "message", consumed->partition});
    move_to(consumed->partition, consumed->position);
  } else if (const auto* reset = event.as<PositionReset>()) {
    move_to(reset->partition, reset->new_position);
  } else if (const auto* noticed = event.as<TruncationNoticed>()) {
    move_to(noticed->partition, noticed->new_position);
  } else if (const auto* resumed = event.as<StartedAtCommit>()) {
    move_to(resumed->partition, resumed->offset);
  }
}

// One row of a coordinator's card. Only the latest few ids have one.
void SceneTracker::set_row(const NodeName& coordinator, const std::string& id,
                           const std::vector<std::string>& facts) {
  constexpr std::size_t most_rows = 2;
  if (!any_has(scene.cards, &Card::name, coordinator)) {
    scene.cards.push_back({coordinator, "coordinator"});
  }
  Card& shown = card(coordinator);
  ItemList& row = shown.show(id);
  row.clear();
  for (const std::string& fact : facts) row.put(Item{fact, "", true});
  if (shown.lists.size() > most_rows) shown.lists.erase(shown.lists.begin());
}

void SceneTracker::apply_transactions(const Event& event) {
  const NodeName& node = event.node;
  // A job's card has its own lists for its many transactions.
  const auto believe = [&](const std::string& subject, Badge belief) {
    if (card(node).kind != "job") card(node).badges[subject] = std::move(belief);
  };
  if (const auto* changed = event.as<TransactionChanged>()) {
    set_row(
        transactions_card, changed->transactional_id,
        {state_name(changed->to), fmt::format("epoch {}", changed->epoch), "on broker " + node});
    actor = transactions_card;
  } else if (event.is<TransactionRefused, DecisionRecovered>()) {
    actor = transactions_card;
  } else if (const auto* marker = event.as<MarkerWritten>()) {
    const std::string word = marker->commit ? "commit" : "abort";
    arrows.push_back({transactions_card, node, word, {}, "message", marker->partition});
  } else if (const auto* initialized = event.as<ProducerInitialized>()) {
    believe("epoch", {fmt::format("epoch {}", initialized->epoch)});
  } else if (event.is<TransactionBegun>()) {
    believe("transaction", {"in a transaction"});
  } else if (const auto* ending = event.as<TransactionEndRequested>()) {
    believe("transaction", {ending->commit ? "committing" : "aborting"});
    arrows.push_back({node, transactions_card, ending->commit ? "commit" : "abort"});
  } else if (const auto* ended = event.as<TransactionEndReported>()) {
    believe("transaction", {ended->commit ? "✓ committed" : "aborted"});
    arrows.push_back({transactions_card, node, ended->commit ? "committed" : "aborted"});
  } else if (const auto* failed = event.as<TransactionFailed>()) {
    believe("transaction", error_badge(failed->error));
    if (failed->error == ErrorCode::producer_fenced) {
      arrows.push_back({transactions_card, node, "fenced", {}, "refused"});
    }
  } else if (const auto* skipped = event.as<AbortedBatchSkipped>()) {
    arrows.push_back({from_leader, node, "aborted", record_values(skipped->batch), "refused",
                      skipped->partition});
  }
}

void SceneTracker::apply_groups(const Event& event) {
  const NodeName& node = event.node;
  if (const auto* started = event.as<GenerationStarted>()) {
    set_row(groups_card, started->group,
            {started->members.empty() ? "no members" : shorten(join(started->members, ", "), 30),
             fmt::format("generation {}", started->generation), "on broker " + node});
    actor = groups_card;
  } else if (const auto* computed = event.as<TargetsComputed>()) {
    set_row(groups_card, computed->group,
            {computed->shares.empty() ? "no members" : shorten(computed->members(), 30),
             fmt::format("epoch {}", computed->epoch), "on broker " + node});
    actor = groups_card;
  } else if (const auto* removed = event.as<MemberRemoved>()) {
    actor = groups_card;
    if (removed->reason == RemovalReason::left) return;
    arrows.push_back({removed->member, groups_card, "no contact", {}, "lost"});
  } else if (const auto* stored = event.as<OffsetsStored>();
             stored != nullptr && !stored->offsets.empty()) {
    if (!stored->pending) move_reader({true, stored->group}, stored->offsets);
    actor = groups_card;
    arrows.push_back(
        {stored->member, groups_card, fmt::format("offset {}", stored->offsets[0].offset)});
  } else if (const auto* ended = event.as<PendingOffsetsEnded>()) {
    if (ended->commit) move_reader({true, ended->group}, ended->offsets);
    actor = groups_card;
  } else if (const auto* expired = event.as<OffsetsExpired>()) {
    for (const TopicPartition& partition : expired->partitions) {
      scene.readers[partition].erase({true, expired->group});
    }
    actor = groups_card;
  } else if (const auto* refused = event.as<OffsetsRefused>()) {
    actor = groups_card;
    arrows.push_back({refused->member, groups_card, "commit", {}, "refused"});
  } else if (const auto* assigned = event.as<PartitionsAssigned>()) {
    card(node).badges["group"] = {"owns " + partition_names(assigned->partitions)};
    arrows.push_back({groups_card, node, assigned->round()});
  } else if (const auto* revoked = event.as<PartitionsRevoked>()) {
    card(node).badges["group"] = {"owns " + partition_names(revoked->kept)};
    for (const TopicPartition& partition : revoked->partitions) {
      scene.readers[partition].erase({false, node});
    }
  }
}

}  // namespace minikafka::page
