#include "broker/log/log_state.h"

#include "common/protocol/codec.h"

namespace minikafka {
namespace {

struct SavedState {
  LeaderEpochs epochs;
  std::vector<ProducerStates::Saved> producers;
  LogTransactions transactions;

  static void fields(auto& self, auto& field) {
    field("epochs", self.epochs);
    field("producers", self.producers);
    field("transactions", self.transactions);
  }
};

}  // namespace

void LogState::save(Disk& disk, const std::string& path) const {
  const Bytes fields = to_bytes(SavedState{epochs, producers.save(), transactions});
  Bytes content;
  Writer(content).integer(crc32c(fields));
  replace_file(disk, path, content + fields, Durability::cached);
}

std::optional<LogState> LogState::load(const Disk& disk, const std::string& path) {
  const Bytes content = read_file(disk, path).value_or("");
  Reader reader(content);
  const auto checksum = reader.integer<std::uint32_t>();
  if (!reader.ok() || checksum != crc32c(reader.rest())) return std::nullopt;
  const std::optional<SavedState> snapshot = from_bytes<SavedState>(reader.rest());
  if (!snapshot) return std::nullopt;
  return LogState{snapshot->epochs, ProducerStates(snapshot->producers), snapshot->transactions};
}

}  // namespace minikafka
