#include "scenarios/views/pages/messages_json.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/views/pages/frame_summary.h"

namespace minikafka::page {
namespace {

json::value message_json(const RecordedFrame& frame, const RunSummary& summary) {
  constexpr std::size_t most_fields = 24;
  const FrameInfo& info = frame.info;
  const Api& api = *find_api(info.api_key);
  std::vector<std::string> fields = describe_frame(info.frame, info.direction, api, info.version);
  if (fields.size() > most_fields) {
    fields[most_fields] = fmt::format("  more_lines={}", fields.size() - most_fields);
    fields.resize(most_fields + 1);
  }
  const auto before =
      std::ranges::lower_bound(summary.entries, frame.entry) - summary.entries.begin();
  return json::object{{"after", std::max<std::ptrdiff_t>(before - 1, 0)},
                      {"time", to_millis(frame.time)},
                      {"from", text_json(info.from)},
                      {"to", text_json(info.to)},
                      {"api", api.name},
                      {"version", info.version},
                      {"request", info.direction == Direction::request},
                      {"fate", frame.fate},
                      {"summary", text_json(shorten(frame_summary(info), 200))},
                      {"fields", texts_json(fields)}};
}

}  // namespace

Messages messages_json(const Frames& frames, std::size_t most, const RunSummary& summary) {
  Messages messages{.more = frames.more || frames.kept.size() > most};
  for (const RecordedFrame& frame :
       std::span(frames.kept).first(std::min(most, frames.kept.size()))) {
    messages.rows.push_back(message_json(frame, summary));
  }
  return messages;
}

}  // namespace minikafka::page
