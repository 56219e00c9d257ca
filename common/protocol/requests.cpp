// The one place where the codecs of requests and responses are compiled.
#include "common/protocol/requests.h"

#include "common/protocol/codec.h"

namespace minikafka {

MK_FOR_EACH_REQUEST(MK_INSTANTIATE_API);

namespace {

template <class List>
struct ConsumerPayload {
  List list;

  static void fields(auto& self, auto& field) {
    field.unused("version", Version{0});
    field("list", self.list);
    field.unused("user_data", Blob{});
  }
};

constexpr Format payload_format{.version = 0, .flexible = false};

}  // namespace

Blob encode_subscription(const std::vector<std::string>& topics) {
  return {to_bytes(ConsumerPayload<std::vector<std::string>>{topics}, payload_format)};
}

std::optional<std::vector<std::string>> decode_subscription(const Blob& metadata) {
  const auto payload =
      from_bytes<ConsumerPayload<std::vector<std::string>>>(metadata.bytes, payload_format);
  return payload ? std::optional(payload->list) : std::nullopt;
}

Blob encode_assignment(const std::vector<TopicPartition>& partitions) {
  return {to_bytes(ConsumerPayload<PartitionList>{by_topic(partitions)}, payload_format)};
}

std::optional<std::vector<TopicPartition>> decode_assignment(const Blob& assignment) {
  if (assignment.bytes.empty()) return std::vector<TopicPartition>{};
  const auto payload = from_bytes<ConsumerPayload<PartitionList>>(assignment.bytes, payload_format);
  return payload ? std::optional(flatten(payload->list)) : std::nullopt;
}

}  // namespace minikafka
