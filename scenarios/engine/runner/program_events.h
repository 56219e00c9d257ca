// What the user's program does, beyond what wire_events.h tells, and what is done to it.
#pragma once

#include "common/events/event.h"

namespace minikafka {

struct ProgramFetched {
  TopicPartition partition;
  Texts values;
  std::string broker;
  Offset from;
  Offset to;

  std::string sentence(const Wording& words) const {
    return fmt::format("fetches {} at {}{}", name_values(values), offsets_text(from, to),
                       words.place("of", partition));
  }
};

struct ProgramWorked {
  Texts values;
  std::string place;  // Empty for what it prints.
  bool again = false;

  std::string sentence(const Wording&) const {
    const std::string work = name_values(values) + (again ? " again" : "");
    return place.empty() ? "prints " + work : fmt::format("now has {} in {}", work, place);
  }
};

struct ProgramCalled {
  Texts values;
  std::string key;
  std::string outcome;

  std::string sentence(const Wording&) const {
    return fmt::format("calls the service for {}, {}: {}", name_values(values),
                       key.empty() ? "with no key" : "under the key " + shorten(key, 40), outcome);
  }
};

// It has joined its group, or has been given a producer's epoch.
struct ProgramAdmitted {
  std::string what;

  std::string sentence(const Wording&) const { return what; }
};

}  // namespace minikafka
