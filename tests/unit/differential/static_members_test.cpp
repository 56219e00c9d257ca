#include "common/base/text.h"
#include "tests/unit/differential/coordinated.h"

namespace minikafka::differential {
namespace {

// A process that has just started, with the instance id "instance-" and the first letter of its
// name.
MemberProbe static_member(const GroupProbe& group, const std::string& name,
                          std::int32_t session_ms = 600'000, std::int32_t rebalance_ms = 600'000) {
  MemberProbe member(group, name, session_ms, rebalance_ms);
  member.request.group_instance_id = "instance-" + name.substr(0, 1);
  return member;
}

std::string commit_as(const MemberProbe& member) {
  const GroupProbe& group = member.group;
  OffsetCommitRequest request = group.commit_request(1, member.id(), member.generation);
  request.group_instance_id = member.request.group_instance_id;
  return text(group.kafka.ask(group.coordinator, request).topics);
}

std::string instances_of(const GroupProbe& group) {
  const auto response = group.kafka.ask(group.coordinator, DescribeGroupsRequest{{group.id}}, 4);
  std::vector<std::string> instances;
  for (const auto& member : response.groups.at(0).members) {
    instances.push_back(member.group_instance_id.value_or("dynamic"));
  }
  std::ranges::sort(instances);
  return response.groups[0].state + " " + join(instances, " ");
}

TEST_CASE("differential: static members that start again") {
  Interview kafka("static-members");
  kafka.create_topic("statics", {one});
  const GroupProbe group(kafka, "statics", {"statics", 0});
  MemberProbe a = static_member(group, "a");
  MemberProbe b = static_member(group, "b");
  kafka.note("a static member joins without a member id", a.join());
  kafka.note("its member id starts with", a.id().substr(0, 11));
  a.sync({&a});
  b.send_join();
  group.await_state("Preparing");
  kafka.note("a second one joins, and the first again", a.join());
  b.joined();
  a.sync({&a, &b});
  b.sync();
  kafka.note("the instances", instances_of(group));

  MemberProbe b2 = static_member(group, "b2");
  kafka.note("the follower starts again", b2.join());
  kafka.note("its share", b2.sync());
  kafka.note("its commit", commit_as(b2));
  kafka.note("the leader's heartbeat", a.heartbeat());
  kafka.note("the group after that", group.describe());
  kafka.note("the old process: heartbeat", b.heartbeat());
  kafka.note("the old process: heartbeat of an old generation", b.heartbeat(0));
  kafka.note("the old process: sync", b.sync());
  kafka.note("the old process: join", b.join());
  kafka.note("the old process: commit", commit_as(b));
  kafka.note("the old process: leave", b.leave());
  kafka.note("the old process: commit without its instance id", group.commit(1, b.id(), 2));
  kafka.note("the new process: commit without its instance id", group.commit(1, b2.id(), 2));
  kafka.note("a commit with only an instance id", commit_as(static_member(group, "b")));

  Transactor producer(kafka, "statics");
  producer.init();
  producer.add_offsets(group.id);
  const auto commit_in_transaction = [&](const MemberProbe& member) {
    const TxnOffsetCommitRequest request{producer.id,
                                         group.id,
                                         producer.producer_id,
                                         producer.epoch,
                                         Generation(member.generation),
                                         member.id(),
                                         {{"statics", {{0, Offset(2)}}}},
                                         member.request.group_instance_id};
    return text(kafka.ask(group.coordinator, request, 3).topics);
  };
  kafka.note("the old process: offsets in a transaction", commit_in_transaction(b));
  kafka.note("the new process: offsets in a transaction", commit_in_transaction(b2));
  producer.finish(false);

  MemberProbe stranger = static_member(group, "x");
  kafka.note("removing an unknown instance", stranger.leave());
  stranger.request.member_id = a.id();
  kafka.note("a member's id with an unknown instance: heartbeat", stranger.heartbeat(2));
  kafka.note("a member's id with an unknown instance: join", stranger.join());

  const JoinGroupResponse old = kafka.ask(group.coordinator, static_member(group, "a").request, 5);
  kafka.note("the leader starts again, in version 5",
             fmt::format("{} generation {}, {} members, led by its {} id", old.error,
                         old.generation, old.members.size(), old.leader == a.id() ? "old" : "new"));
  MemberProbe a2 = static_member(group, "a2");
  kafka.note("the leader starts again", a2.join());
  kafka.note("its share, though it assigns another", a2.sync({&a2}));

  a2.send_join();
  group.await_state("Preparing");
  MemberProbe a3 = static_member(group, "a3");
  a3.send_join();
  kafka.note("preparing: the waiting join of a replaced process", a2.joined());
  kafka.note("preparing: the follower joins", b2.join());
  kafka.note("preparing: the new leader's answer", a3.joined());
  b2.send_sync();
  kafka.wait(500ms);
  MemberProbe b3 = static_member(group, "b3");
  b3.request.protocols.push_back({"sticky", {"b3"}});
  b3.send_join();
  kafka.note("completing: the waiting sync of a replaced process", b2.synced());
  kafka.note("completing: the leader's sync after that", a3.sync({&a3, &b2}));
  a3.request.protocols.push_back({"sticky", {"a3"}});
  a3.join();
  kafka.note("completing: the new follower's answer", b3.joined());
  a3.sync({&a3, &b3});
  b3.sync();

  MemberProbe b4 = static_member(group, "b4");
  b4.request.protocols = {{"sticky", {"b4"}}};
  b4.send_join();
  group.await_state("Preparing");
  kafka.note("one starts again with only another assignor, and the leader joins", a3.join());
  b4.joined();
  a3.sync({&a3, &b4});
  kafka.note("a tool removes an instance", static_member(group, "b").leave());
  kafka.note("the instances after that", instances_of(group));
  kafka.note("the removed one's heartbeat", b4.heartbeat());
  kafka.note("a static member leaves", a3.leave());
  kafka.note("the group in the end", group.describe());
}

TEST_CASE("differential: static members that are late") {
  Interview kafka("static-timeouts");
  const GroupProbe group(kafka, "late-statics", {});
  MemberProbe a = static_member(group, "a", 600'000, 4000);
  a.join();
  a.sync({&a});
  MemberProbe dynamic(group, "d", 600'000, 4000);
  kafka.note("a newcomer, when the static leader does not join again", dynamic.join());
  dynamic.sync({&dynamic, &a});
  kafka.note("the instances", instances_of(group));
  kafka.note("the late one's heartbeat", a.heartbeat());
  MemberProbe a2 = static_member(group, "a2", 600'000, 4000);
  kafka.note("it starts again", a2.join());
  kafka.note("its share", a2.sync());
  kafka.wait(6s);
  kafka.note_difference("a rebalance timeout later", instances_of(group),
                        "Stable dynamic instance-a");

  kafka.note("it is late again", dynamic.join());
  dynamic.sync({&dynamic, &a2});
  group.await_state("Preparing");
  kafka.note("the instances when it has not come for its share", instances_of(group));

  MemberProbe silent = static_member(group, "s", 6000, 600'000);
  silent.send_join();
  kafka.await("it has joined", [&] { return instances_of(group).ends_with("instance-s"); });
  dynamic.join();
  silent.joined();
  dynamic.sync({&dynamic, &silent});
  silent.sync();
  group.await_state("Preparing");
  kafka.note("the instances after a static member's session", instances_of(group));
  kafka.note("its heartbeat then", silent.heartbeat());
}

}  // namespace
}  // namespace minikafka::differential
