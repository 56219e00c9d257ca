#include "broker/groups/group.h"

#include <doctest/doctest.h>

#include "broker/groups/committed_offsets.h"
#include "common/runtime/random.h"

namespace minikafka {
namespace {

// A consumer that does the right next thing when asked to, and is sometimes not asked for long.
struct Participant {
  NullableString instance_id;
  std::string member_id;
  Generation generation;
  std::vector<std::pair<std::string, std::string>> to_assign;  // Member ids and lasting names.
  enum class Next : std::uint8_t { join, sync, heartbeat, wait } next = Next::join;
  std::string share;

  void fall_back(ErrorCode error) {
    // A fenced one is started again.
    if (error == ErrorCode::unknown_member_id || error == ErrorCode::fenced_instance_id) {
      member_id.clear();
    }
    next = Next::join;
  }

  void join(Group& group, const std::string& unused_id, Time now) {
    const JoinGroupRequest request{"g",        6000, 10'000, member_id, "probe", {{"range", {"m"}}},
                                   instance_id};
    group.join(
        request, {"client", unused_id},
        [this](const JoinGroupResponse& response) {
          REQUIRE(next == Next::wait);
          if (response.error == ErrorCode::member_id_required) member_id = response.member_id;
          if (response.error != ErrorCode::none) return fall_back(response.error);
          member_id = response.member_id;
          generation = response.generation;
          to_assign.clear();
          for (const auto& member : response.members) {
            to_assign.emplace_back(member.member_id,
                                   member.group_instance_id.value_or(member.member_id));
          }
          next = Next::sync;
        },
        now);
  }

  static std::string share_of(const std::string& id, Generation of) {
    return id + " in " + std::to_string(of.value);
  }

  void sync(Group& group, Time now) {
    SyncGroupRequest request{"g", generation, member_id, {}, instance_id};
    for (const auto& [id, name] : to_assign) {
      request.assignments.push_back({id, {share_of(name, generation)}});
    }
    group.sync(
        request,
        [this](const SyncGroupResponse& response) {
          REQUIRE(next == Next::wait);
          if (response.error != ErrorCode::none) return fall_back(response.error);
          REQUIRE(response.assignment.bytes ==
                  share_of(instance_id.value_or(member_id), generation));
          next = Next::heartbeat;
        },
        now);
  }

  void act(Group& group, const std::string& unused_id, Time now) {
    if (next == Next::heartbeat) {
      const ErrorCode error = group.heartbeat({member_id, instance_id}, generation, now);
      if (error != ErrorCode::none) fall_back(error);
    } else if (next != Next::wait) {
      std::exchange(next, Next::wait) == Next::join ? join(group, unused_id, now)
                                                    : sync(group, now);
    }
  }
};

TEST_CASE("through any pauses, departures and failovers, a group fences old members and settles") {
  Events events;
  int refused_commits = 0;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    std::optional<Group> group(std::in_place, "g", events, 3s);
    std::optional<StoredGroup> last_stored;
    std::array<Participant, 4> participants;
    for (std::size_t i = 0; i < seed % 5; ++i) participants[i].instance_id = std::to_string(i);
    Time now;
    for (int step = 0; step < 900; ++step) {
      const bool calm = step >= 400;
      now += !calm && random.below(25) == 0 ? 5s : 100ms;
      while (group->next_deadline() && *group->next_deadline() <= now) group->on_time(now);

      Participant& one = participants[calm ? step % 4 : random.below(4)];
      const std::size_t fault = calm ? 99 : random.below(60);
      if (fault == 0 && one.next == Participant::Next::heartbeat) {
        std::ignore = group->leave({one.member_id}, now);
        one = {one.instance_id};
      } else if (fault <= 4 && fault >= 2 && one.instance_id &&
                 one.next != Participant::Next::wait) {
        one = {one.instance_id};  // It starts again.
      } else if (fault == 1) {
        group->answer_waiting_members(ErrorCode::not_coordinator);
        group.emplace("g", events, 3s);
        if (last_stored) group->restore(*last_stored, now);
      } else {
        one.act(*group, "m" + std::to_string(step), now);
      }
      if (const std::optional<StoredGroup> stored = group->take_unstored()) {
        const bool fails = !calm && random.below(8) == 0;
        if (!fails) last_stored = stored;
        group->on_stored(stored->generation,
                         fails ? ErrorCode::coordinator_not_available : ErrorCode::none, now);
      }

      if (!one.generation.known() || one.member_id.empty()) continue;
      const bool current =
          one.generation == group->generation() &&
          std::ranges::count(group->members(), one.member_id, &ClassicMember::id) == 1;
      const ErrorCode verdict =
          group->check_commit({one.member_id, one.instance_id}, one.generation, true, now).value;
      REQUIRE((verdict == ErrorCode::none) == current);
      refused_commits += current ? 0 : 1;
    }
    CHECK(group->state() == GroupState::stable);
    CHECK(group->members().size() == 4);
    for (const Participant& each : participants) CHECK(each.next == Participant::Next::heartbeat);
  }
  CHECK(refused_commits > 100);
}

TEST_CASE("members vote for an assignor that all of them have") {
  const auto member = [](std::vector<JoinGroupRequest::Protocol> protocols) {
    return ClassicMember{.protocols = std::move(protocols)};
  };
  CHECK(elect_protocol({member({{"sticky"}, {"range"}, {"roundrobin"}}),
                        member({{"sticky"}, {"roundrobin"}, {"range"}}),
                        member({{"roundrobin"}, {"range"}})}) == "roundrobin");
}

TEST_CASE("a transaction's offset counts from its commit marker") {
  const TopicPartition input{"input", 0};
  const auto record = [&](std::int64_t offset) {
    return OffsetRecord{"g", input, StoredOffset{Offset(offset)}};
  };
  const ProducerId producer(7);
  CommittedOffsets offsets;
  offsets.replay(record(1), Offset(0), {});
  offsets.replay(record(5), Offset(1), producer);
  CHECK(offsets.is_pending(input));
  CHECK(offsets.committed().at(input).offset == Offset(1));

  SUBCASE("a commit makes it the group's") {
    offsets.end_transaction(producer, true);
    CHECK(offsets.committed().at(input).offset == Offset(5));
  }
  SUBCASE("an abort leaves the old one") {
    offsets.end_transaction(producer, false);
    CHECK(offsets.committed().at(input).offset == Offset(1));
  }
  SUBCASE("a tombstone removes both") {
    offsets.replay({"g", input}, Offset(2), {});
    offsets.end_transaction(producer, true);
    CHECK(offsets.partitions().empty());
  }
  CHECK(!offsets.is_pending(input));
}

}  // namespace
}  // namespace minikafka
