// lost_logs.h: does a returning broker still have what the controller thinks it has?
//
// Kafka's controller asks only whether a broker shut down cleanly. If someone has removed a folder
// since, or put back an older copy, the broker is trusted all the same, is elected, and its
// followers cut their logs to match. Here a broker lists its logs when it registers
// (checkpoints.h), and the controller checks.
//
// Invariant: a replica that has lost its log is not elected while another may have more.
// In Kafka:  nothing does this. KIP-966 proposes to compare logs, as "unclean recovery".
#pragma once

#include "broker/base/cluster_metadata.h"
#include "broker/controller/history_check.h"
#include "common/protocol/controller.h"

namespace minikafka {

// It is the controller that has lost something if a log knows of more than it does.
[[nodiscard]] bool is_accounted_for(const LogReport& log, const ClusterMetadata& cluster);

constexpr std::int32_t producer_id_block_size = 1000;

[[nodiscard]] ProducerId next_unused_producer_id(const std::vector<LogReport>& logs,
                                                 ProducerId next);

[[nodiscard]] bool is_older_folder(const RegisterBrokerRequest& request,
                                   const BrokerRegistration* known);

enum class Loss : std::uint8_t {
  none,
  partial,   // After a crash, it ends below a watermark that some replica had saved.
  possible,  // There is no log, but a crash may have come before it was made.
  certain,   // The log was there, and has been removed or replaced by an older copy.
};

[[nodiscard]] bool is_counted_on(const PartitionState& partition, BrokerId broker);

// `log` is null if the broker found no trace of the partition. `other_folder` says that the
// broker's whole folder is a new one, or an older copy. `committed` is what other replicas have
// saved as the high watermark, if the controller has heard of that.
[[nodiscard]] Loss find_loss(const PartitionState& partition, BrokerId broker, const LogReport* log,
                             bool other_folder, Offset committed = {});

// Going on would then mean serving the partition as if it had never held the lost records.
[[nodiscard]] bool had_the_last_copy(const PartitionState& partition, BrokerId broker);

[[nodiscard]] PartitionState with_loss(PartitionState partition, BrokerId broker, Loss loss);

}  // namespace minikafka
