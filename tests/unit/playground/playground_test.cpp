// The engine's side of the playground. tests/browser/playground has the rest.
#include "scenarios/views/playground/playground.h"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <boost/json.hpp>

#include "common/base/lists.h"
#include "common/base/text.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/script/words.h"

namespace minikafka::playground {
namespace {

const std::string some_lines =
    "brokers 3\ntopic orders\ntopic out\nproducer p\nconsumer c orders\nno such line\n"
    "processor app orders to out\n";

std::string suggested_after(const std::string& line) {
  std::vector<std::string> words;
  for (const Suggestion& each : suggestions_after(some_lines + line)) words.push_back(each.word);
  return join(words, " ");
}

bool suggests(const std::string& line, const std::string& word) {
  return contains(split(suggested_after(line), ' '), word);
}

boost::json::object answer_to(const boost::json::object& request) {
  return boost::json::parse(answer(boost::json::serialize(request), [](std::int64_t) {}))
      .as_object();
}

TEST_CASE("a suggestion is a word that can stand there") {
  CHECK(suggested_after("send ") == "p");
  CHECK(suggested_after("SEND\tp ") == "orders out");
  CHECK(suggested_after("crash leader ") == "of");
  CHECK(suggested_after("crash app at ") == "halfway read saved sent");
  CHECK(suggested_after("drop produce ") == "request response");
  CHECK(suggested_after("expect log orders ") == "has is on");
  CHECK(suggests("reject produce request with ", "NOT_ENOUGH_REPLICAS"));
  CHECK(suggests("  ", "crash"));
}

TEST_CASE("names, labels, captions and comments get no suggestion") {
  for (const char* line : {"topic ", "send p orders ", "say \"a ", "say \"acks=", "# crash ",
                           "producer q # ", "producer q # acks=", "what "}) {
    CHECK_MESSAGE(suggested_after(line).empty(), line);
  }
}

TEST_CASE("settings and their values are those of the line's owner") {
  CHECK(suggests("producer q ", "acks="));
  CHECK(!suggests("consumer d orders ", "acks="));
  CHECK(suggests("topic t ", "replicas="));
  CHECK(suggests("processor b orders to out ", "commit="));
  CHECK(suggests("variant v ", "isolation.level="));
  CHECK(suggests("variant v p:", "acks="));
  CHECK(suggested_after("send p orders A ") ==
        "key= keys= partition= every= resends= timestamp= size=");
  CHECK(suggested_after("service s dedupe=") == "together apart");
  CHECK(suggests("variant v p:acks=", "all"));
  CHECK(suggests("topic t compression.type=", "producer"));
  CHECK(!suggests("producer q compression.type=", "producer"));
}

TEST_CASE("each setting that a lesson writes is suggested there") {
  for (const Lesson& lesson : all_lessons()) {
    for (std::size_t at = 0; (at = lesson.text.find('=', at + 1)) != std::string::npos;) {
      const std::string before = lesson.text.substr(0, lesson.text.find_last_of(" :", at) + 1);
      const std::string line = before.substr(before.rfind('\n') + 1);
      const std::string key = lesson.text.substr(before.size(), at + 1 - before.size());
      if (contains(line, '"') || contains(key, '"') || contains(line, '#')) continue;
      CHECK_MESSAGE(std::ranges::count(suggestions_after(before), key, &Suggestion::word) == 1,
                    line, key);
    }
  }
}

TEST_CASE("a misspelt word is offered the one that was meant") {
  const auto meant = [](const std::string& line, const std::string& word) {
    return answer_to({{"action", "suggest"}, {"text", some_lines + line}, {"word", word}})
        .at("meant");
  };
  CHECK(meant("", "carsh") == "crash");
  CHECK(meant("producer q ", "lniger.ms") == "linger.ms");
  CHECK(meant("send p ", "odrers") == "orders");
  CHECK(meant("producer q ", "nothing-like-it") == "");
}

// Each mistake as "LINE:BEFORE[WORD]", and with ">FIX" if it has one.
std::string marked(const std::string& script) {
  const auto text = [](const Mark& mark) {
    return fmt::format("{}:{}[{}]{}{}", mark.line, mark.before, mark.word,
                       mark.fix.empty() ? "" : ">", mark.fix);
  };
  return join(transformed(mistakes_in(script), text), " | ");
}

const std::string a_producer = "brokers 3\ntopic orders\nproducer p\n";

TEST_CASE("all mistakes are found at once, each on its own word") {
  CHECK(marked(a_producer + "send p orders A") == "");
  CHECK(marked(a_producer + "expect lost Zebra\r\n  crsh 1\n\nwait 5 # five\ncut 1 from 7") ==
        "4:expect lost [Zebra] | 5:  [crsh]>crash | 7:wait [5] | 8:cut 1 from [7]");
  CHECK(marked("brokers 1\nproducer p lniger.ms=5 retries=x ack=all") ==
        "2:producer p [lniger.ms]>linger.ms | 2:producer p lniger.ms=5 retries=[x] | "
        "2:producer p lniger.ms=5 retries=x [ack]>acks");
  CHECK(marked("brokers 3\ntopic t replicas=1,9,2") == "2:topic t replicas=1,[9]");
  CHECK(marked(a_producer + "crash p\nsend p orders A") == "5:send [p]");
  CHECK(marked(a_producer + "say \"a # b\" c") == "4:say \"a # b\" [c]");
  CHECK(marked(a_producer + "send p orders") == "4:send p [orders]");
}

TEST_CASE("a word that stands twice on its line is marked where it is wrong") {
  CHECK(marked("brokers 1\nproducer p acks=a").starts_with("2:producer p acks=[a]"));
  CHECK(marked(a_producer + "send p p A").starts_with("4:send p [p]"));
  CHECK(marked(a_producer + "send orders orders A").starts_with("4:send [orders]"));
}

TEST_CASE("a mistake does not make the lines after it wrong") {
  const std::string uses = "\nsend p orders A\ncrash 2\nexpect acked A";
  CHECK(marked("brokers 99\ntopic orders\nproducer p" + uses) == "1:brokers [99]");
  CHECK(marked("brokers\ntopic orders\nproducer p" + uses) == "1:[brokers]");
  CHECK(marked("topic orders\nproducer p" + uses) == "1:[]");
  CHECK(marked("brokers 3\ntopic orders partitions=0\nproducer p" + uses) ==
        "2:topic orders partitions=[0]");
  CHECK(marked("brokers 3\ntopic orders\nprodcuer p" + uses) == "3:[prodcuer]>producer");
  CHECK(marked("brokers 3\ntopic orders\nxxxxxxxxxxxx p" + uses) == "3:[xxxxxxxxxxxx]");
  CHECK(marked(a_producer + "variant v acks" + uses + "\nexpect in v acked A") ==
        "4:variant v [acks]");
}

TEST_CASE("a word that is spoilt anywhere in a lesson is marked on a part of the script") {
  for (const Lesson& lesson : first_of(all_lessons(), 3)) {
    for (std::size_t at = 0; (at = lesson.text.find(' ', at + 1)) != std::string::npos;) {
      const std::string script = std::string(lesson.text).insert(at, "\"é=");
      const std::vector<Mark> marks = mistakes_in(script);
      for (const Mark& mark : marks) {
        CHECK(("\n" + script).find("\n" + mark.before + mark.word) != std::string::npos);
      }
    }
  }
}

boost::json::object play(std::string_view text) {
  return answer_to({{"action", "play"}, {"name", "a:9: b"}, {"text", text}});
}

TEST_CASE("a script with mistakes is answered with them") {
  const boost::json::object refusal = play("brokers 3\r\n\r\ncrsh 1\nprogram producer");
  CHECK(refusal.at("error") == R"(there is no command "crsh"; did you mean "crash"?)");
  CHECK(refusal.at("mistakes").at(0).at("line") == 3);
  CHECK(refusal.at("mistakes").at(1).at("line") == 4);
}

TEST_CASE("a failed expectation, its note and a fault that never fired get warnings") {
  const boost::json::object answer = play(R"(brokers 1
      topic t
      producer p enable.idempotence=false
      variant safe enable.idempotence=true
      send p t A
      flush p
      drop produce response
      send p t B
      settle
      drop end-txn request
      note "A is lost."
      note in safe "B is stored once."
      expect lost A
      expect in safe log t is A B)");
  CHECK(answer.at("endings").at(0).at("labels") == boost::json::array{"B", "A"});
  CHECK(answer.at("endings").at(0).at("harmed") == true);
  const auto text = [](const boost::json::value& mark) {
    return fmt::format("{} {}", mark.at("line").as_int64(), mark.at("message").as_string().c_str());
  };
  CHECK(join(transformed(answer.at("warnings").as_array(), text), "\n") ==
        "13 \"expect lost A\" failed, because A is stored (told: acked; copies: 1)\n"
        "10 \"drop end-txn request\" never fired\n"
        "11 this note may no longer hold, since line 13 failed");
}

TEST_CASE("Compare and Explain name no flag") {
  const boost::json::object script{
      {"text",
       "brokers 1\ntopic t\nproducer p enable.idempotence=false\nsend p t A\nflush p\n"
       "drop produce response\nsend p t B"},
      {"label", "B"}};
  for (const char* action : {"compare", "explain"}) {
    boost::json::object request = script;
    request["action"] = action;
    const boost::json::object answer = answer_to(request);
    CHECK(boost::json::serialize(answer).find("--") == std::string::npos);
    if (answer.contains("report")) CHECK(answer.at("repair") == "enable.idempotence=true");
  }
}

}  // namespace
}  // namespace minikafka::playground
