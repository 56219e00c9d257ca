
#include "common/base/text.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka {

const std::vector<Lesson>& all_lessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> list;
    std::string part;
    for (const std::string& line : split(content_of(lesson_files(), "course.txt"), '\n')) {
      if (line.starts_with("# ")) {
        part = line.substr(2);
      } else {
        list.push_back({line, part, content_of(lesson_files(), line + ".scenario")});
      }
    }
    return list;
  }();
  return lessons;
}

}  // namespace minikafka
