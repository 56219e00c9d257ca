// controller.cpp: the one node that decides who leads and who is in sync.
//
// It is not on the path of any record. While it is down, leaders go on leading; but nothing can
// change, so the next failure of any broker goes unanswered.
//
// In Kafka: QuorumController, there usually three nodes that replicate their log with Raft.
// Lesson:   controller-down.
#include "broker/controller/broker_control.h"
#include "broker/controller/topic_control.h"
#include "broker/node.h"
#include "broker/node_folder.h"

namespace minikafka {
namespace {

class Controller final : public Node {
 public:
  Controller(Runtime runtime, Disk& disk, const Settings& settings)
      : config_(settings),
        identity_(disk, "controller"),
        server_(runtime, config_.listener, settings.integer("max.connections")),
        log_(runtime, disk, identity_),
        partitions_(runtime, config_, log_),
        brokers_(runtime, config_, log_.state(), partitions_),
        topics_(runtime, config_, log_),
        stop_timer_(runtime.clock) {
    add_handlers();
    server_.open();
  }

  [[nodiscard]] Address address() const override { return server_.address(); }
  void shut_down(Task on_stopped) override { stop_timer_.start(0us, std::move(on_stopped)); }
  void close() override { log_.close(); }

 private:
  template <class Request>
  void answer(std::function<typename Request::Response(const Request&)> decide) {
    server_.handle<Request>(
        [decide = std::move(decide)](const Request& request, const Reply<Request>& reply) {
          reply(decide(request));
        });
  }

  void add_handlers() {
    server_.handle<FetchMetadataRequest>(
        [this](const auto& request, const auto& reply) { log_.serve(request, reply); });
    answer<RegisterBrokerRequest>([this](const auto& request) { return admit(request); });
    answer<BrokerHeartbeatRequest>(
        [this](const auto& request) { return brokers_.heartbeat(request); });
    answer<AlterPartitionRequest>([this](const auto& request) {
      return AlterPartitionRequest::Response{partitions_.alter_partition(request)};
    });
    answer<ElectLeadersRequest>(
        [this](const auto& request) { return partitions_.elect_leaders(request); });
    answer<AllocateProducerIdsRequest>([this](const auto&) { return allocate_producer_ids(); });
    answer<FenceAllBrokersRequest>([this](const auto&) {
      brokers_.fence_all();
      return FenceAllBrokersRequest::Response{};
    });

    const auto ask_topics = [this](const auto& request) { return topics_.serve(request); };
    answer<CreateTopicsRequest>(ask_topics);
    answer<CreatePartitionsRequest>(ask_topics);
    answer<DeleteTopicsRequest>(ask_topics);
    answer<AlterConfigsRequest>(ask_topics);
  }

  RegisterBrokerRequest::Response admit(const RegisterBrokerRequest& request) {
    if (!request.broker.known()) return {ErrorCode::invalid_request};
    if (!request.cluster_id.empty() && request.cluster_id != identity_.cluster_id()) {
      return {.error = ErrorCode::inconsistent_cluster_id,
              .refusal =
                  "holds the data of another cluster than this controller's. If the "
                  "controller's folder was lost, restore it"};
    }
    RegisterBrokerRequest::Response response = brokers_.register_broker(request);
    response.cluster_id = identity_.cluster_id();
    return response;
  }

  AllocateProducerIdsRequest::Response allocate_producer_ids() {
    constexpr std::int32_t block_size = 1000;
    const ProducerId first = log_.state().next_producer_id;
    log_.commit({.next_producer_id = first + block_size});
    return {first, block_size};
  }

  NodeConfig config_;
  NodeIdentity identity_;
  Server server_;
  MetadataLog log_;
  PartitionControl partitions_;
  BrokerControl brokers_;
  TopicControl topics_;
  Timer stop_timer_;
};

}  // namespace

std::unique_ptr<Node> make_controller(Runtime runtime, Disk& disk, const Settings& settings) {
  return std::make_unique<Controller>(runtime, disk, settings);
}

}  // namespace minikafka
