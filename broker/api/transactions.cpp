// The requests that go to a transaction's coordinator. Each handler finds the coordinator of the
// transactional id on this broker, hands the request to it, and puts its answer into the words that
// the client's version knows. The work is done in transaction_coordinator.cpp.
#include "broker/api/handlers.h"
#include "broker/coordinators/internal_topics.h"
#include "common/protocol/inspection.h"

namespace minikafka {
namespace {

// Clients from before PRODUCER_FENCED existed know it under another name.
ErrorCode for_old_clients(ErrorCode error, bool is_old) {
  return is_old && error == ErrorCode::producer_fenced ? ErrorCode::invalid_producer_epoch : error;
}

Result<TransactionCoordinator*> transaction_coordinator(BrokerParts& broker,
                                                        const std::string& id) {
  if (id.empty()) return ErrorCode::invalid_request;
  return broker.coordinators.transactions.find(id);
}

// Getting a producer id can take a while, so the handler then starts again from its beginning.
template <class Request>
void with_unused_id(BrokerParts& broker, const Request& request, const Reply<Request>& reply,
                    void (*handler)(BrokerParts&, const Request&, const Reply<Request>&,
                                    ProducerId)) {
  broker.producer_ids.next([=, &broker](const Result<ProducerId>& fresh) {
    fresh ? handler(broker, request, reply, *fresh) : reply({fresh.error()});
  });
}

void serve_add_partitions(BrokerParts& broker, const AddPartitionsToTxnRequest& request,
                          const Reply<AddPartitionsToTxnRequest>& reply) {
  const std::vector<TopicPartition> partitions = flatten(request.topics);
  const auto answer_each = [partitions, reply](const auto& error_of) {
    AddPartitionsToTxnResponse response;
    for (const TopicPartition& partition : partitions) {
      add_partition(response.topics, partition.topic,
                    {partition.index, for_old_clients(error_of(partition), reply.version() < 2)});
    }
    reply(response);
  };
  const auto answer_all = [answer_each](ErrorCode error) {
    answer_each([error](const TopicPartition&) { return error; });
  };

  const std::string& id = request.transactional_id;
  const ProducerIdAndEpoch producer{request.producer_id, request.producer_epoch};
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  const auto exists = [&](const TopicPartition& partition) {
    return broker.metadata.partition(partition) != nullptr;
  };
  if (!std::ranges::all_of(partitions, exists)) {
    return answer_each([&](const TopicPartition& partition) {
      return exists(partition) ? ErrorCode::operation_not_attempted
                               : ErrorCode::unknown_topic_or_partition;
    });
  }
  if (!coordinator) return answer_all(coordinator.error());
  if (!request.verify_only.value_or(false)) {
    return (*coordinator)->add(id, producer, partitions, answer_all);
  }
  answer_each([&](const TopicPartition& partition) {
    return (*coordinator)->verify(id, producer, partition);
  });
}

void serve_add_offsets(BrokerParts& broker, const AddOffsetsToTxnRequest& request,
                       const Reply<AddOffsetsToTxnRequest>& reply) {
  const auto coordinator = transaction_coordinator(broker, request.transactional_id);
  if (!coordinator) return reply({coordinator.error()});
  const auto home = home_partition(broker.metadata, offsets_topic, request.group_id);
  if (!home) {
    auto_create(broker, {std::string(offsets_topic)});
    return reply({ErrorCode::coordinator_load_in_progress});
  }
  (*coordinator)
      ->add(request.transactional_id, {request.producer_id, request.producer_epoch}, {*home},
            [reply](ErrorCode error) { reply({for_old_clients(error, reply.version() < 2)}); });
}

void end_transaction_at(BrokerParts& broker, const EndTxnRequest& request,
                        const Reply<EndTxnRequest>& reply, ProducerId unused_id) {
  const auto coordinator = transaction_coordinator(broker, request.transactional_id);
  if (!coordinator) return reply({coordinator.error()});
  const bool v2 = reply.version() >= EndTxnRequest::first_under_v2;
  if (v2 && !unused_id.known() &&
      is_exhausted((*coordinator)->current(request.transactional_id).epoch)) {
    return with_unused_id(broker, request, reply, end_transaction_at);
  }
  (*coordinator)
      ->end(request, v2 ? TransactionVersion::v2 : TransactionVersion::v1, unused_id,
            [reply](EndTxnResponse response) {
              response.error = for_old_clients(response.error, reply.version() < 2);
              reply(response);
            });
}

void serve_end_transaction(BrokerParts& broker, const EndTxnRequest& request,
                           const Reply<EndTxnRequest>& reply) {
  end_transaction_at(broker, request, reply, {});
}

DescribeTransactionsResponse::Entry describe_transaction(BrokerParts& broker,
                                                         const std::string& id) {
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  if (!coordinator) return {coordinator.error(), id};
  const auto found = (*coordinator)->ids().find(id);
  if (found == (*coordinator)->ids().end()) return {ErrorCode::transactional_id_not_found, id};
  const Transaction& known = found->second;
  return {
      ErrorCode::none,   id,          state_name(known.state),   known.timeout_ms, known.started,
      known.producer_id, known.epoch, by_topic(known.partitions)};
}

void serve_describe_transactions(BrokerParts& broker, const DescribeTransactionsRequest& request,
                                 const Reply<DescribeTransactionsRequest>& reply) {
  DescribeTransactionsResponse response;
  for (const std::string& id : distinct(request.transactional_ids)) {
    response.transactions.push_back(describe_transaction(broker, id));
  }
  reply(response);
}

void serve_list_transactions(BrokerParts& broker, const ListTransactionsRequest& request,
                             const Reply<ListTransactionsRequest>& reply) {
  ListTransactionsResponse response{.unknown_states = request.states};
  for (const char* known : {"Empty", "Ongoing", "PrepareCommit", "PrepareAbort", "CompleteCommit",
                            "CompleteAbort", "Dead", "PrepareEpochFence"}) {
    std::erase(response.unknown_states, known);
  }
  const auto passes = [](const auto& filter, const auto& value) {
    return filter.empty() || contains(filter, value);
  };
  for (const TransactionCoordinator* coordinator : broker.coordinators.transactions.all()) {
    if (!coordinator->loaded()) return reply({ErrorCode::coordinator_load_in_progress});
    for (const auto& [id, known] : coordinator->ids()) {
      const std::string state = state_name(known.state);
      if (passes(request.states, state) && passes(request.producer_ids, known.producer_id)) {
        response.transactions.push_back({id, known.producer_id, state});
      }
    }
  }
  reply(response);
}

void init_transactions(BrokerParts& broker, const InitProducerIdRequest& request,
                       const Reply<InitProducerIdRequest>& reply, ProducerId unused_id = {}) {
  const std::string& id = *request.transactional_id;
  const std::int64_t longest = broker.config.settings.integer("transaction.max.timeout.ms");
  if (!id.empty() &&
      (request.transaction_timeout_ms <= 0 || request.transaction_timeout_ms > longest)) {
    return reply({ErrorCode::invalid_transaction_timeout});
  }
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  if (!coordinator) return reply({coordinator.error()});
  const Transaction& current = (*coordinator)->current(id);
  if (!unused_id.known() && (!current.producer_id.known() || is_exhausted(current.epoch))) {
    return with_unused_id(broker, request, reply, init_transactions);
  }
  (*coordinator)->init(request, unused_id, [reply](InitProducerIdResponse response) {
    response.error = for_old_clients(response.error, reply.version() < 4);
    reply(response);
  });
}

void serve_init_producer_id(BrokerParts& broker, const InitProducerIdRequest& request,
                            const Reply<InitProducerIdRequest>& reply) {
  if (request.producer_id.known() != request.producer_epoch.known()) {
    return reply({ErrorCode::invalid_request});
  }
  if (request.transactional_id) return init_transactions(broker, request, reply);
  broker.producer_ids.next([reply](const Result<ProducerId>& id) {
    reply(id ? InitProducerIdResponse{ErrorCode::none, *id, ProducerEpoch(0)}
             : InitProducerIdResponse{id.error()});
  });
}

}  // namespace

void route_transaction_requests(Server& server, BrokerParts& broker) {
  route(server, broker, serve_add_partitions);
  route(server, broker, serve_add_offsets);
  route(server, broker, serve_end_transaction);
  route(server, broker, serve_describe_transactions);
  route(server, broker, serve_list_transactions);
  route(server, broker, serve_init_producer_id);
}

}  // namespace minikafka
