#include "scenarios/engine/script/lessons.h"

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka {
namespace {

std::string_view embedded(const std::string& file_name) {
  const auto found = std::ranges::find_if(lesson_files(), [&](const EmbeddedFile& file) {
    return file.path.ends_with("/" + file_name);
  });
  MK_ASSERT(found != lesson_files().end(), "each lesson of the course has a file");
  return found->content;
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

}  // namespace minikafka
