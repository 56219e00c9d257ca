// What the cards of a picture hold, and what a class can vote for.
#include <doctest/doctest.h>

#include "common/base/text.h"
#include "tests/unit/page/written_page.h"

namespace minikafka {
namespace {

using Texts = std::vector<std::string>;

// The items on those of a card's lists whose names start so. One that is missing ends in "!".
std::string listed(const WrittenPage& written, std::size_t step, const NodeName& node,
                   std::string_view lists) {
  Texts texts;
  for (const auto& list : written.part(step, "nodes", node)->at("lists").as_array()) {
    if (!list.at("name").as_string().starts_with(lists)) continue;
    for (const auto& item : list.at("items").as_array()) {
      texts.emplace_back(item.at("text").as_string());
      if (item.as_object().contains("missing")) texts.back() += "!";
    }
  }
  return join(texts, " ");
}

TEST_CASE("a job that crashes loses its barriers, and keeps what it has pre-committed") {
  const WrittenPage written(R"(brokers 1
                               topic in
                               topic out
                               producer p
                               job j in to out sink=file
                               send p in A
                               wait until read j has A
                               checkpoint j
                               crash j at pre-committed)");
  const std::size_t crash = written.saying("crashes");
  CHECK(listed(written, crash - 1, "j", "source") == "A barrier 1");
  CHECK(listed(written, crash, "j", "source") == "");
  CHECK(listed(written, crash, "j", "sink: pre-committed") == "A");
}

TEST_CASE("a producer that is shutting down still runs, and has its records") {
  const WrittenPage written(
      "brokers 1\ntopic t\nproducer p linger.ms=5000\nsend p t A\nwait 1s\nstop p");
  const std::size_t sent = written.saying("sends A");
  CHECK(listed(written, sent - 1, "p", "accumulator") == "A");
  CHECK(written.part(sent, "nodes", "p")->at("state") == "running");
  CHECK(written.part(written.steps().size() - 1, "nodes", "p")->at("state") == "down");
}

TEST_CASE("a lost record is marked, however many answers come before and after it") {
  const WrittenPage written(R"(brokers 2
                               topic t replicas=1,2
                               producer p acks=1
                               send p t a1..a10
                               settle
                               cut 1 from 2
                               send p t X
                               flush p
                               crash 1
                               wait until leader t is 2
                               send p t b1..b40)");
  CHECK(listed(written, written.saying("crashes"), "p", "was told") == "a10 X");
  CHECK(listed(written, written.saying("elects"), "p", "was told") == "a10 X!");
  CHECK(listed(written, written.steps().size() - 1, "p", "was told") == "X! b39 b40");
}

TEST_CASE("labels that differ only in their last byte stay apart") {
  for (const std::size_t length : {70, 999}) {
    const std::string start(length, 'x');
    CHECK(page::label_json(start + "1") != page::label_json(start + "2"));
    CHECK(page::label_json(start + "1").size() < 250);
  }
}

// The choices of a script's question. The right one is in brackets.
std::string choices_in(const WrittenPage& written) {
  const auto& ask = written.steps().at(written.steps().size() - 2).at("ask");
  Texts texts;
  for (const auto& choice : ask.at("choices").as_array()) {
    Texts words;
    for (const auto& label : choice.at("labels").as_array()) words.emplace_back(label.as_string());
    const std::string text = choice.at("text").as_string().c_str() + join(words, "+");
    texts.push_back(ask.at("right") == texts.size() ? "[" + text + "]" : text);
  }
  return join(texts, " | ");
}

std::string choices_for(const std::string& question, const std::string& labels = "A B") {
  return choices_in(WrittenPage(
      "brokers 5\ntopic t replicas=2,4,5\ntopic other\nproducer p\nconsumer c t\nsend p other Z\n"
      "send p t " +
      labels + "\nask \"?\" " + question));
}

TEST_CASE("the choices suit the question") {
  CHECK(choices_for("fate A") == "[stored] | duplicated | lost | absent");
  CHECK(choices_for("leader t") == "none | [broker 2] | broker 4 | broker 5");
  CHECK(choices_for("isr t") == "2 | 2,4 | [2,4,5] | 2,5 | 4 | 4,5 | 5 | empty");
  CHECK(choices_for("offset B") == "0 | [1] | 2 | 3 | 4 | 5 | 6 | 7 | none");
  CHECK(choices_for("log t") == "A | [A+B] | B+A | A+B+B");
  CHECK(choices_for("read c") == "A | [A+B] | B+A | A+B+B");
  CHECK(choices_for("log t", "m1..m30") ==
        "fewer than 30 records | [exactly 30 records] | more than 30 records");
}

TEST_CASE("a fate by cleaning is a choice where a topic can be cleaned") {
  const auto fates = [](const std::string& setting) {
    return choices_in(WrittenPage("brokers 1\ntopic t " + setting +
                                  "\nproducer p\nsend p t A key=k\nask \"?\" fate A"));
  };
  CHECK(fates("retention.ms=9000") == "[stored] | duplicated | lost | absent | expired");
  CHECK(fates("cleanup.policy=compact") == "[stored] | duplicated | lost | absent | compacted");
}

TEST_CASE("a caption keeps the end of a long label") {
  const WrittenPage written("brokers 1\ntopic t\nproducer p\nsend p t command-create-order-1003");
  CHECK(written.saying("sends command-create-~der-1003") < written.steps().size());
}

TEST_CASE("a label is one record in a choice, whatever it looks like") {
  CHECK(choices_for("read c", "7") == "nothing | [7] | 7+7");
  CHECK(choices_for("read c", "\"x (2 records)\"") ==
        "nothing | [x (2 records)] | x (2 records)+x (2 records)");
}

}  // namespace
}  // namespace minikafka
