// Groups under KIP-848, and the newer versions of the classic requests.
#include "common/protocol/consumer_groups.h"
#include "tests/unit/differential/coordinated.h"

namespace minikafka::differential {
namespace {

constexpr Duration past_assignment_interval = 1100ms;

// A member that owns whatever it was last told that it may, unless a test says otherwise.
struct Heartbeater {
  const GroupProbe& group;
  std::string id;
  NullableString instance_id;
  std::int32_t rebalance_timeout_ms = 600'000;
  GroupEpoch epoch{0};
  PartitionIds assigned;

  [[nodiscard]] ConsumerGroupHeartbeatRequest joining() const {
    return {group.id,
            id,
            joining_epoch,
            instance_id,
            rebalance_timeout_ms,
            std::vector{group.partition.topic},
            "range",
            PartitionIdList()};
  }
  std::string send(const ConsumerGroupHeartbeatRequest& request, Version version = 1) {
    const auto answer = group.kafka.ask(group.coordinator, request, version);
    if (answer.error != ErrorCode::none) return error_name(answer.error);
    epoch = answer.member_epoch;
    if (!answer.assignment) return fmt::format("epoch {}", epoch);
    assigned = ids_in(answer.assignment->topics);
    std::vector<std::string> indexes;
    for (const PartitionId& each : assigned) indexes.push_back(std::to_string(each.index));
    return fmt::format("epoch {} [{}]", epoch, join(indexes, " "));
  }
  std::string enter() { return send(joining()); }
  // It does not say what it owns.
  std::string beat(std::optional<std::int32_t> claimed = {}) {
    return send({group.id, id, claimed ? GroupEpoch(*claimed) : epoch, instance_id});
  }
  std::string report(const PartitionIds& owned, std::optional<std::int32_t> claimed = {}) {
    return send({group.id, id, claimed ? GroupEpoch(*claimed) : epoch, instance_id, -1,
                 std::nullopt, std::nullopt, by_topic_id(owned)});
  }
  [[nodiscard]] std::string commit(std::int32_t index, std::int32_t claimed,
                                   Version version = 9) const {
    OffsetCommitRequest request = group.commit_request(1, id, claimed);
    request.topics[0].partitions[0].index = index;
    return text(group.kafka.ask(group.coordinator, request, version).topics);
  }
  [[nodiscard]] std::string fetch(std::int32_t claimed) const {
    const OffsetFetchRequest request{.groups = {{group.id, std::nullopt, id, GroupEpoch(claimed)}}};
    return error_name(group.kafka.ask(group.coordinator, request, 9).groups.at(0).error);
  }
};

std::string consumers_of(const GroupProbe& group) {
  const auto described =
      group.kafka.ask(group.coordinator, ConsumerGroupDescribeRequest{{group.id}}).groups.at(0);
  if (described.error != ErrorCode::none) return error_name(described.error);
  const auto count = [](const ConsumerGroupDescribeResponse::Assignment& assignment) {
    return assignment.topics.empty() ? 0 : assignment.topics[0].partitions.size();
  };
  std::vector<std::string> members;
  for (const auto& member : described.members) {
    members.push_back(fmt::format("({} epoch {} has {} of {})", member.member_id, member.epoch,
                                  count(member.assignment), count(member.target)));
  }
  std::ranges::sort(members);
  return fmt::format("{} epoch {} target {} {} [{}]", described.state, described.epoch,
                     described.target_epoch, described.assignor, join(members, " "));
}

std::string listing_of(const GroupProbe& group) {
  for (const auto& each : group.kafka.ask(group.coordinator, ListGroupsRequest{}).groups) {
    if (each.group_id == group.id) return each.type + " " + each.protocol_type + " " + each.state;
  }
  return "not listed";
}

TEST_CASE("differential: KIP-848: a partition is revoked before it is assigned") {
  Interview kafka("consumer-reconciliation");
  kafka.create_topic("reconciled", {one}, {}, 4);
  const GroupProbe group(kafka, "reconciled", {"reconciled", 3});
  Heartbeater a{group, "a"};
  Heartbeater b{group, "b"};
  kafka.note("a heartbeat before the group exists", a.beat(1));
  kafka.note("a commit before the group exists", a.commit(0, 1));
  kafka.note("a joins", a.enter());
  kafka.note("a says nothing new", a.beat());
  kafka.note("the group of one", consumers_of(group));
  kafka.note("its listing", listing_of(group));
  kafka.note("as a classic group", group.describe());
  const PartitionIds all = a.assigned;

  kafka.wait(past_assignment_interval);
  kafka.note("b joins", b.enter());
  kafka.note("the group before a has heard", consumers_of(group));
  kafka.note("a's next heartbeat", a.beat());
  kafka.note("the group while a revokes", consumers_of(group));
  kafka.note("a still owns all", a.report(all));
  kafka.note("b meanwhile", b.beat());
  kafka.note("a commits what it must give up", a.commit(3, 2));
  kafka.note("a has given it up", a.report(a.assigned));
  kafka.note("a missed that answer", a.report(a.assigned, 2));
  kafka.note("a missed it, and does not say what it owns", a.beat(2));
  kafka.note("a missed it, and owns too much", a.report(all, 2));
  kafka.note("a claims a later epoch", a.beat(9));
  kafka.note("b's next heartbeat", b.beat());
  kafka.note("the group of two", consumers_of(group));

  kafka.note("a commits what it kept, from the old epoch", a.commit(0, 2));
  kafka.note("a commits what it gave up, from the old epoch", a.commit(3, 2));
  kafka.note("a commits what it gave up, from the new epoch", a.commit(3, 3));
  kafka.note("b commits what it got, from before it got it", b.commit(3, 2));
  kafka.note("a commits from a later epoch", a.commit(0, 9));
  kafka.note("a commits in version 8", a.commit(0, 3, 8));
  kafka.note("a stranger commits", Heartbeater{group, "x"}.commit(0, 3));
  kafka.note("a consumer that is no member commits", group.commit(1));
  kafka.note("a fetches offsets", a.fetch(3));
  kafka.note("a fetches offsets from the old epoch", a.fetch(2));
  kafka.note("a stranger fetches offsets", Heartbeater{group, "x"}.fetch(3));

  Transactor producer(kafka, "reconciled");
  producer.init();
  producer.add_offsets(group.id);
  kafka.note("in a transaction: the old owner", group.commit_in(producer, 2, "a", 2));
  kafka.note("in a transaction: a stranger", group.commit_in(producer, 2, "x", 3));
  kafka.note("in a transaction: no member", group.commit_in(producer, 2));
  kafka.note("in a transaction: the new owner", group.commit_in(producer, 2, "b", 3));
  producer.finish(true);

  const OffsetDeleteRequest deletion{group.id, {{"reconciled", {3}}}};
  kafka.note("deleting an offset", text(kafka.ask(group.coordinator, deletion).topics));
  kafka.note("deleting the group", group.remove());
  kafka.note("b joins again, as if it had been fenced", b.enter());
  kafka.note("b leaves", b.beat(-1));
  kafka.note("b's heartbeat after that", b.beat(3));
  kafka.note("the group after that", consumers_of(group));
  kafka.wait(past_assignment_interval);
  kafka.note("a takes over", a.beat());
  kafka.note("a commits what it got back, from when it first had it", a.commit(3, 2));
  const LeaveGroupRequest removal{group.id, "", {{"a"}, {"x"}}};
  const auto removed = kafka.ask(group.coordinator, removal).members;
  kafka.note("a tool removes a and a stranger",
             fmt::format("{} {}", removed.at(0).error, removed.at(1).error));
  kafka.note("the empty group", consumers_of(group));
  kafka.note("its offset", group.committed());
  kafka.note("deleting the empty group", group.remove());
  kafka.note("the group in the end", consumers_of(group));
}

TEST_CASE("differential: KIP-848: static members, and members that are late") {
  Interview kafka("consumer-static-members");
  kafka.create_topic("desks", {one}, {}, 2);
  const GroupProbe group(kafka, "desks", {"desks", 0});
  Heartbeater first{group, "first", "desk", 2000};
  Heartbeater second{group, "second", "desk", 2000};
  kafka.note("a static member joins", first.enter());
  kafka.note("it joins again", first.enter());
  kafka.note("a second process joins", second.enter());
  kafka.note("the second's heartbeat", second.beat(2));
  kafka.note("an unknown instance's heartbeat", Heartbeater{group, "first", "other"}.beat(2));
  kafka.note("the first stops", first.beat(-2));
  kafka.note("the group while it is away", consumers_of(group));
  kafka.note("its commit while it is away", first.commit(0, 2));
  kafka.note("the second joins now", second.enter());
  kafka.note("the first's heartbeat", first.beat(2));
  kafka.note("the first's commit", first.commit(0, 2));
  kafka.note("the group after that", consumers_of(group));

  kafka.wait(past_assignment_interval);
  Heartbeater dynamic{group, "dynamic"};
  kafka.note("a dynamic member joins", dynamic.enter());
  kafka.note("the static one is told to revoke", second.beat());
  kafka.wait(3s);
  kafka.note("its heartbeat after its rebalance timeout", second.beat());
  kafka.note("the dynamic one takes over", dynamic.beat());
  ConsumerGroupHeartbeatRequest nothing{group.id, dynamic.id, dynamic.epoch};
  nothing.topics.emplace();
  kafka.wait(past_assignment_interval);
  kafka.note("it subscribes to nothing", dynamic.send(nothing));
  kafka.note("and owns nothing", dynamic.report({}));
  dynamic.beat(-1);
}

TEST_CASE("differential: KIP-848: wrong heartbeats, and one protocol at a time") {
  Interview kafka("consumer-protocols");
  kafka.create_topic("protocols", {one});
  const GroupProbe group(kafka, "protocols", {"protocols", 0});
  Heartbeater member{group, "m"};
  const auto join_with = [&](const std::function<void(ConsumerGroupHeartbeatRequest&)>& change) {
    ConsumerGroupHeartbeatRequest request = member.joining();
    change(request);
    return member.send(request);
  };
  kafka.note("no member id", join_with([](auto& it) { it.member_id = ""; }));
  kafka.note("no group id", join_with([](auto& it) { it.group_id = ""; }));
  kafka.note("an empty instance id", join_with([](auto& it) { it.instance_id = ""; }));
  kafka.note("no rebalance timeout", join_with([](auto& it) { it.rebalance_timeout_ms = -1; }));
  kafka.note("no topics", join_with([](auto& it) { it.topics.reset(); }));
  kafka.note("no list of what it owns", join_with([](auto& it) { it.owned.reset(); }));
  kafka.note("an unknown assignor", join_with([](auto& it) { it.assignor = "sticky"; }));
  kafka.note("epoch -2 without an instance id", member.beat(-2));
  kafka.note("epoch -3", member.beat(-3));

  MemberProbe classic(group, "classic");
  classic.join();
  classic.sync({&classic});
  kafka.note("a classic member commits", group.commit(7, classic.id(), classic.generation));
  kafka.note("joining a classic group", member.enter());
  kafka.note("describing a classic group", consumers_of(group));
  classic.leave();
  kafka.note("joining it once it is empty", member.enter());
  kafka.note("its offset", group.committed());
  kafka.note("its listing", listing_of(group));
  MemberProbe late(group, "late");
  kafka.note("a classic member joins",
             error_name(kafka.ask(group.coordinator, late.request).error));
  member.beat(-1);
  kafka.note("a classic member joins once it is empty", late.join());
  kafka.note("its offset still", group.committed());
  kafka.note("its listing now", listing_of(group));
  late.leave();

  const GroupProbe other(kafka, "protocols-other", {"protocols", 0});
  Heartbeater old{other, ""};
  kafka.note("version 0 without a member id", old.send(old.joining(), 0));
  Heartbeater by_pattern{other, "p"};
  ConsumerGroupHeartbeatRequest pattern = by_pattern.joining();
  pattern.regex = "proto.*";
  kafka.note_difference("a regular expression",
                        error_name(kafka.ask(other.coordinator, pattern).error), "INVALID_REQUEST");
}

TEST_CASE("differential: KIP-848: the newer versions of the classic requests") {
  Interview kafka("newer-group-versions");
  kafka.create_topic("newer", {one});
  const GroupProbe group(kafka, "newer", {"newer", 0});
  const GroupProbe other(kafka, "newer-other", {"newer", 0});
  std::string found;
  for (const auto& each :
       kafka.ask(one, FindCoordinatorRequest{.keys = {group.id, other.id}}, 4).coordinators) {
    const BrokerId expected = each.key == group.id ? group.coordinator : other.coordinator;
    found += fmt::format("({} {} {})", each.key, each.error, each.node_id == expected);
  }
  kafka.note("two coordinators at once", found);

  group.commit(5);
  const OffsetFetchRequest fetch{.groups = {{group.id}}};
  const auto offsets_at = [&](BrokerId broker) {
    const OffsetFetchResponse::Group answer = kafka.ask(broker, fetch, 8).groups.at(0);
    return answer.group_id + " " + text(OffsetFetchResponse{answer.error, answer.topics});
  };
  kafka.note("a group's offsets in version 8", offsets_at(group.coordinator));
  kafka.note("the same of another broker", offsets_at(another_than(group.coordinator)));

  MemberProbe member(group, "m");
  member.join();
  const auto sync_as = [&](const NullableString& type, const NullableString& name) {
    const SyncGroupRequest request{
        group.id, Generation(member.generation), member.id(), {}, std::nullopt, type, name};
    const SyncGroupResponse answer = kafka.ask(group.coordinator, request, 5);
    return fmt::format("{} {} {}", answer.error, answer.protocol_type.value_or("null"),
                       answer.protocol_name.value_or("null"));
  };
  kafka.note("a sync that names no protocol", sync_as({}, {}));
  kafka.note("a sync of another type", sync_as("other", "range"));
  kafka.note("a sync with another assignor", sync_as("probe", "other"));
  kafka.note("a sync with the group's", sync_as("probe", "range"));
  kafka.note("a leave in version 5", member.leave(5));
}

}  // namespace
}  // namespace minikafka::differential
