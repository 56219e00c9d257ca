// Finds all of a script's mistakes, and the word of each, with a reader that stops at the first.
//
//   (1) Read the script, and take its first mistake.
//   (2) Its word is the first with which the line already gives that mistake.
//   (3) Mend the line as its author might: take the "did you mean", leave out the setting, or else
//       leave out the line. Then start again.
//
// A mistake that may only follow from a mending is not reported.
#include "scenarios/engine/words/commands.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/playground/playground.h"

namespace minikafka::playground {
namespace {

// A line without its comment, as words that each have the spaces that follow them.
using Pieces = Texts;

Pieces pieces_of(std::string_view line) {
  Pieces pieces;
  bool quoted = false;
  bool in_word = false;
  for (const char letter : line) {
    const bool is_space = !quoted && (letter == ' ' || letter == '\t');
    if (letter == '#' && !in_word) break;
    if (!is_space && !in_word) pieces.emplace_back();
    if (!pieces.empty()) pieces.back() += letter;
    in_word = !is_space;
    quoted ^= letter == '"';
  }
  return pieces;
}

std::optional<ScriptMistake> first_mistake(const std::vector<Pieces>& lines) try {
  const auto text = [](const Pieces& pieces) { return join(pieces, ""); };
  (void)playable_script(join(transformed(lines, text), "\n"), "");
  return std::nullopt;
} catch (const ScriptMistake& mistake) {
  return mistake;
}

// The word with a quote in place of each sign that ends a key or a value.
std::string with_parts_quoted(std::string word) {
  for (const char separator : {'=', ':', ',', '/'}) std::ranges::replace(word, separator, '"');
  return '"' + word + '"';
}

// The word, or its key or one of its values, if the reason quotes that.
std::string quoted_part(const std::string& piece, const std::string& reason) {
  const std::string complaint = lower_case(reason.substr(0, reason.find_first_of(";\n")));
  const std::string word(trim(piece));
  for (const std::string& part : split(word + with_parts_quoted(word), '"')) {
    if (complaint.find(lower_case(in_quotes(part))) != std::string::npos) return part;
  }
  return "";
}

std::size_t start_of(const std::string& part, const std::string& piece) {
  const std::size_t at = with_parts_quoted(std::string(trim(piece))).find('"' + part + '"');
  return at != std::string::npos ? at : piece.find(part);
}

// (2) A name that no line brings in is missed only when the line is whole. So a word that the
// reason quotes is a better guess.
std::size_t place_of(const ScriptMistake& mistake, std::vector<Pieces> lines) {
  Pieces& line = lines[mistake.line - 1];
  const Pieces whole = line;
  const auto is_too_short = [&](std::size_t last) {
    line.assign(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(last) + 1);
    const std::optional<ScriptMistake> again = first_mistake(lines);
    return !again || again->line != mistake.line || again->reason != mistake.reason;
  };
  const auto places = std::views::iota(std::size_t{0}, whole.size() - 1);
  const std::size_t last = *std::ranges::partition_point(places, is_too_short);
  for (std::size_t place = last + 1; place-- > 0;) {
    if (!quoted_part(whole[place], mistake.reason).empty()) return place;
  }
  return last;
}

// `written` is the line as the author has it, without any mending.
Mark mark_of(const ScriptMistake& mistake, const std::string& written, std::size_t place) {
  Pieces pieces = pieces_of(written);
  const std::string piece(trim(pieces[place]));
  const std::string quoted = quoted_part(piece, mistake.reason);
  pieces.resize(place);
  const std::string before = written.substr(0, written.find_first_not_of(" \t")) + join(pieces, "");
  if (quoted.empty()) return {mistake.line, mistake.reason, before, piece};
  return {mistake.line, mistake.reason, before + piece.substr(0, start_of(quoted, piece)), quoted,
          meant_in(mistake.reason)};
}

// Whether later lines may need what this one brings in.
bool declares(const std::string& word) {
  const ScriptCommand* command = command_named(word);
  return command == nullptr || command->purpose <= Purpose::setup || word == "send";
}

}  // namespace

std::string meant_in(std::string_view message) {
  constexpr std::string_view offer = "; did you mean \"";
  const std::size_t at = message.find(offer);
  if (at == std::string_view::npos) return "";
  message.remove_prefix(at + offer.size());
  return std::string(message.substr(0, message.rfind("\"?")));
}

std::vector<Mark> mistakes_in(std::string_view text) {
  // Each round reads the script a few times, so a very long one gets few.
  std::size_t rounds = std::clamp<std::size_t>(500'000 / (text.size() + 1), 1, 100);
  const Texts written = lines_in(text.empty() ? "\n" : text);
  std::vector<Pieces> lines = transformed(written, pieces_of);
  std::set<std::string> doubtful;  // Names that a line which is left out may have declared.
  std::vector<Mark> marks;

  for (std::optional<ScriptMistake> mistake; rounds-- > 0 && (mistake = first_mistake(lines));) {
    Pieces& line = lines.at(mistake->line - 1);
    if (line.empty() || mistake->reason.find("\"brokers 3\"") != std::string::npos) {
      if (marks.empty()) marks.push_back({mistake->line, mistake->reason});
      break;  // Without a cluster, no other line can be read.
    }
    const std::size_t place = place_of(*mistake, lines);
    const Mark mark = mark_of(*mistake, written[mistake->line - 1], place);
    const Pieces original = pieces_of(written[mistake->line - 1]);
    const std::string& piece = original[place];
    const bool is_setting = contains(piece, '=') && !piece.starts_with('"') && place > 0;
    const bool is_as_written = line == original || (is_setting && line[place] == piece);
    const bool is_told = is_as_written && !doubtful.contains(mark.word);
    if (is_told) marks.push_back(mark);

    // (3)
    const std::string command = lower_case(trim(line[0]));
    if (is_told && !mark.fix.empty()) {
      line[place].replace(start_of(mark.word, piece), mark.word.size(), mark.fix);
    } else if (is_setting && !line[place].empty()) {
      line[place].clear();
    } else if (command == "brokers" && place == 1 && line[1] == piece) {
      line[1] = std::to_string(script_limits::brokers) + " ";
    } else {
      for (const std::string& name : original) {
        if (name != piece && declares(command)) doubtful.emplace(trim(name));
      }
      line.clear();
    }
  }
  std::ranges::stable_sort(
      marks, {}, [](const Mark& mark) { return std::pair(mark.line, mark.before.size()); });
  return marks;
}

}  // namespace minikafka::playground
