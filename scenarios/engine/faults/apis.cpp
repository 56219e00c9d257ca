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

// The third walker of field lists, after codec.h's two. It describes one struct.
class Describer {
 public:
  explicit Describer(Format format) : format_(format) {}

  template <class Struct>
  [[nodiscard]] Field describe(const char* name, const Struct& value) {
    Struct::fields(value, *this);
    if constexpr (requires { Struct::tagged_fields(value, *this); }) {
      auto add_tagged = [&](unsigned /*tag*/, const char* tagged, const auto& member) {
        if (member) add(tagged, *member);
      };
      Struct::tagged_fields(value, add_tagged);
    }
    return {name, "", std::move(members_)};
  }

  void operator()(const char* name, const auto& value, Versions versions = {}) {
    if (versions.contains(format_.version)) add(name, value);
  }
  void unused(const char* /*name*/, const auto& /*value*/, Versions /*versions*/ = {}) {}

 private:
  template <class Value>
  void add(const char* name, const Value& value) {
    if constexpr (requires { Value::fields(value, *this); }) {
      members_.push_back(Describer(format_).describe(name, value));
    } else {
      members_.push_back({name, text(value)});
    }
  }
  template <class Item>
  void add(const char* name, const std::vector<Item>& items) {
    if constexpr (requires { Item::fields(items[0], *this); }) {
      for (const Item& item : items) add(name, item);
      if (items.empty()) members_.push_back({name, "[]"});
    } else {
      const auto texts = transformed(items, [](auto item) { return text(item); });
      members_.push_back({name, "[" + join(texts, ",") + "]"});
    }
  }
  template <class Value>
  void add(const char* name, const std::optional<Value>& value) {
    value ? add(name, *value) : members_.push_back({name, "null"});
  }
  void add(const char* name, const Records& records) {
    if (records.bytes.empty()) return members_.push_back({name, "[]"});
    for (const Batch batch : split_batches(records.bytes)) {
      members_.push_back({"batch",
                          "",
                          {{"base_offset", text(batch.base_offset())},
                           {"leader_epoch", text(batch.leader_epoch())},
                           {"producer_id", text(batch.producer_id())},
                           {"producer_epoch", text(batch.producer_epoch())},
                           {"sequence", text(batch.first_sequence())},
                           {"count", text(batch.record_count())},
                           {"values", "[" + name_records(batch.bytes()) + "]"}}});
    }
  }

  static std::string text(const auto& value) { return fmt::format("{}", value); }
  template <class Enum>
    requires std::is_enum_v<Enum>
  static std::string text(const Enum& value) {
    return text(static_cast<std::int64_t>(value));
  }
  static std::string text(ErrorCode error) { return error_name(error); }
  static std::string text(const std::string& value) { return '"' + printable(value) + '"'; }
  static std::string text(const Blob& blob) { return fmt::format("({} bytes)", blob.bytes.size()); }
  static std::string text(const Uuid& uuid) { return fmt::format("{:02x}", fmt::join(uuid, "")); }

  Format format_;
  std::vector<Field> members_;
};

template <class Message>
Field describe(Reader& body, Format format) {
  Message message;
  decode(body, message, format);
  if (!body.ok()) return {.text = "(malformed)"};
  return Describer(format).describe("", message);
}

}  // namespace

const std::vector<Api>& all_apis() {
  static const std::vector<Api> apis = [] {
    std::vector<Api> list;
#define MK_LIST(Request) list.push_back(Request::api)
    MK_FOR_EACH_REQUEST(MK_LIST);
    MK_LIST(ChargeRequest);
    return list;
  }();
  return apis;
}

const Api* find_api(std::int16_t key) { return find_by(all_apis(), &Api::key, key); }

Texts Field::lines() const {
  Texts all{text};
  for (const Field& member : members) {
    if (!member.text.empty()) {
      all[0] += fmt::format("{}{}={}", all[0].empty() ? "" : " ", member.name, member.text);
      continue;
    }
    std::string lead = "  " + member.name + ": ";
    for (const std::string& line : member.lines()) all.push_back(std::exchange(lead, "  ") + line);
  }
  return all;
}

Field describe_frame(BytesView frame, Direction direction, std::int16_t api_key, Version version) {
  if (find_api(api_key) == nullptr) return {};
  const Api& api = *find_api(api_key);
  if (!api.versions.contains(version)) return {.text = "(a version that minikafka does not speak)"};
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
