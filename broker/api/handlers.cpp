#include "broker/api/handlers.h"

#include "broker/api/coordinator_handlers.h"

namespace minikafka {
namespace {

template <class... Requests>
void serve_here(Server& server, Broker& broker) {
  (server.handle<Requests>([&broker](Requests request, const Reply<Requests>& reply) {
    serve(broker, std::move(request), reply);
  }),
   ...);
}

// Clients do not talk to the controller. If it stays silent, they see their connection close.
template <class Request>
void forward_to_controller(Server& server, Broker& broker) {
  server.handle<Request>([&broker](const Request& request, const Reply<Request>& reply) {
    broker.context().controller.call(request, 60s, [reply](const auto& response) {
      response ? reply(*response) : reply.hang_up();
    });
  });
}

}  // namespace

void add_handlers(Server& server, Broker& broker) {
  serve_here<ProduceRequest, InitProducerIdRequest, FetchRequest, ListOffsetsRequest,
             OffsetForLeaderEpochRequest, MetadataRequest, DescribeTopicPartitionsRequest,
             DescribeConfigsRequest>(server, broker);
  add_group_handlers(server, broker);
  add_group_offset_handlers(server, broker);
  add_transaction_handlers(server, broker);
  add_transaction_partition_handlers(server, broker);
  forward_to_controller<CreateTopicsRequest>(server, broker);
  forward_to_controller<DeleteTopicsRequest>(server, broker);
  forward_to_controller<CreatePartitionsRequest>(server, broker);
  forward_to_controller<ElectLeadersRequest>(server, broker);
  forward_to_controller<AlterConfigsRequest>(server, broker);
}

}  // namespace minikafka
