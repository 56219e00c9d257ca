// What the user's program does, beyond what wire_events.h tells, and what is done to it.
#pragma once

#include "common/events/event.h"

namespace minikafka {

struct ProgramFed {
  std::vector<std::string> values;
  bool by_command = false;

  std::string sentence(const Wording&) const {
    return by_command ? "has accepted " + name_values(values) + ": the --feed command has succeeded"
                      : "is run with " + name_values(values) + " on its standard input";
  }
};

struct ProgramFetched {
  TopicPartition partition;
  std::vector<std::string> values;
  std::string broker;
  Offset from;
  Offset to;

  std::string sentence(const Wording& words) const {
    return fmt::format("fetches {} at {}{}", name_values(values), offsets_text(from, to),
                       words.place("of", partition));
  }
};

struct ProgramWorked {
  std::vector<std::string> values;
  std::string place;  // Empty for what it prints.
  bool again = false;

  std::string sentence(const Wording&) const {
    const std::string work = name_values(values) + (again ? " again" : "");
    return place.empty() ? "prints " + work : fmt::format("now has {} in {}", work, place);
  }
};

struct ProgramCalled {
  std::vector<std::string> values;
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

// The first commit that is past these records.
struct ProgramCommitted {
  std::vector<std::string> values;
  Generation generation;
  bool pending = false;

  std::string sentence(const Wording&) const {
    return fmt::format("commits past {}{}{}", name_values(values),
                       generation.known() ? fmt::format(", in generation {}", generation) : "",
                       pending ? ", pending until its transaction ends" : "");
  }
};

struct ProgramHeld {
  static constexpr auto about = Subject::fault;
  std::string where;

  std::string sentence(const Wording&) const { return "can finish no work for now: " + where; }
};

struct ProgramExited {
  int status = 0;
  bool restarts = false;

  std::string sentence(const Wording&) const {
    return fmt::format("exits with status {}{}", status, restarts ? ", and is started again" : "");
  }
};

struct ProgramDisconnected {
  static constexpr auto importance = Importance::background;
  std::string sentence(const Wording&) const {
    return "gets nowhere, and has its idle connections closed one by one, as a broker would do "
           "later";
  }
};

struct ProgramEvicted {
  static constexpr auto importance = Importance::background;
  std::string group;

  std::string sentence(const Wording&) const {
    return fmt::format(
        "has its earlier instance taken out of group {}, as a session timeout would do later",
        group);
  }
};

}  // namespace minikafka
