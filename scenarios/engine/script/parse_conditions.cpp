// Reads the conditions of `expect` and `wait until`, and the questions of `ask`.
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/parser.h"

namespace minikafka {
namespace {

using About = Question::About;
using Relation = Comparison::Relation;

// Both are in the order of their enums.
const std::vector<std::string> question_words{
    "fate",  "error", "offset",   "log",  "read",           "leader",
    "isr",   "elr",   "requests", "held", "high-watermark", "last-stable-offset",
    "output"};
const std::vector<std::string> state_words{"acked",      "failed",    "pending", "lost",
                                           "duplicated", "reordered", "aborted", "uncommitted",
                                           "torn",       "skipped",   "repeated"};

Question question_about(About about, Parser& line) {
  Question question{about};
  switch (about) {
    case About::fate:
    case About::error:
    case About::offset: question.name = line.take("a label").text; break;
    case About::read:
      question.name = line.client({Role::consumer, Role::processor, Role::job});
      break;
    case About::output: question.name = line.destination(); break;
    case About::requests:
      question.api_key = line.api();
      line.require("from");
      question.sender = line.node();
      break;
    case About::held:
      if (!line.done() && !line.at("within")) question.api_key = line.api();
      break;
    default: question.partition = line.partition();
  }
  if (about == About::log && line.skip("on")) question.replica = line.broker();
  return question;
}

std::vector<std::string> broker_set(Parser& line) {
  std::set<BrokerId> brokers{line.broker()};
  while (line.at_number()) brokers.insert(line.broker());
  std::vector<std::string> names;
  for (const BrokerId broker : brokers) names.push_back(node_name(broker));
  return names;
}

std::vector<std::string> values_for(About about, Parser& line) {
  const bool always_a_number = about == About::requests || about == About::high_watermark ||
                               about == About::last_stable_offset;
  if (!always_a_number && line.skip("none")) return {};
  switch (about) {
    case About::error: return {error_name(line.error())};
    case About::log:
    case About::output:
    case About::read: return line.labels();
    case About::leader: return {node_name(line.broker())};
    case About::isr:
    case About::elr: return broker_set(line);
    default: break;
  }
  const std::int64_t least = about == About::offset ? -1 : 0;
  const std::int64_t number = line.take_number("the number", least, INT32_MAX);
  if (number < 0) return {};  // Kafka's way to say "no offset".
  return {std::to_string(number)};
}

Comparison comparison(About about, Parser& line) {
  Comparison claim{question_about(about, line)};
  if (about == About::held) return {claim.question, Relation::is, {"yes"}};
  if (claim.question.is_list()) {
    if (line.choose(R"("is" or "has")", {"is", "has"}) == 1) claim.relation = Relation::has;
  } else {
    line.require("is");
  }
  if (about == About::leader && line.skip("not")) claim.relation = Relation::is_not;
  if (line.at("not")) throw InputError(R"(only a leader can be tested with "is not")");
  claim.values = values_for(about, line);
  if (claim.relation == Relation::has && claim.values.empty()) claim.relation = Relation::is;
  return claim;
}

RecordsAre records_are(RecordsAre::State state, Parser& line) {
  RecordsAre claim{state};
  if (!line.skip("none")) claim.labels = line.labels();
  if (state != RecordsAre::State::skipped && state != RecordsAre::State::repeated) {
    if (line.skip("in")) claim.topic = line.topic();
    return claim;
  }
  if (line.cast.outputs.empty()) {
    throw InputError("only a processor or a job can skip or repeat, and no earlier line has one");
  }
  if (line.skip("in")) claim.topic = line.destination();
  if (claim.topic.empty() || line.cast.outputs.contains(claim.topic) ||
      line.cast.is_service(claim.topic)) {
    return claim;
  }
  throw InputError("no application writes to " + claim.topic +
                   did_you_mean(claim.topic, {line.cast.outputs.begin(), line.cast.outputs.end()}));
}

}  // namespace

std::vector<std::string> condition_words() {
  std::vector<std::string> words = question_words;
  words.insert(words.end(), state_words.begin(), state_words.end());
  return words;
}

Question Parser::question() {
  return question_about(static_cast<About>(choose("a question", question_words)), *this);
}

Condition Parser::condition() {
  if (at("stored") || at("absent")) {
    throw InputError(R"(ask the log instead, as in "log orders has A" or "log orders is none")");
  }
  const std::size_t chosen = choose("a condition", condition_words());
  Condition condition;
  if (chosen >= question_words.size()) {
    const auto state = static_cast<RecordsAre::State>(chosen - question_words.size());
    condition.claim = records_are(state, *this);
  } else if (static_cast<About>(chosen) == About::fate) {
    throw InputError("\"fate\" is a question for ask; a condition is " + join(state_words, ", "));
  } else {
    condition.claim = comparison(static_cast<About>(chosen), *this);
  }
  return condition;
}

}  // namespace minikafka
