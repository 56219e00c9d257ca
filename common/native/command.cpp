#include "common/native/command.h"

#include <fmt/format.h>
#include <unistd.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <atomic>
#include <csignal>
#include <cstdlib>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#include <cstring>
#include <system_error>

#include "common/base/result.h"
#include "common/base/text.h"
#include "common/native/log.h"

namespace minikafka {
namespace {

namespace options = boost::program_options;

// Why standard output first failed. The stream itself remembers only that it did.
std::atomic<int> output_errno = 0;

void print_entry(const std::string& term, std::string_view meaning, std::size_t indent) {
  std::string margin = "  " + term;
  if (margin.size() + 2 > indent) fmt::print("{}\n", std::exchange(margin, ""));
  for (const std::string& line : wrap(meaning, 80 - indent)) {
    fmt::print("{}{}\n", pad(std::exchange(margin, ""), indent), line);
  }
}

void print_commands(const std::vector<Command>& commands) {
  fmt::print("minikafka: a small Kafka whose failures you can replay.\n\nCommands:\n");
  for (const Command& command : commands) print_entry(command.name, command.summary, 14);
  fmt::print("\nStart with `minikafka run 1`. Each command has a --help.\n");
}

void print_help(const Command& command) {
  fmt::print("Usage: minikafka {} {}{}\n\n{}\n", command.name,
             command.flags.empty() ? "" : "[FLAGS] ", command.words,
             join(wrap(command.summary, 80), "\n"));
  if (!command.flags.empty()) fmt::print("\nFlags:\n");
  for (const Flag& flag : command.flags) {
    print_entry(fmt::format("--{} {}", flag.name, flag.value), flag.help, 28);
  }
  for (const Scope scope : command.settings) {
    fmt::print("\nSettings of the {}, with their defaults:\n", scope_name(scope));
    for (const Setting& setting : all_settings()) {
      if (setting.name_in(scope).empty()) continue;
      print_entry(fmt::format("{}={}", setting.name_in(scope), setting.default_value), setting.help,
                  6);
    }
  }
}

Arguments parse(const Command& command, std::vector<std::string> arguments) {
  std::vector<std::string> program;
  const auto dashes = std::ranges::find(arguments, "--");
  if (command.takes_program && dashes != arguments.end()) {
    program.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  options::options_description known;
  std::vector<std::string> names{"--help"};
  known.add_options()("help,h", "");
  for (const Flag& flag : command.flags) {
    names.push_back("--" + flag.name);
    known.add_options()(flag.name.c_str(), new options::untyped_value(flag.value.empty()));
  }
  constexpr int style =
      options::command_line_style::unix_style & ~options::command_line_style::allow_guessing;
  Arguments::Given flags;
  std::vector<std::string> words;
  try {
    const auto parsed = options::command_line_parser(arguments).options(known).style(style).run();
    for (const options::option& option : parsed.options) {
      if (option.original_tokens.size() > 1 && option.original_tokens[1].starts_with("--")) {
        throw InputError(fmt::format("--{} needs a value before {}", option.string_key,
                                     option.original_tokens[1]));
      }
      auto& values = option.position_key >= 0 ? words : flags[option.string_key];
      values.insert(values.end(), option.value.begin(), option.value.end());
    }
  } catch (const options::unknown_option& unknown) {
    throw InputError(fmt::format("{} has no flag {}{}", command.name, unknown.get_option_name(),
                                 did_you_mean(unknown.get_option_name(), names)));
  } catch (const options::error& wrong) {
    throw InputError(wrong.what());
  }
  if (words.empty()) std::swap(words, program);  // As in `run -- -odd-name`.
  Arguments given(flags, words, program);
  for (const Flag& flag : command.flags) {
    if (flag.repeats || given.all(flag.name).size() <= 1) continue;
    throw InputError(fmt::format("--{} is given more than once", flag.name));
  }
  if (command.words.empty() && !words.empty()) {
    throw InputError(
        fmt::format("{} takes only flags, and \"{}\" is none", command.name, words[0]));
  }
  return given;
}

int dispatch(const std::vector<Command>& commands, const std::vector<std::string>& arguments) {
  const std::string name = arguments.empty() ? "--help" : arguments[0];
  if (name == "--help" || name == "-h" || (name == "help" && arguments.size() == 1)) {
    print_commands(commands);
    return 0;
  }
  if (name == "--version") {
    fmt::print("minikafka {}\n", MINIKAFKA_VERSION);
    return 0;
  }
  if (name == "--completion") {
    fmt::print("{}", bash_completion(commands));
    return 0;
  }
  std::vector<std::string> names;
  for (const Command& command : commands) {
    names.push_back(command.name);
    if (command.name != name) continue;
    const Arguments given = parse(command, {arguments.begin() + 1, arguments.end()});
    if (!given.has("help")) return command.run(given);
    print_help(command);
    return 0;
  }
  throw InputError(fmt::format("there is no command \"{}\"{}", name, did_you_mean(name, names)));
}

int report(std::string_view failure, int status) {
  flush_output();
  const char* prefix = "minikafka: ";
  for (const std::string& line : split(failure, '\n')) {
    write_log(LogLevel::error, std::exchange(prefix, "  ") + printable(line));
  }
  return status;
}

// glibc gives a large buffer back to the kernel as soon as it is freed. Faulting it in again for
// the next fetch costs more than reading and sending the records.
void keep_freed_memory() {
#ifdef __GLIBC__
  constexpr int kept_bytes = 32 << 20;
  ::mallopt(M_MMAP_THRESHOLD, kept_bytes);
  ::mallopt(M_TRIM_THRESHOLD, kept_bytes);
#endif
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view flag) const {
  const auto found = flags_.find(flag);
  return found == flags_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
  const std::vector<std::string> values = all(flag);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::string Arguments::required(std::string_view flag) const {
  const std::optional<std::string> value = text(flag);
  if (!value) throw InputError(fmt::format("--{} is needed", flag));
  return *value;
}

std::optional<std::int64_t> Arguments::integer(std::string_view flag, std::int64_t least,
                                               std::int64_t most) const {
  const std::optional<std::string> value = text(flag);
  if (!value) return std::nullopt;
  const std::optional<std::int64_t> number = parse_integer(*value);
  if (number && least <= *number && *number <= most) return number;
  throw InputError(fmt::format("--{} must be a whole number from {} to {}, not \"{}\"", flag, least,
                               most, *value));
}

KeyValues Arguments::key_values(std::string_view flag) const {
  KeyValues values;
  for (const std::string& assignment : all(flag)) {
    const auto [key, value] = parse_assignment(assignment);
    values[key] = kafka_spelling(key, value);
  }
  return values;
}

int run_command_line(const std::vector<Command>& commands,
                     const std::vector<std::string>& arguments) {
  keep_freed_memory();
  int status = 1;
  try {
    status = dispatch(commands, arguments);
  } catch (const std::invalid_argument& wrong_input) {
    status = report(wrong_input.what(), 2);
  } catch (const std::system_error& failure) {
    // It is how fmt::print says that it cannot write.
    if (std::ferror(stdout) == 0) return report(failure.what(), 1);
    if (output_errno == 0) output_errno = failure.code().value();
  } catch (const std::exception& failure) {
    report(failure.what(), 1);
  }
  if (flush_output()) return status;
  const std::string cause =
      output_errno == 0 ? "" : std::string(": ") + std::strerror(output_errno);
  return report("cannot write to standard output" + cause, std::max(status, 1));
}

bool flush_output() {
  if (std::fflush(stdout) != 0 && output_errno == 0) output_errno = errno;
  return std::ferror(stdout) == 0;
}

void print_through_pager(std::string_view text) {
  if (::isatty(STDOUT_FILENO) == 0) return fmt::print("{}", text);
  // The reader may quit before the end, and Ctrl-C is the pager's to handle.
  std::signal(SIGPIPE, SIG_IGN);
  std::FILE* const pager = ::popen("export LESS=${LESS-FRX}; eval \"${PAGER:-less}\"", "w");
  if (pager == nullptr) return fmt::print("{}", text);
  std::signal(SIGINT, SIG_IGN);
  std::fwrite(text.data(), 1, text.size(), pager);
  constexpr int not_found = 127;
  const int status = ::pclose(pager);
  if (WIFEXITED(status) && WEXITSTATUS(status) == not_found) fmt::print("{}", text);
}

bool use_colour() {
  const char* const no_colour = std::getenv("NO_COLOR");
  return ::isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace minikafka
