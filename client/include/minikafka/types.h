// What the producer, the consumer and the admin client have in common: records, settings, errors.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "minikafka/error_code.h"
#include "minikafka/topic_partition.h"

namespace minikafka {

// Settings under Kafka's names, such as {"acks", "all"}.
using Properties = std::map<std::string, std::string, std::less<>>;

// Keys and values are any bytes. A null is not the same as an empty string.
struct RecordHeader {
  std::string key;
  std::optional<std::string> value;

  bool operator==(const RecordHeader&) const = default;
};

struct ProducerRecord {
  std::string topic;
  std::optional<std::string> key{};
  std::optional<std::string> value{};
  std::vector<RecordHeader> headers{};
  std::optional<std::int32_t> partition{};  // By default the key decides.
  std::optional<std::int64_t> timestamp{};  // Milliseconds since 1970. By default, now.
};

// What became of a record. An error does not always mean that it was not written.
struct Delivery {
  ErrorCode error = ErrorCode::none;
  std::string topic;
  std::int32_t partition = -1;  // -1 if it failed before one was chosen.
  std::int64_t offset = -1;     // -1 on failure, and under acks=0.
};
using OnDelivery = std::function<void(const Delivery&)>;

struct ConsumerRecord {
  TopicPartition partition;
  std::int64_t offset = -1;
  std::int64_t timestamp = -1;
  std::optional<std::string> key;
  std::optional<std::string> value;
  std::vector<RecordHeader> headers;
  bool log_append_time = false;  // The timestamp is the broker's, and not the producer's.

  // A structured binding names the first six.
  template <std::size_t Index>
  [[nodiscard]] auto& get() {
    return std::get<Index>(std::tie(partition, offset, timestamp, key, value, headers));
  }
  template <std::size_t Index>
  [[nodiscard]] const auto& get() const {
    return std::get<Index>(std::tie(partition, offset, timestamp, key, value, headers));
  }
};

// For each partition, the offset of the next record to read.
using Positions = std::map<TopicPartition, std::int64_t>;

// How far a consumer has read a partition, and the leader epoch of the last record that it got.
struct ReadMark {
  std::int64_t offset = -1;
  std::int32_t leader_epoch = -1;
};
using ReadMarks = std::map<TopicPartition, ReadMark>;

// Who a consumer is in its group. With it, a transaction refuses the offsets of an evicted member.
struct GroupMembership {
  std::string group_id;
  std::string member_id{};
  std::int32_t generation = -1;
  ReadMarks read{};  // So that each offset is committed with its leader epoch.
  std::optional<std::string> instance_id{};  // The group.instance.id of a static member.

  // `auto [group, member, generation] = membership` names the first three.
  template <std::size_t Index>
  [[nodiscard]] auto get() const {
    return std::get<Index>(std::tie(group_id, member_id, generation));
  }
};

// What a client is waiting for just now, each in a sentence, such as "orders/0 has no leader". Most
// pass in a moment. One that lasts says why a call does not return.
using Obstacles = std::set<std::string>;

// Both run inside poll(). A commit made in `on_revoked` reaches the group before the rebalance.
// With group.protocol=consumer they are told only of the partitions that move.
struct RebalanceListener {
  std::function<void(const std::vector<TopicPartition>&)> on_assigned{};
  std::function<void(const std::vector<TopicPartition>&)> on_revoked{};
};

// What a transactional producer's application must do about an error.
enum class Remedy : std::uint8_t {
  none,   // The call changed nothing.
  retry,  // The outcome is not known yet. Make the same call again.
  abort,  // Abort the transaction, rewind the input, and go on.
  close,  // This producer is finished: most likely another has taken its transactional.id.
};

class KafkaError : public std::runtime_error {
 public:
  KafkaError(ErrorCode code, const std::string& context, Remedy remedy = Remedy::none)
      : std::runtime_error(context + " (" + error_name(code) + ")"), code_(code), remedy_(remedy) {}

  [[nodiscard]] ErrorCode code() const { return code_; }
  [[nodiscard]] Remedy remedy() const { return remedy_; }

 private:
  ErrorCode code_;
  Remedy remedy_;
};

}  // namespace minikafka

template <>
struct std::tuple_size<minikafka::ConsumerRecord> : std::integral_constant<std::size_t, 6> {};
template <std::size_t Index>
struct std::tuple_element<Index, minikafka::ConsumerRecord>
    : std::remove_reference<decltype(std::declval<minikafka::ConsumerRecord&>().get<Index>())> {};

template <>
struct std::tuple_size<minikafka::GroupMembership> : std::integral_constant<std::size_t, 3> {};
template <std::size_t Index>
struct std::tuple_element<Index, minikafka::GroupMembership>
    : std::tuple_element<Index, std::tuple<std::string, std::string, std::int32_t>> {};
