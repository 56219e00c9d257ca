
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
      } else if (!line.starts_with("> ")) {
        list.push_back({line, part, content_of(lesson_files(), line + ".scenario")});
      }
    }
    return list;
  }();
  return lessons;
}

// "> One hour: first-record leader-crash"
std::vector<Route> all_routes() {
  std::vector<Route> routes;
  for (const std::string& line : split(content_of(lesson_files(), "course.txt"), '\n')) {
    if (!line.starts_with("> ")) continue;
    const std::vector<std::string> halves = split(line.substr(2), ':');
    routes.push_back({halves.at(0), split(halves.at(1), ' ')});
  }
  return routes;
}

}  // namespace minikafka
