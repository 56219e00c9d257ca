#include "scenarios/commands/live/local_cluster.h"

#include "broker/controller/history_check.h"
#include "broker/log/log_events.h"
#include "broker/log/metadata_copy.h"
#include "broker/log/node_folder.h"
#include "common/native/log.h"
#include "common/protocol/controller.h"
#include "common/protocol/groups.h"

namespace minikafka {

LocalCluster::LocalCluster(EventLoop& loop, Options options)
    : options_(std::move(options)),
      folder_(options_.data_dir ? *options_.data_dir : temporary_.emplace().path()),
      lock_(folder_) {
  const RealStageOptions where{loop, folder_, this, options_.first_broker, 5ms};
  stage_ = options_.processes ? make_processes_stage(where) : make_in_process_stage(where);
  check_folder();
  const ClusterMetadata& earlier = stage_->decisions();
  earlier_decisions_ = earlier.end;
  refuse_if(earlier.broker(BrokerId(options_.brokers + 1)) != nullptr,
            "the data in {} is of {} brokers; give --brokers {}", folder_, earlier.brokers.size(),
            earlier.brokers.size());
  const bool was_killed = !earlier.active_brokers().empty();
  stage_->launch(options_.brokers, options_.settings);
  if (was_killed && why_refused().empty()) {
    write_log(LogLevel::warn,
              "This cluster did not shut down cleanly. Its brokers can register again once "
              "their\nold sessions have run out (broker.session.timeout.ms).");
  }
}

// What no single node can see, or what must stop all of them, is refused before any has started.
void LocalCluster::check_folder() {
  bool controller_has_data = !stage_->decisions().brokers.empty();
  bool broker_has_data = false;
  for (const NodeName& node : nodes()) {
    RealDisk disk(folder_ + "/" + node_folder(node));
    try {
      const NodeIdentity identity(disk, node_title(node));
      const bool joined = !identity.cluster_id().empty();
      if (node == controller_name && !joined) controller_has_data = false;
      if (node != controller_name && joined) broker_has_data = true;
    } catch (const NewerFormatError&) {
      throw;
    } catch (const DiskError&) {
      if (node == controller_name) throw;  // A broker will fail by itself, and alone.
    }
  }
  if (broker_has_data && !controller_has_data) {
    throw DiskError(fmt::format(
        "the brokers in {0} hold a cluster's data, but the controller's log or meta.properties in "
        "{0}/controller is missing or damaged. {1}. {2}",
        folder_, how_to_replace_identity("controller"), how_to_replace_metadata_log()));
  }
  check_controller_is_newest();
}

// The controller would learn this from the brokers, but one that knows little might come first.
void LocalCluster::check_controller_is_newest() {
  const Disk& controller = stage_->disk(controller_name);
  Bytes newest = stage_->decisions().history;
  BrokerId holder;
  for (BrokerId id(1); id.value <= options_.brokers; id = id + 1) {
    Bytes history = MetadataCopy::history_on(stage_->disk(id));
    const HistoryCheck check = check_history(newest, history);
    const bool of_other_cluster = check.shared_end == Offset(0);
    if (of_other_cluster || check.kind != HistoryCheck::Kind::controller_is_older) continue;
    newest = std::move(history);
    holder = id;
  }
  if (holder.known()) refuse_older_controller(controller, holder);
}

void LocalCluster::record(Event event) {
  if (sink_ != nullptr) return sink_->record(std::move(event));
  if (event.as<TornTailCut>() != nullptr) write_log(LogLevel::warn, sentence(event));
}

std::vector<NodeName> LocalCluster::nodes() const {
  std::vector<NodeName> names;
  for (int id = 1; id <= options_.brokers; ++id) names.push_back(std::to_string(id));
  names.push_back(controller_name);
  return names;
}

// Kafka would need a second listener, so that its own nodes need not reach that host.
void LocalCluster::advertise(FrameInfo& response) const {
  const auto change = [&]<class Request>(const Request&, const auto& set_host) {
    if (response.api_key != Request::api.key || !options_.advertised_host) return;
    auto parsed = parse_response<Request>(response.frame, response.version);
    if (!parsed) return;
    set_host(*parsed);
    response.frame =
        response_frame<Request>(*parsed, response.version, response_correlation_id(response.frame));
  };
  change(MetadataRequest{}, [this](MetadataResponse& metadata) {
    for (auto& broker : metadata.brokers) broker.host = *options_.advertised_host;
  });
  change(FindCoordinatorRequest{}, [this](FindCoordinatorResponse& coordinator) {
    if (!coordinator.host.empty()) coordinator.host = *options_.advertised_host;
  });
}

BrokerIds LocalCluster::brokers_up() const {
  return filtered(stage_->brokers(),
                  [this](BrokerId id) { return stage_->state(node_name(id)) != NodeState::down; });
}

void LocalCluster::wait_until_ready(const std::function<bool()>& give_up) {
  if (!stage_->run_until([&] { return give_up() || !why_refused().empty() || ready(); }, 2min)) {
    throw std::runtime_error("the brokers were not ready after 2m");
  }
  if (const std::string why = why_refused(); !why.empty()) {
    if (!brokers_up().empty()) stop_brokers();
    throw std::runtime_error(why);
  }
  for (const NodeName& node : nodes()) {
    const std::string why = stage_->failure(node);
    if (why.empty()) continue;
    write_log(LogLevel::error, fmt::format("Broker {} is down, and the others go on without it: {}",
                                           node, printable(why)));
  }
}

std::string LocalCluster::why_refused() const {
  if (const std::string why = stage_->failure(controller_name); !why.empty()) {
    return "the controller cannot start: " + why;
  }
  if (!brokers_up().empty()) return "";
  const auto cause = [this](BrokerId id) {
    return fmt::format("broker {} cannot start: {}", id, stage_->failure(node_name(id)));
  };
  return join(transformed(stage_->brokers(), cause), "\n");
}

// The brokers that are up have been unfenced since this start and know the leaders, and the
// controller has given up on the others.
bool LocalCluster::ready() {
  const BrokerIds up = brokers_up();
  const ClusterMetadata& decisions = stage_->decisions();
  if (decisions.active_brokers() != up) return false;
  for (const BrokerId id : up) {
    if (decisions.broker(id)->epoch.value < earlier_decisions_.value) return false;
    for (const auto& [name, topic] : decisions.topics) {
      const std::optional<BrokerBelief> belief = stage_->ask(id, {name, 0});
      if (!belief || belief->leader_epoch != topic.partitions[0].leader_epoch) return false;
    }
  }
  return true;
}

void LocalCluster::shut_down() {
  if (temporary_) return;
  Faults& faults = stage_->faults();
  faults.heal();
  faults.disarm_holds();
  faults.release(std::nullopt);
  for (const NodeName& node : nodes()) stage_->resume(node);
  stage_->start(controller_name);
  stop_brokers();
  stage_->stop(controller_name);
  stage_->run_until([&] { return stage_->state(controller_name) == NodeState::down; }, 30s);
}

// Fenced all at once, the brokers have nothing to hand over, and nobody waits for one that crashed.
void LocalCluster::stop_brokers() {
  const std::unique_ptr<Host> host = stage_->make_host("minikafka-shutdown");
  Channel controller(host->runtime(), stage_->expose(controller_name), {"minikafka-shutdown"});
  const auto has_controller = [&] { return stage_->state(controller_name) != NodeState::down; };
  bool fenced = false;
  stage_->run_until(
      [&] {
        if (fenced || !has_controller()) return true;
        if (controller.in_flight() > 0) return false;
        controller.call(FenceAllBrokersRequest{}, 5s,
                        [&](const auto& response) { fenced = static_cast<bool>(response); });
        return false;
      },
      30s);
  for (const BrokerId id : brokers_up()) stage_->stop(node_name(id));
  // Without a controller, only a broker that has not registered can leave.
  stage_->run_until([&] { return brokers_up().empty(); }, has_controller() ? 30s : 2s);
}

}  // namespace minikafka
