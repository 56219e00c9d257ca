// A frame as a row of a sequence diagram: its fields, and the few words that fit on its arrow.
#include "scenarios/views/pages/steps_json.h"

namespace minikafka::page {
namespace {

// The texts of all the fields with this name, outside the internal topics.
std::vector<std::string> texts_named(std::string_view name, const Field& field) {
  if (field.name == name) return {field.text};
  std::vector<std::string> texts;
  for (const Field& member : field.members) {
    if (member.name == "name" && member.text.starts_with("\"__")) return {};
    add_all(texts, texts_named(name, member));
  }
  return texts;
}

// "produce A, B", "ok, offset 3" or "NOT_LEADER_OR_FOLLOWER".
std::string frame_summary(const FrameInfo& frame, const Field& fields) {
  const auto listed = [&](std::string_view name) { return join(texts_named(name, fields), ", "); };
  const auto bare = [](const std::string& list) { return list.substr(1, list.size() - 2); };
  const std::string api = frame.api_name();
  const std::string records = join(transformed(texts_named("values", fields), bare), ", ");
  if (frame.is_request()) {
    return api == "fetch" ? "fetch offset " + listed("fetch_offset") : api + " " + records;
  }
  for (const std::string& error : texts_named("error", fields)) {
    if (error != error_name(ErrorCode::none)) return error;
  }
  if (!texts_named("diverging_epoch", fields).empty()) return "our logs differ";
  if (api == "produce") return "ok, offset " + listed("base_offset");
  if (api == "metadata") return "metadata: leader " + replace_all(listed("leader"), "-1", "none");
  return records.empty() ? api + ": ok" : records;
}

}  // namespace

JsonObject message_json(const RecordedFrame& frame, const RunSummary& summary) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Field message = info.fields();
  std::vector<std::string> fields = message.lines();
  if (fields.size() > most_fields) {
    fields[most_fields] = fmt::format("  more_lines={}", fields.size() - most_fields);
    fields.resize(most_fields + 1);
  }
  const auto before =
      std::ranges::lower_bound(summary.entries, frame.entry) - summary.entries.begin();
  return {{"after", std::max<std::ptrdiff_t>(before - 1, 0)},
          {"time", to_millis(frame.time)},
          {"from", info.from},
          {"to", info.to},
          {"api", info.api_name()},
          {"version", info.version},
          {"request", info.is_request()},
          {"fate", frame.fate},
          {"summary", shorten(frame_summary(info, message), 200)},
          {"fields", fields}};
}

}  // namespace minikafka::page
