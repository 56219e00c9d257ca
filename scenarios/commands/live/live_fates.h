// What has become of one topic's records, as the verdict's own Judge says, for the page and for
// `find` and `show`. Let no time pass while you use it.
#pragma once

#include "scenarios/engine/ledger/live_records.h"
#include "scenarios/views/pages/scene.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka::page {

class LiveFates {
 public:
  // One of the records that an entry of the ledger stands for.
  struct Record {
    const RecordVerdict* entry = nullptr;
    std::int64_t index = 0;

    // Null if it is not kept.
    [[nodiscard]] const Trace::Name* name() const;
    // The words that name it after `show`.
    [[nodiscard]] std::string words() const;
  };

  LiveFates(Ledger& ledger, const std::string& topic);

  // Its entry is null if no record that is known has been there.
  [[nodiscard]] Record at(std::int32_t partition, Offset offset, LeaderEpoch epoch) const;
  // The records of these entries whose names are kept, and how many there are in all.
  [[nodiscard]] std::pair<std::vector<Record>, std::int64_t> named(
      const std::function<bool(const RecordVerdict&)>& wanted) const;

  // Adds what the record's producer was told, and whether it is duplicated.
  void annotate(const TopicPartition& partition, const ListedRecord& record,
                JsonObject& cell) const;
  // The lost records that were acknowledged near the ends of these logs.
  [[nodiscard]] Acknowledgements missing(const Snapshot& shown) const;
  // The Fates of web/page/data.js.
  [[nodiscard]] JsonObject summary_json() const;

 private:
  std::vector<RecordVerdict> entries_;  // By partition and offset.
  Texts doubts_;
};

// All of a topic, or the one that `orders/2` names. Throws InputError.
[[nodiscard]] std::vector<TopicPartition> take_partitions(Words& words, Observer& observer);
// The lines `find` and `show`, without their first word. Both throw InputError.
void find_records(Ledger& ledger, std::string_view line, ReportWriter& out);
void show_record(Ledger& ledger, std::string_view line, ReportWriter& out);

}  // namespace minikafka::page
