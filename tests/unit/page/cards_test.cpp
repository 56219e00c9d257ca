// What the cards of a picture hold, and what a class can vote for.
#include <doctest/doctest.h>

#include "common/base/text.h"
#include "tests/unit/page/written_page.h"

namespace minikafka {
namespace {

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
    CHECK(label_json(start + "1") != label_json(start + "2"));
    CHECK(label_json(start + "1").size() < 250);
  }
}

// The choices of a script's question. The right one is in brackets.
std::string choices_in(const WrittenPage& written) {
  const auto& ask = written.question();
  Texts texts;
  for (const auto& choice : ask.at("choices").as_array()) {
    Texts words;
    for (const auto& label : choice.at("labels").as_array()) words.emplace_back(label.as_string());
    const std::string text = choice.at("text").as_string().c_str() + join(words, "+");
    texts.push_back(ask.at_pointer("/right/0/1") == texts.size() ? "[" + text + "]" : text);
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

TEST_CASE("captions tell long labels apart, wherever they differ") {
  const std::string padding(40, 'x');
  const Texts labels{"payment-accepted-no-1001-by-bank-card",
                     "payment-accepted-no-1002-by-bank-card", padding + "1" + padding,
                     padding + "2" + padding};
  std::string script = "brokers 1\ntopic t\nproducer p\n";
  for (const std::string& label : labels) script += "send p t " + label + "\nflush p\n";
  const WrittenPage written(script);
  std::set<std::string> names;
  for (std::size_t step = 0; step < written.steps().size(); ++step) {
    const std::string caption = written.caption(step);
    if (caption.starts_with("appends")) names.insert(caption.substr(0, caption.find(" at offset")));
  }
  CHECK(names.size() == labels.size());
  CHECK(names.contains("appends " + labels[0]));
}

// Those of each step whose caption starts so, as "FROM>TO".
std::string arrows_of(const WrittenPage& written, std::string_view start) {
  Texts texts;
  for (std::size_t step = 0; step < written.steps().size(); ++step) {
    if (!written.caption(step).starts_with(start)) continue;
    for (const auto& arrow : written.steps()[step].at("arrows").as_array()) {
      texts.push_back(arrow.at("from").as_string().c_str() + std::string(">") +
                      arrow.at("to").as_string().c_str());
    }
  }
  std::ranges::sort(texts);
  return join(texts, " ");
}

TEST_CASE("arrows join the nodes of their frame, though records share a label") {
  const std::string cluster = "brokers 2\ntopic x replicas=1\ntopic y replicas=2\nproducer p\n";
  const std::string known = "producer q\nsend p x W\nsend p y W\nsend q x V\nsettle\n";
  const WrittenPage two_topics(cluster + known + "send p x A\nsend p y A");
  CHECK(arrows_of(two_topics, "appends A") == "p>1 p>2");
  CHECK(arrows_of(two_topics, "reports success for A") == "1>p 2>p");
  const WrittenPage two_producers(cluster + known + "send p x A\nsend q x A");
  CHECK(arrows_of(two_producers, "appends A") == "p>1 q>1");
  CHECK(arrows_of(two_producers, "reports success for A") == "1>p 1>q");
}

TEST_CASE("a member is in its group until it leaves, and no longer") {
  const WrittenPage written(R"(brokers 1
                               topic t partitions=2
                               consumer a t group.id=g
                               consumer b t group.id=g
                               settle
                               stop b)");
  const std::size_t left = written.saying("lets b leave");
  CHECK(listed(written, left - 1, "group coordinator", "g").starts_with("a, b generation"));
  CHECK(listed(written, left, "group coordinator", "g").starts_with("a generation"));
}

TEST_CASE("a first lesson's picture has only what it has introduced, unless all is asked for") {
  const WrittenPage written("basics\nbrokers 1\ntopic t\nproducer p\nsend p t A");
  const auto lists_in = [&](std::string_view scene) {
    return written.part(0, "nodes", "p", scene)->at("lists").as_array().size();
  };
  CHECK(lists_in("scene") == 1);
  CHECK(lists_in("full_scene") == 3);
  CHECK(written.part(0, "nodes", "controller", "scene") == nullptr);
  CHECK(written.part(0, "nodes", "controller", "full_scene") != nullptr);
  CHECK(written.part(0, "partitions", "t/0", "scene")->at("basic") == true);
  CHECK(written.part(0, "partitions", "t/0", "full_scene")->at("basic") == false);
}

// -1 if none is drawn.
std::int64_t committed_at(const WrittenPage& written, std::size_t step) {
  for (const auto& reader : written.part(step, "partitions", "t/0")->at("readers").as_array()) {
    if (reader.at("committed") == true) return reader.at("offset").to_number<std::int64_t>();
  }
  return -1;
}

TEST_CASE("a committed offset moves with its caption, and also if its answer is lost") {
  const std::string script =
      "brokers 1\ntopic t\ntopic out\nproducer p\nprocessor app t to out commit=after\n"
      "consumer c out\nsettle\n";
  const WrittenPage written(script + "send p t A\nsettle\nsend p t B\nsettle\nsend p t C");
  for (const int offset : {1, 2, 3}) {
    const std::size_t step = written.saying(fmt::format("commits offset {}", offset));
    CHECK(committed_at(written, step - 1) < offset);
    CHECK(committed_at(written, step) == offset);
  }
  const WrittenPage unanswered(script +
                               "hold offset-commit response\nsend p t A\nwait 1s\ncrash app");
  CHECK(committed_at(unanswered, unanswered.saying("crashes")) == 1);
}

TEST_CASE("a label is one record in a choice, whatever it looks like") {
  CHECK(choices_for("read c", "7") == "nothing | [7] | 7+7");
  CHECK(choices_for("read c", "\"x (2 records)\"") ==
        "nothing | [x (2 records)] | x (2 records)+x (2 records)");
}

}  // namespace
}  // namespace minikafka
