#include "common/native/properties.h"

#include <fmt/format.h>
#include <boost/locale/encoding_utf.hpp>

#include <charconv>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "common/base/result.h"
#include "common/base/text.h"

namespace minikafka {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;
constexpr std::size_t most_mistakes = 100;  // A file with more is some other kind of file.

std::string read_properties_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(max_file_bytes + 1, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > max_file_bytes) throw InputError(path + " is larger than 1 MB");
  if (!file.eof()) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  if (contains(text, '\0')) throw InputError(path + " must be saved as UTF-8");
  return text.starts_with("\ufeff") ? text.substr(3) : text;
}

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\f"), text.size()));
}

// Where a comment follows other text on the line, or npos.
std::size_t trailing_comment(std::string_view line) {
  return std::min(line.find(" #"), line.find("\t#"));
}

// Takes a line, and the lines that a backslash at its end joins to it. A comment is an empty line.
std::string take_joined_line(std::string_view& text, int& lines_taken) {
  std::string joined;
  while (true) {
    ++lines_taken;
    const std::string_view line = without_indent(take_line(text));
    if (joined.empty() && (line.starts_with('#') || line.starts_with('!'))) return "";
    joined += line;
    const std::size_t backslashes = line.size() - (line.find_last_not_of('\\') + 1);
    if (backslashes % 2 == 0 || trailing_comment(line) != std::string_view::npos) return joined;
    joined.pop_back();
  }
}

// Takes a run of \uNNNN, which are units of UTF-16: two may make one character.
std::string take_unicode_escapes(std::string_view& text) {
  constexpr const char* wrong = "\\u must be followed by a printable character's four hex digits";
  std::u16string units;
  for (; text.starts_with("\\u"); text.remove_prefix(6)) {
    const std::string_view digits = text.substr(2, 4);
    std::uint16_t unit = 0;
    const auto parsed = std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16);
    if (parsed.ptr != digits.data() + 4 || unit < ' ') throw InputError(wrong);
    units += unit;
  }
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    throw InputError(wrong);
  }
}

// Takes the text up to the first of `ends` that has no backslash before it.
std::string take_unescaped(std::string_view& text, std::string_view ends) {
  std::string plain;
  while (!text.empty() && !contains(ends, text.front())) {
    if (text.starts_with("\\u")) {
      plain += take_unicode_escapes(text);
      continue;
    }
    if (text.size() > 1 && text.front() == '\\') {
      text.remove_prefix(1);
      if (std::isalnum(static_cast<unsigned char>(text.front())) != 0) {
        throw InputError(fmt::format(
            R"(the backslash of \{} would be lost; write / between folders, or \\ for a backslash)",
            text.front()));
      }
    }
    plain += text.front();
    text.remove_prefix(1);
  }
  return plain;
}

// Only a folder's name can hold a #, and a node that opens the wrong folder starts with no data.
void refuse_doubtful_folder(std::string_view written) {
  const std::size_t mark = written.find('#');
  if (mark == std::string_view::npos || written.substr(0, mark).ends_with('\\')) return;
  const std::filesystem::path before = written.substr(0, mark);
  std::error_code missing;
  const bool holds_data = std::filesystem::exists(before / "meta.properties", missing);
  if (!holds_data && trailing_comment(written) == std::string_view::npos) return;
  throw InputError(
      R"(the # in log.dirs could start a comment; give a comment its own line, or write \# for a # )"
      "in the folder's name");
}

void read_property(std::string_view line, const TakeProperty& take) {
  std::string_view rest = line.substr(0, trailing_comment(line));
  if (!is_utf8(rest)) throw InputError("this is not UTF-8 text; save the file as UTF-8");
  const std::string key = take_unescaped(rest, "=: \t\f");
  rest = without_indent(rest);
  if (rest.starts_with('=') || rest.starts_with(':')) rest = without_indent(rest.substr(1));
  if (key == "log.dirs" || key == "log.dir") {
    refuse_doubtful_folder(line.substr(rest.data() - line.data()));
  }
  take(key, std::string(trim(take_unescaped(rest, ""))));
}

}  // namespace

std::vector<std::string> read_properties(const std::string& path, const TakeProperty& take) {
  const std::string whole = read_properties_text(path);
  std::string_view text = whole;
  std::vector<std::string> mistakes;
  for (int lines_taken = 0; !text.empty() && mistakes.size() < most_mistakes;) {
    const int number = lines_taken + 1;
    const std::string line = take_joined_line(text, lines_taken);
    try {
      if (!line.empty()) read_property(line, take);
    } catch (const InputError& wrong) {
      mistakes.push_back(fmt::format("{}:{}: {}", path, number, wrong.what()));
    }
  }
  if (!text.empty()) mistakes.emplace_back("the rest of the file was not read");
  return mistakes;
}

}  // namespace minikafka
