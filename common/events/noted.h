// An event that no view needs to tell apart by its type. Its words stand where it is emitted.
#pragma once

#include "common/events/event.h"

namespace minikafka {

template <Importance level = Importance::notable, Subject subject = Subject::other>
struct Noted {
  static constexpr auto importance = level;
  static constexpr auto about = subject;
  std::string text;
  std::vector<Bytes> values;
  ErrorCode error = ErrorCode::none;

  std::string sentence(const Wording&) const { return text; }
};
using NotedFault = Noted<Importance::notable, Subject::fault>;

}  // namespace minikafka
