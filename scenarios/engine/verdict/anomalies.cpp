#include "scenarios/engine/verdict/anomalies.h"

#include "common/base/format.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka {
namespace {

// What is so in each output that has this anomaly.
Texts output_facts(const RecordVerdict& record, Anomaly::Kind kind) {
  const auto has_it = [&](const Arrivals& output) { return record.has(kind, output.place); };
  return transformed(filtered(record.outputs, has_it), &Arrivals::fact);
}

std::string tell_lost(const RecordVerdict& record) {
  if (record.aborted_copies > 0) {
    return "lost. The producer reported that its transaction committed, but the log has it as "
           "aborted.";
  }
  const std::string start = "lost. The producer reported success, but ";
  if (record.copies > 0) return start + "the leader has only the copy of an earlier send.";
  // With acks=0, a live cluster does not learn where a deposed leader has put it.
  if (record.trace && !record.sends.back().offset.known() && record.only_on.empty()) {
    return start + "the leader has no copy.";
  }
  if (record.only_on.empty()) return start + "no broker has a copy.";
  return fmt::format("{}the leader has no copy; it is only on broker{} {}.", start,
                     record.only_on.size() > 1 ? "s" : "", comma_list(record.only_on));
}

// Cleaning does not undo a duplicate. A key may be deleted again, though, once its tombstone is
// gone.
std::int64_t copies_written(const RecordVerdict& record) {
  return record.copies - record.aborted_copies + (record.tombstone ? 0 : record.cleaned_copies);
}

std::string tell_duplicated(const RecordVerdict& record) {
  return fmt::format("duplicated. The application sent it {}, and the log {} it {}.",
                     times_text(std::ssize(record.sends)),
                     record.cleaned_copies > 0 ? "has had" : "has",
                     times_text(copies_written(record)));
}

std::string tell_reordered(const RecordVerdict& record) {
  return fmt::format("reordered. It {} in the log before a record that was sent earlier.",
                     record.copies > 0 ? "is" : "was");
}

std::string tell_torn(const RecordVerdict& /*record*/) {
  return "torn: its transaction committed in part, or although the producer did not ask for that.";
}

std::string tell_read_aborted(const RecordVerdict& record) {
  return fmt::format("read by {}, although it was aborted.",
                     join(record.places_of(Anomaly::read_aborted), " and "));
}

std::string tell_too_early(const RecordVerdict& record) {
  const Anomaly& first = *find_by(record.anomalies, &Anomaly::kind, Anomaly::read_too_early);
  return fmt::format(
      "read too early. {} has read it before {}, which was sent earlier with the same key, to "
      "another partition.",
      first.place, name_values({first.other_record}));
}

std::string tell_repeated(const RecordVerdict& record) {
  return "repeated. " + as_sentence(join(output_facts(record, Anomaly::repeated), ", and ")) + ".";
}

std::string tell_skipped(const RecordVerdict& record) {
  Texts facts = output_facts(record, Anomaly::skipped);
  if (!facts.empty()) facts.insert(facts.begin(), "the application has moved past it");
  for (const Reading& reading : record.readings) {
    if (reading.passed) facts.push_back(reading.consumer + " has moved past it without reading it");
  }
  std::string text = "skipped. " + as_sentence(join(facts, ", and ")) + ".";
  for (const Arrivals& output : record.outputs) {
    if (output.taken_by.empty()) continue;
    return text + " Its partition was given to " + output.taken_by +
           ", which has the same group.id.";
  }
  return text;
}

std::string tell_phantom(const RecordVerdict& record) {
  return "a phantom. It was aborted, yet " +
         join(output_facts(record, Anomaly::phantom), ", and ") + ".";
}

}  // namespace

// In the order of their enum.
const std::vector<AnomalyType>& anomaly_types() {
  using enum Anomaly::Kind;
  using enum Anomaly::Where;
  using enum Evidence;
  static const std::vector<AnomalyType> table{
      {lost, "lost", own_copies, {log}, tell_lost},
      {duplicated, "duplicated", own_copies, {log}, tell_duplicated},
      {reordered, "reordered", other_records, {log}, tell_reordered},
      {torn, "torn", other_records, {log}, tell_torn},
      {read_aborted, "read-aborted", readers, {reader}, tell_read_aborted},
      {read_too_early, "read-too-early", readers, {reader}, tell_too_early},
      {repeated, "repeated", readers, {output, service}, tell_repeated},
      {skipped, "skipped", readers, {reader, output, service}, tell_skipped},
      {phantom, "phantom", readers, {output, service}, tell_phantom},
  };
  return table;
}

const AnomalyType& Anomaly::type() const { return anomaly_types().at(kind); }

std::string Anomaly::condition(const std::string& label) const {
  return type().word + " " + label + (place.empty() ? "" : " in " + place);
}

std::vector<Anomaly> find_anomalies(const RecordVerdict& record) {
  using Where = Anomaly::Where;
  std::vector<Anomaly> found;
  if (record.fate == Fate::lost) found.push_back({Anomaly::lost});
  if (copies_written(record) > 1) found.push_back({Anomaly::duplicated});
  if (!record.overtook.empty()) found.push_back({Anomaly::reordered, record.overtook});
  if (record.torn_from) found.push_back({Anomaly::torn, *record.torn_from});

  for (const Arrivals& output : record.outputs) {
    const auto add = [&](Anomaly::Kind kind) {
      found.push_back({kind, "", output.is_service ? Where::service : Where::output, output.place});
    };
    // A record that the input holds twice is its producer's doing, and is called duplicated.
    const bool too_often = output.times > std::max<std::int64_t>(output.inputs, 1);
    if (too_often && record.copies_known) add(Anomaly::repeated);
    if (output.passed) add(Anomaly::skipped);
    if (record.fate == Fate::aborted && output.times > 0) add(Anomaly::phantom);
  }

  for (const auto& [reader, times] : record.reads) {
    const bool all_aborted = record.fate == Fate::aborted && times > 0;
    if (!all_aborted && !contains(record.readers_of_aborted, reader)) continue;
    found.push_back({Anomaly::read_aborted, "", Where::reader, reader});
  }
  for (const Reading& reading : record.readings) {
    if (reading.passed) found.push_back({Anomaly::skipped, "", Where::reader, reading.consumer});
    if (reading.overtook.empty()) continue;
    found.push_back({Anomaly::read_too_early, reading.overtook, Where::reader, reading.consumer});
  }

  std::ranges::stable_sort(found, {}, &Anomaly::kind);
  return found;
}

std::optional<bool> is_known_to_have(const RecordVerdict& record, const AnomalyType& type,
                                     std::string_view place) {
  if (record.has(type.kind, place)) return true;
  // Whatever an offline partition holds, these two need a promise and a transaction.
  if (type.kind == Anomaly::lost && !record.promised()) return false;
  const auto is_plain = [](const SendOutcome& send) { return send.transaction == nullptr; };
  if (type.kind == Anomaly::torn && std::ranges::all_of(record.sends, is_plain)) return false;
  if (!record.copies_known) return std::nullopt;
  if (type.evidence == Evidence::readers && !record.is_labelled()) return std::nullopt;
  // Its commit marker may be on its way, or it may have been lost and never come.
  const bool lacks_marker = record.promised() && record.fate == Fate::uncommitted;
  if (type.kind == Anomaly::torn && lacks_marker) return std::nullopt;
  for (const Arrivals& output : record.outputs) {
    if (!output.known && (place.empty() || output.place == place)) return std::nullopt;
  }
  return false;
}

}  // namespace minikafka
