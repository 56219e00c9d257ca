// Which frames a sequence diagram shows, and the few words that fit on the arrow of each.
#include "scenarios/views/story/recording.h"

namespace minikafka {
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

}  // namespace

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

bool Frames::is_worth_showing(const FrameInfo& frame) {
  const Api* api = find_api(frame.api_key);
  const bool request = frame.is_request();
  if (api == nullptr || frame.from == runner_name || frame.to == runner_name) return false;
  constexpr std::array routine{"api-versions", "broker-heartbeat", "fetch-metadata", "heartbeat",
                               "consumer-group-heartbeat"};
  if (contains(routine, api->name)) return false;
  const auto is_new = [&](const NodeName& sender, const Bytes& said) {
    return std::exchange(last_said_[{sender, frame.to}], said) != said && !said.empty();
  };
  if (api->name == "fetch") {
    const Field fields = frame.fields();
    if (request) return is_new(frame.from, join(texts_named("fetch_offset", fields), " "));
    return !texts_named("batch", fields).empty() || !texts_named("diverging_epoch", fields).empty();
  }
  if (api->name != "metadata") return true;
  // Only an answer that differs from the last one, whoever gave it.
  return !request && is_new("", Bytes(response_body(frame.frame, *api, frame.version).rest()));
}

void Frames::hear(const Entry& entry, std::size_t place) {
  const auto keep = [&](const FrameInfo& frame, const std::string& fate) {
    more = kept.size() == most_kept;
    if (!more) kept.push_back({place, entry.time, frame, fate});
  };
  const auto* passed = entry.as<Event>()->as<FramePassed>();
  const auto* caught = entry.as<Event>()->as<FrameCaught>();
  if (passed != nullptr && is_worth_showing(passed->frame) && !entry.during_setup) {
    keep(passed->frame, "passed");
  }
  if (caught != nullptr && caught->fate != FrameCaught::released) {
    keep(caught->frame, caught->fate_word());
  }
}

}  // namespace minikafka
