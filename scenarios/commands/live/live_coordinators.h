// The groups and the open transactions of a live cluster.
#pragma once

#include "scenarios/engine/ledger/live_records.h"
#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

struct Lag {
  std::int64_t records = 0;  // -1 if nobody can tell.
  bool exact = true;         // Without a commit, all of a log counts.
};
BOOST_DESCRIBE_STRUCT(Lag, (), (records, exact))

class LiveCoordinators {
 public:
  using States = std::map<std::string, std::string>;  // Of the groups that are rebalancing.

  explicit LiveCoordinators(Ledger& ledger);

  // The groups that read this topic, with their offsets in these of its partitions.
  [[nodiscard]] json::array groups_json(const std::string& topic, const Snapshot& shown,
                                        const States& rebalancing) const;
  // Of those groups. -1 if there are none, or if nobody can tell.
  [[nodiscard]] std::int64_t most_lag(const std::string& topic) const;
  [[nodiscard]] json::array transactions_json() const;
  void add_commits(Scene& scene, std::size_t letters_per_name) const;

  // False if some coordinator does not answer, so that what is shown may be old or incomplete.
  bool all_answered = true;

 private:
  [[nodiscard]] Lag lag(const Coordinated::Group& group,
                        const std::vector<TopicPartition>& partitions) const;

  Ledger& ledger_;
  Coordinated stored_;
};

}  // namespace minikafka::page
