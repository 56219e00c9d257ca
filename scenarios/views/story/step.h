// step.h: the unit that every view shows, and what a script's set-up lines say.
//
// A run leaves a story: its events and its script's lines, in order. step_maker.cpp makes a step of
// each, and every story that is told is a filter of those steps:
//
//   a lesson's story, and the live feed    step_builder.h
//   one record's story                     explain/record_story.cpp
//   a breach's story                       breach_story.cpp
//
// The filters go by what an event says of itself (common/events/event.h), and not by its type.
#pragma once

#include "scenarios/engine/runner/story.h"

namespace minikafka {

// One line of a narration: when, who, and what they did and why.
struct Step {
  enum class Kind : std::uint8_t { event, introduction, say, note, ask, warning, failure };

  Duration time{};
  std::string who;  // Empty for a caption, a warning or a failure.
  std::string text;
  bool fault = false;  // The script did it, and not the cluster.
  Texts detail;        // A frame's fields, for --wire.
  Kind kind = Kind::event;
  // The first and the last entry that it tells, as places in Run::story.
  std::size_t first_entry = 0;
  std::size_t entry = 0;

  std::optional<Event> event;  // The first that it tells, if it tells any.
  int line = 0;         // Of the script, if it tells a line, or a frame that a line has caught.
  Labels records;       // Those that it is about.
  bool is_news = true;  // False if the reader knows it from other steps.
  // It decides nothing in this script, so it is shown only to those who ask for all steps.
  bool minor = false;
  std::string full_text;  // For them, if it differs: with epochs, generations and the like.

  template <class... Whats>
  [[nodiscard]] bool is() const {
    return event && event->is<Whats...>();
  }
  [[nodiscard]] Subject about() const { return event ? event->body->about() : Subject::other; }
  [[nodiscard]] ErrorCode error() const { return event ? event->body->error() : ErrorCode::none; }
  [[nodiscard]] Importance importance() const {
    return event ? event->body->importance() : Importance::notable;
  }
};

// What a script is about: see focus.cpp. By default, everything counts.
struct Focus {
  [[nodiscard]] bool is_minor(const Step& step) const;

  bool basics = false;          // The script says so.
  bool name_partitions = true;  // A story about one partition need not name it in each line.
  bool replicated = true;       // Some topic has more than one replica.
  bool on_replication = true;   // Copies, the ISR and the high watermark.
  bool on_batching = true;      // A record's time in its producer.
  bool on_retries = true;       // Sends, and their sequence numbers.
  bool on_membership = true;    // How a group shares out its partitions.
  bool on_effects = false;      // What an application does outside Kafka.
  bool on_numbers = true;       // Epochs and generations.
  bool has_readers = false;
  std::map<NodeName, Role> applications;
  std::set<std::string> outputs;         // The topics that they write.
  std::set<std::string> read_committed;  // The topics that some consumer reads so.
};

[[nodiscard]] Focus focus_of(const Script& script);

// Give it each entry of a story in turn. Nothing for an event during the set-up, and for a line
// that only waits or looks.
using MakeStep = std::function<std::optional<Step>(const Entry&)>;
[[nodiscard]] MakeStep step_maker(const Focus& focus);
[[nodiscard]] std::vector<Step> all_steps(const Run& run, const Focus& focus);

// One thing that a set-up line says of what it adds: "acks=all", "idempotence on", "reads orders".
struct Term {
  std::string text;
  std::string setting;  // The one that it states, if any.
};
using Terms = std::vector<Term>;
[[nodiscard]] Terms with_settings(Terms terms, const KeyValues& settings);
[[nodiscard]] std::string terms_text(const Terms& terms);

// What a set-up line adds: "topic", "orders" and "replicas 1,2,3". The cluster has no name.
struct Introduction {
  std::string kind;
  std::string name;
  Terms terms;
};
[[nodiscard]] Introduction introduction(const Line& line, bool basics = false);

}  // namespace minikafka
