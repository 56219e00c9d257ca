#include <doctest/doctest.h>

#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/verdict/claims.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {

TEST_CASE("each claim objects to its own kind of harm, and to no other") {
  RecordVerdict record{{"orders", "A"}, 1, Fate::stored};
  const auto broken = [&] {
    record.anomalies = find_anomalies(record);
    std::vector<std::string> found;
    for (const Claim& claim : all_claims()) {
      const auto anomaly = std::ranges::find_if(
          record.anomalies, [&](const Anomaly& each) { return claim.is_broken_by(each); });
      CHECK(claim.is_broken_for(record) == (anomaly != record.anomalies.end()));
      if (claim.is_broken_for(record)) found.push_back(claim.name + ": " + anomaly->condition("A"));
    }
    return join(found, "; ");
  };
  CHECK(broken() == "");
  record.fate = Fate::lost;
  CHECK(broken() == "no-loss: lost A; at-least-once: lost A");
  record.fate = Fate::duplicated;
  record.copies = 2;
  record.overtook = "B";
  CHECK(broken() ==
        "no-duplicates: duplicated A; in-order: reordered A; at-most-once: duplicated A");
  record.overtook = "";
  record.copies = 1;
  record.fate = Fate::aborted;
  CHECK(broken() == "");
  record.reads = {{"c", 1}};
  CHECK(broken() == "atomic: read-aborted A in c");
  record.fate = Fate::stored;
  record.outputs = {{.place = "out", .inputs = 1, .passed = true},
                    {.place = "bank", .is_service = true, .times = 2, .inputs = 1}};
  CHECK(broken() ==
        "exactly-once: skipped A in out; effects-once: repeated A in bank; "
        "at-least-once: skipped A in out; at-most-once: repeated A in bank");
}

TEST_CASE("each kind of anomaly finds its own row of the table") {
  for (const AnomalyType& type : anomaly_types())
    CHECK(&Anomaly{.kind = type.kind}.type() == &type);
}

TEST_CASE("an aborted record that a consumer has read has gone wrong, and is a condition") {
  const Run run = simulate(parse_script(R"(brokers 1
    topic orders
    producer p transactional.id=t
    consumer eager orders
    consumer careful orders isolation.level=read_committed
    begin p
    send p orders A
    flush p
    abort p
    settle
    expect read-aborted A in eager
    expect read-aborted none in careful
    expect read-aborted none)",
                                        "test"));
  CHECK(run.verdict.records.at(0).went_wrong());
  CHECK(run.expectations.at(0).held);
  CHECK(run.expectations.at(1).held);
  CHECK_FALSE(run.expectations.at(2).held);
}

TEST_CASE("no condition on an anomaly holds where nobody can tell") {
  const Run run = simulate(parse_script(R"(brokers 3
    topic orders replicas=1
    producer p transactional.id=t
    consumer c orders
    begin p
    send p orders A
    commit p
    crash 1
    wait until leader orders is none
    expect lost none
    expect duplicated none
    expect reordered none
    expect torn none
    expect read-aborted none
    expect skipped none)",
                                        "test"));
  REQUIRE(run.expectations.size() == 6);
  for (const Expectation& check : run.expectations) CHECK_MESSAGE(!check.held, check.text);
}

}  // namespace minikafka
