// group.h: who is in a classic group, and when are the partitions assigned again?
//
//             someone joins,             all have joined,               the leader's assignment
//             leaves or falls silent     or the time is up              is stored
//             v                          v                              v
//   Empty ------> PreparingRebalance ------> CompletingRebalance ------> Stable
//     ^------------------' no one is left         '--- any change starts over ---'
//
// The coordinator cannot tell a dead member from a slow one, and cannot stop it from working. All
// it can do is start a new generation without it, and refuse offsets that come from an older one.
//
// A static member has an instance id, which outlives its process (KIP-345). Whoever joins under
// that id takes the member's place, in the same generation. So it gets a new member id, and the old
// one is refused with FENCED_INSTANCE_ID: the generation cannot tell those two processes apart.
//
// Invariant: an offset is accepted from a member only in the current generation, and at most one
//            member has each instance id.
// In Kafka:  ClassicGroup, GroupMetadataManager.
// Lessons:   slow-consumer, commit-order, rolling-deploy.
#pragma once

#include <functional>
#include <map>
#include <utility>

#include "broker/coordinators/coordinator_events.h"
#include "common/protocol/groups.h"
#include "common/records/internal_records.h"

namespace minikafka {

using OnJoined = std::function<void(const JoinGroupResponse&)>;
using OnSynced = std::function<void(const SyncGroupResponse&)>;

// Who a request says that it is from.
struct MemberIdentity {
  std::string member_id;
  NullableString instance_id{};
};

struct ClassicMember {
  std::string id;
  std::string client_id;
  NullableString instance_id;  // If it is static.
  Duration session_timeout{};
  Duration rebalance_timeout{};
  std::vector<JoinGroupRequest::Protocol> protocols;
  Blob assignment;
  Time last_heard;
  bool must_sync = false;  // It has not yet asked for its share of this generation.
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

  void update(const JoinGroupRequest& request) {
    protocols = request.protocols;
    session_timeout = std::chrono::milliseconds(request.session_timeout_ms);
    rebalance_timeout = request.rebalance_timeout_ms < 0
                            ? session_timeout
                            : std::chrono::milliseconds(request.rebalance_timeout_ms);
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

// Each member votes for its first choice among those that all support.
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

class Group {
 public:
  // `initial_delay` is how long an empty group waits for more members after the first.
  Group(std::string id, Events& events, Duration initial_delay);
  // Members carry on after a failover, each with a fresh session.
  void restore(const StoredGroup& stored, Time now);

  [[nodiscard]] GroupState state() const { return state_; }
  [[nodiscard]] Generation generation() const { return generation_; }
  [[nodiscard]] const std::string& protocol_type() const { return protocol_type_; }
  [[nodiscard]] const std::string& protocol_name() const { return protocol_name_; }
  [[nodiscard]] const std::vector<ClassicMember>& members() const { return members_; }
  [[nodiscard]] bool is_unused() const {
    return state_ == GroupState::empty && pending_members_.empty();
  }

  struct JoinContext {
    std::string client_id;
    std::string unused_member_id;
    bool needs_member_id = true;  // From JoinGroup v4, a new member is told its id and asks again.
    bool can_skip_assignment = true;  // From v9.
  };
  // These two answer when the rest of the group is ready, which may be inside the call.
  void join(const JoinGroupRequest& request, const JoinContext& context, OnJoined reply, Time now);
  void sync(const SyncGroupRequest& request, OnSynced reply, Time now);
  [[nodiscard]] ErrorCode heartbeat(const MemberIdentity& who, Generation generation, Time now);
  [[nodiscard]] ErrorCode leave(const MemberIdentity& who, Time now);
  [[nodiscard]] Decision<ErrorCode> check_commit(const MemberIdentity& who, Generation generation,
                                                 bool in_transaction, Time now);

  // When on_time() next has something to do.
  [[nodiscard]] std::optional<Time> next_deadline() const;
  void on_time(Time now);

  // What must now be written to the log, if anything. Tell on_stored() how the last write went.
  [[nodiscard]] std::optional<StoredGroup> take_unstored() { return std::exchange(unstored_, {}); }
  void on_stored(Generation generation, ErrorCode error, Time now);

  // Answers every waiting request with this error.
  void answer_waiting_members(ErrorCode error);

 private:
  [[nodiscard]] ClassicMember* find(const std::string& member_id);
  [[nodiscard]] ClassicMember* find_static(const NullableString& instance_id);
  [[nodiscard]] ErrorCode check_identity(const MemberIdentity& who);
  [[nodiscard]] ErrorCode check_member(const MemberIdentity& who, Generation generation);
  [[nodiscard]] bool accepts_protocols(const JoinGroupRequest& request) const;
  [[nodiscard]] Duration rebalance_timeout() const;
  [[nodiscard]] StoredGroup to_store() const;
  [[nodiscard]] JoinGroupResponse join_response(const ClassicMember& member) const;
  [[nodiscard]] SyncGroupResponse sync_response(const ClassicMember& member) const;

  void replace(ClassicMember& member, const JoinGroupRequest& request, const JoinContext& context,
               OnJoined reply, Time now);
  void on_replacements_stored(ErrorCode error, Time now);

  void start_rebalance(RebalanceCause cause, const std::string& client_id, Time now);
  void start_generation_if_all_joined(Time now);
  void start_generation(Time now);
  void start_generation_without_latecomers(Time now);
  void on_phase_deadline(Time now);
  // Returns the client id of one that it removed.
  std::optional<std::string> remove_members(
      RemovalReason reason, const std::function<bool(const ClassicMember&)>& is_out);

  std::string id_;
  Events& events_;
  Duration initial_delay_;
  GroupState state_ = GroupState::empty;
  Generation generation_{0};
  std::string protocol_type_;
  std::string protocol_name_;
  std::vector<ClassicMember> members_;  // The first is the leader.
  // Member ids that were given out and not yet used, and until when they can be.
  std::map<std::string, Time> pending_members_;
  // By instance id: static members as they were last stored, until their successors are.
  std::map<std::string, ClassicMember> replaced_;
  std::optional<Time> phase_deadline_;  // For all to join, or for all to sync.
  // While a group that was empty waits for more members: the most that it will wait.
  std::optional<Time> initial_delay_end_;
  bool joined_during_delay_ = false;
  std::optional<StoredGroup> unstored_;
  bool assigned_ = false;  // The leader has sent this generation's assignment.
};

}  // namespace minikafka
