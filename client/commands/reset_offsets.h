// `minikafka groups --reset-offsets`: where a group that has no members goes on reading.
#pragma once

#include "client/commands/client_commands.h"
#include "minikafka/admin.h"

namespace minikafka {

[[nodiscard]] std::vector<Flag> reset_flags();

class OffsetReset {
 public:
  // Throws InputError.
  explicit OffsetReset(const Arguments& arguments);

  // The offsets that the group should have. Throws if it has members.
  [[nodiscard]] Positions plan(Admin& admin, const std::string& group) const;

 private:
  [[nodiscard]] std::vector<TopicPartition> partitions(Admin& admin,
                                                       const Positions& committed) const;
  [[nodiscard]] std::int64_t target(Admin& admin, const TopicPartition& partition,
                                    const Positions& committed) const;

  std::string way_;          // The flag that says where to.
  std::int64_t number_ = 0;  // Its offset, distance or time.
  // Each topic's chosen partitions, or none for all of them. No topics stand for --all-topics.
  std::vector<std::pair<std::string, std::vector<std::int32_t>>> topics_;
};

}  // namespace minikafka
