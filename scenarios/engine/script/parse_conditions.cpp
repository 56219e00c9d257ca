// Reads the conditions of `expect` and `wait until`, and the questions of `ask`.
//
//   a question     leader orders          something that can be observed
//   a comparison   leader orders is 2     a question, and the answer that it should have
//   a state        lost A B in orders     what has become of some records
#include "scenarios/engine/script/parser.h"

namespace minikafka {
namespace {

const std::vector<Question::Type> question_types{
    {About::fate, Gives::fate},
    {About::error, Gives::error, "the error of {name}"},
    {About::offset, Gives::number_or_none, "the offset reported for {name}"},
    {About::log, Gives::labels, "the log of {partition}{on}"},
    {About::read, Gives::labels, "what {name} has read"},
    {About::leader, Gives::broker, "the leader of {partition}"},
    {About::isr, Gives::brokers, "the ISR of {partition}"},
    {About::elr, Gives::brokers, "the ELR of {partition}"},
    {About::requests, Gives::number, "the number of {api} requests"},
    {About::held, Gives::yes_or_no},
    {About::high_watermark, Gives::number, "the high watermark of {partition}"},
    {About::last_stable_offset, Gives::number, "the last stable offset of {partition}"},
    {About::output, Gives::labels, "the output of {name}"},
    {About::committed, Gives::number_or_none, "the committed offset of {name} in {partition}"},
    {About::lag, Gives::number_or_none, "the lag of {name} in {partition}"},
    {About::assigned, Gives::partitions, "what the group has given {name}"},
    {About::rebalances, Gives::number, "the number of rebalances that {name} has had"}};
const Texts question_words = enum_words<About>();

Texts state_words() {
  Texts words{"acked", "failed", "pending", "aborted", "uncommitted", "expired", "compacted"};
  for (const AnomalyType& type : anomaly_types()) words.push_back(type.word);
  return words;
}

NodeName with_group(const NodeName& client, const Parser& line) {
  if (line.declared.clients.at(client).has_coordinator) return client;
  throw InputError(client + " is in no group, and commits no offsets; give it a group.id");
}

Question question_about(About about, Parser& line) {
  Question question{about};
  switch (about) {
    case About::fate:
    case About::offset: question.name = line.sent_label(); break;
    case About::error: question.name = line.sent_label(Mention::Of::label_or_client); break;
    case About::read:
      refuse_if(
          line.declared.live && line.declared.clients.empty(),
          "only a consumer started here can say what it has read; the wire shows what another "
          "program fetched, and not what it was handed");
      question.name = line.client({Role::consumer, Role::processor, Role::job, Role::program});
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
    case About::assigned:
    case About::rebalances:
      question.name = with_group(line.client({Role::consumer, Role::processor}), line);
      break;
    case About::committed:
    case About::lag:
      question.name =
          with_group(line.client({Role::consumer, Role::processor, Role::program}), line);
      [[fallthrough]];
    default: question.partition = line.partition();
  }
  if (about == About::log && line.skip("on")) question.replica = line.broker();
  return question;
}

Texts broker_set(Parser& line) {
  std::set<BrokerId> brokers{line.broker()};
  while (line.at_number()) brokers.insert(line.broker());
  return transformed(brokers, node_name);
}

Texts partition_set(Parser& line) {
  std::set<TopicPartition> partitions{line.partition()};
  while (!line.done() && !line.at("within")) partitions.insert(line.partition());
  return transformed(partitions, [](const auto& each) { return fmt::format("{}", each); });
}

Texts values_for(const Question& question, Parser& line) {
  if (question.type().values != Gives::number && line.skip("none")) return {};
  switch (question.type().values) {
    case Gives::error: return {error_name(line.error())};
    case Gives::labels: return line.labels();
    case Gives::broker: return {node_name(line.broker())};
    case Gives::brokers: return broker_set(line);
    case Gives::partitions: return partition_set(line);
    default: break;
  }
  const std::int64_t least = question.about == About::offset ? -1 : 0;
  const std::int64_t number = line.take_number("the number", least, INT32_MAX);
  if (number < 0) return {};  // Kafka's way to say "no offset".
  return {std::to_string(number)};
}

AnswerIs comparison(About about, Parser& line) {
  AnswerIs statement{question_about(about, line)};
  if (about == About::held) return {statement.question, Relation::is, {"yes"}};
  if (statement.question.is_list()) {
    if (line.choose(R"("is" or "has")", {"is", "has"}) == 1) statement.relation = Relation::has;
  } else {
    line.require("is");
  }
  if (about == About::leader && line.skip("not")) statement.relation = Relation::is_not;
  refuse_if(line.at("not"), R"(only a leader can be tested with "is not")");
  statement.values = values_for(statement.question, line);
  if (statement.relation == Relation::has && statement.values.empty()) {
    statement.relation = Relation::is;
  }
  return statement;
}

RecordsAre records_are(const std::string& state, Parser& line) {
  RecordsAre statement{state};
  if (!line.skip("none")) statement.labels = line.sent_labels();
  if (!statement.is_about_readers()) {
    if (line.skip("in")) statement.place = line.topic();
    return statement;
  }
  const std::vector<Anomaly::Where>& places = anomaly_named(state)->places;
  const bool of_readers = contains(places, Anomaly::Where::reader);
  const bool of_outputs = contains(places, Anomaly::Where::output);
  const std::set<std::string>& outputs = line.declared.outputs;
  std::vector<NodeName> consumers = line.declared.names({Role::consumer});
  if (!of_readers) consumers.clear();
  refuse_if(outputs.empty() && consumers.empty(),
            "only {}a processor or a job can leave a record {}; no earlier line has one",
            of_readers ? "a consumer, " : "", state);
  if (!line.skip("in")) return statement;
  const auto is_next = [&](const NodeName& name) {
    return !line.declared.partitions.contains(name) && line.at(lower_case(name));
  };
  if (!of_outputs || std::ranges::any_of(consumers, is_next)) {
    statement.place = line.client({Role::consumer, Role::processor, Role::job, Role::program});
    return statement;
  }
  statement.place = line.destination();
  if (outputs.contains(statement.place)) return statement;
  if (line.declared.is(statement.place, Role::service)) return statement;
  throw InputError("no application writes to " + statement.place +
                   did_you_mean(statement.place, {outputs.begin(), outputs.end()}));
}

}  // namespace

const Question::Type& Question::type() const {
  return *find_by(question_types, &Type::about, about);
}

Texts condition_words() {
  Texts words = question_words;
  add_all(words, state_words());
  return words;
}

Question Parser::question() {
  return question_about(static_cast<About>(choose("a question", question_words)), *this);
}

Condition Parser::condition() {
  refuse_if(at("stored") || at("absent"),
            R"(ask the log instead, as in "log orders has A" or "log orders is none")");
  const std::size_t chosen = choose("a condition", condition_words());
  if (chosen >= question_words.size()) return records_are(condition_words()[chosen], *this);
  const auto about = static_cast<About>(chosen);
  if (about != About::fate) return comparison(about, *this);
  throw InputError("\"fate\" is a question for ask; a condition is " + join(state_words(), ", "));
}

}  // namespace minikafka
