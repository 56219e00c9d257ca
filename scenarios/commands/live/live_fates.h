// What became of one topic's records, for the live page. It is the verdict's own Judge that
// decides. That reads whole logs, and the page asks several times a second, so a large topic is
// left out.
#pragma once

#include "scenarios/views/pages/scene.h"

namespace minikafka::page {

class LiveFates {
 public:
  LiveFates(Ledger& ledger, const std::string& topic);

  // Adds what the record's producer was told, and whether it is duplicated.
  void annotate(const TopicPartition& partition, const ListedRecord& record,
                JsonObject& cell) const;
  // The Fates of web/page/data.js.
  [[nodiscard]] JsonObject summary_json() const;

  Acknowledgements lost_sends;

 private:
  [[nodiscard]] std::string why_not_judged(Judge& judge) const;

  Ledger& ledger_;
  std::string topic_;
  std::string not_judged_;
  std::map<Told, std::int64_t> told_;
  Labels lost_;
  Labels duplicated_;
};

}  // namespace minikafka::page
