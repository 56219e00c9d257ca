// claims.h: the promises that `explore` and `check` try to break.
//
// Each claim names the anomalies that break it. So a claim is judged by the verdict, as a lesson
// is, and a counterexample can be put to Apache Kafka.
#pragma once

#include "common/base/names.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {

struct Claim {
  std::string name;
  std::string question;                // The title of a counterexample.
  std::vector<Anomaly::Kind> kinds;    // These break it,
  std::vector<Anomaly::Where> places;  // but only in one of these places.

  [[nodiscard]] bool is_broken_by(const Anomaly& anomaly) const {
    return contains(kinds, anomaly.kind) && contains(places, anomaly.where);
  }

  [[nodiscard]] bool is_broken_for(const RecordVerdict& record) const {
    return std::ranges::any_of(record.anomalies, std::bind_front(&Claim::is_broken_by, this));
  }
};

[[nodiscard]] inline const std::vector<Claim>& all_claims() {
  using enum Anomaly::Kind;
  using enum Anomaly::Where;
  static const std::vector missing{lost, skipped};
  static const std::vector extra{duplicated, repeated, phantom};
  static const std::vector not_once{repeated, skipped, phantom};
  static const std::vector anywhere{log, output, service};
  static const std::vector<Claim> claims{
      {"no-loss", "Can an acknowledged record be lost?", {lost}, {log}},
      {"no-duplicates", "Can one send leave two copies?", {duplicated}, {log}},
      {"in-order", "Can a record overtake an earlier one?", {reordered}, {log}},
      {"atomic", "Is a transaction all or nothing?", {torn, read_aborted}, {log, reader}},
      {"exactly-once", "Does each input appear once in the output?", not_once, {output}},
      {"effects-once", "Is each order charged once?", not_once, {service}},
      // For a producer alone, these two mean the same as the first two.
      {"at-least-once", "Can a record be lost, or its work skipped?", missing, anywhere},
      {"at-most-once", "Can a record be duplicated, or its work repeated?", extra, anywhere},
  };
  return claims;
}

// Throws InputError.
[[nodiscard]] inline const Claim& claim_named(std::string_view name) {
  return entry_named(all_claims(), lower_case(name), "claim");
}

}  // namespace minikafka
