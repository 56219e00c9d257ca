#include "common/events/wording.h"

namespace minikafka {

std::string Wording::place(std::string_view preposition, const TopicPartition& partition) const {
  return name_partitions ? fmt::format(" {} {}", preposition, partition) : "";
}

std::string Wording::records(const TopicPartition& partition, Offset from, Offset to) const {
  const std::string names = name_records ? name_records(partition, from, to) : "";
  return names.empty() ? offsets_text(from, to) : names;
}

std::string Wording::log_ending(const TopicPartition& partition, Offset end) const {
  return end <= Offset(0) ? "is empty" : "ends with " + records(partition, end - 1, end);
}

std::string Wording::positions(const std::vector<PartitionPosition>& all) const {
  std::vector<std::string> parts;
  for (const auto& [partition, offset] : all) {
    parts.push_back(fmt::format("offset {}{}", offset, place("of", partition)));
  }
  return join(parts, ", ");
}

std::string node_title(std::string_view node) {
  return (parse_integer(node) ? "broker " : "") + printable(node);
}

std::string brokers_text(const BrokerIds& brokers) {
  return (brokers.size() == 1 ? "broker " : "brokers ") + comma_list(brokers);
}

std::string isr_text(BrokerIds isr) {
  std::ranges::sort(isr);
  return comma_list(isr);
}

std::string offsets_text(Offset from, Offset to) {
  return to - from > 1 ? fmt::format("offsets {}-{}", from, to - 1)
                       : fmt::format("offset {}", from);
}

std::string batch_text(BytesView batches) {
  const std::string names = name_records(batches);
  return names.empty() ? "a batch" : names;
}

}  // namespace minikafka
