#include "scenarios/engine/runner/program_wire.h"

namespace minikafka {
namespace {

ProgramAdmitted admission(const JoinGroupResponse& answer, const std::string& group) {
  return {fmt::format("joins generation {} of group {}", answer.generation, group)};
}

ProgramAdmitted admission(const ConsumerGroupHeartbeatResponse& answer, const std::string& group) {
  return {fmt::format("joins group {}, with member epoch {}", group, answer.member_epoch)};
}

}  // namespace

bool ProgramWire::is_program(NodeName& caller) {
  if (caller != program_name && !is_outside(caller, run_.ledger)) return false;
  caller = program_name;
  owners_[tap.newest_connection() + 1] = only_instance();
  return seen_.connects = true;
}

ProgramWire::ProgramWire(RunContext& run, Texts inputs)
    : tap(run.stage.faults(), std::bind_front(&ProgramWire::is_program, this)),
      run_(run),
      inputs_(std::move(inputs)) {
  sends_.most_told_each_second = 1000;
  tap.read<ProduceRequest>([this](auto& request, auto&) { on_produce(request); });
  tap.read<FetchRequest>([this](auto& request, auto& call) { on_fetch(request, call); });
  tap.read<JoinGroupRequest>([this](auto& request, auto& call) { on_join(request, call); });
  tap.read<ListOffsetsRequest>([this](auto& request, auto&) {
    for (const auto& topic : request.topics) {
      seen_.starts_at_earliest |=
          any_has(topic.partitions, &ListOffsetsRequest::Partition::timestamp,
                  ListOffsetsRequest::earliest);
    }
  });
  tap.read<ConsumerGroupHeartbeatRequest>([this](auto& request, auto& call) {
    if (request.member_epoch == joining_epoch) on_join(request, call);
  });
  tap.read<InitProducerIdRequest>([this](auto& request, auto& call) {
    if (!request.transactional_id) return;
    transactional_id = *request.transactional_id;
    call.when_told([this](const auto& answer) {
      if (error_of(answer) != ErrorCode::none) return;
      events_.emit(ProgramAdmitted{fmt::format("has the transactional.id {}, with epoch {}",
                                               transactional_id, answer->producer_epoch)});
    });
  });
  tap.read<TxnOffsetCommitRequest>(
      [this](auto& request, auto& call) { on_offsets(request, call); });
  tap.read<OffsetCommitRequest>([this](auto& request, auto& call) { on_offsets(request, call); });
  tap.read<EndTxnRequest>([this](auto& request, auto& call) {
    seen_.transactions = true;
    seen_.aborts |= !request.commit;
    request.commit ? pending_.clear() : unpassed_.merge(pending_);
    if (!request.commit || (!inputs_.empty() && fetched_.empty())) return;
    on_commit(call, inputs_.empty() || (point && fetched_.contains(point->label)));
  });
}

void ProgramWire::record(Event event) {
  if (event.node == program_name) event.node = instance_name(owners_[tap.current]);
  run_.story.record(std::move(event));
}

void ProgramWire::note_new_instance() {
  before_instance_ = tap.newest_connection();
  fetching.clear();
}

void ProgramWire::await(const action::FaultAtPoint& fault, Task then) {
  point = fault;
  on_point_ = std::move(then);
  held_up_.clear();
}

bool ProgramWire::reach(Point reached) {
  if (!point || point->point != reached) return false;
  point.reset();
  on_point_();
  return true;
}

// Some clients commit the same offsets every few seconds. So a commit of offsets counts only if it
// is past a record.
template <class Request>
void ProgramWire::on_offsets(const Request& request, const Tap::Call<Request>& call) {
  static constexpr bool pending = std::same_as<Request, TxnOffsetCommitRequest>;
  seen_.commits_offsets |= !pending;
  seen_.offsets_in_transactions |= pending;
  if (pending) seen_.names_generation = request.generation.known();
  group = request.group_id;
  const std::vector<PartitionPosition> offsets = offsets_in(request);
  const auto is_passed = [&](const auto& fetched) {
    const auto* next = find_by(offsets, &PartitionPosition::partition, fetched.second.partition);
    return next != nullptr && fetched.second.offset < next->offset;
  };
  if (std::ranges::none_of(fetched_, is_passed)) return;
  call.when_answered([this, offsets, generation = request.generation](const auto& answer) {
    if (error_of(answer) != ErrorCode::none) return;
    Labels first;
    for (const auto& [partition, next] : offsets) {
      const auto from = unpassed_.lower_bound({partition, Offset()});
      const auto to = unpassed_.lower_bound({partition, std::max(next, Offset())});
      for (auto each = from; each != to; ++each) first.push_back(each->second);
      if (pending) pending_.insert(from, to);
      unpassed_.erase(from, to);
    }
    const std::string how =
        (generation.known() ? fmt::format(", in generation {}", generation) : "") +
        (pending ? ", pending until its transaction ends" : "");
    if (!first.empty()) events_.emit(Noted<>{"commits past " + name_values(first) + how, first});
    const auto is_held_up = [&](const std::string& label) { return held_up_.contains(label); };
    if (!pending && std::ranges::any_of(first, is_held_up)) reach(Point::ahead);
  });
  if (pending) return;
  const auto wanted = point ? fetched_.find(point->label) : fetched_.end();
  on_commit(call, wanted != fetched_.end() && is_passed(*wanted));
}

template <class Request>
void ProgramWire::on_commit(const Tap::Call<Request>& call, bool covers_label) {
  const bool is_wanted = point && (point->label.empty() || covers_label);
  const auto lose_frame_at = [=, this, broker = call.frame.to](Point here) {
    if (!is_wanted || !reach(here)) return;
    const bool request = here == Point::committing;
    run_.stage.faults().arm({.api_key = Request::api.key,
                             .direction = request ? Direction::request : Direction::response,
                             .from = request ? program_name : broker,
                             .to = request ? broker : program_name,
                             .text = "the frame at the point " + enum_word(here)});
  };
  lose_frame_at(Point::committing);
  call.when_answered([=, this](const auto& answer) {
    if (error_of(answer) != ErrorCode::none) return;
    has_committed = true;
    lose_frame_at(Point::committed);
  });
}

void ProgramWire::on_produce(const ProduceRequest& request) {
  last_busy = run_.stage.clock().now();
  if (!seen_.acks || seen_.acks == Acks::all || request.acks == Acks::none) {
    seen_.acks = request.acks;
  }
  seen_.transactions = seen_.transactions || request.transactional_id;
  for_each_batch(request, [this](const TopicPartition&, Batch batch) {
    seen_.idempotent = batch.producer_id().known();
  });
}

void ProgramWire::on_fetch(const FetchRequest& request, const Tap::Call<FetchRequest>& call) {
  for (const auto& topic : request.topics) {
    if (!contains(inputs_, topic.name)) continue;
    seen_.read_committed = request.isolation == Isolation::read_committed;
    if (fetching.empty()) first_fetch = run_.stage.clock().now();
    for (const FetchRequest::Partition& asked : topic.partitions) {
      if (call.connection > before_instance_) fetching.insert({topic.name, asked.index});
      call.when_told([this, name = topic.name, asked, broker = call.frame.to](const auto& answer) {
        on_fetched(name, entry_for(answer, {name, asked.index}), asked.fetch_offset, broker);
      });
    }
  }
}

// A response has whole batches, so it may begin before the offset that was asked for.
void ProgramWire::on_fetched(const std::string& topic, const FetchResponse::Partition& answer,
                             Offset asked_for, const NodeName& broker) {
  ProgramFetched fetched{{topic, answer.index}, {}, broker};
  AbortedFilter aborted(
      answer.aborted_transactions.value_or(std::vector<AbortedFilter::Aborted>()));
  for (const Batch batch : split_batches(answer.records.bytes)) {
    if (aborted.hides(batch) || batch.is_control()) continue;
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      if (record->offset < asked_for) continue;
      if (fetched.values.empty()) fetched.from = record->offset;
      fetched.to = record->offset + 1;
      const std::string& label =
          fetched.values.emplace_back(run_.ledger.labels_in(*record).front());
      if (!fetched_.contains(label)) {
        held_up_.insert(label);
        unpassed_.insert({{fetched.partition, record->offset}, label});
      }
      fetched_[label] = {fetched.partition, record->offset};
      run_.ledger.note_read(program_name, *record);
    }
  }
  if (fetched.values.empty()) return;
  last_busy = run_.stage.clock().now();
  events_.emit(fetched);
  if (point && (point->label.empty() || contains(fetched.values, point->label))) reach(Point::read);
}

void ProgramWire::on_join(const auto& request, const auto& call) {
  seen_.joins_group = true;
  group = request.group_id;
  last_busy = run_.stage.clock().now();
  ++joins;
  call.when_answered([this, joined = group](const auto& answer) {
    const NullableString id = answer ? NullableString(answer->member_id) : std::nullopt;
    if (id && !id->empty()) members.emplace(joined, *id);
    if (error_of(answer) == ErrorCode::none) events_.emit(admission(*answer, joined));
  });
}

}  // namespace minikafka
