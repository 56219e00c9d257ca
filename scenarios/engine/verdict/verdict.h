// verdict.h: what became of each record?
//
// A broker's own account cannot settle that, since the broker is what is on trial. The verdict sets
// what each producer was told beside what the leaders' logs hold, and names the difference.
//
// Invariant: it rests on callbacks, files and watermarks alone, and so it can judge Apache Kafka.
#pragma once

#include "scenarios/engine/verdict/ledger.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {

enum class Fate : std::uint8_t { stored, duplicated, lost, absent, uncommitted, unavailable };

[[nodiscard]] std::string_view fate_word(Fate fate);
[[nodiscard]] std::string_view told_word(Told told);

struct RecordVerdict : SentRecord {
  std::int64_t copies = 0;
  Fate fate = Fate::absent;
  bool reordered = false;
  BrokerIds only_on;  // If no leader has a copy: the other replicas that do.
  std::vector<std::pair<std::string, std::int64_t>> reads;  // By each consumer of its topic.
};

struct Verdict {
  std::vector<RecordVerdict> records;
  // Each leader's data records, or nothing where there is no leader.
  std::map<TopicPartition, std::optional<std::vector<std::string>>> logs;
};

// Judges records as of one moment: it looks at each log once, however many it is asked about.
class Judge {
 public:
  struct Copies {
    std::int64_t count = 0;
    bool known = true;  // False if a partition that may hold it has no leader.
  };

  Judge(Observer& observer, const Ledger& ledger) : observer_(observer), ledger_(ledger) {}

  [[nodiscard]] Copies copies(const SentRecord& record);
  [[nodiscard]] Fate fate(const SentRecord& record);
  // `place` is in the ledger's records.
  [[nodiscard]] bool is_reordered(std::size_t place);
  [[nodiscard]] RecordVerdict judge(std::size_t place);
  [[nodiscard]] Verdict verdict();

 private:
  struct Evidence {
    TopicPartition partition;
    const RecordList* log = nullptr;  // The leader's. Null if there is no leader.
    std::optional<Offset> high_watermark;  // Once it has been asked for.
    std::map<BrokerId, const RecordList*> replicas;  // Likewise.
  };

  std::vector<Evidence>& evidence(const std::string& topic);
  BrokerIds replicas_holding(const SentRecord& record);

  Observer& observer_;
  const Ledger& ledger_;
  std::map<std::string, std::vector<Evidence>> topics_;
  std::vector<bool> reordered_;
};

}  // namespace minikafka
