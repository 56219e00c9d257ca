// workload.h: what runs while a search makes its faults.
//
// A workload is read from a script: its set-up lines, and its kinds of `send`. The search makes up
// all the rest, so the script's own faults, waits and expectations play no part. The script is the
// user's, or one of those in scenarios/workloads.
//
// Invariant: a workload is given only claims that it could break. A search that cannot fail would
//            mislead.
#pragma once

#include "scenarios/engine/script/script.h"
#include "scenarios/engine/verdict/claims.h"

namespace minikafka::searching {

struct Workload {
  // Requests that faults are aimed at. With no sender, they are any broker's.
  struct Traffic {
    std::string api;
    NodeName sender;
  };
  // One kind of `send` line. A schedule repeats it with labels of its own.
  struct Sender {
    NodeName producer;
    std::string topic;
    bool transactional = false;
    std::string options;  // As a script writes them.
    bool placed = false;  // Whether those choose the partition.

    bool operator==(const Sender&) const = default;
  };
  // A processor, a job or a service, and the points at which a fault can strike it.
  struct Target {
    NodeName name;
    Texts points;
    bool is_job = false;
    bool can_abort = false;  // It is a processor with transactions.
  };

  std::string name;
  int brokers = 0;
  std::vector<Line> setup;  // The text of each has the settings that it has now.
  Texts claims;
  std::vector<Traffic> traffic;
  std::vector<Sender> senders;
  std::vector<Target> applications;  // Without the services.
  std::vector<Target> services;
  bool is_cleaned = false;   // Whether retention or compaction may remove its records.
  Duration slowness{};       // The whole seconds that a record takes when nothing fails.
  bool only_claims = false;  // The invariants are left out.
  bool built_in = false;     // Then it must make progress, whatever the faults were.

  // The same workload with more of Kafka's features, which some runs play in its place. With them
  // in every run, retention would remove the evidence of a duplicate.
  std::vector<Workload> alternatives;
  Texts features;            // What an alternative has, in words.
  Overrides added_settings;  // They are not the user's, so shrinking may drop them.
};

// All of these throw InputError.

// Writes a set-up line from its action. No setting may need quotes.
[[nodiscard]] std::string setup_text(const Line& line);

// It has no claims yet.
[[nodiscard]] Workload read_workload(const Script& script);

// A user's script. With no claim named, it has all that these kinds of fault could break.
[[nodiscard]] Workload workload_of_script(const Script& script, const Texts& claims,
                                          const Texts& fault_kinds);

// The built-in workloads that test these claims, under these settings. With no claim named, all
// that can take the settings.
[[nodiscard]] std::vector<Workload> workloads_for(const Texts& claims, const Overrides& settings);

// Whether a claim joins others, as at-least-once does. A search tests it only if it is named.
[[nodiscard]] inline bool is_joint(const std::string& claim) { return claim.starts_with("at-"); }

}  // namespace minikafka::searching
