// node write_course.js SITE OWN [COURSE]: writes the site's other pages, so that the site needs no
// native build. The file OWN gets the scripts that the course's folder has, for the playground.
#include "scenarios/commands/files/files.h"

int main(int argc, char** argv) try {
  using namespace minikafka;
  const Course course = argc > 3 ? course_in(argv[3]) : built_in_course();
  for (const std::string& name : write_course(course, argv[1], true)) {
    fmt::print(stderr, "An expectation FAILED in {}\n", printable(name));
  }
  json::object own;
  for (const Lesson& each : filtered(course.lessons, &Lesson::is_own)) own[each.name] = each.text;
  write_file(argv[2], json::serialize(own));
} catch (const std::exception& mistake) {
  fmt::print(stderr, "{}\n", minikafka::printable(mistake.what()));
  return 2;
}
