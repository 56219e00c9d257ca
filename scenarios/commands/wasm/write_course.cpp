// node write_course.js SITE OWN [COURSE]: writes the site's other pages, so that the site needs no
// native build. The file OWN gets the scripts that the course's folder has, for the playground.
#include <fstream>

#include "scenarios/views/tour/tour.h"

namespace {

void write_page(const std::string& path, const std::string& content) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << content << std::flush;
}

std::optional<std::string> read_in(const std::string& folder, const std::string& name) {
  std::ifstream file(folder + "/" + name, std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

}  // namespace

int main(int argc, char** argv) try {
  using namespace minikafka;
  const Course course =
      argc > 3 ? read_course(std::bind_front(read_in, argv[3])) : built_in_course();
  const auto warn = [](const Run& run) {
    if (!run.passed()) fmt::print(stderr, "An expectation FAILED in {}\n", run.script.name);
  };
  for (const auto& [name, html] : course_pages(course, true, warn)) {
    write_page(argv[1] + ("/" + name), html);
  }
  json::object own;
  for (const Lesson& lesson : filtered(course.lessons, &Lesson::is_own)) {
    own[lesson.name] = lesson.text;
  }
  write_page(argv[2], json::serialize(own));
} catch (const std::exception& mistake) {
  fmt::print(stderr, "{}\n", minikafka::printable(mistake.what()));
  return 2;
}
