// A sentence on each way in which a record can fare otherwise than its producer believes.
#include "common/base/format.h"
#include "common/base/text.h"
#include "scenarios/engine/narration/report.h"

namespace minikafka {
namespace {

std::string loss_meaning(const RecordVerdict& record) {
  if (record.aborted_copies > 0) {
    return "The producer reported a commit, yet the log has it as aborted.";
  }
  if (record.only_on.empty()) return "The producer reported success, yet no broker has a copy.";
  return fmt::format(
      "The producer reported success, yet the leader has no copy; it is only on broker{} {}.",
      record.only_on.size() > 1 ? "s" : "", comma_list(record.only_on));
}

std::string fate_meaning(const RecordVerdict& record) {
  const bool in_transaction = record.sends.back().transaction != nullptr;
  switch (record.fate) {
    case Fate::lost: return "lost. " + loss_meaning(record);
    case Fate::duplicated:
      return fmt::format(
          "duplicated. The application sent it {}, and the log has it {} times.",
          record.sends.size() == 1 ? "once" : count_of(std::ssize(record.sends), "time"),
          record.copies - record.aborted_copies);
    case Fate::absent:
      return in_transaction ? "absent. It is not in the log, and nobody was told that it committed."
                            : "absent. It is not in the log, and nobody was told that it is.";
    case Fate::aborted: return "aborted. It is in the log, but read_committed consumers skip it.";
    case Fate::uncommitted:
      return in_transaction
                 ? "uncommitted. Its transaction has not ended in its partition."
                 : "uncommitted. It is above the high watermark, where no consumer can read it.";
    case Fate::unavailable: return "unavailable. Its partition has no working leader to ask.";
    case Fate::stored: break;
  }
  if (record.reordered) return "reordered. It is in the log before a record that was sent earlier.";
  if (record.promised()) return "";
  return in_transaction ? "stored, although the producer never reported a commit."
                        : "stored, although the producer never reported success.";
}

std::string arrivals_meaning(const Arrivals& output) {
  if (output.repeated && output.is_service) {
    return fmt::format("repeated. {} has charged for it {} times.", output.place, output.times);
  }
  if (output.repeated) {
    return fmt::format("repeated. The committed output in {} has it {} times.", output.place,
                       output.times);
  }
  if (!output.skipped) return "";
  return "skipped. The application has moved past it, and " +
         (output.is_service ? output.place + " has not charged for it."
                            : "the committed output in " + output.place + " lacks it.");
}

}  // namespace

std::string meaning(const RecordVerdict& record) {
  std::vector<std::string> texts{fate_meaning(record)};
  if (record.torn) {
    texts.emplace_back("torn: its transaction committed in part, or against the producer's wish.");
  }
  for (const Arrivals& output : record.outputs) texts.push_back(arrivals_meaning(output));
  std::erase(texts, "");
  return join(texts, " It is also ");
}

}  // namespace minikafka
