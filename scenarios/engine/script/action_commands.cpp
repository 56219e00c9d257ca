// The lines that send records, let time pass, and speak to the class.
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/commands.h"

namespace minikafka {
namespace {

using Call = action::Transact::Call;

Action send(Parser& line) {
  action::Send send{line.live_client(Role::producer), line.topic(), line.labels()};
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
  return action::Flush{line.running_client(Role::producer), close};
}

template <Call call>
Action transact(Parser& line) {
  const NodeName name = line.running_client(Role::producer);
  if (!line.cast.clients.at(name).has_coordinator) {
    throw InputError(name + " has no transactions; give it a transactional.id");
  }
  return action::Transact{call, name, !line.skip("&")};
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
      {"begin", "PRODUCER [&]", "Open a transaction.", transact<Call::begin>},
      {"commit", "PRODUCER [&]", "Commit it, and without & wait for the outcome.",
       transact<Call::commit>},
      {"abort", "PRODUCER [&]", "Abort it, likewise.", transact<Call::abort>},
      {"wait", "DURATION | until CONDITION [within DURATION]", "Let time pass.", wait},
      {"settle", "", "Heal, resume, release, and wait until the cluster is at rest.", settle},
      {"say", "\"TEXT\"", "A caption about what the script does.", say},
      {"note", "[in VARIANT] \"TEXT\"", "A caption about an outcome.", note, in_files},
      {"ask", "\"TEXT\" QUESTION", "A prediction, answered at the end.", ask, in_files},
      {"expect", "[in VARIANT] CONDITION", "Check a condition now.", expect},
  };
}

}  // namespace minikafka
