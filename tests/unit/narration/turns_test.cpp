// Whatever changes a record's way is told, with its reason.
#include <doctest/doctest.h>

#include "common/records/summary.h"
#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

void check_tells(const std::string& script, const std::vector<std::string>& phrases) {
  const Replay told = replay(script);
  for (const std::string& phrase : phrases) {
    CHECK_MESSAGE(told.says(phrase), phrase, "\n", told.text);
  }
  CHECK_MESSAGE(told.text.find('~') == std::string::npos, told.text);
}

}  // namespace

TEST_CASE("a full buffer is told when it fills, and when the wait ends") {
  for (const std::string records : {"m1..m12", "m1..m100"}) {
    check_tells(
        "brokers 1\ntopic orders\nproducer p buffer.memory=200 batch.size=100 max.block.ms=1000\n"
        "send p orders A\nflush p\npause 1\nsend p orders " +
            records + "\nwait 5s",
        {"wait: buffer.memory is full", "buffer.memory was full for max.block.ms"});
  }
}

TEST_CASE("a split batch is told") {
  check_tells("brokers 1\ntopic orders max.message.bytes=200\nproducer p\nsend p orders m1..m40",
              {"max.message.bytes=200", "splits the batch of m1..m40 (40 records) in two"});
}

TEST_CASE("a range names only records that are there") {
  CHECK(name_values(split("m8 m9 m10 m11 m1 m2 m3", ' ')) == "m8..m11, m1..m3 (7 records)");
  CHECK(name_values(split("A B C D E F H", ' ')) == "A..F, H (7 records)");
  CHECK(name_values(split("1 3 5 7 9 11 13", ' ')) == "1, 3, 5, 7 and more (7 records)");
}

TEST_CASE("INVALID_RECORD comes with its reason") {
  check_tells(
      "brokers 1\ntopic users cleanup.policy=compact\nproducer p\nsend p users A key=ann\n"
      "send p users B",
      {"refuses A, B: INVALID_RECORD: B has no key"});
}

TEST_CASE("a reset is told, and so is the failure when there may be none") {
  const std::string expiring =
      "brokers 1 log.retention.check.interval.ms=1000\ntopic orders retention.ms=5000\nproducer p\n"
      "send p orders A\nflush p\n";
  check_tells(expiring + "consumer c orders auto.offset.reset=latest",
              {"c has no committed offset for orders/0, and starts at offset 1 "
               "(auto.offset.reset=latest)"});
  check_tells(
      expiring + "consumer c orders auto.offset.reset=none",
      {"auto.offset.reset=none: it has no committed offset (NoOffsetForPartitionException"});
  check_tells(
      expiring +
          "consumer c orders group.id=g\nsettle\nstop c\nsend p orders B\nwait 10s\n"
          "consumer strict orders group.id=g auto.offset.reset=none\nwait 1s\ncrash strict\n"
          "consumer lenient orders group.id=g auto.offset.reset=earliest",
      {"the log has no offset 1 (OFFSET_OUT_OF_RANGE)",
       "lenient finds no offset 1, and goes to offset 2 (auto.offset.reset=earliest)"});
}

TEST_CASE("the verdict cuts no cell, and says each word once") {
  check_tells(
      "brokers 1\ntopic orders\nproducer p transactional.id=t\n"
      "reject produce request with INVALID_PRODUCER_ID_MAPPING\nbegin p\nsend p orders A\ncommit p",
      {"failed: INVALID_PRODUCER_ID_MAPPING"});
  check_tells(
      "brokers 1\ntopic orders\ntopic out\nproducer p\nservice bank\n"
      "processor shop orders to out charging bank session.timeout.ms=6000\nsend p orders A\n"
      "crash shop at halfway\nstart shop",
      {"A: repeated. The output in out has it 2 times, and bank has charged for it 2 "
       "times."});
}

}  // namespace minikafka
