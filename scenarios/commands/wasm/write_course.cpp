// node write_course.js FOLDER: writes the site's other pages, so that the site needs no native
// build.
#include <fstream>

#include "scenarios/views/tour/tour.h"

int main(int /*argc*/, char** argv) {
  for (const auto& [name, html] : minikafka::course_pages(true)) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(std::string(argv[1]) + "/" + name, std::ios::binary);
    file << html << std::flush;
  }
}
