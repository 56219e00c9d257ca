// The cards of the two coordinators, and the offsets that groups have committed.
#include "broker/groups/consumer_group_events.h"
#include "scenarios/views/pages/scene_tracker.h"

namespace minikafka::page {

// Each stands for whichever brokers do that work. No client can have such a name.
const NodeName transactions_card = "transaction coordinator";
const NodeName groups_card = "group coordinator";

// One row of a coordinator's card, which is then the one that acts. Only the latest few ids have
// one. `round` is "epoch 3" or "generation 3", and its first word is its subject.
void SceneTracker::set_row(const NodeName& coordinator, const std::string& id,
                           const std::string& state, const std::string& round) {
  constexpr std::size_t most_rows = 2;
  Card& shown = find_or_add(scene.cards, &Card::name, {coordinator, "coordinator"});
  ItemList& row = shown.show(id);
  row.clear();
  row.put(Item{state, "", true});
  row.put(Item{round, round.substr(0, round.find(' ')), true});
  row.put(Item{"on broker " + std::exchange(actor, coordinator), "", true});
  if (shown.lists.size() > most_rows) shown.lists.erase(shown.lists.begin());
}

void SceneTracker::apply_transactions(const Event& event) {
  const NodeName& node = event.node;
  // A job's card has its own lists for its many transactions.
  const auto believe = [&](const std::string& subject, Badge belief) {
    if (card(node).kind != "job") card(node).badges[subject] = std::move(belief);
  };
  if (const auto* changed = event.as<TransactionChanged>()) {
    set_row(transactions_card, changed->transactional_id, state_name(changed->to),
            fmt::format("epoch {}", changed->epoch));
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
  const auto show_group = [&](const std::string& name) {
    const auto& [members, round] = groups_[name];
    set_row(groups_card, name, members.empty() ? "no members" : first_few(members), round);
  };
  if (const auto* started = event.as<GenerationStarted>()) {
    groups_[started->group] = {started->members, fmt::format("generation {}", started->generation)};
    show_group(started->group);
  } else if (const auto* computed = event.as<TargetsComputed>()) {
    groups_[computed->group] = {transformed(computed->shares, &GroupStabilised::Share::member),
                                fmt::format("epoch {}", computed->epoch)};
    show_group(computed->group);
  } else if (const auto* removed = event.as<MemberRemoved>()) {
    // A client that has started again may be there twice, and only its old self goes.
    std::vector<NodeName>& members = groups_[removed->group].members;
    const auto gone = std::ranges::find(members, removed->member);
    if (gone != members.end()) members.erase(gone);
    show_group(removed->group);
    if (removed->reason == RemovalReason::left) return;
    arrows.push_back({removed->member, groups_card, "no contact", {}, "lost"});
  } else if (const auto* assigned = event.as<PartitionsAssigned>()) {
    card(node).badges["group"] = {"owns " + first_few(assigned->partitions)};
    arrows.push_back({groups_card, node, assigned->round()});
  } else if (const auto* revoked = event.as<PartitionsRevoked>()) {
    card(node).badges["group"] = {"owns " + first_few(revoked->kept)};
    for (const TopicPartition& partition : revoked->partitions) {
      scene.readers[partition].erase({false, node});
    }
  }
}

void SceneTracker::apply_offsets(const Event& event, Duration time) {
  if (event.is<OffsetsStored, PendingOffsetsEnded, OffsetsExpired, OffsetsRefused>()) {
    actor = groups_card;
  }
  if (const auto* stored = event.as<OffsetsStored>(); stored != nullptr && !stored->pending) {
    unanswered_.push_back({time, *stored});
  } else if (const auto* answered = event.as<CommitAnswered>();
             answered != nullptr && answered->error == ErrorCode::none) {
    arrows.push_back(
        {event.node, groups_card, fmt::format("offset {}", answered->positions.at(0).offset)});
  } else if (const auto* ended = event.as<PendingOffsetsEnded>()) {
    if (ended->commit) move_reader({true, ended->group}, ended->offsets);
  } else if (const auto* expired = event.as<OffsetsExpired>()) {
    for (const TopicPartition& partition : expired->partitions) {
      scene.readers[partition].erase({true, expired->group});
    }
  } else if (const auto* refused = event.as<OffsetsRefused>()) {
    arrows.push_back({refused->member, groups_card, "commit", {}, "refused"});
  }
}

// The coordinator stores an offset a moment before its member learns so, and it is the member that
// a caption quotes. So the picture waits for the answer. But it does not wait long, since that may
// be lost, and a user's program tells of none.
void SceneTracker::show_commits(const Entry& entry) {
  constexpr Duration longest_wait = 20ms;
  const Event* event = entry.as<Event>();
  const auto is_due = [&](const Commit& commit) {
    if (event == nullptr || entry.time > commit.time + longest_wait) return true;
    return event->is<CommitAnswered>() ? event->node == commit.stored.member
                                       : without_instance(commit.stored.member) == program_name;
  };
  for (const Commit& commit : unanswered_) {
    if (is_due(commit)) move_reader({true, commit.stored.group}, commit.stored.offsets);
  }
  std::erase_if(unanswered_, is_due);
}

}  // namespace minikafka::page
