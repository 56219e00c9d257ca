// A wrong script is refused before anything runs, with its file, its line, the cause and a way out.
#include <doctest/doctest.h>

#include "tests/unit/lessons/replay.h"

namespace minikafka {
namespace {

const std::string three_lines = "brokers 3\ntopic orders replicas=1,2,3\nproducer p\n";

std::string complaint_about(const std::string& text) {
  try {
    (void)parse_script(text, "class.scenario");
  } catch (const InputError& mistake) {
    return mistake.what();
  }
  return "it was accepted";
}

using Mistakes = std::initializer_list<std::pair<std::string, std::string>>;

void check_fourth_lines(Mistakes mistakes) {
  for (const auto& [line, cause] : mistakes) {
    const std::string complaint = complaint_about(three_lines + line + "\n");
    INFO(line.substr(0, 80), " -> ", complaint);
    CHECK(complaint.starts_with("class.scenario:4: "));
    CHECK(complaint.find(cause) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("a misspelt word gets the nearest valid one") {
  check_fourth_lines({
      {"crsh 1", R"(did you mean "crash"?)"},
      {"send p order A", R"(did you mean "orders"?)"},
      {"send pp orders A", R"(did you mean "p"?)"},
      {"send p orders A evry=1s", R"(did you mean "every"?)"},
      {"producer q ack=1", R"(did you mean "acks"?)"},
      {"topic t min.insync.replica=2", R"(did you mean "min.insync.replicas"?)"},
      {"crash controler", R"(did you mean "controller"?)"},
      {"drop prodce request", R"(did you mean "produce"?)"},
      {"expect losst none", R"(did you mean "lost"?)"},
      {"reject produce request with NOT_ENOUGH_REPLICA", R"(did you mean "NOT_ENOUGH_REPLICAS"?)"},
      {"variant v ack=0", R"(did you mean "acks"?)"},
  });
}

TEST_CASE("a line that cannot mean anything names the cause") {
  check_fourth_lines({
      {"kill 1", R"(did you mean "crash")"},
      {"expect stored A", "ask the log instead"},
      {"expect log orders is not A", "only a leader"},
      {"crash 4", "from 1 to 3"},
      {"wait 5", "is not a duration"},
      {"wait 1.5s", "is not a duration"},
      {"cut 1 2", "from"},
      {"send p orders", "a label, such as A, is missing"},
      {"send p orders m9..m1", "is not a range"},
      {"send p orders A partition=1", "from 0 to 0"},
      {"producer p", "an earlier line declares"},
      {"producer \"my app\"", "try a name like p"},
      {"producer q acks=2", "acks"},
      {"producer q acks=1 enable.idempotence=true", "needs acks=all"},
      {"producer q acks=1 acks=0", "is set twice"},
      {"topic t replicas=1,1", "twice"},
      {"brokers 3", "only one"},
      {"expect lost Z", R"(no line sends "Z")"},
      {"expect in nothing lost none", "there is no variant"},
      {"say \"never closed", "never closed"},
      {"say two words", "straight double quotes"},
      {"say “curly”", "“ is a typographic quote"},
      {"say \"half curly”", "” is a typographic quote"},
      {"say \"caf\xe9\"", "not UTF-8"},
      {std::string("s\0a\0y\0", 6), "not UTF-8"},
      {"send p orders 'two words'", "single quotes, as at \"'two\", do not group words"},
      {"send p orders ‘two words’", "do not group words"},
      {"send p orders ' a '", "do not group words"},
      {"send p orders 'a,b'", "do not group words"},
      {"send p orders 'order #1'", "do not group words"},
      {"send p orders A key='a b'", "do not group words"},
      {"send p orders A# the first record", "the # in \"A#\" could start a comment"},
      {"crash 1#why", R"("1#why" is not a broker's number)"},
      {"wait 7h", "past the limit"},
      {"settle now", "does not belong here"},
  });
  CHECK(complaint_about("").find("brokers 3") != std::string::npos);
  CHECK(complaint_about("topic t\n").starts_with("class.scenario:1: "));
}

TEST_CASE("a script past a limit is refused") {
  check_fourth_lines({
      {"send p orders m1..m500001", "limit of 500000 records"},
      {"send p orders m1..m999999999999999", "limit of 500000 records"},
      {"send p orders " + std::string(1001, 'x'), "1 to 1000 bytes"},
      {"topic t partitions=500", "limit of 500 partitions"},
      {"wait 361m", "past the limit"},
      {"wait 99999999999999999999s", "past the limit"},
      {"send p orders m1..m1000 every=1m", "limit of 360 minutes"},
  });
  CHECK(complaint_about("brokers 33").find("from 1 to 32") != std::string::npos);
  CHECK(complaint_about(three_lines + "wait 200m\nwait 200m").starts_with("class.scenario:5: "));
  CHECK(complaint_about(std::string((4 << 20) + 1, '\n')).find("4 MiB") != std::string::npos);
  CHECK(complaint_about(three_lines + "wait 360m") == "it was accepted");
}

TEST_CASE("a word keeps its # and its apostrophes") {
  const auto sent = [](const std::string& words) {
    const Script script = parse_script(three_lines + "send p orders " + words, "test");
    return *script.lines.back().as<action::Send>();
  };
  CHECK(sent("order#1 order#2 # order#3").labels == Labels{"order#1", "order#2"});
  CHECK(sent("A #1").labels == Labels{"A"});
  CHECK(sent("n#1..n#2").labels == Labels{"n#1", "n#2"});
  CHECK(sent("\"#1\" C#, F# #comment").labels == Labels{"#1", "C#", "F#"});
  CHECK(sent("\"A\"# comment").labels == Labels{"A"});
  CHECK(sent("A key=#5").key == "#5");
  CHECK(sent("O'Brien dogs' 'A' 'tis # it's so").labels ==
        Labels{"O'Brien", "dogs'", "'A'", "'tis"});
  CHECK(sent("\"'two words'\"").labels == Labels{"'two words'"});
}

TEST_CASE("a duration may be in hours") {
  CHECK(to_duration("1h", 6h) == 60min);
  CHECK(to_duration("6H", 6h) == 360min);
}

TEST_CASE("a setting's choices ignore case, wherever a script is given them") {
  const std::string capitals =
      "brokers 1\ntopic t cleanup.policy=Compact,DELETE\nproducer p acks=ALL\n"
      "consumer c t group.id=Billing isolation.level=READ_COMMITTED\n"
      "variant zip compression.type=GZIP\n";
  const Script script =
      configure(parse_script(capitals, "test"), "zip", {{"c", "auto.offset.reset", "Earliest"}});
  CHECK(script.lines[1].as<action::CreateTopic>()->settings ==
        KeyValues{{"cleanup.policy", "compact,delete"}});
  CHECK(script.lines[2].as<action::AddClient>()->settings ==
        KeyValues{{"acks", "all"}, {"compression.type", "gzip"}});
  CHECK(script.lines[3].as<action::AddClient>()->settings ==
        KeyValues{{"auto.offset.reset", "earliest"},
                  {"group.id", "Billing"},
                  {"isolation.level", "read_committed"}});
}

TEST_CASE("however an editor saves a script, it tells the same story") {
  const std::string clean =
      replay(
          "title \"Why so?\"\nbrokers 3\ntopic orders replicas=1,2,3\nproducer p acks=all\n"
          "send p orders A B\nwait until log orders has B\ncrash 3\nexpect lost none\n")
          .text;
  for (const std::string_view saved : {
           "\xef\xbb\xbftitle \"Why so?\"\r\nbrokers 3\r\ntopic orders replicas=1,2,3\r\nproducer "
           "p "
           "acks=all\r\nsend p orders A B\r\nwait until log orders has B\r\ncrash 3\r\nexpect lost "
           "none",
           "\n\ntitle\t\"Why so?\"  \n\tbrokers  3 # three\n \ntopic orders replicas=1, 2, "
           "3\nproducer p "
           "acks = all\t\nsend p orders A,B\nwait until log orders/0 has B\ncrash 3\nexpect lost "
           "none\n\n",
           "TITLE\u00a0\"Why\u00a0so?\"\rBrokers 3\rTOPIC orders REPLICAS=1,2,3\rPRODUCER p "
           "ACKS=all\r"
           "SEND p orders A B\rWAIT UNTIL LOG orders HAS B\rCRASH 3\rEXPECT LOST NONE\r",
       }) {
    CHECK(replay(saved).text == clean);
  }
}

TEST_CASE("labels and captions may be in any language, and still fit") {
  const Replay told =
      replay(three_lines +
             "say "
             "\"领导者已经确认了这条记录，然后就崩溃了。这条记录还安全吗？请先预测一下，然后再继续"
             "往下看结果。\"\n"
             "send p orders ação 订单一\nsettle\nexpect log orders is ação，订单一\n");
  CHECK(told.run.passed());
  CHECK(told.says("appends ação, 订单一 at offsets 0-1"));
  for (const std::string& line : told.lines) CHECK((is_utf8(line) && display_width(line) <= 80));
}

}  // namespace minikafka
