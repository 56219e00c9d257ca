#include "tests/unit/differential/coordinated.h"

#include <set>

#include "common/base/text.h"

namespace minikafka::differential {
namespace {

BrokerId await_coordinator(Interview& kafka, const FindCoordinatorRequest& request,
                           const std::function<ErrorCode(BrokerId)>& probe) {
  BrokerId found;
  kafka.await("the coordinator is ready", [&] {
    found = kafka.ask(one, request).node_id;
    return found.known() && !is_retriable(probe(found));
  });
  return found;
}

std::string sorted_list(const std::multiset<std::string>& items) {
  return "[" + join({items.begin(), items.end()}, " ") + "]";
}

}  // namespace

std::string text(const PartitionOutcomes& topics) {
  std::map<TopicPartition, ErrorCode> errors;
  for (const auto& topic : topics) {
    for (const auto& [index, error] : topic.partitions) errors[{topic.name, index}] = error;
  }
  std::vector<std::string> names;
  for (const auto& entry : errors) names.push_back(error_name(entry.second));
  return names.empty() ? "no partitions" : join(names, " ");
}

std::string text(const OffsetFetchResponse& response) {
  std::multiset<std::string> answers;
  for (const auto& topic : response.topics) {
    for (const auto& each : topic.partitions) {
      answers.insert(fmt::format("{}: {} offset {} epoch {} \"{}\"", each.index, each.error,
                                 each.offset, each.leader_epoch, each.metadata.value_or("null")));
    }
  }
  return error_name(response.error) + " " + sorted_list(answers);
}

BrokerId another_than(BrokerId broker) { return broker == one ? two : one; }

Transactor::Transactor(Interview& interview, std::string transactional_id)
    : kafka(interview), id(std::move(transactional_id)) {
  find_coordinator();
}

void Transactor::find_coordinator() {
  coordinator =
      await_coordinator(kafka, {id, CoordinatorKind::transaction}, [this](BrokerId broker) {
        return kafka.ask(broker, DescribeTransactionsRequest{{id}}).transactions.at(0).error;
      });
}

std::string Transactor::take(const auto& response) {
  if (response.error != ErrorCode::none) return error_name(response.error);
  const bool same = std::exchange(producer_id, response.producer_id) == response.producer_id;
  epoch = response.producer_epoch;
  return fmt::format("{} id, epoch {}", same ? "the same" : "a new", epoch);
}

std::string Transactor::init(std::int32_t timeout_ms) {
  InitProducerIdResponse response;
  kafka.await("the broker has producer ids", [&] {
    response = kafka.ask(coordinator, InitProducerIdRequest{id, timeout_ms});
    return response.error != ErrorCode::coordinator_load_in_progress;
  });
  return take(response);
}

std::string Transactor::bump(Version version) {
  return take(
      kafka.ask(coordinator, InitProducerIdRequest{id, 600'000, producer_id, epoch}, version));
}

std::string Transactor::add(const std::vector<TopicPartition>& partitions, Version version) const {
  const AddPartitionsToTxnRequest request{id, producer_id, epoch, by_topic(partitions)};
  return text(kafka.ask(coordinator, request, version).topics);
}

std::string Transactor::add_offsets(const std::string& group, Version version) const {
  const AddOffsetsToTxnRequest request{id, producer_id, epoch, group};
  return error_name(kafka.ask(coordinator, request, version).error);
}

std::string Transactor::end(bool commit, Version version) const {
  return error_name(
      kafka.ask(coordinator, EndTxnRequest{id, producer_id, epoch, commit}, version).error);
}

std::string Transactor::end_v2(bool commit) {
  return take(kafka.ask(coordinator, EndTxnRequest{id, producer_id, epoch, commit}, 5));
}

ProduceRequest Transactor::write_request(const TopicPartition& partition, std::string_view letters,
                                         std::int32_t sequence) const {
  ProduceRequest request =
      produce_request(partition, batch_of(letters, {producer_id, epoch, Sequence(sequence), true},
                                          {}, kafka.subject().clock().wall_time()));
  request.transactional_id = id;
  return request;
}

std::string Transactor::write(const TopicPartition& partition, std::string_view letters,
                              std::int32_t sequence) const {
  return text(kafka.try_ask(one, write_request(partition, letters, sequence), v2 ? 12 : 7));
}

std::string Transactor::describe() const {
  const auto entry = kafka.ask(coordinator, DescribeTransactionsRequest{{id}}).transactions.at(0);
  if (entry.error != ErrorCode::none) return error_name(entry.error);
  std::multiset<std::string> partitions;
  for (const TopicPartition& each : flatten(entry.topics)) {
    partitions.insert(fmt::format("{}", each));
  }
  return fmt::format("{} epoch {} timeout {} {} {}", entry.state, entry.producer_epoch,
                     entry.timeout_ms, entry.started < 0 ? "unstarted" : "started",
                     sorted_list(partitions));
}

void Transactor::await_state(const std::string& state) const {
  kafka.await("the transaction's state has changed", [&] { return describe().starts_with(state); });
}

void Transactor::finish(bool commit) const {
  REQUIRE(end(commit) == "NONE");
  await_state("Complete");
}

GroupProbe::GroupProbe(Interview& interview, std::string group_id, TopicPartition read)
    : kafka(interview), id(std::move(group_id)), partition(std::move(read)) {
  find_coordinator();
}

void GroupProbe::find_coordinator() {
  coordinator = await_coordinator(kafka, {id}, [this](BrokerId broker) {
    return kafka.ask(broker, OffsetFetchRequest{id}).error;
  });
}

OffsetCommitRequest GroupProbe::commit_request(std::int64_t offset, const std::string& member,
                                               std::int32_t generation) const {
  return {
      id, Generation(generation), member, {{partition.topic, {{partition.index, Offset(offset)}}}}};
}

std::string GroupProbe::commit(std::int64_t offset, const std::string& member,
                               std::int32_t generation) const {
  return text(kafka.ask(coordinator, commit_request(offset, member, generation), 7).topics);
}

std::string GroupProbe::commit_in(const Transactor& transaction, std::int64_t offset,
                                  const std::string& member, std::int32_t generation) const {
  const TxnOffsetCommitRequest request{transaction.id,
                                       id,
                                       transaction.producer_id,
                                       transaction.epoch,
                                       Generation(generation),
                                       member,
                                       {{partition.topic, {{partition.index, Offset(offset)}}}}};
  return text(kafka.ask(coordinator, request, transaction.v2 ? 5 : 3).topics);
}

std::string GroupProbe::committed(bool require_stable, Version version) const {
  const PartitionList wanted{{partition.topic, {partition.index}}};
  return text(kafka.ask(coordinator, OffsetFetchRequest{id, wanted, require_stable}, version));
}

std::string GroupProbe::describe() const {
  const auto group = kafka.ask(coordinator, DescribeGroupsRequest{{id}}, 5).groups.at(0);
  if (group.error != ErrorCode::none) return error_name(group.error);
  std::multiset<std::string> members;
  for (const auto& member : group.members) {
    members.insert(fmt::format("({} \"{}\" \"{}\")", member.client_id, member.metadata.bytes,
                               member.assignment.bytes));
  }
  return fmt::format("{} \"{}\" \"{}\" {}", group.state, group.protocol_type, group.protocol_name,
                     sorted_list(members));
}

void GroupProbe::await_state(const std::string& state) const {
  kafka.await("the group's state has changed", [&] { return describe().starts_with(state); });
}

std::string GroupProbe::remove() const {
  return error_name(kafka.ask(coordinator, DeleteGroupsRequest{{id}}).groups.at(0).error);
}

MemberProbe::MemberProbe(const GroupProbe& of, std::string letter, std::int32_t session_ms,
                         std::int32_t rebalance_ms)
    : group(of),
      name(std::move(letter)),
      request{of.id, session_ms, rebalance_ms, "", "probe", {{"range", {name}}}},
      line(of.kafka.connect(of.coordinator)) {}

void MemberProbe::send_join() {
  if (id().empty() && !request.group_instance_id) {
    const JoinGroupResponse invitation = group.kafka.ask(group.coordinator, request);
    REQUIRE(error_name(invitation.error) == "MEMBER_ID_REQUIRED");
    request.member_id = invitation.member_id;
  }
  line.send(request);
}

std::string MemberProbe::joined() {
  const JoinGroupResponse response = line.receive<JoinGroupRequest>().value();
  if (response.error != ErrorCode::none) return error_name(response.error);
  generation = response.generation.value;
  request.member_id = response.member_id;
  std::multiset<std::string> members;
  for (const auto& member : response.members) members.insert(member.metadata.bytes);
  return fmt::format("generation {} {} as {} {}{}", generation, response.protocol_name.value(),
                     response.leader == id() ? "leader" : "follower", sorted_list(members),
                     response.skip_assignment ? ", skip the assignment" : "");
}

std::string MemberProbe::join() {
  send_join();
  return joined();
}

void MemberProbe::send_sync(const std::vector<const MemberProbe*>& assigned) {
  SyncGroupRequest sync{group.id, Generation(generation), id(), {}, request.group_instance_id};
  for (const MemberProbe* member : assigned) {
    sync.assignments.push_back({member->id(), {"for " + member->name}});
  }
  line.send(sync, 4);  // The next version also names the protocol.
}

std::string MemberProbe::synced() {
  const SyncGroupResponse response = line.receive<SyncGroupRequest>(4).value();
  return fmt::format("{} \"{}\"", response.error, response.assignment.bytes);
}

std::string MemberProbe::sync(const std::vector<const MemberProbe*>& assigned) {
  send_sync(assigned);
  return synced();
}

std::string MemberProbe::heartbeat(std::optional<std::int32_t> claimed) const {
  const HeartbeatRequest beat{group.id, Generation(claimed.value_or(generation)), id(),
                              request.group_instance_id};
  return error_name(group.kafka.ask(group.coordinator, beat).error);
}

std::string MemberProbe::leave(Version version) const {
  const LeaveGroupRequest leave{group.id, id(), {{id(), request.group_instance_id}}};
  const LeaveGroupResponse response = group.kafka.ask(group.coordinator, leave, version);
  std::string answer = error_name(response.error);
  for (const auto& member : response.members) answer += ", member " + error_name(member.error);
  return answer;
}

}  // namespace minikafka::differential
