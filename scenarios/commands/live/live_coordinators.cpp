#include "scenarios/commands/live/live_coordinators.h"

#include "common/protocol/groups.h"
#include "scenarios/commands/live/live_clients.h"

namespace minikafka::page {

constexpr std::size_t most_rows_listed = 30;

LiveCoordinators::LiveCoordinators(Observer& observer) {
  for (const std::string& topic : {std::string(offsets_topic), std::string(transactions_topic)}) {
    for (const TopicPartition& name : observer.partitions(topic)) {
      // Most of these partitions are empty, and to ask a broker costs more than to look.
      const BrokerId leader = observer.leader(name);
      if (leader.known() && observer.log(name, leader).data().records().empty()) continue;
      all_answered = observer.ask_leader(name).has_value() && all_answered;
      const BrokerBelief last = observer.last_answer(name);
      if (last.leader.known()) observer.read_coordinator(name, last, stored_);
    }
  }
}

json::array LiveCoordinators::groups_json(const std::string& topic, const Snapshot& shown,
                                          const std::set<TopicPartition>& unanswered) const {
  json::array all;
  for (const auto& [name, group] : stored_.groups) {
    bool reads_it = std::ranges::any_of(
        group.commits, [&](const auto& commit) { return commit.first.topic == topic; });
    json::array members;
    for (const StoredGroup::Member& member : group.stored.members) {
      json::array owned;
      for (const TopicPartition& partition :
           decode_assignment(member.assignment).value_or(std::vector<TopicPartition>{})) {
        if (partition.topic == topic) owned.push_back(partition.index);
      }
      reads_it = reads_it || !owned.empty();
      members.push_back(
          JsonObject{{"name", label_json(member.client_id + " " + member_mark(member.member_id))},
                     {"partitions", std::move(owned)}});
    }
    json::array offsets;
    for (const Snapshot::Partition& partition : shown.partitions) {
      const auto commit = group.commits.find(partition.name);
      const Offset committed = commit != group.commits.end() ? commit->second : Offset();
      JsonObject row{{"partition", partition.name.index}, {"committed", committed}};
      if (committed.known() && !unanswered.contains(partition.name)) {
        row["lag"] = partition.high_watermark - committed;
      }
      offsets.push_back(std::move(row));
    }
    if (!reads_it || all.size() == most_rows_listed) continue;
    all.push_back(JsonObject{{"name", label_json(name)},
                             {"members", std::move(members)},
                             {"offsets", std::move(offsets)}});
  }
  return all;
}

json::array LiveCoordinators::transactions_json() const {
  using enum TransactionState;
  json::array all;
  for (const auto& [id, transaction] : stored_.transactions) {
    const bool open =
        contains(std::array{ongoing, prepare_commit, prepare_abort}, transaction.state);
    if (!open || all.size() == most_rows_listed) continue;
    all.push_back(JsonObject{{"id", label_json(id)},
                             {"state", state_name(transaction.state)},
                             {"epoch", transaction.epoch},
                             {"partitions", transaction.partitions}});
  }
  return all;
}

void LiveCoordinators::add_commits(Scene& scene) const {
  constexpr std::size_t most_pointers = 2;
  for (const auto& [name, group] : stored_.groups) {
    for (const auto& [partition, offset] : group.commits) {
      Scene::Readers& readers = scene.readers[partition];
      if (readers.size() < most_pointers) readers[{true, shorten(printable(name), 16)}] = offset;
    }
  }
}

}  // namespace minikafka::page
