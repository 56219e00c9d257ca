// One member of a group, and the choice of an assignor that all of them can use.
#pragma once

#include <functional>
#include <map>

#include <utility>

#include "common/protocol/groups.h"

namespace minikafka {

using OnJoined = std::function<void(const JoinGroupResponse&)>;
using OnSynced = std::function<void(const SyncGroupResponse&)>;

struct ClassicMember {
  std::string id;
  std::string client_id;
  Duration session_timeout{};
  Duration rebalance_timeout{};
  std::vector<JoinGroupRequest::Protocol> protocols;
  Blob assignment;
  Time last_heard;
  bool owes_sync = false;  // It has yet to ask for its share of this generation.
  OnJoined waiting_join;
  OnSynced waiting_sync;

  // A member that waits for an answer cannot send heartbeats: its connection is taken.
  [[nodiscard]] std::optional<Time> session_end() const {
    if (waiting_join || waiting_sync) return std::nullopt;
    return last_heard + session_timeout;
  }

  // Null if it cannot use that protocol.
  [[nodiscard]] const Blob* metadata(const std::string& protocol) const {
    const auto found = std::ranges::find(protocols, protocol, &JoinGroupRequest::Protocol::name);
    return found == protocols.end() ? nullptr : &found->metadata;
  }

  void answer_join(const JoinGroupResponse& response) {
    if (waiting_join) std::exchange(waiting_join, nullptr)(response);
  }
  void answer_sync(const SyncGroupResponse& response) {
    if (waiting_sync) std::exchange(waiting_sync, nullptr)(response);
  }
};

[[nodiscard]] inline bool all_support(const std::vector<ClassicMember>& members,
                                      const std::string& protocol) {
  return std::ranges::all_of(
      members, [&](const ClassicMember& member) { return member.metadata(protocol) != nullptr; });
}

// Each member votes for its favourite among those that all support.
[[nodiscard]] inline std::string elect_protocol(const std::vector<ClassicMember>& members) {
  std::map<std::string, int> votes;
  std::string winner;
  for (const ClassicMember& member : members) {
    const auto vote = std::ranges::find_if(member.protocols, [&](const auto& protocol) {
      return all_support(members, protocol.name);
    });
    if (++votes[vote->name] > votes[winner]) winner = vote->name;
  }
  return winner;
}

}  // namespace minikafka
