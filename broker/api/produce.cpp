// produce.cpp: the three meanings of "done".
//
// The leader appends a batch in the same way under every acks level. They differ only in when the
// producer is answered: never, after the append, or once the high watermark has passed the batch.
//
//   (1) serve         If the batches are in a transaction, ask its coordinator first (verifier.h).
//   (2) append        Check each partition's batch, and write it to that partition's log.
//   (3) decide_acks   Answer once each batch has what acks asks for, or has failed.
//
// If the broker dies between (2) and (3), the batch may be stored, and the producer is not told.
//
// In Kafka: KafkaApis.handleProduceRequest, DelayedProduce.
// Lessons:  fire-and-forget, leader-crash, failed-but-stored.
#include "broker/api/handlers.h"
#include "broker/base/topic_name.h"
#include "broker/partition/batch_check.h"
#include "broker/partition/partition_events.h"

namespace minikafka {
namespace {

// One partition's share of a request.
struct Write {
  TopicPartition partition;
  ErrorCode error = ErrorCode::none;
  Written written;
  Offset log_start;
  bool waiting = false;
  BatchCheck refusal;
};

// One request. A step that has to wait leaves a copy of this in its callback.
class ProduceHandler {
 public:
  ProduceHandler(BrokerParts& broker, Reply<ProduceRequest> reply)
      : broker_(broker), reply_(std::move(reply)) {}

  void serve(ProduceRequest request) const;

 private:
  void append_and_answer(ProduceRequest& request, const Verifier::Refusals& unverified) const;
  [[nodiscard]] Write append(const TopicPartition& partition, Bytes batch, Acks acks,
                             const Verifier::Refusals& unverified) const;
  [[nodiscard]] bool decide_acks(std::vector<Write>& writes, bool expired) const;
  [[nodiscard]] Decision<std::optional<ErrorCode>> answer_for(const Write& write,
                                                              bool expired) const;
  [[nodiscard]] static ProduceResponse response_for(const std::vector<Write>& writes);

  BrokerParts& broker_;
  Reply<ProduceRequest> reply_;
};

// (1) A transaction's batch is appended only once its coordinator has confirmed that it knows of
// this partition. Otherwise no marker would ever follow it.
void ProduceHandler::serve(ProduceRequest request) const {
  Verifier::FirstSequences transactional;
  std::set<ProducerIdAndEpoch> writers;
  for (const auto& topic : request.topics) {
    for (const ProduceRequest::Partition& entry : topic.partitions) {
      BytesView bytes = entry.records.bytes;
      const std::optional<Batch> batch = take_batch(bytes);
      if (!batch || !batch->is_transactional()) continue;
      transactional[{topic.name, entry.index}] = batch->first_sequence();
      writers.insert({batch->producer_id(), batch->producer_epoch()});
    }
  }
  if (transactional.empty()) return append_and_answer(request, {});

  if (!request.transactional_id || writers.size() > 1) {
    const ErrorCode error = request.transactional_id
                                ? ErrorCode::invalid_producer_id_mapping
                                : ErrorCode::transactional_id_authorization_failed;
    Verifier::Refusals refusals;
    for (const auto& [partition, sequence] : transactional) refusals[partition] = error;
    return append_and_answer(request, refusals);
  }
  const auto held = std::make_shared<ProduceRequest>(std::move(request));
  const Verifier::Writer writer{*held->transactional_id, *writers.begin(),
                                reply_.version() >= ProduceRequest::first_abortable,
                                reply_.version() >= ProduceRequest::first_under_v2};
  broker_.coordinators.verifier.verify(
      writer, transactional,
      [*this, held](const Verifier::Refusals& refusals) { append_and_answer(*held, refusals); });
}

void ProduceHandler::append_and_answer(ProduceRequest& request,
                                       const Verifier::Refusals& unverified) const {
  std::vector<Write> writes;
  std::vector<TopicPartition> waiting;
  for (auto& topic : request.topics) {
    for (ProduceRequest::Partition& entry : topic.partitions) {
      writes.push_back(append({topic.name, entry.index}, std::move(entry.records.bytes),
                              request.acks, unverified));
      if (writes.back().waiting) waiting.push_back(writes.back().partition);
    }
  }

  if (request.acks == Acks::none) {
    // Closing the connection is the only way to tell this producer that something is wrong.
    const auto failed = [](const Write& write) { return write.error != ErrorCode::none; };
    return std::ranges::any_of(writes, failed) ? reply_.hang_up() : reply_.skip();
  }

  // (3) Under acks=1 nothing is waiting, so the first attempt answers.
  broker_.purgatory.park(waiting, std::chrono::milliseconds(request.timeout_ms),
                         [*this, writes = std::move(writes)](bool expired) mutable {
                           if (!decide_acks(writes, expired)) return false;
                           reply_(response_for(writes));
                           return true;
                         });
}

// (2) The order of the checks decides which error a client gets.
Write ProduceHandler::append(const TopicPartition& partition, Bytes batch, Acks acks,
                             const Verifier::Refusals& unverified) const {
  const auto refuse = [&](ErrorCode error,
                          std::source_location where = std::source_location::current()) {
    Events& events = broker_.events;
    events.emit(AppendRefused{partition, events.keep(batch), error}, where);
    return Write{partition, error};
  };
  const Result<Replica*> leader = broker_.replicas.find_leader(partition);
  if (leader.error() == ErrorCode::unknown_topic_or_partition) return refuse(leader.error());
  const ErrorCode framing = check_framing(batch, reply_.version());
  if (framing != ErrorCode::none) return refuse(framing);
  if (acks != Acks::none && acks != Acks::leader && acks != Acks::all) {
    return refuse(ErrorCode::invalid_required_acks);
  }
  if (is_internal_topic(partition.topic)) return refuse(ErrorCode::invalid_topic_exception);
  if (!leader) return refuse(leader.error());
  if (const auto found = unverified.find(partition); found != unverified.end()) {
    // A coordinator that is busy or away is reported with an error that all producers retry.
    const bool understood = found->second == ErrorCode::concurrent_transactions &&
                            reply_.version() >= ProduceRequest::first_under_v2;
    return refuse(is_retriable(found->second) && !understood ? ErrorCode::not_enough_replicas
                                                             : found->second);
  }
  if (broker_.disk_failure.has_happened()) return refuse(ErrorCode::kafka_storage_error);

  try {
    const auto [refusal, written] = (*leader)->leadership()->append(std::move(batch), acks);
    if (refusal.error != ErrorCode::none) {
      return {.partition = partition, .error = refusal.error, .refusal = refusal};
    }
    return {partition, ErrorCode::none, written, (*leader)->log().start_offset(),
            acks == Acks::all};
  } catch (const DiskError& failure) {
    broker_.disk_failure.stop_broker_soon(failure);
    return {partition, ErrorCode::kafka_storage_error};
  }
}

// (3) Returns whether every write has its answer.
bool ProduceHandler::decide_acks(std::vector<Write>& writes, bool expired) const {
  for (Write& write : writes) {
    if (!write.waiting) continue;
    const auto answer = answer_for(write, expired);
    if (!answer.value) continue;
    write.waiting = false;
    write.error = *answer.value;
    broker_.events.emit(AckDecided{write.partition, write.written.base_offset,
                                   write.written.end_offset, write.error},
                        answer.where);
  }
  return std::ranges::none_of(writes, &Write::waiting);
}

// None of these errors takes the batch out of the log, and it may yet be committed.
Decision<std::optional<ErrorCode>> ProduceHandler::answer_for(const Write& write,
                                                              bool expired) const {
  const Result<Replica*> leader = broker_.replicas.find_leader(write.partition);
  if (!leader) return std::optional(leader.error());
  const auto answer = (*leader)->leadership()->answer_for(write.written);
  if (!answer.value && expired) return std::optional(ErrorCode::request_timed_out);
  return answer;
}

ProduceResponse ProduceHandler::response_for(const std::vector<Write>& writes) {
  ProduceResponse response;
  for (const Write& write : writes) {
    const std::string& reason = write.refusal.reason;
    add_partition(response.topics, write.partition.topic,
                  {.index = write.partition.index,
                   .error = write.error,
                   .base_offset = write.written.base_offset,
                   .log_append_time = write.written.append_time,
                   .log_start_offset = write.log_start,
                   .record_errors = write.refusal.records,
                   .error_message = reason.empty() ? NullableString() : reason});
  }
  return response;
}

void serve_produce(BrokerParts& broker, ProduceRequest request,
                   const Reply<ProduceRequest>& reply) {
  ProduceHandler(broker, reply).serve(std::move(request));
}

}  // namespace

void route_produce_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_produce);
}

}  // namespace minikafka
