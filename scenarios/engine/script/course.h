// course.h: a course is a folder, whose course.txt puts lessons in order.
//
//   # Losing records                 begins a part
//   leader-crash                     a lesson: the folder's NAME.scenario, or else one of ours
//   > Short: leader-crash lost-ack   a route, which is a shorter way through the course
//
// Our own course is the folder scenarios/lessons, which is built into the binary. It has a
// glossary besides.
#pragma once

#include "common/base/lists.h"
#include "common/base/names.h"

namespace minikafka {

struct Lesson {
  std::string name;
  std::string part;  // The heading that it comes under.
  std::string text;
  bool is_own = false;  // It is a file of the folder, and not built in.
};

struct Route {
  std::string name;
  Texts lessons;
};

struct Course {
  std::vector<Lesson> lessons;
  std::vector<Route> routes;
};

// The content of one of the folder's files, if it has that file.
using FolderFile = std::function<std::optional<std::string>(const std::string& name)>;
// Throws InputError.
[[nodiscard]] Course read_course(const FolderFile& file);
[[nodiscard]] const Course& built_in_course();
[[nodiscard]] inline const std::vector<Lesson>& all_lessons() { return built_in_course().lessons; }

// The lines of a file that a teacher has written, with any editor. Throws InputError.
[[nodiscard]] Texts typed_lines(std::string_view text);

// The glossary, which scenarios/lessons/glossary.txt holds. It feeds `help`, the notes under a
// story, the pages and docs/glossary.md.
struct GlossaryEntry {
  std::string name;
  Texts forms;          // The name, and the other ways in which texts write it.
  std::string meaning;  // A sentence or two.

  // The first sentence, which is enough to read on.
  [[nodiscard]] std::string in_short() const {
    return meaning.substr(0, (meaning + " ").find(". ") + 1);
  }
};

[[nodiscard]] const std::vector<GlossaryEntry>& glossary();
// These go by any of its forms, in any case. The second throws InputError.
[[nodiscard]] bool is_in_glossary(const std::string& form);
[[nodiscard]] const GlossaryEntry& glossary_entry(const std::string& form);

}  // namespace minikafka
