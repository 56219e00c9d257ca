#include "scenarios/engine/verdict/claims.h"

#include "common/base/names.h"

namespace minikafka {

const std::vector<Claim>& all_claims() {
  using enum Anomaly::Where;
  static const std::vector<Claim> claims{
      {"no-loss", "Can an acknowledged record be lost?", {log}},
      {"no-duplicates", "Can one send leave two copies?", {log}},
      {"in-order", "Can a record overtake an earlier one?", {log}},
      {"atomic", "Is a transaction all or nothing?", {log, reader}},
      {"exactly-once", "Does each input appear once in the output?", {output}},
      {"effects-once", "Is each order charged once?", {service}},
      // For a producer alone, these two mean the same as the first two.
      {"at-least-once", "Can a record be lost, or its work skipped?", {log, output, service}},
      {"at-most-once", "Can a record be duplicated, or its work repeated?", {log, output, service}},
  };
  return claims;
}

const Claim& claim_named(std::string_view name) {
  return entry_named(all_claims(), lower_case(name), "claim");
}

bool Claim::is_broken_by(const Anomaly& anomaly) const {
  return contains(anomaly.type().breaks, name) && contains(places, anomaly.where);
}

bool Claim::is_broken_for(const RecordVerdict& record) const {
  return std::ranges::any_of(record.anomalies, std::bind_front(&Claim::is_broken_by, this));
}

}  // namespace minikafka
