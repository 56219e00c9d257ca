#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {
namespace {

// The fates that are anomalies have their sentences in that table.
std::string fate_meaning(const RecordVerdict& record) {
  const bool in_transaction = record.sends.back().transaction != nullptr;
  switch (record.fate) {
    case Fate::absent:
      if (!in_transaction) return "absent. It is not in the log, and nobody was told that it is.";
      return "absent. It is not in the log, and nobody was told that its transaction committed.";
    case Fate::aborted: return "aborted. It is in the log, but read_committed consumers skip it.";
    case Fate::uncommitted:
      if (in_transaction) return "uncommitted. Its transaction has not ended in its partition.";
      return "uncommitted. It is above the high watermark, where no consumer can read it.";
    case Fate::unavailable: return "unavailable. Its partition has no working leader to ask.";
    case Fate::expired: return "expired. It was in the log until retention deleted it.";
    case Fate::compacted:
      if (record.tombstone) return "compacted. Compaction keeps a tombstone only for a while.";
      return "compacted. It was in the log until a later record with its key replaced it.";
    case Fate::stored:
      if (record.promised() || record.has(Anomaly::reordered)) return "";
      if (!in_transaction) return "stored, although the producer never reported success.";
      return "stored, although the producer never reported that its transaction committed.";
    default: return "";
  }
}

}  // namespace

std::string times_text(std::int64_t times) { return times == 1 ? "once" : count_of(times, "time"); }

std::string as_sentence(std::string fact) {
  if (fact.starts_with("the ")) fact[0] = 'T';
  return fact;
}

std::string Arrivals::fact() const {
  if (!known) return "nobody can tell how often it is in " + place;
  if (is_service && times > 0) return place + " has charged for it " + times_text(times);
  if (is_service) return place + " has not charged for it";
  const std::string title = place == "program" ? "the program's work" : "the output in " + place;
  return title + (times > 0 ? " has it " + times_text(times) : " lacks it");
}

std::string RecordVerdict::besides_fate() const {
  std::string words;
  for (const Anomaly& anomaly : anomalies) {
    const std::string& word = anomaly.type().word;
    if (anomaly.where == Anomaly::Where::log && word != enum_word(fate)) words += ", " + word;
  }
  return words;
}

std::string RecordVerdict::meaning() const {
  Texts texts{fate_meaning(*this)};
  for (const AnomalyType& type : anomaly_types()) {
    if (has(type.kind)) texts.push_back(type.sentence(*this));
  }
  std::erase(texts, "");
  return join(texts, " It is also ");
}

}  // namespace minikafka
