// The lines that send records, let time pass, and speak to the class.
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"

namespace minikafka {
namespace {

using ClientState = Cast::Client::State;

NodeName live_producer(Parser& line) {
  NodeName name = line.client(Scope::producer);
  if (line.cast.clients.at(name).state == ClientState::down) {
    throw InputError(name + " is down at this point; put \"start " + name + "\" first");
  }
  return name;
}

Action send(Parser& line) {
  action::Send send{live_producer(line), line.topic(), line.labels()};
  for (const auto& [key, value] : line.settings()) {
    if (key == "key") {
      send.key = value;
    } else if (key == "partition") {
      send.partition = line.to_partition(send.topic, value);
    } else if (key == "every") {
      send.every = to_duration(value);
    } else {
      throw InputError("send has no option " + in_quotes(key) +
                       did_you_mean(key, {"key", "partition", "every"}));
    }
  }
  return send;
}

template <bool close>
Action flush(Parser& line) {
  const NodeName name = live_producer(line);
  if (line.cast.clients.at(name).state == ClientState::paused) {
    throw InputError(name + " is paused at this point; put \"resume " + name + "\" first");
  }
  return action::Flush{name, close};
}

Action wait(Parser& line) {
  if (line.at_digit()) return action::Wait{line.take_duration()};
  line.choose("a duration or \"until\"", {"until"});
  action::WaitUntil wait{line.condition(), patience};
  if (line.skip("within")) wait.within = line.take_duration();
  return wait;
}

std::string variant_named(Parser& line) {
  if (line.cast.live || !line.skip("in")) return "";
  return line.take("a variant's name").text;
}

Action settle(Parser& /*line*/) { return action::Settle{}; }
Action say(Parser& line) { return action::Say{line.caption()}; }
Action note(Parser& line) { return action::Note{variant_named(line), line.caption()}; }
Action ask(Parser& line) { return action::Ask{line.caption(), line.question()}; }
Action expect(Parser& line) { return action::Expect{variant_named(line), line.condition()}; }

}  // namespace

ScriptCommands action_commands() {
  constexpr auto in_files = ScriptCommand::Where::in_files;
  return {
      {"send", "PRODUCER TOPIC LABEL... [key=K] [partition=N] [every=DURATION]",
       "Hand records to a producer, and go on at once.", send},
      {"flush", "PRODUCER", "Wait until each of its records has an outcome.", flush<false>},
      {"close", "PRODUCER", "Flush a producer, and end it.", flush<true>},
      {"wait", "DURATION | until CONDITION [within DURATION]", "Let time pass.", wait},
      {"settle", "", "Heal, resume, release, and wait until the cluster is at rest.", settle},
      {"say", "\"TEXT\"", "A caption about what the script does.", say},
      {"note", "[in VARIANT] \"TEXT\"", "A caption about an outcome.", note, in_files},
      {"ask", "\"TEXT\" QUESTION", "A prediction, answered at the end.", ask, in_files},
      {"expect", "[in VARIANT] CONDITION", "Check a condition now.", expect},
  };
}

}  // namespace minikafka
