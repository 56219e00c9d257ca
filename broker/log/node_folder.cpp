#include "broker/log/node_folder.h"

namespace minikafka {
namespace {

constexpr const char* identity_file = "meta.properties";
constexpr const char* clean_shutdown_file = "clean-shutdown";

bool holds_records(const Disk& disk) {
  for (const std::string& folder : disk.list("")) {
    if (folder == "lost+found") continue;  // Only root may look into it.
    for (const Offset base : log_file_offsets(disk, folder, ".log")) {
      if (base > Offset(0) || disk.open_to_read(log_file_name(folder, base, ".log"))->size() > 0) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

std::string how_to_replace_identity(const std::string& node) {
  return fmt::format("Copy another node's {}, and write node={} in the copy", identity_file, node);
}

NodeIdentity::NodeIdentity(Disk& disk, std::string node) : disk_(disk), node_(std::move(node)) {
  const std::optional<Bytes> text = read_file(disk, identity_file);
  const std::string path = disk.locate(identity_file);
  const auto refuse = [&](std::string_view problem) {
    throw DiskError(fmt::format("{} {}. {}", path, problem, how_to_replace_identity(node_)));
  };
  if (!text && holds_records(disk)) {
    refuse("is missing, so nothing says whose logs are beside it");
  }
  if (!text) return;
  KeyValues values;
  for (const std::string& line : split(*text, '\n')) {
    if (line.find('=', 1) != std::string::npos) values.insert(parse_assignment(line));
  }
  const std::optional<std::int64_t> format = parse_integer(values["minikafka.format"]);
  if (!format) refuse("was not written by minikafka, or is damaged");
  if (format > format_version) {
    throw NewerFormatError(
        fmt::format("{} has data format {}, and this minikafka reads only up to {}", path,
                    format.value_or(0), format_version));
  }
  if (values["cluster.id"].size() != 2 * sizeof(Uuid)) refuse("is damaged");
  if (values["node"] != node_) {
    throw DiskError(fmt::format("{} belongs to {}, not to {}", path, values["node"], node_));
  }
  cluster_id_ = values["cluster.id"];
}

void NodeIdentity::join(const std::string& cluster_id) {
  if (cluster_id_ == cluster_id) return;
  cluster_id_ = cluster_id;
  replace_file(disk_, identity_file,
               fmt::format("minikafka.format={}\nnode={}\ncluster.id={}\n", format_version, node_,
                           cluster_id),
               Durability::synced);
}

CleanShutdownMark::CleanShutdownMark(Disk& disk) : disk_(disk) {
  const Bytes text = read_file(disk, clean_shutdown_file).value_or("");
  if (const auto epoch = parse_integer(trim(text))) epoch_ = BrokerEpoch(*epoch);
}

void CleanShutdownMark::remove() {
  if (!std::exchange(epoch_, std::nullopt)) return;
  disk_.remove(clean_shutdown_file);
  disk_.sync_folder_of(clean_shutdown_file);
}

void CleanShutdownMark::leave(BrokerEpoch epoch) {
  replace_file(disk_, clean_shutdown_file, fmt::format("{}\n", epoch), Durability::synced);
}

}  // namespace minikafka
