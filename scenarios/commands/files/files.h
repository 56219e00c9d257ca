// The files that the commands read and write, and the program that writes the site too.
// All of these throw InputError.
#pragma once

#include <filesystem>
#include <fstream>

#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/tour/tour.h"

namespace minikafka {

// It may be as large as a script.
[[nodiscard]] inline std::string read_text(const std::string& path) {
  std::string text(script_limits::file_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  refuse_if(!file.is_open() || file.bad(), "cannot read {}: {}", path, std::strerror(errno));
  require_script_size(path, text);
  return text;
}

inline void write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content << std::flush;
  refuse_if(!file, "cannot write {}: {}", path, std::strerror(errno));
}

[[nodiscard]] inline Course course_in(const std::string& folder) {
  return read_course([&](const std::string& name) {
    const std::string path = folder + "/" + name;
    return std::filesystem::exists(path) ? std::optional(read_text(path)) : std::nullopt;
  });
}

// Returns the lessons whose expectations fail. They would teach something false.
[[nodiscard]] inline std::set<std::string> write_course(const Course& course,
                                                        const std::string& folder,
                                                        bool with_playground) {
  std::set<std::string> failed;
  const auto pages = course_pages(course, with_playground, [&](const Run& run) {
    if (!run.passed()) failed.insert(run.script.name);
  });
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  refuse_if(error.value() != 0, "cannot make the folder {}: {}", folder, error.message());
  for (const auto& [name, html] : pages) write_file(folder + "/" + name, html);
  return failed;
}

}  // namespace minikafka
