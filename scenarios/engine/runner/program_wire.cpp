#include "scenarios/engine/runner/program_wire.h"

#include "common/protocol/fetch.h"
#include "common/protocol/groups.h"
#include "common/records/record.h"
#include "scenarios/engine/runner/program_events.h"

namespace minikafka {
namespace {

template <class Request>
std::optional<Request> request_as(const FrameInfo& frame) {
  if (frame.api_key != Request::api.key) return std::nullopt;
  return parse_request<Request>(frame.frame, frame.version);
}

template <class Request>
std::optional<typename Request::Response> response_to(const FrameInfo& frame) {
  if (frame.api_key != Request::api.key) return std::nullopt;
  return parse_response<Request>(frame.frame, frame.version);
}

}  // namespace

ProgramWire::ProgramWire(Stage& stage, ClientHistory& history, EventSink& sink,
                         ProgramHabits& habits, std::string input)
    : clock_(stage.clock()),
      faults_(stage.faults()),
      history_(history),
      events_(program_name, &sink),
      habits_(habits),
      input_(std::move(input)),
      record_(clock_, history, &sink) {
  record_.most_told_each_second = 1000;
  faults_.listener = this;
}

void ProgramWire::note_new_instance() {
  before_instance_ = newest_connection_;
  is_fetching = false;
}

WireListener::ConnectionId ProgramWire::opened(NodeName& caller) {
  if (caller != program_name && !record_.is_outside(caller)) return 0;
  caller = program_name;
  habits_.connects = true;
  return newest_connection_ = record_.open(caller);
}

void ProgramWire::arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  before_frame();
  record_.arrived(id, frame, correlation_id);
  frame.direction == Direction::request ? on_request({id, correlation_id}, frame)
                                        : on_response({id, correlation_id}, frame);
}

void ProgramWire::delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) {
  record_.delivered(id, frame, correlation_id);
  on_fetched(id, frame);
}

void ProgramWire::on_request(Call call, const FrameInfo& frame) {
  if (const auto produce = request_as<ProduceRequest>(frame)) {
    on_produce(*produce);
  } else if (const auto fetch = request_as<FetchRequest>(frame)) {
    const auto topic =
        std::ranges::find(fetch->topics, input_, &Topic<FetchRequest::Partition>::name);
    if (topic == fetch->topics.end()) return;
    for (const auto& partition : topic->partitions) {
      asked_for_[{call.first, partition.index}] = partition.fetch_offset;
    }
    habits_.read_committed = fetch->isolation == Isolation::read_committed;
    is_fetching = is_fetching || call.first > before_instance_;
  } else if (const auto join = request_as<JoinGroupRequest>(frame)) {
    habits_.joins_group = true;
    joining_[call] = group = join->group_id;
    last_busy = clock_.now();
    ++joins;
  } else if (const auto init = request_as<InitProducerIdRequest>(frame)) {
    transactional_id = init->transactional_id.value_or(transactional_id);
  } else if (const auto pending = request_as<TxnOffsetCommitRequest>(frame)) {
    habits_.offsets_in_transactions = true;
    group = pending->group_id;
  } else if (const auto commit = request_as<OffsetCommitRequest>(frame)) {
    habits_.commits_offsets = true;
    group = commit->group_id;
    const std::vector<PartitionPosition> offsets = offsets_in(*commit);
    on_commit(call, frame, &offsets);
  } else if (const auto end = request_as<EndTxnRequest>(frame)) {
    habits_.transactions = true;
    if (end->commit) on_commit(call, frame, nullptr);
  }
}

void ProgramWire::on_produce(const ProduceRequest& request) {
  last_busy = clock_.now();
  if (!habits_.acks || habits_.acks == Acks::all || request.acks == Acks::none) {
    habits_.acks = request.acks;
  }
  habits_.transactions = habits_.transactions || request.transactional_id;
  for (const auto& topic : request.topics) {
    for (const auto& partition : topic.partitions) {
      BytesView bytes = partition.records.bytes;
      if (const auto batch = take_batch(bytes)) habits_.idempotent = batch->producer_id().known();
    }
  }
}

// Some clients commit the same offsets every few seconds. So a commit of offsets counts only if it
// is past a record. `offsets` is null for the end of a transaction.
void ProgramWire::on_commit(Call call, const FrameInfo& frame,
                            const std::vector<PartitionPosition>* offsets) {
  const auto covers = [&](const std::pair<const std::string, PartitionPosition>& record) {
    return offsets == nullptr || std::ranges::any_of(*offsets, [&](const PartitionPosition& next) {
             return next.partition == record.second.partition && next.offset > record.second.offset;
           });
  };
  if (!input_.empty() && std::ranges::none_of(fetched_, covers)) return;
  const auto wanted = point ? fetched_.find(point->label) : fetched_.end();
  commits_[call] = point && (point->label.empty() || input_.empty() ||
                             (wanted != fetched_.end() && covers(*wanted)));
  if (commits_[call]) reach(Point::committing, frame);
}

void ProgramWire::on_response(Call call, const FrameInfo& frame) {
  if (const auto joined = joining_.extract(call)) {
    const std::string id =
        response_to<JoinGroupRequest>(frame).value_or(JoinGroupResponse{}).member_id;
    if (!id.empty()) members[joined.mapped()].insert(id);
  }
  const auto commit = commits_.extract(call);
  if (!commit) return;
  const auto stored = response_to<OffsetCommitRequest>(frame);
  const auto ended = response_to<EndTxnRequest>(frame);
  if ((stored && error_in(*stored) == ErrorCode::none) ||
      (ended && ended->error == ErrorCode::none)) {
    has_committed = true;
    if (commit.mapped()) reach(Point::committed, frame);
  }
}

void ProgramWire::on_fetched(ConnectionId id, const FrameInfo& frame) {
  const FetchResponse response = response_to<FetchRequest>(frame).value_or(FetchResponse{});
  for (const auto& topic : response.topics) {
    if (topic.name != input_) continue;
    for (const auto& partition : topic.partitions) {
      ProgramFetched fetched{{topic.name, partition.index}, {}, frame.from};
      for (const Batch batch : split_batches(partition.records.bytes)) {
        if (batch.is_control()) continue;
        RecordReader reader(batch);
        while (const RecordView* record = reader.next()) {
          if (record->offset < asked_for_[{id, partition.index}]) continue;
          if (fetched.values.empty()) fetched.from = record->offset;
          fetched.to = record->offset + 1;
          fetched.values.push_back(labels_of(*record, history_.find_labels).front());
          fetched_[fetched.values.back()] = {fetched.partition, record->offset};
          history_.read[program_name].records.add({record->offset, {}, fetched.values.back()});
        }
      }
      if (fetched.values.empty()) continue;
      last_busy = clock_.now();
      events_.emit(fetched);
      if (point && (point->label.empty() || contains(fetched.values, point->label))) {
        reach(Point::read, frame);
      }
    }
  }
}

void ProgramWire::reach(Point reached, const FrameInfo& frame) {
  if (!point || point->point != reached) return;
  on_point();
  point.reset();
  if (reached == Point::read) return;
  faults_.arm({.action = MessageFault::Action::drop,
               .api_key = frame.api_key,
               .direction = frame.direction,
               .from = frame.from,
               .to = frame.to,
               .text = "the frame at the point " + point_word(reached)});
}

}  // namespace minikafka
