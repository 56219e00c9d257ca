#include "scenarios/engine/script/words.h"

#include <map>

#include "common/base/lists.h"

namespace minikafka {
namespace {

// The mark that the text starts with, or nothing.
std::string_view leading(std::string_view text, std::initializer_list<std::string_view> marks) {
  // Most of a script is letters and digits, and no mark starts with one.
  if (text.empty() || (text[0] >= '0' && text[0] <= 'z')) return {};
  for (const std::string_view mark : marks) {
    if (text.starts_with(mark)) return mark;
  }
  return {};
}

// Text pasted from a web page, or typed on a Chinese keyboard, has spaces of its own.
std::string_view leading_space(std::string_view text) {
  return leading(text, {" ", "\t", "\r", "\n", "\f", "\u00a0", "\u3000", "\ufeff", "\u200b"});
}

// Throws if the text starts with one.
void refuse_curly_quote(std::string_view text) {
  const std::string_view quote = leading(text, {"“", "”", "„", "«", "»", "「", "」", "＂"});
  refuse_if(!quote.empty(), "{} is a typographic quote; write straight quotes (\")", quote);
}

// Takes what stands between the quote that `line` starts with and the next.
std::string_view take_quoted(std::string_view& line) {
  const std::size_t close = line.find('"', 1);
  if (close == std::string_view::npos) {
    for (; !line.empty(); line.remove_prefix(1)) refuse_curly_quote(line);
    throw InputError("a quote is opened and never closed; add \" at the end");
  }
  const std::string_view inside = line.substr(1, close - 1);
  line.remove_prefix(close + 1);
  return inside;
}

// In "A# the first record" the mark starts a comment, and in "C# F#" it does not.
void refuse_doubtful_comment(const std::string& word, std::string_view rest) {
  if (leading_space(rest).empty() || trim(rest).empty() || trim(rest).starts_with('#')) return;
  throw InputError(fmt::format(
      "the # in {} could start a comment; put a space before it if it does, and quotes around the "
      "word if it does not",
      in_quotes(word)));
}

Word take_word(std::string_view& line) {
  Word word{.quoted = line.front() == '"'};
  while (!line.empty() && leading_space(line).empty()) {
    refuse_curly_quote(line);
    if (line.front() == '"') {
      word.text += take_quoted(line);
      if (line.starts_with('#')) break;
    } else if (const std::string_view comma = leading(line, {",", "，", "、"}); !comma.empty()) {
      line.remove_prefix(comma.size());
      if (word.quoted || !contains(word.text, '=')) break;  // Only a setting's value keeps commas.
      word.text += ',';
    } else {
      word.text += line.front();
      line.remove_prefix(1);
      if (word.text.ends_with('#')) refuse_doubtful_comment(word.text, line);
    }
  }
  return word;
}

// An apostrophe is a letter like any other, as in O'Brien. But a pair of them around several words
// was meant to group those, and does not.
void refuse_single_quotes(const std::vector<Word>& words, std::string_view comment) {
  const auto closes = [](std::string_view text) {
    return text.ends_with('\'') || text.ends_with("’");
  };
  std::string_view open;
  const auto refuse_if_open = [&] {
    refuse_if(!open.empty(),
              "single quotes, as at {}, do not group words; write straight double quotes (\")",
              in_quotes(open));
  };
  for (const Word& word : words) {
    if (word.quoted) continue;
    // All of a label, or a setting's value.
    const std::string_view text = std::string_view(word.text).substr(word.text.find('=') + 1);
    const std::string_view mark = leading(text, {"'", "‘"});
    if (closes(text) && (mark.empty() || mark == text)) refuse_if_open();
    if (!mark.empty() && !closes(text.substr(mark.size()))) open = word.text;
  }
  if (closes(trim(comment))) refuse_if_open();
}

}  // namespace

Words::Words(std::string_view line) {
  refuse_if(!is_utf8(line) || contains(line, '\0'),
            "this is not UTF-8 text; save the file as UTF-8");
  bool after_equals = false;
  while (!line.empty() && line.front() != '#') {
    if (const std::string_view space = leading_space(line); !space.empty()) {
      line.remove_prefix(space.size());
      continue;
    }
    Word word = take_word(line);
    // "acks = all", as a properties file has it, is one word.
    const bool equals = !word.quoted && word.text == "=" && !words_.empty();
    if (equals || after_equals) {
      words_.back().text += word.text;
    } else if (word.quoted || !word.text.empty()) {
      words_.push_back(std::move(word));
    }
    after_equals = equals;
  }
  refuse_single_quotes(words_, line);
}

std::string text_of(const std::vector<Word>& words) {
  const auto text = [](const Word& word) {
    return word.quoted ? '"' + word.text + '"' : word.text;
  };
  return join(transformed(words, text), " ");
}

bool Words::at_number() const { return !done() && parse_integer(words_[next_].text).has_value(); }

bool Words::skip(std::string_view keyword) {
  sought_.emplace_back(keyword);
  if (!at(keyword)) return false;
  take(keyword);
  return true;
}

std::size_t Words::choose(std::string_view what, const Texts& keywords) {
  const std::string word = take(what).text;
  const auto found = std::ranges::find(keywords, lower_case(word), lower_case);
  if (found != keywords.end()) return found - keywords.begin();
  throw InputError(fmt::format("expected {}, not {}{}", what, in_quotes(word),
                               keywords.size() > 1 ? did_you_mean(word, keywords) : ""));
}

void Words::finish() const {
  if (done()) return;
  const std::string& word = words_[next_].text;
  throw InputError(in_quotes(word) + " does not belong here" + did_you_mean(word, sought_));
}

Word Words::take(std::string_view what, Word::Noun noun) {
  if (done()) throw UnfinishedLine(fmt::format("the line ends where {} should follow", what));
  sought_.clear();
  words_[next_].noun = noun;
  return words_[next_++];
}

std::string Words::caption() {
  const Word word = take("a text in quotes");
  if (word.quoted || done()) return word.text;
  throw InputError("a text of several words needs straight double quotes (\") around it");
}

std::int64_t to_number(std::string_view what, std::string_view text, std::int64_t least,
                       std::int64_t most) {
  const std::optional<std::int64_t> number = parse_integer(text);
  if (number && least <= *number && *number <= most) return *number;
  throw InputError(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most,
                               in_quotes(text)));
}

Duration to_duration(std::string_view text, Duration most) {
  static const std::map<std::string, Duration> units{
      {"ms", 1ms}, {"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto unit = units.find(lower_case(text.substr(digits)));
  refuse_if(digits == 0 || unit == units.end(),
            in_quotes(text) +
                " is not a duration; write a whole number and its unit, as 500ms, 5s, 2m or 1h");
  const std::optional<std::int64_t> count = parse_integer(text.substr(0, digits));
  refuse_if(!count || *count > most / unit->second, "{} is past the limit of {} for a script",
            in_quotes(text), duration_text(most));
  return *count * unit->second;
}

}  // namespace minikafka
