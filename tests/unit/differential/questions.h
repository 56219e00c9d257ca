// Requests about one partition, and their answers as the text that gets recorded.
#pragma once

#include "common/protocol/fetch.h"
#include "common/protocol/produce.h"
#include "common/records/record.h"
#include "tests/unit/differential/interview.h"

namespace minikafka::differential {

constexpr std::string_view hung_up = "closes the connection";

// One record for each letter, with timestamps that rise by 10 from `first`.
[[nodiscard]] Bytes batch_of(std::string_view letters, const ProducerStamp& producer = {},
                             Compression codec = Compression::none, Timestamp first = 1000);

[[nodiscard]] ProduceRequest produce_request(const TopicPartition& partition, Bytes records,
                                             Acks acks = Acks::all);
// As a consumer that will not wait.
[[nodiscard]] FetchRequest fetch_request(const TopicPartition& partition, std::int64_t offset);

[[nodiscard]] std::string text(const std::optional<ProduceResponse>& response);
[[nodiscard]] std::string text(const std::optional<FetchResponse>& response);
[[nodiscard]] std::string text(const MetadataResponse::Topic& topic);

// One partition, as one broker sees it.
struct Replica {
  Interview& interview;
  TopicPartition partition;
  BrokerId broker = one;

  std::string produce(Bytes records, Acks acks = Acks::all) const;
  void append(Bytes records) const;  // Must succeed.
  [[nodiscard]] std::string fetch(std::int64_t offset, LeaderEpoch current = {},
                                  LeaderEpoch last_fetched = {}) const;
  [[nodiscard]] std::string list_offset(
      Timestamp timestamp, LeaderEpoch current = {},
      Isolation isolation = Isolation::read_uncommitted,
      Version version = ListOffsetsRequest::api.versions.to) const;
  [[nodiscard]] std::string epoch_end(LeaderEpoch epoch, LeaderEpoch current = {}) const;
};

}  // namespace minikafka::differential
