// produce.cpp: the three meanings of "done".
//
// The leader appends a batch in the same way under every acks level. They differ only in when the
// producer is answered: never, after the append, or once the high watermark has passed the batch.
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

Write append(BrokerParts& broker, const TopicPartition& partition, Bytes batch, Acks acks,
             Version version, const Verifier::Refusals& unverified) {
  const auto refuse = [&](ErrorCode error,
                          std::source_location where = std::source_location::current()) {
    Events& events = broker.events;
    events.emit(AppendRefused{partition, events.keep(batch), error}, where);
    return Write{partition, error};
  };
  const Result<Replica*> leader = broker.replicas.find_leader(partition);
  if (leader.error() == ErrorCode::unknown_topic_or_partition) return refuse(leader.error());
  const ErrorCode framing = check_framing(batch, version);
  if (framing != ErrorCode::none) return refuse(framing);
  if (acks != Acks::none && acks != Acks::leader && acks != Acks::all) {
    return refuse(ErrorCode::invalid_required_acks);
  }
  if (is_internal_topic(partition.topic)) return refuse(ErrorCode::invalid_topic_exception);
  if (!leader) return refuse(leader.error());
  if (const auto found = unverified.find(partition); found != unverified.end()) {
    // A coordinator that is busy or away is reported with an error that all producers retry.
    const bool understood = found->second == ErrorCode::concurrent_transactions &&
                            version >= ProduceRequest::first_under_v2;
    return refuse(is_retriable(found->second) && !understood ? ErrorCode::not_enough_replicas
                                                             : found->second);
  }
  if (broker.disk_failure.waiting()) return refuse(ErrorCode::kafka_storage_error);

  try {
    const auto [refusal, written] = (*leader)->leadership()->append(std::move(batch), acks);
    if (refusal.error != ErrorCode::none) {
      return {.partition = partition, .error = refusal.error, .refusal = refusal};
    }
    return {partition, ErrorCode::none, written, (*leader)->log().start_offset(),
            acks == Acks::all};
  } catch (const DiskError& failure) {
    broker.disk_failure.start(0us, [failure] { throw DiskError(failure); });
    return {partition, ErrorCode::kafka_storage_error};
  }
}

// None of these errors takes the batch out of the log, and it may yet be committed.
Decision<std::optional<ErrorCode>> answer_for(BrokerParts& broker, const Write& write,
                                              bool expired) {
  const Result<Replica*> leader = broker.replicas.find_leader(write.partition);
  if (!leader) return std::optional(leader.error());
  const auto answer = (*leader)->leadership()->answer_for(write.written);
  if (!answer.value && expired) return std::optional(ErrorCode::request_timed_out);
  return answer;
}

// Returns whether every write has its answer.
bool decide_acks(BrokerParts& broker, std::vector<Write>& writes, bool expired) {
  for (Write& write : writes) {
    if (!write.waiting) continue;
    const auto answer = answer_for(broker, write, expired);
    if (!answer.value) continue;
    write.waiting = false;
    write.error = *answer.value;
    broker.events.emit(AckDecided{write.partition, write.written.base_offset,
                                  write.written.end_offset, write.error},
                       answer.where);
  }
  return std::ranges::none_of(writes, &Write::waiting);
}

ProduceResponse response_for(const std::vector<Write>& writes) {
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

void append_and_answer(BrokerParts& broker, ProduceRequest& request,
                       const Reply<ProduceRequest>& reply, const Verifier::Refusals& unverified) {
  std::vector<Write> writes;
  std::vector<TopicPartition> waiting;
  for (auto& topic : request.topics) {
    for (ProduceRequest::Partition& entry : topic.partitions) {
      writes.push_back(append(broker, {topic.name, entry.index}, std::move(entry.records.bytes),
                              request.acks, reply.version(), unverified));
      if (writes.back().waiting) waiting.push_back(writes.back().partition);
    }
  }

  if (request.acks == Acks::none) {
    // Closing the connection is the only way to tell this producer that something is wrong.
    const auto failed = [](const Write& write) { return write.error != ErrorCode::none; };
    return std::ranges::any_of(writes, failed) ? reply.hang_up() : reply.skip();
  }

  // Under acks=1 nothing is waiting, so the first attempt answers.
  broker.purgatory.park(waiting, std::chrono::milliseconds(request.timeout_ms),
                        [&broker, reply, writes = std::move(writes)](bool expired) mutable {
                          if (!decide_acks(broker, writes, expired)) return false;
                          reply(response_for(writes));
                          return true;
                        });
}

// A transaction's batch is appended only once its coordinator has confirmed that it knows of this
// partition. Otherwise no marker would ever follow it.
void serve_produce(BrokerParts& broker, ProduceRequest request,
                   const Reply<ProduceRequest>& reply) {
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
  if (transactional.empty()) return append_and_answer(broker, request, reply, {});

  if (!request.transactional_id || writers.size() > 1) {
    const ErrorCode error = request.transactional_id
                                ? ErrorCode::invalid_producer_id_mapping
                                : ErrorCode::transactional_id_authorization_failed;
    Verifier::Refusals refusals;
    for (const auto& [partition, sequence] : transactional) refusals[partition] = error;
    return append_and_answer(broker, request, reply, refusals);
  }
  const auto held = std::make_shared<ProduceRequest>(std::move(request));
  const Verifier::Writer writer{*held->transactional_id, *writers.begin(),
                                reply.version() >= ProduceRequest::first_abortable,
                                reply.version() >= ProduceRequest::first_under_v2};
  broker.coordinators.verifier.verify(writer, transactional,
                                      [&broker, held, reply](const Verifier::Refusals& refusals) {
                                        append_and_answer(broker, *held, reply, refusals);
                                      });
}

}  // namespace

void route_produce_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_produce);
}

}  // namespace minikafka
