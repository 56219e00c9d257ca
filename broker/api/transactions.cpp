// The requests that go to a transaction coordinator.
#include "broker/api/coordinator_handlers.h"
#include "broker/coordinators/auto_creation.h"
#include "common/protocol/inspection.h"

namespace minikafka {
namespace {

// Clients from before PRODUCER_FENCED existed know it under another name.
ErrorCode for_old_clients(ErrorCode error, bool is_old) {
  return is_old && error == ErrorCode::producer_fenced ? ErrorCode::invalid_producer_epoch : error;
}

Result<TransactionCoordinator*> transaction_coordinator(Broker& broker, const std::string& id) {
  if (id.empty()) return ErrorCode::invalid_request;
  return broker.coordinators().transactions.find(id);
}

void serve_add_partitions(Broker& broker, const AddPartitionsToTxnRequest& request,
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
  const Holder holder{request.producer_id, request.producer_epoch};
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  const auto exists = [&](const TopicPartition& partition) {
    return broker.context().metadata.partition(partition) != nullptr;
  };
  if (!std::ranges::all_of(partitions, exists)) {
    return answer_each([&](const TopicPartition& partition) {
      return exists(partition) ? ErrorCode::operation_not_attempted
                               : ErrorCode::unknown_topic_or_partition;
    });
  }
  if (!coordinator) return answer_all(coordinator.error());
  if (!request.verify_only.value_or(false)) {
    return (*coordinator)->add(id, holder, partitions, answer_all);
  }
  answer_each([&](const TopicPartition& partition) {
    return (*coordinator)->verify(id, holder, partition);
  });
}

void serve_add_offsets(Broker& broker, const AddOffsetsToTxnRequest& request,
                       const Reply<AddOffsetsToTxnRequest>& reply) {
  const auto coordinator = transaction_coordinator(broker, request.transactional_id);
  if (!coordinator) return reply({coordinator.error()});
  const auto home = home_partition(broker.context().metadata, offsets_topic, request.group_id);
  if (!home) {
    auto_create(broker.context(), {std::string(offsets_topic)});
    return reply({ErrorCode::coordinator_load_in_progress});
  }
  (*coordinator)
      ->add(request.transactional_id, {request.producer_id, request.producer_epoch}, {*home},
            [reply](ErrorCode error) { reply({for_old_clients(error, reply.version() < 2)}); });
}

void serve_end_transaction(Broker& broker, const EndTxnRequest& request,
                           const Reply<EndTxnRequest>& reply) {
  const auto coordinator = transaction_coordinator(broker, request.transactional_id);
  if (!coordinator) return reply({coordinator.error()});
  (*coordinator)
      ->end(request.transactional_id, {request.producer_id, request.producer_epoch}, request.commit,
            [reply](ErrorCode error) { reply({for_old_clients(error, reply.version() < 2)}); });
}

DescribeTransactionsResponse::Entry describe_transaction(Broker& broker, const std::string& id) {
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  if (!coordinator) return {coordinator.error(), id};
  const auto found = (*coordinator)->ids().find(id);
  if (found == (*coordinator)->ids().end()) return {ErrorCode::transactional_id_not_found, id};
  const Transaction& known = found->second;
  return {
      ErrorCode::none,   id,          state_name(known.state),   known.timeout_ms, known.started,
      known.producer_id, known.epoch, by_topic(known.partitions)};
}

void serve_describe_transactions(Broker& broker, const DescribeTransactionsRequest& request,
                                 const Reply<DescribeTransactionsRequest>& reply) {
  DescribeTransactionsResponse response;
  for (const std::string& id : distinct(request.transactional_ids)) {
    response.transactions.push_back(describe_transaction(broker, id));
  }
  reply(response);
}

void serve_list_transactions(Broker& broker, const ListTransactionsRequest& request,
                             const Reply<ListTransactionsRequest>& reply) {
  ListTransactionsResponse response{.unknown_states = request.states};
  for (const char* known : {"Empty", "Ongoing", "PrepareCommit", "PrepareAbort", "CompleteCommit",
                            "CompleteAbort", "Dead", "PrepareEpochFence"}) {
    std::erase(response.unknown_states, known);
  }
  const auto passes = [](const auto& filter, const auto& value) {
    return filter.empty() || contains(filter, value);
  };
  for (const TransactionCoordinator* coordinator : broker.coordinators().transactions.all()) {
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

}  // namespace

void init_transactions(Broker& broker, const InitProducerIdRequest& request,
                       const Reply<InitProducerIdRequest>& reply, ProducerId unused_id) {
  const std::string& id = *request.transactional_id;
  const std::int64_t longest =
      broker.context().config.settings.integer("transaction.max.timeout.ms");
  if (!id.empty() &&
      (request.transaction_timeout_ms <= 0 || request.transaction_timeout_ms > longest)) {
    return reply({ErrorCode::invalid_transaction_timeout});
  }
  const Result<TransactionCoordinator*> coordinator = transaction_coordinator(broker, id);
  if (!coordinator) return reply({coordinator.error()});
  if (!unused_id.known() && (*coordinator)->needs_producer_id(id)) {
    // Getting one can take a while, so everything is looked up again.
    return broker.producer_ids().next([&broker, request, reply](const Result<ProducerId>& fresh) {
      fresh ? init_transactions(broker, request, reply, *fresh) : reply({fresh.error()});
    });
  }
  (*coordinator)->init(request, unused_id, [reply](InitProducerIdResponse response) {
    response.error = for_old_clients(response.error, reply.version() < 4);
    reply(response);
  });
}

void add_transaction_handlers(Server& server, Broker& broker) {
  route(server, broker, serve_add_partitions);
  route(server, broker, serve_add_offsets);
  route(server, broker, serve_end_transaction);
  route(server, broker, serve_describe_transactions);
  route(server, broker, serve_list_transactions);
}

}  // namespace minikafka
