// The engine's side of the playground. tests/browser/playground has the rest.
#include "scenarios/views/playground/playground.h"

#include <doctest/doctest.h>
#include <boost/json.hpp>

#include "common/base/text.h"
#include "scenarios/engine/script/embedded.h"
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
      const std::string_view before = lesson.text.substr(0, lesson.text.find_last_of(" :", at) + 1);
      const std::string_view line = before.substr(before.rfind('\n') + 1);
      const std::string_view key = lesson.text.substr(before.size(), at + 1 - before.size());
      if (contains(line, '"') || contains(key, '"') || contains(line, '#')) continue;
      CHECK_MESSAGE(std::ranges::count(suggestions_after(before), key, &Suggestion::word) == 1,
                    std::string(line), std::string(key));
    }
  }
}

TEST_CASE("a mistake comes with its line, and a failed expectation with what was found") {
  const auto play = [](const std::string& text) {
    return answer_to({{"action", "play"}, {"name", "a:9: b"}, {"text", text}});
  };
  const boost::json::object mistake = play("brokers 3\r\n\r\ncrsh 1");
  CHECK(mistake.at("line") == 3);
  CHECK(mistake.at("error") == R"(there is no command "crsh"; did you mean "crash"?)");

  const boost::json::value ending =
      play(
          "brokers 1\ntopic t\nproducer p enable.idempotence=false\nsend p t A\nflush p\n"
          "drop produce response\nsend p t B\nsettle\nexpect lost A")
          .at("endings")
          .at(0);
  CHECK(ending.at("labels") == boost::json::array{"B", "A"});
  CHECK(ending.at("harmed") == true);
  CHECK(ending.at("failures").at(0).at("line") == 9);
}

}  // namespace
}  // namespace minikafka::playground
