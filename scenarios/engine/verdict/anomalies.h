// anomalies.h: the one list of what can go wrong with a record.
//
// A record has gone wrong if it has an anomaly. The verdict's table, the page, `explain`, the
// conditions of a script, and the claims of `explore` and `check` all go by this list.
//
// To add an anomaly, give it a name in Anomaly::Kind. In anomalies.cpp, give it a sentence, a row
// in the table, and a rule in find_anomalies(). Its word is then a condition too, as in
// `expect torn none`. A record that has it is marked as wrong everywhere, even if no claim in
// claims.h names it. docs/scenario-language.md has a table of them.
#pragma once

#include <optional>

#include "common/base/lists.h"
#include "common/base/types.h"

namespace minikafka {

struct AnomalyType;
struct RecordVerdict;

struct Anomaly {
  enum Kind : std::uint8_t {
    lost,
    duplicated,
    reordered,
    torn,
    read_aborted,
    read_too_early,
    repeated,
    skipped,
    phantom,
  };
  enum class Where : std::uint8_t { log, reader, output, service };

  Kind kind = lost;
  std::string other_record;  // To be reordered, torn or read too early takes two records.
  Where where = Where::log;
  std::string place;  // The name of that reader, output or service.

  // The same thing has gone wrong in the same place.
  bool operator==(const Anomaly& other) const { return kind == other.kind && place == other.place; }
  [[nodiscard]] const AnomalyType& type() const;
  // The condition of a script that states it: "skipped B in receipts".
  [[nodiscard]] std::string condition(const std::string& label) const;
};

// How far one must look to find an anomaly. Each step costs more than the one before.
enum class Evidence : std::uint8_t { own_copies, other_records, readers };

struct AnomalyType {
  Anomaly::Kind kind;
  std::string word;
  Evidence evidence;
  std::vector<Anomaly::Where> places;  // Where it can be.
  // For a record that has it. It reads on from "B is".
  std::string (*sentence)(const RecordVerdict&);
};

[[nodiscard]] const std::vector<AnomalyType>& anomaly_types();
// Null if that is no anomaly's word.
[[nodiscard]] inline const AnomalyType* anomaly_named(std::string_view word) {
  return find_by(anomaly_types(), &AnomalyType::word, word);
}

// All that the other members of this verdict show, in the order of the kinds.
[[nodiscard]] std::vector<Anomaly> find_anomalies(const RecordVerdict& record);

// Whether it has this anomaly, in that place or in any. Nothing if nobody can tell.
[[nodiscard]] std::optional<bool> is_known_to_have(const RecordVerdict& record,
                                                   const AnomalyType& type, std::string_view place);

}  // namespace minikafka
