// excerpt.h: quotes the source, for the tour by name and for a step of a page by its line.
//
// It parses no C++, and relies on the layout that clang-format keeps: a definition starts at the
// left margin, and ends at the next brace there. So a quotation cannot drift from the code.
#pragma once

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka {

// A comment, and the code that it stands above. Either may be empty.
struct Passage {
  Texts comment;  // As in the file, with its slashes.
  Texts code;
  std::size_t line = 0;  // Of the first line of code.
};

using Passages = std::vector<Passage>;

// Empty unless the binary has this file.
inline std::string_view source_file(std::string_view path) {
  const auto file = std::ranges::find(source_files(), path, &EmbeddedFile::path);
  return file != source_files().end() ? file->content : "";
}

inline bool is_comment(std::string_view line) { return trim(line).starts_with("//"); }

inline bool is_scaffolding(std::string_view line) {
  return line.starts_with('#') || line.starts_with("namespace") ||
         line.starts_with("}  // namespace");
}

inline bool defines(const std::string& line, std::string_view name) {
  if (line.empty() || line[0] == ' ' || is_comment(line) || line.ends_with(';')) return false;
  if (line.starts_with(fmt::format("struct {} ", name))) return true;
  if (line.starts_with(fmt::format("struct [[nodiscard]] {} ", name))) return true;
  if (line.starts_with(fmt::format("class {} ", name))) return true;
  const bool has_parameters = name.find('(') != std::string_view::npos;
  const std::size_t at = (" " + line).find(fmt::format(" {}{}", name, has_parameters ? "" : "("));
  return at < line.find('(');
}

// The lines of the definition that has line `at`, with the comment above it. Inside a class, that
// is the member. Lines count from 0, and the second is the one after its end.
inline std::array<std::size_t, 2> definition_around(const Texts& lines, std::size_t at) {
  const auto start_at_depth = [&](std::size_t depth) {
    const auto starts = [&](const std::string& line) {
      return line.find_first_not_of(' ') == depth &&
             !contains(std::array{'/', '#', '}'}, line[depth]);
    };
    std::size_t start = at;
    while (start > 0 && !starts(lines[start])) --start;
    return start;
  };
  const std::string& outer = lines[start_at_depth(0)];
  const bool is_member =
      start_at_depth(0) < at && (outer.starts_with("class ") || outer.starts_with("struct "));
  std::size_t first = start_at_depth(is_member ? 2 : 0);
  std::size_t last = at;
  if (first < at || !lines[at].ends_with('}')) {
    while (last + 1 < lines.size() && !lines[last].starts_with(is_member ? "  }" : "}")) ++last;
  }
  while (first > 0 &&
         (is_comment(lines[first - 1]) || trim(lines[first - 1]).starts_with("template"))) {
    --first;
  }
  return {first, last + 1};
}

// Each comment starts a passage. So does each definition, lest it be read under the last comment.
inline Passages passages_of(const Texts& lines, std::size_t from, std::size_t to) {
  Passages passages;
  for (std::size_t i = from; i < to; ++i) {
    const std::string& line = lines[i];
    const bool after_code = passages.empty() || !passages.back().code.empty();
    const bool is_extra_gap = line.empty() && (passages.empty() || lines[i - 1].empty());
    if (is_scaffolding(line) || is_extra_gap) continue;
    const bool new_definition = !line.empty() && line[0] != ' ' && i > 0 && lines[i - 1].empty();
    const bool starts_anew = after_code && (is_comment(line) || new_definition);
    if (passages.empty() || starts_anew) passages.emplace_back();
    Passage& passage = passages.back();
    if (passage.code.empty()) passage.line = i + 1;
    (is_comment(line) ? passage.comment : passage.code).push_back(line);
  }
  if (passages.empty()) return passages;
  Texts& last_code = passages.back().code;
  while (!last_code.empty() && last_code.back().empty()) last_code.pop_back();
  return passages;
}

// The comment that opens a file.
[[nodiscard]] inline Texts quote_opening(const Texts& lines) {
  return {lines.begin(), std::ranges::find_if_not(lines, is_comment)};
}

// All below that comment, without its includes and namespaces.
[[nodiscard]] inline Passages quote_body(const Texts& lines) {
  return passages_of(lines, quote_opening(lines).size(), lines.size());
}

// Throws std::logic_error unless there is exactly one.
inline std::size_t only_line(const Texts& lines, const std::string& what, auto is_it) {
  if (const auto count = std::ranges::count_if(lines, is_it); count != 1) {
    throw std::logic_error(fmt::format("the tour finds {} lines that {}", count, what));
  }
  return std::ranges::find_if(lines, is_it) - lines.begin();
}

// A function or a type that starts at the left margin. To tell overloads apart, `name` may go on
// into the parameters.
[[nodiscard]] inline Passages quote_definition(const Texts& lines, const std::string& name) {
  const auto is_it = [&](const std::string& line) { return defines(line, name); };
  const auto [first, end] = definition_around(lines, only_line(lines, "define " + name, is_it));
  return passages_of(lines, first, end);
}

[[nodiscard]] inline Passage quote_line(const Texts& lines, const std::string& text) {
  const auto has_it = [&](const std::string& line) { return line.find(text) != std::string::npos; };
  const std::size_t at = only_line(lines, "have " + text, has_it);
  return {.code = {lines[at]}, .line = at + 1};
}

}  // namespace minikafka
