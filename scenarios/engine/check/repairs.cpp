// repairs.cpp: what to advise after a breach. The first row that fits is taken, and no row fits a
// program that has been seen to do what it advises.
#include "scenarios/engine/check/trial_result.h"

namespace minikafka {
namespace {

struct Repair {
  bool fits = false;
  const char* lesson;
  const char* advice;
};

std::vector<Repair> repairs_of_missing(bool lost, const ProgramTrial& trial,
                                       const SeenSettings& seen) {
  const bool has_weak_acks = seen.acks.value_or(Acks::all) != Acks::all;
  const bool commits = seen.commits_offsets || seen.offsets_in_transactions;
  return {
      {has_weak_acks && (trial.tests("replication") || seen.acks == Acks::none),
       seen.acks == Acks::none ? "fire-and-forget" : "leader-crash", "Set acks=all."},
      {lost && trial.tests("early-success"), "fire-and-forget",
       "Report success only after Kafka has acknowledged the record."},
      {lost, "atomic-write",
       "Wait for the outcome of each send and commit. After a failure, send the records again, or "
       "report the failure."},
      {!commits && !seen.starts_at_earliest, "offset-reset",
       "No commit was seen, so a new instance may start at the end of the log. Keep its position, "
       "and set auto.offset.reset=earliest."},
      {seen.aborts, "abort-without-rewind",
       "After an abort, seek back to the committed offsets, in every partition."},
      {trial.tests("refusal"), "commit-order",
       "Look at the outcome of each write. If it has failed, write it again, or exit without a "
       "commit."},
      {trial.tests("service"), "commit-order",
       "Take any answer but a success as a failure. Then call again, or exit without a commit."},
      {trial.tests("reset") && !seen.starts_at_earliest, "offset-reset",
       "Set auto.offset.reset=earliest, for the time before the group's first commit."},
      {commits && trial.tests("handover"), "rolling-deploy",
       "When it stops or gives up a partition, it must commit only the work that it has finished. "
       "An automatic commit includes all that was polled."},
      {commits && trial.tests("offsets"), "commit-order",
       "Commit for each partition the offset that follows its own last finished record."},
      {trial.tests("early-commit") && seen.commits_offsets, "auto-commit",
       "Commit an offset only after its work is done. An automatic commit does not wait for that: "
       "turn it off, or store each offset yourself after the work."},
      {true, "commit-order",
       "Let nothing say that a record is done before its work is: no commit, no stored offset, and "
       "no mark in a database."},
  };
}

std::vector<Repair> repairs_of_extra(const std::string& kind, const ProgramTrial& trial,
                                     const SeenSettings& seen) {
  const bool writes = seen.acks.has_value();
  return {
      {kind == "phantom" && seen.read_committed != true, "atomic-write",
       "Set isolation.level=read_committed."},
      {seen.calls_service && !seen.idempotency_keys, "double-charge",
       "Send an Idempotency-Key with each call, made from the record."},
      {seen.calls_service && (!writes || trial.tests("service")), "double-charge",
       "Make the Idempotency-Key from the record alone, so that every attempt has the same one."},
      {writes && !seen.idempotent && (kind == "duplicated" || trial.tests("retry")), "lost-ack",
       "Set enable.idempotence=true."},
      {kind == "duplicated", "idempotence-limits",
       "Leave retries to the client. After a commit without an answer, repeat the commit and not "
       "the records."},
      {trial.tests("nothing"), "commit-order",
       "Each line or output record with an input's label counts as its work. Let just one have the "
       "label."},
      {trial.tests("offsets") && seen.commits_offsets, "commit-order",
       "Commit for each partition the offset that follows its own last finished record."},
      {writes && !seen.transactions, "consume-transform-produce",
       "Write the output and commit the offsets in one transaction."},
      {writes && !seen.offsets_in_transactions, "consume-transform-produce",
       "Commit the offsets in the transaction that has the output."},
      {writes && !seen.joins_group, "zombie-producer",
       "It is in no group, so only its producer's epoch fences an old instance. Initialise "
       "transactions before it reads anything."},
      {writes && !seen.names_generation && trial.tests("fencing"), "zombie-producer",
       "Send the consumer's group metadata with the offsets, so that an old instance is refused."},
      {writes, "abort-without-rewind",
       "Let each transaction commit the offsets of exactly the records that it has output for. "
       "After an abort or a rebalance, drop the records in hand."},
      {true, "double-charge",
       "Make the work safe to repeat, as with a unique key. Or store each offset or mark with its "
       "work in one database transaction, which fails if that is stored already."},
  };
}

}  // namespace

Advice advice_for(const std::string& kind, const ProgramTrial& trial, const SeenSettings& seen) {
  const std::vector<Repair> repairs = breaks(kind, "at-least-once")
                                          ? repairs_of_missing(kind == "lost", trial, seen)
                                          : repairs_of_extra(kind, trial, seen);
  const Repair& first = *find_by(repairs, &Repair::fits, true);
  return {first.lesson, first.advice};
}

}  // namespace minikafka
