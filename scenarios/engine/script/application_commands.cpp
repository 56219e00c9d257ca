// The lines that declare an application, and those that only an application understands.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/base/result.h"
#include "scenarios/engine/script/application_settings.h"
#include "scenarios/engine/script/commands.h"

namespace minikafka {
namespace {

// Applications that fed each other could pass a record round for ever.
void take_topics(Parser& line, action::AddApplication& application) {
  application.input = line.topic();
  line.require("to");
  application.output = line.topic();
  const bool reads_output =
      application.input == application.output || line.cast.outputs.contains(application.input);
  if (reads_output || line.cast.inputs.contains(application.output)) {
    throw InputError(fmt::format("applications may read {} or write it, but not both",
                                 reads_output ? application.input : application.output));
  }
}

template <Role role>
Action declare(Parser& line) {
  action::AddApplication application{role, line.new_client()};
  if (role != Role::service) {
    take_topics(line, application);
  } else if (line.cast.partitions.contains(application.name)) {
    throw InputError(application.name + " is a topic's name");
  }
  if (role == Role::processor && line.skip("charging")) {
    application.service = line.client({Role::service});
  }
  if (!line.at_setting()) line.finish();
  application.settings = line.settings();
  application.settings = checked_settings(application);
  return application;
}

Action checkpoint(Parser& line) { return action::Checkpoint{line.running_client(Role::job)}; }

std::vector<Point> points_of(Role role) {
  switch (role) {
    case Role::processor: return {Point::read, Point::halfway};
    case Role::job: return {Point::pre_committed, Point::checkpointed};
    case Role::service: return {Point::charged};
    default: return {};
  }
}

}  // namespace

Action strike_at(const action::NodeFault& fault, Parser& line) {
  const NodeName& name = fault.nodes.front().name;
  const auto client = line.cast.clients.find(name);
  if (fault.nodes.size() > 1 || client == line.cast.clients.end() ||
      points_of(client->second.role).empty()) {
    throw InputError("\"at\" follows the name of one processor, job or service");
  }
  if (client->second.state != Cast::Client::State::running) {
    throw InputError(name + " is not running at this point, so it would get nowhere");
  }
  const Role role = client->second.role;
  const std::vector<Point> points = points_of(role);
  std::vector<std::string> words;
  for (const Point point : points) words.push_back(point_word(point));
  const std::string what =
      fmt::format("a {}'s point ({})", role_word(role), fmt::join(words, " or "));

  action::StrikeAt strike{fault.kind, name, points[line.choose(what, words)], "", patience};
  if (role != Role::job && !line.done() && !line.at("within")) {
    strike.label = line.take("a label").text;
  }
  if (line.skip("within")) strike.within = line.take_duration();
  return strike;
}

ScriptCommands application_commands() {
  return {
      {"processor", "NAME TOPIC to TOPIC [charging SERVICE] [KEY=VALUE]...",
       "Start an application that reads a record, writes one, and commits.",
       declare<Role::processor>},
      {"job", "NAME TOPIC to TOPIC [KEY=VALUE]...",
       "Start a job that commits its output at checkpoints.", declare<Role::job>},
      {"service", "NAME [dedupe=together|apart]", "Start a payment service.",
       declare<Role::service>},
      {"checkpoint", "JOB", "Start a checkpoint, and go on at once.", checkpoint},
  };
}

}  // namespace minikafka
