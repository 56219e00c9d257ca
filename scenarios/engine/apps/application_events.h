// What a processor, a job or a payment service does.
#pragma once

#include "common/events/event.h"
#include "scenarios/engine/apps/database.h"

namespace minikafka {

// The application has come to where the script waits to strike it.
struct PointReached {
  static constexpr auto importance = Importance::background;
  std::string point;
  Bytes value;  // Empty for a job.

  // At any other point, the step before says where the application is.
  bool is_news() const { return point == "halfway"; }
  std::string sentence(const Wording&) const {
    const std::string label = name_values({value});
    if (point == "halfway") return "is halfway through " + label + ": between its two steps";
    return fmt::format("is at the point \"{}\"{}", point, value.empty() ? "" : " with " + label);
  }
};

// A processor could not finish a record.
struct WorkAbandoned {
  Bytes value;
  ErrorCode error = ErrorCode::none;
  bool rewinds = false;

  std::string sentence(const Wording&) const {
    return fmt::format("cannot finish {} ({}), and {}", name_values({value}), error,
                       rewinds ? "goes back to its group's committed offsets"
                               : "continues from its current position");
  }
};

// It has met an error that no retry can fix, and does nothing more.
struct ApplicationStopped {
  ErrorCode error = ErrorCode::none;

  std::string sentence(const Wording&) const {
    return fmt::format("stops working: no retry can fix {}", error);
  }
};

struct StatementRun {
  static constexpr auto importance = Importance::background;
  std::string database;
  Statement statement;
  bool done = true;

  std::vector<Bytes> records() const {
    const bool of_row = statement.verb > Verb::begin && statement.verb < Verb::commit;
    return of_row ? std::vector{label_of(statement.row)} : std::vector<Bytes>();
  }
  Subject about() const {
    return statement.verb == Verb::begin ? Subject::transaction : Subject::other;
  }
  std::string sentence(const Wording&) const {
    const std::string start = "tells " + database + ": ";
    const std::string label = name_values(records());
    const std::string name = "'" + statement.name + "'";
    const std::string missing = done ? "" : "; there is no such transaction";
    switch (statement.verb) {
      case Verb::begin: return start + "BEGIN";
      case Verb::insert:
        return start + "INSERT " + label + (statement.name == database ? "" : " into the outbox");
      case Verb::upsert: return start + "INSERT " + label + ", or update its row";
      case Verb::remove: return start + "DELETE " + label + " from the outbox";
      case Verb::commit: return start + "COMMIT";
      case Verb::prepare:
        return start + "PREPARE TRANSACTION " + name + (done ? "" : "; that name is in use");
      case Verb::commit_prepared: return start + "COMMIT PREPARED " + name + missing;
      case Verb::rollback_prepared: break;
    }
    return start + "ROLLBACK PREPARED " + name + missing;
  }
};

struct ChargeRequested {
  Bytes value;
  std::string service;
  std::string key;  // Empty without one.
  bool again = false;

  std::string sentence(const Wording&) const {
    return fmt::format("{} {}{} to charge for {}{}", again ? "has no answer, and asks" : "asks",
                       service, again ? " again" : "", name_values({value}),
                       key.empty() ? "" : ", under the key " + key);
  }
};

struct Charged {
  Bytes value;
  std::int64_t price = 0;
  std::string account;
  std::int64_t balance = 0;  // Afterwards.

  std::string sentence(const Wording&) const {
    return fmt::format("charges {} {} for {}: the balance is {}", account, price,
                       name_values({value}), balance);
  }
};

// A row has entered the dedupe table.
struct KeyRemembered {
  Bytes value;
  std::string key;
  bool with_charge = false;  // In the same write.

  std::string sentence(const Wording&) const {
    return fmt::format("adds {} to its dedupe table, in {}", key,
                       with_charge ? "the same write as the charge" : "a second write");
  }
};

struct ChargeDeduplicated {
  Bytes value;
  std::string key;

  std::string sentence(const Wording&) const {
    return fmt::format("finds {} in its dedupe table: it answers yes, and charges nothing for {}",
                       key, name_values({value}));
  }
};

struct BarrierSent {
  static constexpr auto importance = Importance::background;
  std::int64_t checkpoint = 0;
  PartitionPosition source;

  std::string sentence(const Wording&) const {
    return fmt::format("notes that its source {} is at offset {}, and sends barrier {} from there",
                       source.partition, source.offset, checkpoint);
  }
};

struct BarrierArrived {
  static constexpr auto importance = Importance::background;
  std::int64_t checkpoint = 0;
  TopicPartition partition;
  std::int64_t missing = 0;  // How many barriers the sink still waits for.

  std::string sentence(const Wording&) const {
    return fmt::format("gets barrier {} from {} at the sink, {}", checkpoint, partition,
                       missing > 0 ? fmt::format("and waits for {} more", missing)
                                   : "and has them all: the barriers are aligned");
  }
};

// A record came behind a barrier, while the sink was waiting for another.
struct RecordHeldBack {
  Bytes value;
  TopicPartition partition;
  std::int64_t checkpoint = 0;

  std::string sentence(const Wording&) const {
    return fmt::format("makes {} wait: it came after barrier {}, so it belongs to checkpoint {}",
                       name_values({value}), checkpoint, checkpoint + 1);
  }
};

struct SinkWrote {
  static constexpr auto importance = Importance::routine;
  Bytes value;
  std::string transaction;  // A transactional id, or a file's name.

  std::string sentence(const Wording&) const {
    return fmt::format("writes {} in {}", name_values({value}), transaction);
  }
};

enum class SinkStep : std::uint8_t { begun, pre_committed, committed, recommitted, aborted, lost };
struct SinkStepped {
  static constexpr auto importance = Importance::background;
  SinkStep step = SinkStep::begun;
  std::int64_t checkpoint = 0;  // The one that ends this transaction.
  std::string transaction;
  std::vector<Bytes> values;  // Unknown after a restart.
  ErrorCode error = ErrorCode::none;

  bool is_warning() const { return step >= SinkStep::recommitted; }
  std::string sentence(const Wording&) const {
    const std::string& name = transaction;
    const std::string content = values.empty() ? "empty" : name_values(values);
    switch (step) {
      case SinkStep::begun: return "opens " + name;
      case SinkStep::pre_committed:
        return fmt::format("pre-commits {} ({}): safe from a crash, but not yet output", name,
                           content);
      case SinkStep::committed: return fmt::format("commits {} ({})", name, content);
      case SinkStep::recommitted:
        return fmt::format("makes sure that {} is committed: checkpoint {} holds it", name,
                           checkpoint);
      case SinkStep::aborted:
        return fmt::format("aborts whatever it left in {}: no checkpoint holds it", name);
      case SinkStep::lost: break;
    }
    return fmt::format("cannot commit {} ({}), and has to continue without it", name, error);
  }
};

inline std::string name_positions(const std::vector<PartitionPosition>& sources) {
  constexpr std::size_t most_named = 4;
  if (sources.size() > most_named) return fmt::format("{} sources' offsets", sources.size());
  const auto text = [](auto& at) {
    return fmt::format("{} at offset {}", at.partition, at.offset);
  };
  return join(transformed(sources, text), ", ");
}

struct CheckpointCompleted {
  std::int64_t checkpoint = 0;
  std::vector<PartitionPosition> positions;
  std::string transaction;

  std::string sentence(const Wording&) const {
    return fmt::format("stores checkpoint {} on disk: {}{}", checkpoint, name_positions(positions),
                       transaction.empty() ? "" : ", and " + transaction);
  }
};

struct CheckpointRestored {
  std::int64_t checkpoint = 0;  // 0 if there is none.
  std::vector<PartitionPosition> sources;
  ErrorCode error = ErrorCode::none;  // What made a running job start over.

  std::string sentence(const Wording&) const {
    const std::string why =
        error == ErrorCode::none ? "" : fmt::format("starts again after {}, and ", error);
    if (checkpoint == 0) return why + "finds no checkpoint: it reads from the beginning";
    return fmt::format("{}restores checkpoint {}: {}", why, checkpoint, name_positions(sources));
  }
};

}  // namespace minikafka
