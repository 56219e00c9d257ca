// What the coordinator of a group does under KIP-848. A `member` is named by its client id.
#pragma once

#include "broker/coordinators/coordinator_events.h"
#include "common/protocol/consumer_groups.h"

namespace minikafka {

struct MemberJoined {
  static constexpr auto about = Subject::membership;
  std::string group;
  std::string member;
  bool is_back = false;  // It has taken the place of a static member that was away.

  std::string sentence(const Wording&) const {
    return fmt::format(
        "lets {} join group {}{}", member, group,
        is_back ? " in its old place, with no rebalance: it is a static member" : "");
  }
};

struct StaticMemberAway {
  std::string group;
  std::string member;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "keeps {}'s place in group {} until its session ends: it is a static member, and has "
        "stopped",
        member, group);
  }
};

struct TargetsComputed {
  static constexpr auto about = Subject::membership;
  std::string group;
  GroupEpoch epoch;
  std::string assignor;
  std::vector<GroupStabilised::Share> shares;

  bool is_news() const { return shares.size() > 1; }
  std::string sentence(const Wording& words) const {
    const std::string start =
        "makes a new plan for group " + group + words.number(fmt::format(" in epoch {}", epoch));
    if (shares.empty()) return start + ", which is empty";
    std::vector<std::string> targets;
    for (const auto& [member, partitions] : shares) {
      targets.push_back(fmt::format("{} should have {}", member, first_few(partitions)));
    }
    return fmt::format("{} with the {} assignor: {}", start, assignor, join(targets, "; "));
  }
};

// A heartbeat has taken a member nearer to its target.
struct MemberReconciled {
  static constexpr auto about = Subject::membership;
  std::string group;
  std::string member;
  GroupEpoch epoch;
  std::vector<TopicPartition> released;
  std::vector<TopicPartition> to_revoke;
  std::vector<TopicPartition> given;

  bool is_news() const { return !released.empty() || !to_revoke.empty(); }
  std::string sentence(const Wording& words) const {
    std::vector<std::string> steps;
    if (!released.empty()) {
      steps.push_back(fmt::format("hears that {} has given up {}", member, first_few(released)));
    }
    if (!to_revoke.empty()) {
      steps.push_back(fmt::format("tells {} to give up {}", member, first_few(to_revoke)));
    }
    if (!given.empty()) {
      steps.push_back(fmt::format("gives {} {}{}", member, first_few(given),
                                  words.number(fmt::format(" in epoch {}", epoch))));
    }
    return join(steps, ", and ");
  }
};

struct HeartbeatRefused {
  std::string group;
  std::string member;
  ErrorCode error = ErrorCode::none;

  // Otherwise the member says as much, when it learns that it is out.
  bool is_news() const { return error == ErrorCode::unreleased_instance_id; }
  std::string sentence(const Wording&) const {
    return fmt::format(
        "refuses {}'s heartbeat to group {}: {}{}", member, group, error,
        is_news() ? " (a member that has not said that it stops has its group.instance.id)" : "");
  }
};

// librdkafka does not show its user the message that comes with the error.
struct HeartbeatInvalid {
  static constexpr auto importance = Importance::warning;
  std::string member;
  std::string why;

  std::string sentence(const Wording&) const {
    return fmt::format("refuses a heartbeat of {}. {}", member, why);
  }
};

// A consumer wants to join a group whose members have the other group.protocol.
struct GroupProtocolRefused {
  static constexpr auto about = Subject::waiting;
  std::string group;
  std::string member;
  std::string in_use;
  ErrorCode error = ErrorCode::none;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "does not let {} join group {}: its members have group.protocol={}, and a group has one "
        "protocol at a time ({})",
        member, group, in_use, error);
  }
};

}  // namespace minikafka
