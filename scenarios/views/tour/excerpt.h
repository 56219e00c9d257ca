// Quotes the source by name, so that a quotation cannot drift from the code.
#pragma once

#include <fmt/format.h>

#include <sstream>
#include <string>
#include <vector>

#include "common/base/text.h"

namespace minikafka {

// A comment, and the code that it stands above. Either may be empty.
struct Passage {
  std::vector<std::string> comment;  // As in the file, with its slashes.
  std::vector<std::string> code;
  std::size_t line = 0;  // Of the first line of code.
};

using Passages = std::vector<Passage>;

// This relies on the layout that clang-format keeps, and parses no C++.
using SourceLines = std::vector<std::string>;

inline SourceLines lines_in(std::string_view source) {
  SourceLines lines;
  std::istringstream stream{std::string(source)};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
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

// Each comment starts a passage. So does each definition, lest it be read under the last comment.
inline Passages passages_of(const SourceLines& lines, std::size_t from, std::size_t to) {
  Passages passages;
  for (std::size_t i = from; i < to; ++i) {
    const std::string& line = lines[i];
    const bool after_code = passages.empty() || !passages.back().code.empty();
    if (is_scaffolding(line) || (line.empty() && (passages.empty() || lines[i - 1].empty()))) {
      continue;
    }
    const bool new_definition = !line.empty() && line[0] != ' ' && i > 0 && lines[i - 1].empty();
    if (passages.empty() || (after_code && (is_comment(line) || new_definition))) {
      passages.emplace_back();
    }
    Passage& passage = passages.back();
    if (passage.code.empty()) passage.line = i + 1;
    (is_comment(line) ? passage.comment : passage.code).push_back(line);
  }
  while (!passages.empty() && !passages.back().code.empty() &&
         passages.back().code.back().empty()) {
    passages.back().code.pop_back();
  }
  return passages;
}

// The comment that opens a file.
[[nodiscard]] inline std::vector<std::string> quote_opening(std::string_view source) {
  const SourceLines lines = lines_in(source);
  return {lines.begin(), std::ranges::find_if_not(lines, is_comment)};
}

// The rest of the file, without its includes and namespaces.
[[nodiscard]] inline Passages quote_body(std::string_view source) {
  const SourceLines lines = lines_in(source);
  return passages_of(lines, quote_opening(source).size(), lines.size());
}

// A function or a type that starts at the left margin. To tell overloads apart, `name` may go on
// into the parameters. Throws std::logic_error unless exactly one has that name.
[[nodiscard]] inline Passages quote_definition(std::string_view source, std::string_view name) {
  const SourceLines lines = lines_in(source);
  const auto is_it = [&](const std::string& line) { return defines(line, name); };
  if (const auto count = std::ranges::count_if(lines, is_it); count != 1) {
    throw std::logic_error(fmt::format("the tour finds {1} definitions of {0}", name, count));
  }
  std::size_t first = std::ranges::find_if(lines, is_it) - lines.begin();
  std::size_t last = first;
  const bool one_line = lines[first].ends_with('}');
  while (!one_line && !lines.at(last).starts_with('}')) ++last;
  while (first > 0 && (is_comment(lines[first - 1]) || lines[first - 1].starts_with("template"))) {
    --first;
  }
  return passages_of(lines, first, last + 1);
}

// Throws std::logic_error unless exactly one line has that text.
[[nodiscard]] inline Passage quote_line(std::string_view source, std::string_view text) {
  const SourceLines lines = lines_in(source);
  const auto has_it = [&](const std::string& line) { return line.find(text) != std::string::npos; };
  if (std::ranges::count_if(lines, has_it) != 1) {
    throw std::logic_error(fmt::format("the tour does not find exactly one line with {}", text));
  }
  const auto found = std::ranges::find_if(lines, has_it);
  return {.code = {*found}, .line = static_cast<std::size_t>(found - lines.begin()) + 1};
}

}  // namespace minikafka
