#include "scenarios/engine/faults/apis.h"

#include "common/protocol/frame.h"
#include "common/protocol/printer.h"
#include "common/protocol/requests.h"

namespace minikafka {
namespace {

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
