#include "broker/commands/properties.h"

#include <fmt/format.h>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include <fstream>
#include <sstream>

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

namespace options = boost::program_options;

constexpr std::size_t max_file_bytes = 1 << 20;

// The library is given one line at a time, because it does not say on which line it stopped.
void read_line(const std::string& line, Settings& settings) {
  if (trim(line).starts_with('!')) return;  // Java's other way to start a comment.
  std::istringstream stream(line);
  try {
    const options::options_description any_name;
    for (const auto& option : options::parse_config_file(stream, any_name, true).options) {
      settings.set(option.string_key, option.value.empty() ? "" : option.value[0]);
    }
  } catch (const options::error&) {
    throw InputError(fmt::format("\"{}\" is not a setting: write it as key=value",
                                 shorten(printable(trim(line)), 60)));
  }
}

}  // namespace

void read_properties(const std::string& path, Settings& settings) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_file_bytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > max_file_bytes) throw InputError(path + " is larger than 1 MB");
  if (!file.eof()) throw InputError("cannot read " + path);
  if (text.find('\0') != std::string::npos) throw InputError(path + " must be saved as UTF-8");

  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::istringstream lines(text.substr(text.starts_with(byte_order_mark) ? 3 : 0));
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    try {
      read_line(line, settings);
    } catch (const InputError& wrong) {
      throw InputError(fmt::format("{}:{}: {}", path, number, wrong.what()));
    }
  }
}

}  // namespace minikafka
