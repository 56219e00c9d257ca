// Decide when a write with acks=all is refused, and when it is answered.
//
// A leader calls the first function before it appends any batch. For a batch with acks=all, it then
// calls the second again and again, until that gives an answer. `batch_end` is the offset after the
// batch's last record. All below `high_watermark` is committed. `maximal_isr_size` is the size of
// the ISR, with any follower that the leader has asked to add.
//
// What must hold:
//   1. A write with acks=all gets success only when all its records are committed, and then at once.
//      Until then the answer is Answer(), which means "keep waiting".
//   2. While the ISR has fewer than `min_isr` members, a write with acks=all is not appended. It is
//      refused with ErrorCode::not_enough_replicas.
//   3. No other write is refused. Only Acks::all asks for copies.
//
// If the ISR has become too small by the time that a batch is committed, Kafka answers with
// ErrorCode::not_enough_replicas_after_append. You may do that too, but need not.
// Mark it: ./run.sh lab acks answer.cpp
// Stuck?   ./run.sh lab acks --hint 1
#include "broker/partition/min_isr.h"

namespace minikafka {

Decision<ErrorCode> check_before_append(Acks acks, std::size_t isr_size, std::size_t min_isr) {
  // A leader can always write.
  return ErrorCode::none;
}

Decision<std::optional<ErrorCode>> check_after_append(Offset batch_end, Offset high_watermark,
                                                      std::size_t maximal_isr_size,
                                                      std::size_t min_isr) {
  using Answer = std::optional<ErrorCode>;
  // Enough replicas are in sync, so they will have it in a moment.
  if (maximal_isr_size >= min_isr) return Answer(ErrorCode::none);
  return Answer();
}

}  // namespace minikafka
// replaces: broker/partition/min_isr.cpp
// must pass: run first-record
// must pass: explore --claim no-loss --runs 200
// must pass: run {here}/checks/dead-follower.scenario
// must pass: run {here}/checks/small-isr.scenario
// must pass: run {here}/checks/isr-shrinks.scenario
// must pass: run who-is-all
// must pass: run too-few-replicas
// must pass: explore --claim no-loss --set min.insync.replicas=2 --runs 1500
// hint: The size of the ISR says how many replicas ought to copy a batch. It does not say that they have. Which parameter does?
// hint: A batch of one record at offset 4 has batch_end 5. It is committed when the high watermark is 5.
// hint: `min_isr` is the smallest size that is accepted, so an ISR of exactly that size is enough. It matters only if acks == Acks::all.
