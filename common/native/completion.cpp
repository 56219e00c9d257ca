// Tab completion for bash, written from the table of commands so that it cannot fall behind.
#include <fmt/format.h>

#include "common/base/text.h"
#include "common/native/command.h"

namespace minikafka {
namespace {

// Where it offers nothing, bash offers file names.
constexpr std::string_view completion_script = R"script(_minikafka() {{
  local word=$2 previous=$3 flags= with_value= settings= lessons= offered=
  case ${{COMP_WORDS[1]}} in
{cases}  esac
  if ((COMP_CWORD == 1)); then
    offered="{commands} --help --version"
  elif [[ $previous == --set || $previous == --vary ]]; then
    offered=$settings
    compopt -o nospace 2>/dev/null
  elif [[ " $with_value = " == *" $previous "* ]]; then
    offered=
  elif [[ $word == -* ]]; then
    offered="$flags $with_value --help"
  elif [[ -n $lessons ]]; then
    offered=$("$1" lessons 2>/dev/null | sed -n 's/^  \([a-z][a-z0-9-]*\) .*/\1/p')
  fi
  COMPREPLY=($(compgen -W "$offered" -- "$word"))
}}
complete -o default -F _minikafka minikafka
)script";

std::string case_of(const Command& command) {
  std::vector<std::string> flags;
  std::vector<std::string> with_value;
  for (const Flag& flag : command.flags) {
    (flag.value.empty() ? flags : with_value).push_back("--" + flag.name);
  }
  std::vector<std::string> settings;
  // A scenario's settings may be anyone's.
  const std::vector anyones{Scope::broker, Scope::topic, Scope::producer, Scope::consumer};
  const bool sets_anything = command.settings.empty() && contains(with_value, "--set");
  for (const Scope scope : sets_anything ? anyones : command.settings) {
    for (const Setting& setting : all_settings()) {
      if (!setting.name_in(scope).empty()) {
        settings.push_back(std::string(setting.name_in(scope)) + '=');
      }
    }
  }
  return fmt::format("    {}) flags='{}' with_value='{}' settings='{}' lessons={} ;;\n",
                     command.name, join(flags, " "), join(with_value, " "), join(settings, " "),
                     command.words.find("LESSON") != std::string::npos ? "yes" : "");
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string cases;
  std::vector<std::string> names;
  for (const Command& command : commands) {
    cases += case_of(command);
    names.push_back(command.name);
  }
  return fmt::format(completion_script, fmt::arg("cases", cases),
                     fmt::arg("commands", join(names, " ")));
}

}  // namespace minikafka
