#include "scenarios/engine/runner/program_wire.h"

#include "client/consumer/aborted_filter.h"
#include "scenarios/engine/runner/program_events.h"

namespace minikafka {

template <class Request>
void ProgramWire::listen(auto hear) {
  tap.listen<Request>([hear](const Tap::Call<Request>& call) {
    if (const std::optional<Request> request = call.request()) hear(*request, call);
  });
}

ProgramWire::ProgramWire(Ledger& ledger, EventSink& sink, SeenSettings& seen, std::string input)
    : tap(ledger.observer.stage().faults(),
          [this](NodeName& caller) {
            if (caller != program_name && !is_outside(caller, ledger_)) return false;
            caller = program_name;
            return seen_.connects = true;
          }),
      stage_(ledger.observer.stage()),
      ledger_(ledger),
      events_(program_name, &sink),
      seen_(seen),
      input_(std::move(input)),
      sends_(tap, ledger, &sink) {
  sends_.most_told_each_second = 1000;
  listen<ProduceRequest>([this](auto& request, auto&) { on_produce(request); });
  listen<FetchRequest>([this](auto& request, auto& call) { on_fetch(request, call); });
  listen<JoinGroupRequest>([this](auto& request, auto& call) { on_join(request, call); });
  listen<InitProducerIdRequest>([this](auto& request, auto&) {
    transactional_id = request.transactional_id.value_or(transactional_id);
  });
  listen<TxnOffsetCommitRequest>([this](auto& request, auto&) {
    seen_.offsets_in_transactions = true;
    group = request.group_id;
  });
  listen<OffsetCommitRequest>([this](auto& request, auto& call) {
    seen_.commits_offsets = true;
    group = request.group_id;
    const std::vector<PartitionPosition> offsets = offsets_in(request);
    on_commit(call, &offsets);
  });
  listen<EndTxnRequest>([this](auto& request, auto& call) {
    seen_.transactions = true;
    if (request.commit) on_commit(call, nullptr);
  });
}

void ProgramWire::note_new_instance() {
  before_instance_ = tap.newest_connection();
  is_fetching = false;
}

bool ProgramWire::reach(Point reached) {
  if (!point || point->point != reached) return false;
  on_point();
  point.reset();
  return true;
}

// Some clients commit the same offsets every few seconds. So a commit of offsets counts only if it
// is past a record. `offsets` is null for the end of a transaction.
template <class Request>
void ProgramWire::on_commit(const Tap::Call<Request>& call,
                            const std::vector<PartitionPosition>* offsets) {
  const auto covers = [&](const std::pair<const std::string, PartitionPosition>& record) {
    return offsets == nullptr || std::ranges::any_of(*offsets, [&](const PartitionPosition& next) {
             return next.partition == record.second.partition && next.offset > record.second.offset;
           });
  };
  if (!input_.empty() && std::ranges::none_of(fetched_, covers)) return;
  const auto wanted = point ? fetched_.find(point->label) : fetched_.end();
  const bool is_wanted = point && (point->label.empty() || input_.empty() ||
                                   (wanted != fetched_.end() && covers(*wanted)));
  const auto lose_frame_at = [=, this, broker = call.frame.to](Point here) {
    if (!is_wanted || !reach(here)) return;
    const bool request = here == Point::committing;
    stage_.faults().arm({.api_key = Request::api.key,
                         .direction = request ? Direction::request : Direction::response,
                         .from = request ? program_name : broker,
                         .to = request ? broker : program_name,
                         .text = "the frame at the point " + point_word(here)});
  };
  lose_frame_at(Point::committing);
  call.when_answered([=, this](const auto& answer) {
    if (error_of(answer) != ErrorCode::none) return;
    has_committed = true;
    lose_frame_at(Point::committed);
  });
}

void ProgramWire::on_produce(const ProduceRequest& request) {
  last_busy = stage_.clock().now();
  if (!seen_.acks || seen_.acks == Acks::all || request.acks == Acks::none) {
    seen_.acks = request.acks;
  }
  seen_.transactions = seen_.transactions || request.transactional_id;
  for_each_batch(request, [this](const TopicPartition&, Batch batch) {
    seen_.idempotent = batch.producer_id().known();
  });
}

void ProgramWire::on_fetch(const FetchRequest& request, const Tap::Call<FetchRequest>& call) {
  const auto topic =
      std::ranges::find(request.topics, input_, &Topic<FetchRequest::Partition>::name);
  if (topic == request.topics.end()) return;
  seen_.read_committed = request.isolation == Isolation::read_committed;
  is_fetching = is_fetching || call.connection > before_instance_;
  call.when_told([this, asked = topic->partitions, broker = call.frame.to](const auto& answer) {
    for (const FetchRequest::Partition& partition : asked) {
      on_fetched(entry_for(answer, {input_, partition.index}), partition.fetch_offset, broker);
    }
  });
}

// A response has whole batches, so it may begin before the offset that was asked for.
void ProgramWire::on_fetched(const FetchResponse::Partition& answer, Offset asked_for,
                             const NodeName& broker) {
  ProgramFetched fetched{{input_, answer.index}, {}, broker};
  AbortedFilter aborted(
      answer.aborted_transactions.value_or(std::vector<AbortedFilter::Aborted>()));
  for (const Batch batch : split_batches(answer.records.bytes)) {
    if (aborted.hides(batch) || batch.is_control()) continue;
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      if (record->offset < asked_for) continue;
      if (fetched.values.empty()) fetched.from = record->offset;
      fetched.to = record->offset + 1;
      fetched.values.push_back(ledger_.labels_in(*record).front());
      fetched_[fetched.values.back()] = {fetched.partition, record->offset};
      ledger_.note_read(program_name, *record);
    }
  }
  if (fetched.values.empty()) return;
  last_busy = stage_.clock().now();
  events_.emit(fetched);
  if (point && (point->label.empty() || contains(fetched.values, point->label))) {
    (void)reach(Point::read);
  }
}

void ProgramWire::on_join(const JoinGroupRequest& request,
                          const Tap::Call<JoinGroupRequest>& call) {
  seen_.joins_group = true;
  group = request.group_id;
  last_busy = stage_.clock().now();
  ++joins;
  call.when_answered([this, joined = group](const auto& answer) {
    if (answer && !answer->member_id.empty()) members[joined].insert(answer->member_id);
  });
}

}  // namespace minikafka
