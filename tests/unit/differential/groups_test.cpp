#include "tests/unit/differential/coordinated.h"

namespace minikafka::differential {
namespace {

std::string listed_group(const GroupProbe& group, std::vector<std::string> states = {}) {
  const auto response = group.kafka.ask(group.coordinator, ListGroupsRequest{std::move(states)});
  const auto found =
      std::ranges::find(response.groups, group.id, &ListGroupsResponse::Group::group_id);
  if (found == response.groups.end()) return "not listed";
  return fmt::format("{} \"{}\"", found->state, found->protocol_type);
}

TEST_CASE("differential: a group's states") {
  Interview kafka("group-states");
  kafka.create_topic("members", {one});
  const GroupProbe group(kafka, "members", {"members", 0});
  MemberProbe a(group, "a");
  MemberProbe b(group, "b");
  MemberProbe ghost(group, "ghost");
  ghost.request.member_id = "nobody";
  ghost.generation = 1;

  kafka.note("no group: describe", group.describe());
  kafka.note("no group: delete", group.remove());
  kafka.note("no group: join with an id", ghost.join());
  kafka.note("no group: sync", ghost.sync());
  kafka.note("no group: heartbeat", ghost.heartbeat());
  kafka.note("no group: leave", ghost.leave());
  kafka.note("no group: leave, in version 2", ghost.leave(2));
  kafka.note("no group: commit with a generation", group.commit(1, "nobody", 1));
  kafka.note("no group: list", listed_group(group));

  const auto join_with = [&](const std::function<void(JoinGroupRequest&)>& change,
                             BrokerId broker = {}) {
    JoinGroupRequest request = MemberProbe(group, "odd").request;
    change(request);
    return error_name(kafka.ask(broker.known() ? broker : group.coordinator, request).error);
  };
  kafka.note("joining an empty group id", join_with([](auto& join) { join.group_id = ""; }));
  kafka.note("too short a session", join_with([](auto& join) { join.session_timeout_ms = 5999; }));
  kafka.note("too long a session",
             join_with([](auto& join) { join.session_timeout_ms = 1'800'001; }));
  kafka.note("no protocol type", join_with([](auto& join) { join.protocol_type = ""; }));
  kafka.note("no protocols", join_with([](auto& join) { join.protocols.clear(); }));
  kafka.note("joining at another broker", join_with([](auto&) {}, another_than(group.coordinator)));
  kafka.note("the group after those", group.describe());

  kafka.note("the first member joins", a.join());
  kafka.note("completing: describe", group.describe());
  kafka.note("completing: heartbeat", a.heartbeat());
  kafka.note("completing: commit", group.commit(1, a.id(), 1));
  kafka.note("completing: the leader joins again, unchanged", a.join());
  kafka.note("completing: delete", group.remove());
  kafka.note("the leader syncs", a.sync({&a}));

  kafka.note("stable: describe", group.describe());
  kafka.note("stable: list", listed_group(group));
  kafka.note("stable: list the stable", listed_group(group, {"stable"}));
  kafka.note("stable: list the empty", listed_group(group, {"Empty"}));
  kafka.note("stable: sync again", a.sync());
  kafka.note("stable: heartbeat", a.heartbeat());
  kafka.note("stable: heartbeat of an old generation", a.heartbeat(0));
  kafka.note("stable: heartbeat of a future generation", a.heartbeat(2));
  kafka.note("stable: a stranger's heartbeat of an old generation", ghost.heartbeat(0));
  kafka.note("stable: a stranger's sync", ghost.sync());
  kafka.note("stable: a stranger's join", ghost.join());
  kafka.note("stable: a stranger's leave", ghost.leave());
  kafka.note("stable: commit", group.commit(2, a.id(), 1));
  kafka.note("stable: commit of an old generation", group.commit(7, a.id(), 0));
  kafka.note("stable: a member's commit without a generation", group.commit(7, a.id()));
  kafka.note("stable: a stranger's commit", group.commit(7, "nobody", 1));
  kafka.note("stable: commit from outside", group.commit(7));
  kafka.note("stable: the offset after those", group.committed());
  kafka.note("stable: another protocol type",
             join_with([](auto& join) { join.protocol_type = "x"; }));
  kafka.note("stable: no shared protocol",
             join_with([](auto& join) { join.protocols[0].name = "x"; }));
  kafka.note("stable: delete", group.remove());

  b.request.protocols.insert(b.request.protocols.begin(), {"sticky", {"b"}});
  b.send_join();
  group.await_state("Preparing");
  kafka.note("preparing: describe", group.describe());
  kafka.note("preparing: heartbeat", a.heartbeat());
  kafka.note("preparing: sync", a.sync());
  kafka.note("preparing: commit", group.commit(3, a.id(), 1));
  kafka.note("preparing: the leader joins again", a.join());
  kafka.note("preparing: the newcomer's answer", b.joined());
  kafka.note("completing: commit of the last generation", group.commit(7, a.id(), 1));
  b.send_sync({&a, &b});
  kafka.wait(500ms);
  kafka.note("a follower's assignment is ignored", group.describe());
  kafka.note("the leader assigns to the follower only", a.sync({&b, &ghost}));
  kafka.note("the follower's sync, which waited", b.synced());
  kafka.note("a follower joins again, unchanged", b.join());
  kafka.note("the group after that", group.describe());

  a.send_join();
  group.await_state("Preparing");
  kafka.note("the leader has joined again, unchanged, and then the follower", b.join());
  kafka.note("the leader's answer", a.joined());
  b.send_sync();
  kafka.wait(500ms);
  kafka.note("the leader leaves before it has synced", a.leave());
  kafka.note("the follower's waiting sync", b.synced());
  kafka.note("the follower joins alone", b.join());
  kafka.note("the old leader's commit", group.commit(7, a.id(), 3));
  b.sync({&b});
  kafka.note("the last member leaves, in version 2", b.leave(2));
  kafka.note("empty: describe", group.describe());
  kafka.note("empty: its heartbeat", b.heartbeat());
  kafka.note("empty: its commit", group.commit(7, b.id(), 4));
  kafka.note("empty: the offset", group.committed());
  kafka.note("empty: commit from outside", group.commit(4));
  kafka.note("empty: delete", group.remove());
  kafka.note("deleted: the offset", group.committed());
  kafka.note("deleted: describe", group.describe());
}

TEST_CASE("differential: a group's timeouts and its failover") {
  Interview kafka("group-timeouts");
  kafka.create_topic("evictions", {one});
  GroupProbe group(kafka, "evictions", {"evictions", 0});
  MemberProbe a(group, "a", 600'000, 8000);
  MemberProbe silent(group, "silent", 6000, 8000);
  a.send_join();
  group.await_state("Preparing");
  kafka.note("a second member joins an empty group soon after the first", silent.join());
  kafka.note("the first one's answer", a.joined());
  a.sync({&a, &silent});
  silent.sync();
  group.await_state("Preparing");
  kafka.note("a heartbeat after the session has expired", silent.heartbeat());
  kafka.note("the other joins again", a.join());
  a.sync({&a});

  MemberProbe b(group, "b", 600'000, 8000);
  kafka.note("a newcomer, when the member does not join again", b.join());
  kafka.note("that member's heartbeat", a.heartbeat());
  group.await_state("Empty");
  kafka.note("the newcomer never syncs: its heartbeat", b.heartbeat());

  const JoinGroupResponse old = kafka.ask(group.coordinator, MemberProbe(group, "old").request, 3);
  kafka.note("joining in version 3", fmt::format("{} generation {}", old.error, old.generation));
  MemberProbe survivor(group, "old");
  survivor.request.member_id = old.member_id;
  survivor.generation = old.generation.value;
  survivor.sync({&survivor});
  group.commit(5, survivor.id(), survivor.generation);

  // Whichever broker was the coordinator, it is broker 1 after this, and has replayed the log.
  for (const BrokerId broker : {two, three}) kafka.stop(broker);
  for (const BrokerId broker : {two, three}) kafka.start(broker);
  group.find_coordinator();
  kafka.note("after restarts: describe", group.describe());
  kafka.note("after restarts: heartbeat", survivor.heartbeat());
  kafka.note("after restarts: the offset", group.committed());
}

TEST_CASE("differential: a group's offsets") {
  Interview kafka("group-offsets");
  kafka.create_topic("positions", {one}, {}, 2);
  const GroupProbe group(kafka, "positions", {"positions", 0});
  const auto commit = [&](const OffsetCommitRequest& request, Version version = 7) {
    return text(kafka.ask(group.coordinator, request, version).topics);
  };
  const auto all = [&] { return text(kafka.ask(group.coordinator, OffsetFetchRequest{group.id})); };

  kafka.note("nothing committed", group.committed());
  kafka.note("nothing committed, asking for all", all());
  kafka.note("an unknown topic's offset",
             GroupProbe(kafka, group.id, {"positions-x", 0}).committed());
  kafka.note("a commit far beyond the log's end", group.commit(1000));
  kafka.note("the group that this made", group.describe());
  OffsetCommitRequest request = group.commit_request(0);
  request.topics[0].partitions = {
      {0, Offset(5), LeaderEpoch(3), "a note"}, {1, Offset(6), {}, std::nullopt}, {2, Offset(7)}};
  kafka.note("a commit with an unknown partition among others", commit(request));
  kafka.note("all offsets", all());
  request.topics[0].partitions = {{0, Offset(8), {}, std::string(4097, 'x')}, {1, Offset(9)}};
  kafka.note("too much metadata for one of two", commit(request));
  kafka.note("all offsets after that", all());
  kafka.note("a commit in version 2", commit(group.commit_request(1), 2));
  kafka.note("a fetch in version 1", group.committed(false, 1));
  kafka.note("a negative offset", group.commit(-5));
  kafka.note("fetching that", group.committed());
  kafka.note("a commit to the empty group id", GroupProbe(kafka, "", group.partition).commit(1));
  GroupProbe lost = group;
  lost.coordinator = another_than(group.coordinator);
  kafka.note("a commit at another broker", lost.commit(1));
  kafka.note("a fetch at another broker", lost.committed());
  kafka.note("a fetch at another broker, in version 1", lost.committed(false, 1));
  kafka.note("describing at another broker", lost.describe());
  kafka.note("deleting at another broker", lost.remove());

  Transactor producer(kafka, "positions");
  const auto finish = [&](bool outcome) {
    producer.finish(outcome);
    kafka.await("the marker is replayed",
                [&] { return group.committed(true) == group.committed(); });
  };
  producer.init();
  group.commit(10);
  kafka.note("offsets before AddOffsetsToTxn", group.commit_in(producer, 11));
  kafka.note("AddOffsetsToTxn", producer.add_offsets(group.id));
  kafka.note("the transaction after that", producer.describe());
  kafka.note("offsets in the transaction", group.commit_in(producer, 11));
  kafka.note("fetching while they are pending", group.committed());
  kafka.note("fetching stable offsets while they are pending", group.committed(true));
  finish(false);
  kafka.note("after the abort", group.committed(true));
  producer.add_offsets(group.id);
  group.commit_in(producer, 12);
  finish(true);
  kafka.note("after a commit", group.committed(true));
  producer.add_offsets(group.id);
  group.commit_in(producer, 13);
  group.commit(14);
  finish(true);
  kafka.note("a plain commit between the offsets and their marker", group.committed(true));

  MemberProbe member(group, "a");
  member.join();
  producer.add_offsets(group.id);
  kafka.note("a member's offsets while the group completes",
             group.commit_in(producer, 15, member.id(), 1));
  member.sync({&member});
  kafka.note("offsets of an old generation", group.commit_in(producer, 20, member.id(), 0));
  kafka.note("a stranger's offsets", group.commit_in(producer, 20, "nobody", 1));
  kafka.note("offsets that name no member", group.commit_in(producer, 16));
  kafka.note("offsets at another broker", lost.commit_in(producer, 20));
  const Transactor zombie = producer;
  finish(true);
  producer.init();
  kafka.note("a fenced producer's AddOffsetsToTxn", zombie.add_offsets(group.id));
  kafka.note("the same, in version 1", zombie.add_offsets(group.id, 1));
  kafka.note("a fenced producer's offsets", group.commit_in(zombie, 20));
  kafka.note("the offset in the end", group.committed(true));

  REQUIRE(kafka.ask(one, DeleteTopicsRequest{{"positions"}}).topics.at(0).error == ErrorCode::none);
  kafka.await("the offsets go with their topic", [&] { return all() == "NONE []"; });
}

TEST_CASE("differential: tools look at a group, and delete its offsets") {
  Interview kafka("group-tools");
  for (const char* topic : {"still-read", "once-read"}) kafka.create_topic(topic, {one}, {}, 2);
  const GroupProbe group(kafka, "tools", {"still-read", 0});
  const GroupProbe unread(kafka, group.id, {"once-read", 0});
  const auto forget = [&](const PartitionList& topics, const std::string& id = "tools",
                          BrokerId broker = {}) {
    const auto response =
        kafka.ask(broker.known() ? broker : group.coordinator, OffsetDeleteRequest{id, topics});
    return error_name(response.error) + ", " + text(response.topics);
  };
  const auto describe = [&](Version version, bool operations) {
    const DescribeGroupsRequest request{{group.id}, operations};
    const auto found = kafka.ask(group.coordinator, request, version).groups.at(0);
    return fmt::format("{} {} \"{}\" operations {}", found.error, found.state,
                       found.message.value_or("null"), found.authorized_operations);
  };
  const auto list = [&](const std::string& type) {
    const auto response = kafka.ask(group.coordinator, ListGroupsRequest{{}, {type}});
    const auto found =
        std::ranges::find(response.groups, group.id, &ListGroupsResponse::Group::group_id);
    return found == response.groups.end() ? "not listed" : found->type;
  };
  const PartitionList both{{"once-read", {0, 1}}, {"still-read", {0}}};

  kafka.note("no group: describe in version 5", describe(5, true));
  kafka.note("no group: describe in version 6", describe(6, true));
  kafka.note("no group: delete offsets", forget(both));
  kafka.note("delete the offsets of the empty group id", forget(both, ""));
  group.commit(1);
  unread.commit(2);
  kafka.note("describe in version 3", describe(3, false));
  kafka.note("describe with the operations", describe(6, true));
  kafka.note("list the classic groups", list("Classic"));
  kafka.note("list those of KIP-848", list("consumer"));
  kafka.note("list those of an unknown type", list("x"));
  kafka.note("delete offsets at another broker",
             forget(both, group.id, another_than(group.coordinator)));
  kafka.note("delete the offsets of unknown partitions",
             forget({{"never-made", {0}}, {"once-read", {1, 2}}}));

  MemberProbe other(group, "other");
  other.join();
  kafka.note("delete offsets while a member is no consumer", forget(both));
  other.leave();
  MemberProbe reader(group, "reader");
  reader.request.protocol_type = consumer_protocol_type;
  reader.request.protocols = {{"range", encode_subscription({"still-read"})}};
  reader.join();
  kafka.note("delete offsets while a member reads one of the topics", forget(both));
  kafka.note("the offset of that topic", group.committed(true));
  kafka.note("the offset of the other", unread.committed(true));
  reader.leave();
  kafka.note("delete offsets when it has left", forget(both));
  kafka.note("the offset after that", group.committed(true));
}

TEST_CASE("differential: a compacted topic needs keys") {
  Interview kafka("compacted");
  kafka.create_topic("compacted", {one}, {{"cleanup.policy", "compact"}});
  const Replica replica{kafka, {"compacted", 0}};
  kafka.note("a record without a key", replica.produce(batch_of("A")));
  BatchBuilder tombstone;
  tombstone.add({.key = "", .timestamp = 1000});
  kafka.note("a tombstone with an empty key", replica.produce(tombstone.finish()));
}

}  // namespace
}  // namespace minikafka::differential
