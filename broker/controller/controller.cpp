// controller.cpp: the one node that decides who leads and who is in sync.
//
// It is not on the path of any record. While it is down, leaders go on leading; but nothing can
// change, so the next failure of any broker goes unanswered.
//
// In Kafka: QuorumController, there usually three nodes that replicate their log with Raft.
// Lesson:   controller-down.
#include "broker/base/node.h"
#include "broker/controller/broker_control.h"
#include "broker/controller/topic_control.h"
#include "broker/log/log_store.h"
#include "broker/log/node_folder.h"

namespace minikafka {
namespace {

struct ControllerParts {
  ControllerParts(Runtime runtime, Disk& disk, const Settings& settings)
      : config(settings),
        identity(disk, "controller"),
        server(runtime, config.listener, settings.integer("max.connections")),
        log(runtime, disk, identity, settings),
        partitions(runtime, config, log),
        brokers(runtime, config, log.state(), partitions),
        topics(runtime, config, log) {}

  NodeConfig config;
  NodeIdentity identity;
  Server server;
  MetadataLog log;
  PartitionControl partitions;
  BrokerControl brokers;
  TopicControl topics;
};

// What such a broker wrote under a leader epoch of the other log could pass for the records that
// have that epoch in this one. So those partitions must go too.
std::string refuse_other_history(const RegisterBrokerRequest& request,
                                 const ClusterMetadata& shared) {
  std::vector<std::string> folders{metadata_copy_folder};
  for (const LogReport& log : request.logs) {
    if (!is_accounted_for(log, shared)) folders.push_back(partition_folder(log.partition));
  }
  return fmt::format(
      "has followed a controller whose folder was an older copy. To give up what was decided and "
      "written under that controller, move these folders away: {}",
      join(folders, " "));
}

bool may_follow(ControllerParts& controller, const MetadataFollower& follower) {
  if (follower.cluster_id.empty()) return true;
  return follower.cluster_id == controller.identity.cluster_id() &&
         controller.log.check(follower.broker, follower.history.bytes).kind ==
             HistoryCheck::Kind::agrees;
}

void serve_registration(ControllerParts& controller, const RegisterBrokerRequest& request,
                        const Reply<RegisterBrokerRequest>& reply) {
  if (!request.broker.known()) return reply({ErrorCode::invalid_request});
  const std::string& cluster_id = controller.identity.cluster_id();
  if (!request.cluster_id.empty()) {
    if (request.cluster_id != cluster_id) {
      return reply({.error = ErrorCode::inconsistent_cluster_id,
                    .refusal = "holds the data of another cluster than this controller's. If the "
                               "controller's folder was lost, make it again. " +
                               how_to_replace_identity("controller") + ". " +
                               how_to_replace_metadata_log()});
    }
    const HistoryCheck history = controller.log.check(request.broker, request.history.bytes);
    if (history.kind != HistoryCheck::Kind::agrees) {
      return reply(
          {.error = ErrorCode::kafka_storage_error,
           .refusal = refuse_other_history(request, controller.log.state_at(history.shared_end))});
    }
  }
  RegisterBrokerRequest::Response response = controller.brokers.register_broker(request);
  response.cluster_id = cluster_id;
  reply(response);
}

void serve_broker_heartbeat(ControllerParts& controller, const BrokerHeartbeatRequest& request,
                            const Reply<BrokerHeartbeatRequest>& reply) {
  reply(controller.brokers.heartbeat(request));
}

void serve_fence_all(ControllerParts& controller, const FenceAllBrokersRequest& /*request*/,
                     const Reply<FenceAllBrokersRequest>& reply) {
  controller.brokers.fence_all();
  reply({});
}

void serve_fetch_metadata(ControllerParts& controller, const FetchMetadataRequest& request,
                          const Reply<FetchMetadataRequest>& reply) {
  if (!may_follow(controller, request.follower)) return reply({.refused = true});
  controller.log.serve(request, reply);
}

void serve_alter_partition(ControllerParts& controller, const AlterPartitionRequest& request,
                           const Reply<AlterPartitionRequest>& reply) {
  reply({controller.partitions.alter_partition(request)});
}

void serve_elect_leaders(ControllerParts& controller, const ElectLeadersRequest& request,
                         const Reply<ElectLeadersRequest>& reply) {
  reply(controller.partitions.elect_leaders(request));
}

// The block is in the log before a broker hears of it, so no id is ever given twice.
void serve_allocate_ids(ControllerParts& controller, const AllocateProducerIdsRequest& request,
                        const Reply<AllocateProducerIdsRequest>& reply) {
  if (!may_follow(controller, request.follower)) return reply.hang_up();
  const ProducerId first = controller.log.state().next_producer_id;
  controller.log.commit({.next_producer_id = first + producer_id_block_size});
  reply({first, producer_id_block_size});
}

template <class Request>
void serve_topic_change(ControllerParts& controller, const Request& request,
                        const Reply<Request>& reply) {
  reply(controller.topics.serve(request));
}

class Controller final : public Node {
 public:
  Controller(Runtime runtime, Disk& disk, const Settings& settings)
      : parts_(runtime, disk, settings), stop_timer_(runtime.clock) {
    Server& server = parts_.server;
    route(server, parts_, serve_registration);
    route(server, parts_, serve_broker_heartbeat);
    route(server, parts_, serve_fence_all);
    route(server, parts_, serve_fetch_metadata);
    route(server, parts_, serve_alter_partition);
    route(server, parts_, serve_elect_leaders);
    route(server, parts_, serve_allocate_ids);
    route(server, parts_, serve_topic_change<CreateTopicsRequest>);
    route(server, parts_, serve_topic_change<CreatePartitionsRequest>);
    route(server, parts_, serve_topic_change<DeleteTopicsRequest>);
    route(server, parts_, serve_topic_change<AlterConfigsRequest>);
    route(server, parts_, serve_topic_change<IncrementalAlterConfigsRequest>);
    server.open();
  }

  [[nodiscard]] Address address() const override { return parts_.server.address(); }
  void shut_down(Task on_stopped) override { stop_timer_.start(0us, std::move(on_stopped)); }
  void close() override { parts_.log.close(); }

 private:
  ControllerParts parts_;
  Timer stop_timer_;
};

}  // namespace

std::unique_ptr<Node> make_controller(Runtime runtime, Disk& disk, const Settings& settings) {
  return std::make_unique<Controller>(runtime, disk, settings);
}

}  // namespace minikafka
