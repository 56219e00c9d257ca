#include "broker/node_folder.h"

#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "common/settings/settings.h"

namespace minikafka {
namespace {

constexpr const char* identity_file = "meta.properties";
constexpr const char* clean_shutdown_file = "clean-shutdown";

}  // namespace

NodeIdentity::NodeIdentity(Disk& disk, std::string node) : disk_(disk), node_(std::move(node)) {
  const std::optional<Bytes> text = read_file(disk, identity_file);
  if (!text) return;
  KeyValues values;
  for (const std::string& line : split(*text, '\n')) {
    if (line.find('=', 1) != std::string::npos) values.insert(parse_assignment(line));
  }
  const std::string path = disk.locate(identity_file);
  const std::optional<std::int64_t> format = parse_integer(values["minikafka.format"]);
  if (!format) throw DiskError(path + " was not written by minikafka, or is damaged");
  if (*format > format_version) {
    throw NewerFormatError(
        fmt::format("{} has data format {}, and this minikafka reads only up to {}", path, *format,
                    format_version));
  }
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

void leave_clean_shutdown_mark(Disk& disk, BrokerEpoch epoch) {
  replace_file(disk, clean_shutdown_file, fmt::format("{}\n", epoch), Durability::synced);
}

std::optional<BrokerEpoch> take_clean_shutdown_mark(Disk& disk) {
  const std::optional<std::int64_t> epoch =
      parse_integer(trim(read_file(disk, clean_shutdown_file).value_or("")));
  if (!epoch) return std::nullopt;
  const std::unique_ptr<File> file = disk.open(clean_shutdown_file);
  file->truncate(0);
  file->sync();
  return BrokerEpoch(*epoch);
}

}  // namespace minikafka
