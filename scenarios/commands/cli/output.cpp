// Where the commands put what they have to say.
#include "scenarios/commands/cli/commands.h"

#include <unistd.h>

#include <cstring>
#include <fstream>

namespace minikafka {

TextPage standard_output_page() {
  const auto write = [](const std::string& line) {
    fmt::print("{}\n", line);
    flush_output();
  };
  return {write, use_colour()};
}

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char each) {
    return std::isalnum(each) != 0 || contains(std::string_view("-_./=:,"), each);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  return join(transformed(words, shell_word), " ");
}

void write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  if (!file) throw InputError(fmt::format("cannot write {}: {}", path, std::strerror(errno)));
}

void print_json(const json::object& object) {
  fmt::print("{}\n", printable_json(json::serialize(object)));
}

void show_progress(std::string_view text) {
  if (::isatty(STDERR_FILENO) != 0) return fmt::print(stderr, "\r{:<79}\r", text);
  const auto now = std::chrono::steady_clock::now();
  static auto last = now;
  if (text.empty() || now < last + 5s) return;
  last = now;
  fmt::print(stderr, "{}{}\n", text, progress_mark);
}

}  // namespace minikafka
