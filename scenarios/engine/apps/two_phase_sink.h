// two_phase_sink.h: how can output and a checkpoint, kept in two systems, be committed as one?
//
// They cannot, so the output takes two steps. Pre-commit makes it safe but keeps it out of sight.
// The checkpoint then stores a handle to it, and that is the decision. Commit only carries it out.
//
// Apart from begin() and write(), a sink for a new system needs three methods:
//
//                  Kafka                         files     a database
//   pre_commit()   flush                         sync      PREPARE TRANSACTION
//   commit()       commit, with the old epoch    rename    COMMIT PREPARED
//   abort()        fence the transactional id    remove    ROLLBACK PREPARED
//
// Invariant: whatever a stored checkpoint holds can still be committed, by another process and more
//            than once. A broker that times the transaction out breaks this promise.
// In Flink:  TwoPhaseCommitSinkFunction; KafkaSink and FileSink.
// Lessons:   checkpoint-sink, checkpoint-timeout, database-sink.
#pragma once

#include "common/settings/settings.h"
#include "minikafka/types.h"
#include "scenarios/engine/apps/database_client.h"

namespace minikafka {

// There is one transaction for each checkpoint, under that checkpoint's number.
class TwoPhaseSink {
 public:
  using OnDone = std::function<void(ErrorCode)>;

  virtual ~TwoPhaseSink() = default;

  // Empty for a sink that has no transactions.
  [[nodiscard]] virtual std::string name(std::int64_t number) const = 0;

  virtual void begin(std::int64_t number, const OnDone& on_done) = 0;
  virtual void write(const ProducerRecord& record) = 0;
  virtual void pre_commit(const OnDone& on_done) = 0;
  // What commit() needs to know of the transaction just pre-committed, besides its number.
  [[nodiscard]] virtual std::string handle() const { return ""; }

  virtual void commit(std::int64_t number, const std::string& handle, const OnDone& on_done) = 0;
  // There need not be anything to abort.
  virtual void abort(std::int64_t number, const OnDone& on_done) = 0;
};

// Its transactional ids are that of the settings, with a number added.
[[nodiscard]] std::unique_ptr<TwoPhaseSink> make_kafka_sink(Runtime runtime, Settings producer);

// Its prepared transactions are named after the job. Without those, it commits each row at once.
[[nodiscard]] std::unique_ptr<TwoPhaseSink> make_database_sink(DatabaseClient database,
                                                               std::string job, bool prepares);

[[nodiscard]] std::unique_ptr<TwoPhaseSink> make_file_sink(Disk& disk, std::string folder);
// The values in a file sink's committed files, or in those that are not committed.
[[nodiscard]] Texts read_file_sink(const Disk& disk, const std::string& folder, bool committed);

}  // namespace minikafka
