#include "scenarios/engine/faults/apis.h"

#include <fmt/ranges.h>

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/protocol/frame.h"
#include "common/protocol/requests.h"
#include "common/records/batch.h"
#include "common/records/summary.h"

namespace minikafka {
namespace {

// The third walker of field lists, after codec.h's two. It prints one struct: its plain fields
// share a line, and the structs and batches inside it follow, indented.
class Printer {
 public:
  explicit Printer(Format format) : format_(format) {}

  template <class Struct>
  [[nodiscard]] std::vector<std::string> print(const Struct& value) {
    Struct::fields(value, *this);
    if constexpr (requires { Struct::tagged_fields(value, *this); }) {
      auto show_tagged = [&](unsigned /*tag*/, const char* name, const auto& member) {
        if (member) show(name, *member);
      };
      Struct::tagged_fields(value, show_tagged);
    }
    return lines_;
  }

  void operator()(const char* name, const auto& value, Versions versions = {}) {
    if (versions.contains(format_.version)) show(name, value);
  }
  void unused(const char* /*name*/, const auto& /*value*/, Versions /*versions*/ = {}) {}

 private:
  template <class Value>
  void show(const char* name, const Value& value) {
    if constexpr (requires { Value::fields(value, *this); }) {
      add_nested(name, Printer(format_).print(value));
    } else {
      add_plain(name, text(value));
    }
  }
  template <class Item>
  void show(const char* name, const std::vector<Item>& items) {
    if constexpr (requires { Item::fields(items[0], *this); }) {
      for (const Item& item : items) show(name, item);
      if (items.empty()) add_plain(name, "[]");
    } else {
      std::string list;
      for (const Item& item : items) list += (list.empty() ? "" : ",") + text(item);
      add_plain(name, "[" + list + "]");
    }
  }
  template <class Value>
  void show(const char* name, const std::optional<Value>& value) {
    value ? show(name, *value) : add_plain(name, "null");
  }
  void show(const char* name, const Records& records) {
    if (records.bytes.empty()) return add_plain(name, "[]");
    for (const Batch batch : split_batches(records.bytes)) {
      add_nested("batch",
                 {fmt::format("base_offset={} leader_epoch={} producer_id={} "
                              "producer_epoch={} sequence={} count={} values=[{}]",
                              batch.base_offset(), batch.leader_epoch(), batch.producer_id(),
                              batch.producer_epoch(), batch.first_sequence(), batch.record_count(),
                              name_records(batch.bytes()))});
    }
  }

  template <class Value>
    requires std::is_integral_v<Value> || std::is_enum_v<Value>
  static std::string text(Value value) {
    return std::to_string(static_cast<std::int64_t>(value));
  }
  template <class Meaning, class Integer>
  static std::string text(Number<Meaning, Integer> number) {
    return text(number.value);
  }
  static std::string text(bool value) { return value ? "true" : "false"; }
  static std::string text(ErrorCode error) { return error_name(error); }
  static std::string text(const std::string& value) { return '"' + printable(value) + '"'; }
  static std::string text(const Blob& blob) { return fmt::format("({} bytes)", blob.bytes.size()); }
  static std::string text(const Uuid& uuid) { return fmt::format("{:02x}", fmt::join(uuid, "")); }

  void add_plain(const char* name, const std::string& value) {
    lines_[0] += fmt::format("{}{}={}", lines_[0].empty() ? "" : " ", name, value);
  }
  void add_nested(const char* name, const std::vector<std::string>& lines) {
    lines_.push_back(fmt::format("  {}: {}", name, lines[0]));
    for (std::size_t i = 1; i < lines.size(); ++i) lines_.push_back("  " + lines[i]);
  }

  Format format_;
  std::vector<std::string> lines_{""};
};

template <class Message>
std::vector<std::string> describe(Reader& body, Format format) {
  Message message;
  decode(body, message, format);
  if (!body.ok()) return {"(malformed)"};
  return Printer(format).print(message);
}

}  // namespace

std::span<const Api> all_apis() {
  static const std::vector<Api> apis = [] {
    std::vector<Api> list;
#define MK_LIST(Request) list.push_back(Request::api)
    MK_FOR_EACH_REQUEST(MK_LIST);
    MK_LIST(ChargeRequest);
    return list;
  }();
  return apis;
}

const Api* find_api(std::int16_t key) {
  for (const Api& api : all_apis()) {
    if (api.key == key) return &api;
  }
  return nullptr;
}

std::vector<std::string> describe_frame(BytesView frame, Direction direction, const Api& api,
                                        Version version) {
  if (!api.versions.contains(version)) return {"(a version that minikafka does not speak)"};
  const bool request = direction == Direction::request;
  Reader body = request ? request_body(frame, api) : response_body(frame, api, version);
  const Format format = api.format(version);
#define MK_DESCRIBE(Request)       \
  if (api.key == Request::api.key) \
  return request ? describe<Request>(body, format) : describe<Request::Response>(body, format)
  MK_FOR_EACH_REQUEST(MK_DESCRIBE);
  MK_DESCRIBE(ChargeRequest);
  return {};
}

}  // namespace minikafka
