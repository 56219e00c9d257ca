#include "scenarios/views/pages/message_json.h"

#include "common/base/text.h"
#include "common/protocol/requests.h"
#include "common/records/batch.h"
#include "common/records/summary.h"

namespace minikafka::page {
namespace {

// Walks the field list of any message, and keeps the few fields that a summary names.
struct FrameFacts {
  template <class Value>
  void operator()(std::string_view name, const Value& value, Versions /*versions*/ = {}) {
    if constexpr (std::same_as<Value, ErrorCode>) {
      if (error == ErrorCode::none) error = value;
    } else if constexpr (std::same_as<Value, Offset>) {
      if (name == "fetch_offset" || name == "base_offset") {
        offsets.push_back(std::to_string(value.value));
      }
    } else if constexpr (std::same_as<Value, BrokerId>) {
      if (name == "leader") leaders.push_back(value.known() ? node_name(value) : "none");
    } else if constexpr (std::same_as<Value, Records>) {
      for (const Batch batch : split_batches(value.bytes)) {
        records.push_back(batch.is_control() ? "marker" : name_records(batch.bytes()));
      }
    } else if constexpr (requires { Value::fields(value, *this); }) {
      if constexpr (requires { value.name.starts_with("__"); }) {
        if (value.name.starts_with("__")) return;
      }
      if constexpr (requires { value.diverging_epoch; }) {
        logs_differ |= value.diverging_epoch.has_value();
      }
      Value::fields(value, *this);
    } else if constexpr (requires { Value::value_type::fields(value[0], *this); }) {
      for (const auto& item : value) (*this)(name, item);
    }
  }
  void unused(const char* /*name*/, const auto& /*value*/, Versions /*versions*/ = {}) {}

  ErrorCode error = ErrorCode::none;  // The first.
  bool logs_differ = false;
  std::vector<std::string> offsets, leaders, records;
};

template <class Request>
void gather_facts(const FrameInfo& frame, FrameFacts& facts) {
  if (frame.api_key != Request::api.key) return;
  if (frame.direction == Direction::response) {
    if (const auto body = parse_response<Request>(frame.frame, frame.version)) facts("", *body);
  } else if constexpr (std::same_as<Request, ProduceRequest> ||
                       std::same_as<Request, FetchRequest>) {
    if (const auto body = parse_request<Request>(frame.frame, frame.version)) facts("", *body);
  }
}

// "produce A, B", "ok, offset 3" or "NOT_LEADER_OR_FOLLOWER". Internal topics are left out.
std::string frame_summary(const FrameInfo& frame) {
  FrameFacts facts;
#define MK_GATHER(Request) gather_facts<Request>(frame, facts)
  MK_FOR_EACH_REQUEST(MK_GATHER);

  const std::string api(find_api(frame.api_key)->name);
  const std::string offsets = join(facts.offsets, ", ");
  const std::string records = join(facts.records, ", ");
  if (frame.direction == Direction::request) {
    return frame.api_key == FetchRequest::api.key ? "fetch offset " + offsets : api + " " + records;
  }
  if (facts.error != ErrorCode::none) return error_name(facts.error);
  if (facts.logs_differ) return "our logs differ";
  if (frame.api_key == ProduceRequest::api.key) return "ok, offset " + offsets;
  if (frame.api_key == MetadataRequest::api.key) {
    return "metadata: leader " + join(facts.leaders, ", ");
  }
  return records.empty() ? api + ": ok" : records;
}

}  // namespace

JsonObject message_json(const RecordedFrame& frame, const RunSummary& summary) {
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
  return {{"after", std::max<std::ptrdiff_t>(before - 1, 0)},
          {"time", to_millis(frame.time)},
          {"from", info.from},
          {"to", info.to},
          {"api", api.name},
          {"version", info.version},
          {"request", info.direction == Direction::request},
          {"fate", frame.fate},
          {"summary", shorten(frame_summary(info), 200)},
          {"fields", fields}};
}

}  // namespace minikafka::page
