#include "scenarios/engine/stages/stage.h"

#include "broker/controller/metadata_log.h"
#include "common/settings/small_cluster.h"

namespace minikafka {

void Stage::launch(int brokers, const KeyValues& settings) {
  settings_ = fitted_to_brokers(brokers, settings);
  for (int id = 1; id <= brokers; ++id) {
    Address address = first_broker_;
    if (address.port != 0) address.port += id - 1;
    Address& reached = advertised_[std::to_string(id)] = proxy_.expose(std::to_string(id), address);
    // Nobody can connect to "every interface".
    if (reached.host == "0.0.0.0") reached.host = "127.0.0.1";
    if (reached.host == "::") reached.host = "::1";
  }
  advertised_[controller_name] = proxy_.expose(controller_name, {"127.0.0.1", 0});
  start(controller_name);
  if (!failure(controller_name).empty()) return;
  for (int id = 1; id <= brokers; ++id) start(std::to_string(id));
}

// The lock is not data. A stage may hold it for as long as the cluster runs.
void Stage::wipe(const NodeName& node) {
  Disk& disk = node_disk(node);
  for (const std::string& name : disk.list("")) {
    if (name != ".lock") disk.remove(name);
  }
}

void Stage::set_full(const NodeName& node, bool full) {
  node_disk(node).is_full = full;
  full ? void(faults_.full_disks.insert(node)) : void(faults_.full_disks.erase(node));
}

BrokerIds Stage::brokers() const {
  BrokerIds all;
  for (int id = 1; id <= broker_count(); ++id) all.emplace_back(id);
  return all;
}

std::vector<NodeName> Stage::servers() const {
  std::vector<NodeName> all{controller_name};
  add_all(all, transformed(brokers(), node_name));
  return all;
}

std::unique_ptr<Host> Stage::make_host(const NodeName& client) {
  EventSink* sink = client_sink_.next && !advertised_.contains(client) ? &client_sink_ : sink_;
  return std::make_unique<Host>(clock_, outer_, inner_, random_.next(), Events(client, sink));
}

Address Stage::expose(const NodeName& service) {
  if (!services_.contains(service)) services_[service] = proxy_.expose(service, {"127.0.0.1", 0});
  return services_[service];
}

KeyValues Stage::node_settings(const NodeName& node, const Address& listener) const {
  const bool controller = node == controller_name;
  const std::string name = controller ? "CONTROLLER://" : "PLAINTEXT://";
  KeyValues settings = settings_;
  settings["node.id"] = controller ? "1000" : node;
  settings["listeners"] = name + listener.text();
  settings["advertised.listeners"] = name + advertised(node).text();
  settings["controller.quorum.bootstrap.servers"] = advertised(controller_name).text();
  return settings;
}

// The controller may be in the middle of a write, so reading stops before a partial batch.
Bytes Stage::new_controller_batches() {
  static const std::string path = log_file_name(metadata_log_folder, Offset(0), ".log");
  const std::unique_ptr<const File> file = node_disk(controller_name).open_to_read(path);
  if (!file) return {};
  Bytes bytes = file->read(controller_log_position_, file->size());
  std::int64_t whole = 0;
  for (const Batch batch : split_batches(bytes)) {
    if (!batch.intact()) break;
    whole += batch.size();
  }
  bytes.resize(whole);
  controller_log_position_ += whole;
  return bytes;
}

const ClusterMetadata& Stage::decisions() {
  if (seen_.is_new(revision())) decisions_.replay(new_controller_batches());
  return decisions_;
}

}  // namespace minikafka
