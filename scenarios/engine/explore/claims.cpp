#include "scenarios/engine/explore/claims.h"

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/words.h"

namespace minikafka::searching {
namespace {

ConditionTexts loss(const RecordVerdict& record) {
  if (record.fate != Fate::lost) return {};
  return {"lost " + record.label};
}

ConditionTexts duplication(const RecordVerdict& record) {
  if (record.fate != Fate::duplicated) return {};
  return {"duplicated " + record.label};
}

ConditionTexts disorder(const RecordVerdict& record) {
  if (!record.reordered) return {};
  return {"reordered " + record.label};
}

// A transaction is all or nothing in the log, and also in what a consumer is handed.
ConditionTexts tear(const RecordVerdict& record) {
  if (record.torn) return {"torn " + record.label};
  for (const auto& [reader, times] : record.reads) {
    if (record.fate != Fate::aborted || times == 0) continue;
    return {"aborted " + record.label, "read " + reader + " has " + record.label};
  }
  return {};
}

template <bool in_service>
ConditionTexts not_once(const RecordVerdict& record) {
  for (const Arrivals& output : record.outputs) {
    if (output.is_service != in_service) continue;
    if (output.repeated) return {"repeated " + record.label + " in " + output.place};
    if (output.skipped) return {"skipped " + record.label + " in " + output.place};
  }
  return {};
}

}  // namespace

const std::vector<Claim>& all_claims() {
  static const std::vector<Claim> claims{
      {"no-loss", "Can an acknowledged record be lost?", loss},
      {"no-duplicates", "Can one send leave two copies?", duplication},
      {"in-order", "Can a record overtake an earlier one?", disorder},
      {"atomic", "Is a transaction all or nothing?", tear},
      {"exactly-once", "Does each input appear once in the output?", not_once<false>},
      {"effects-once", "Is each order charged once?", not_once<true>},
  };
  return claims;
}

const Claim& claim_named(const std::string& name) {
  std::vector<std::string> names;
  for (const Claim& claim : all_claims()) {
    if (claim.name == lower_case(name)) return claim;
    names.push_back(claim.name);
  }
  throw InputError("there is no claim " + in_quotes(name) + did_you_mean(name, names));
}

}  // namespace minikafka::searching
