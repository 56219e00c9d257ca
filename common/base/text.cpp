#include "common/base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/locale/utf.hpp>

#include <charconv>
#include <numeric>

#include "common/base/lists.h"

namespace minikafka {
namespace {

struct Character {
  std::string_view bytes;
  char32_t code = 0;
  bool valid = false;
};

// Takes the first character off `text`. A byte that starts none is taken alone.
Character take_character(std::string_view& text) {
  namespace utf = boost::locale::utf;
  const char* end = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(end, text.data() + text.size());
  const bool valid = code != utf::illegal && code != utf::incomplete;
  const std::string_view bytes = text.substr(0, valid ? end - text.data() : 1);
  text.remove_prefix(bytes.size());
  return {bytes, code, valid};
}

// A control character, or one that turns the text after it around.
bool drives_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

// Not wcwidth(), whose answer follows the locale: a lesson prints the same bytes everywhere.
std::size_t columns(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return low <= code && code <= high; };
  if (within(0x300, 0x36f) || within(0x200b, 0x200f) || within(0xfe00, 0xfe0f)) return 0;
  const bool wide = within(0x1100, 0x115f) || within(0x2e80, 0xa4cf) || within(0xac00, 0xd7a3) ||
                    within(0xf900, 0xfaff) || within(0xfe30, 0xfe6f) || within(0xff00, 0xff60) ||
                    within(0x1f300, 0x1faff) || within(0x20000, 0x3fffd);
  return wide ? 2 : 1;
}

// The longest start of `text` that fits in `width` columns.
std::string_view fitting(std::string_view text, std::size_t width) {
  std::size_t size = 0;
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const Character next = take_character(rest);
    used += columns(next.code);
    if (used > width) break;
    size += next.bytes.size();
  }
  return text.substr(0, size);
}

// How many letters must be added, removed, replaced, or swapped with their neighbour.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    cost[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      cost[i][j] = std::min({replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

// Words that people know from elsewhere, each with ours.
constexpr std::pair<std::string_view, std::string_view> other_names[] = {
    {"kill", "crash"},    {"sleep", "wait"},    {"restart", "start"}, {"shutdown", "stop"},
    {"freeze", "pause"},  {"assert", "expect"}, {"produce", "send"},  {"publish", "send"},
    {"print", "say"},     {"echo", "say"},      {"lose", "drop"},     {"ack", "produce"},
    {"disconnect", "cut"}};

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

Texts split(std::string_view text, char separator) {
  Texts pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    const std::string_view piece = trim(text.substr(0, end));
    if (!piece.empty()) pieces.emplace_back(piece);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
  return line;
}

Texts lines_in(std::string_view text) {
  Texts lines;
  while (!text.empty()) lines.emplace_back(take_line(text));
  return lines;
}

std::string join(const Texts& pieces, std::string_view separator) {
  return fmt::format("{}", fmt::join(pieces, separator));
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  std::int64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return number;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (!take_character(text).valid) return false;
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [bytes, code, valid] = take_character(text);
    if (valid && !drives_terminal(code)) {
      safe += bytes;
      continue;
    }
    for (const char byte : bytes) safe += fmt::format("\\x{:02x}", static_cast<std::uint8_t>(byte));
  }
  return safe;
}

std::string printable_json(std::string_view json) {
  std::string safe;
  while (!json.empty()) {
    const auto [bytes, code, valid] = take_character(json);
    if (valid && !drives_terminal(code)) {
      safe += bytes;
    } else {
      safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(valid ? code : U'\ufffd'));
    }
  }
  return safe;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += columns(take_character(text).code);
  return width;
}

std::string pad(std::string_view text, std::size_t width) {
  return std::string(text) + std::string(width - std::min(width, display_width(text)), ' ');
}

std::string shorten(std::string_view text, std::size_t width) {
  if (fitting(text, width).size() == text.size()) return std::string(text);
  return std::string(fitting(text, width - 1)) + "~";
}

Texts wrap(std::string_view text, std::size_t width) {
  Texts lines;
  while (!text.empty()) {
    std::string_view line = fitting(text, std::max<std::size_t>(width, 2));
    if (line.size() < text.size()) {
      const std::size_t space = text.rfind(' ', line.size());
      if (space != std::string_view::npos && space > 0) line = line.substr(0, space);
    }
    lines.emplace_back(line);
    text = trim(text.substr(line.size()));
  }
  return lines;
}

std::string count_of(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string duration_text(Duration duration) {
  const std::int64_t millis = to_millis(duration);
  if (millis == 0 || millis % 1000 != 0) return fmt::format("{}ms", millis);
  if (millis % 60'000 != 0) return fmt::format("{}s", millis / 1000);
  return fmt::format("{}m", millis / 60'000);
}

std::string did_you_mean(std::string_view typed, const Texts& words) {
  if (words.empty()) return "";
  const std::string lower = lower_case(typed.substr(0, 100));
  const auto suggestion = [](std::string_view word) {
    return fmt::format("; did you mean \"{}\"?", word);
  };
  for (const auto& [theirs, ours] : other_names) {
    if (lower == theirs && contains(words, ours)) return suggestion(ours);
  }
  // A word that was only begun is as near as one with a single slip.
  const auto slips = [&](const std::string& word) {
    const std::size_t distance = edit_distance(lower, lower_case(word));
    const bool begun = lower.size() >= 3 && lower_case(word).starts_with(lower);
    return begun ? std::min<std::size_t>(distance, 1) : distance;
  };
  const std::string& nearest = *std::ranges::min_element(words, {}, slips);
  const std::size_t most_slips = std::max<std::size_t>((lower.size() + 1) / 4, 1);
  if (slips(nearest) <= most_slips && slips(nearest) < lower.size()) return suggestion(nearest);
  // A far-fetched guess misleads, and so does a list that is too long to read.
  if (words.size() == 1) return "; the only choice is " + words.front();
  return words.size() <= 12 ? "; the choices are " + join(words, ", ") : "";
}

}  // namespace minikafka
