#include "scenarios/engine/search/claims.h"

#include <doctest/doctest.h>

#include "common/base/text.h"

namespace minikafka::searching {

TEST_CASE("each claim objects to its own kind of harm, and to no other") {
  RecordVerdict record{{"orders", "A"}, 1, Fate::stored};
  const auto broken = [&] {
    std::vector<std::string> found;
    for (const Claim& claim : all_claims()) {
      const ConditionTexts evidence = claim.violation(record);
      if (!evidence.empty()) found.push_back(claim.name + ": " + join(evidence, ", "));
    }
    return join(found, "; ");
  };
  CHECK(broken() == "");
  record.fate = Fate::lost;
  CHECK(broken() == "no-loss: lost A");
  record.fate = Fate::duplicated;
  record.reordered = true;
  CHECK(broken() == "no-duplicates: duplicated A; in-order: reordered A");
  record.reordered = false;
  record.fate = Fate::aborted;
  CHECK(broken() == "");
  record.reads = {{"c", 1}};
  CHECK(broken() == "atomic: aborted A, read c has A");
  record.fate = Fate::stored;
  record.outputs = {{.place = "out", .skipped = true},
                    {.place = "bank", .is_service = true, .repeated = true}};
  CHECK(broken() == "exactly-once: skipped A in out; effects-once: repeated A in bank");
}

}  // namespace minikafka::searching
