#include "scenarios/engine/lessons.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/embedded.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/script/script_limits.h"

namespace minikafka {
namespace {

std::string_view embedded(const std::string& file_name) {
  const auto found = std::ranges::find_if(lesson_files(), [&](const EmbeddedFile& file) {
    return file.path.ends_with("/" + file_name);
  });
  MK_ASSERT(found != lesson_files().end(), "each lesson of the course has a file");
  return found->content;
}

// Stops just past the limit, which is enough for the parser to refuse it.
std::string read_script(std::ifstream& file, const std::string& path) {
  std::string text;
  std::array<char, 65536> block;
  while (file && std::ssize(text) <= script_limits::file_bytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }
  if (file.bad()) throw InputError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return text;
}

}  // namespace

const std::vector<Lesson>& all_lessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> list;
    std::string part;
    for (const std::string& line : split(embedded("course.txt"), '\n')) {
      if (line.starts_with("# ")) {
        part = line.substr(2);
      } else {
        list.push_back({line, part, embedded(line + ".scenario")});
      }
    }
    return list;
  }();
  return lessons;
}

Script load_script(const std::string& lesson_or_file) {
  std::vector<std::string> names;
  for (const Lesson& lesson : all_lessons()) {
    if (lesson.name == lesson_or_file) return parse_script(lesson.text, lesson.name);
    names.push_back(lesson.name);
  }
  std::ifstream file(lesson_or_file, std::ios::binary);
  if (file) return parse_script(read_script(file, lesson_or_file), lesson_or_file);
  if (lesson_or_file.find_first_of("/.") != std::string::npos) {
    throw InputError(fmt::format("cannot read {}: {}", lesson_or_file, std::strerror(errno)));
  }
  throw InputError(fmt::format("there is no lesson or file {}{}", in_quotes(lesson_or_file),
                               did_you_mean(lesson_or_file, names)));
}

}  // namespace minikafka
