// The groups and the open transactions of a live cluster. They are read from the coordinators'
// logs, below the high watermark: there the last record of each key is its whole state.
#pragma once

#include "common/records/internal_records.h"
#include "scenarios/commands/live/watermarks.h"
#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

class LiveCoordinators {
 public:
  LiveCoordinators(Observer& observer, Watermarks& watermarks);

  // The groups that read this topic, with their offsets in these of its partitions.
  [[nodiscard]] json::array groups_json(const std::string& topic, const Snapshot& shown,
                                        const std::set<TopicPartition>& unanswered) const;
  [[nodiscard]] json::array transactions_json() const;
  void add_commits(Scene& scene) const;

  // False if some coordinator does not answer, so that what is shown may be old or incomplete.
  bool all_answered = true;

 private:
  struct Group {
    StoredGroup stored;
    std::map<TopicPartition, Offset> commits;
  };

  void read(const std::vector<ListedRecord>& log, const std::string& topic, Offset high_watermark);

  std::map<std::string, Group> groups_;
  std::map<std::string, Transaction> transactions_;
};

}  // namespace minikafka::page
