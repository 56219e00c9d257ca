// The ledger is written by hand here, so each test chooses what the producer was told.
#include "scenarios/engine/ledger/judge.h"

#include <doctest/doctest.h>

#include "common/base/text.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/script_reader.h"

namespace minikafka {
namespace {

// The topic `orders` holds A B B C, and nobody listens to events.
struct JudgedCluster {
  JudgedCluster() {
    play("brokers 2; topic orders replicas=1,2; producer p; send p orders A B B C; settle");
  }

  void play(const std::string& lines) {
    for (const std::string& text : split(lines, ';')) REQUIRE(runner.run(*reader.read(text)));
  }

  void told(const std::string& label, ErrorCode error = ErrorCode::none) {
    Delivery delivery;
    delivery.error = error;
    delivery.partition = 0;
    ledger.note_send("p", {.topic = "orders", .value = label})(delivery);
  }

  RecordVerdict verdict_on(const std::string& label) {
    return Judge(ledger).judge(ledger.find(label).at(0));
  }

  ScriptReader reader;
  Story story{Story::Detail::outcome};
  std::unique_ptr<Stage> stage = make_simulated_stage(1, nullptr);
  Runner runner{*stage, story};
  Ledger ledger{runner.observer};
};

}  // namespace

TEST_CASE_FIXTURE(JudgedCluster, "a missing record is lost only if it was acknowledged") {
  told("X");
  told("Y", ErrorCode::request_timed_out);
  CHECK(verdict_on("X").fate == Fate::lost);
  CHECK(verdict_on("Y").fate == Fate::absent);
}

TEST_CASE_FIXTURE(JudgedCluster, "the log decides what is stored, whatever the producer was told") {
  told("A", ErrorCode::request_timed_out);
  told("B");
  CHECK(verdict_on("A").fate == Fate::stored);
  CHECK(verdict_on("B").fate == Fate::duplicated);
}

TEST_CASE_FIXTURE(JudgedCluster, "a record is reordered if it is ahead of one sent earlier") {
  told("C");
  told("A");
  CHECK_FALSE(verdict_on("C").has(Anomaly::reordered));
  CHECK(verdict_on("A").has(Anomaly::reordered));
}

TEST_CASE_FIXTURE(JudgedCluster,
                  "a record that is taken out is not judged, and its id does no harm") {
  const OnDelivery late = ledger.note_send("p", {.topic = "orders", .value = "X"});
  ledger.forget("orders");
  told("A", ErrorCode::request_timed_out);
  REQUIRE(Judge(ledger).verdict().records.size() == 1);
  late({});
  CHECK(verdict_on("A").sends.at(0).told == Told::failed);
}

TEST_CASE_FIXTURE(JudgedCluster, "no record is called lost while its partition has no leader") {
  told("X");
  play("crash 1 2; wait until leader orders is none");
  CHECK(verdict_on("X").fate == Fate::unavailable);
}

}  // namespace minikafka
