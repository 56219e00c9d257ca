#include "scenarios/commands/live/live_coordinators.h"

#include "common/protocol/groups.h"
#include "scenarios/commands/live/live_clients.h"

namespace minikafka::page {

constexpr std::size_t most_rows_listed = 30;

std::vector<std::int32_t> owned_by(const StoredGroup::Member& member, const std::string& topic) {
  const auto all = decode_assignment(member.assignment).value_or(std::vector<TopicPartition>{});
  return transformed(filtered(all, [&](const auto& each) { return each.topic == topic; }),
                     &TopicPartition::index);
}

bool reads(const Coordinated::Group& group, const std::string& topic) {
  return std::ranges::any_of(group.commits,
                             [&](auto& each) { return each.first.topic == topic; }) ||
         std::ranges::any_of(group.stored.members,
                             [&](auto& member) { return !owned_by(member, topic).empty(); });
}

LiveCoordinators::LiveCoordinators(Ledger& ledger) : ledger_(ledger) {
  Observer& observer = ledger.observer;
  for (const TopicPartition& name : observer.partitions(internal_topic_names)) {
    // Most of these partitions are empty, and to ask a broker costs more than to look.
    const ReplicaLog* log = observer.leaders_log(name);
    if (log != nullptr && log->end() == Offset(0)) continue;
    all_answered = observer.ask_leader(name).has_value() && all_answered;
    const BrokerBelief last = observer.last_answer(name);
    if (last.leader.known()) observer.read_coordinator(name, last, stored_);
  }
}

// As of the ledger's last look at these partitions.
Lag LiveCoordinators::lag(const Coordinated::Group& group,
                          const std::vector<TopicPartition>& partitions) const {
  Lag sum;
  for (const TopicPartition& name : partitions) {
    const LiveRecords::Partition& log = ledger_.live->partitions[name];
    if (!log.high_watermark.known()) return {-1};
    // After an unclean election, a commit may be beyond the watermark.
    const Offset next = value_in(group.commits, name, log.start);
    sum.records += std::max<std::int64_t>(log.high_watermark - next, 0);
    sum.exact &= group.commits.contains(name);
  }
  return sum;
}

std::int64_t LiveCoordinators::most_lag(const std::string& topic) const {
  std::int64_t most = -1;
  for (const auto& [name, group] : stored_.groups) {
    if (!reads(group, topic)) continue;
    if (most < 0) ledger_.live->catch_up(topic);
    most = std::max(most, lag(group, ledger_.observer.partitions(topic)).records);
  }
  return most;
}

json::array LiveCoordinators::groups_json(const std::string& topic, const Snapshot& shown,
                                          const States& rebalancing) const {
  const auto member_json = [&](const StoredGroup::Member& member) {
    return JsonObject{{"name", label_json(member.client_id + " " + member_mark(member.member_id))},
                      {"partitions", owned_by(member, topic)}};
  };
  json::array all;
  for (const auto& [name, group] : stored_.groups) {
    if (!reads(group, topic) || all.size() == most_rows_listed) continue;
    json::array offsets;
    for (const Snapshot::Partition& partition : shown.partitions) {
      offsets.push_back(JsonObject{{"partition", partition.name.index},
                                   {"committed", value_in(group.commits, partition.name)},
                                   {"lag", lag(group, {partition.name})}});
    }
    const std::string at_rest = group.stored.members.empty() ? "Empty" : "Stable";
    all.push_back(JsonObject{{"name", label_json(name)},
                             {"state", value_in(rebalancing, name, at_rest)},
                             {"lag", lag(group, ledger_.observer.partitions(topic))},
                             {"members", json_array(group.stored.members, member_json)},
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

void LiveCoordinators::add_commits(Scene& scene, std::size_t letters_per_name) const {
  constexpr std::size_t most_pointers = 2;
  for (const auto& [name, group] : stored_.groups) {
    for (const auto& [partition, offset] : group.commits) {
      Scene::Readers& readers = scene.readers[partition];
      if (readers.size() < most_pointers) {
        readers[{true, shorten(printable(name), letters_per_name)}] = offset;
      }
    }
  }
}

}  // namespace minikafka::page
