// The course as one folder of pages: the lessons, the tour and an index, which link to each other.
#pragma once

#include <map>
#include <string>

namespace minikafka {

// By the name of each file. With `playground`, they also link to playground.html beside them.
[[nodiscard]] std::map<std::string, std::string> course_pages(bool playground);

}  // namespace minikafka
