// The course, which is built into the binary.
#pragma once

#include "scenarios/engine/script/script.h"

namespace minikafka {

struct Lesson {
  std::string name;
  std::string part;  // The heading that it comes under.
  std::string_view text;
};

// In the order in which they are taught, which scenarios/lessons/course.txt gives.
[[nodiscard]] const std::vector<Lesson>& all_lessons();

}  // namespace minikafka
