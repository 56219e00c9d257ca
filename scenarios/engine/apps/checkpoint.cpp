#include "scenarios/engine/apps/checkpoint.h"

#include <iomanip>
#include <sstream>

namespace minikafka {
namespace {

// No topic has such a name, so no file sink has such a folder.
const std::string checkpoint_file = "latest checkpoint";

}  // namespace

Checkpoint Checkpoint::load(const Disk& disk) {
  Checkpoint checkpoint;
  std::istringstream file(read_file(disk, checkpoint_file).value_or(""));
  file >> checkpoint.number >> std::quoted(checkpoint.sink_handle);
  for (PartitionPosition source;
       file >> source.partition.topic >> source.partition.index >> source.offset.value;) {
    checkpoint.sources.push_back(source);
  }
  return checkpoint;
}

void Checkpoint::store(Disk& disk) const {
  std::ostringstream file;
  file << number << ' ' << std::quoted(sink_handle) << '\n';
  for (const auto& [partition, offset] : sources) {
    file << partition.topic << ' ' << partition.index << ' ' << offset.value << '\n';
  }
  replace_file(disk, checkpoint_file, file.str(), Durability::synced);
}

}  // namespace minikafka
