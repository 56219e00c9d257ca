// A frame: one message on a connection, with the header that goes before it.
//
//   request:   size(4)  api key(2)  version(2)  correlation id(4)  client id  [tags]  body
//   response:  size(4)                          correlation id(4)             [tags]  body
//
// A response does not say which API it answers. Responses come in the order of their requests.
#pragma once

#include "common/protocol/message.h"

namespace minikafka {

constexpr std::size_t frame_size_bytes = 4;
constexpr std::size_t max_frame_bytes = std::size_t{100} << 20;  // socket.request.max.bytes

struct RequestHeader {
  std::int16_t api_key = 0;
  Version version = 0;
  std::int32_t correlation_id = 0;
  std::string_view client_id;
};

// The header's client id points into the frame.
[[nodiscard]] std::optional<RequestHeader> request_header(BytesView frame);
[[nodiscard]] std::int32_t response_correlation_id(BytesView frame);

// A reader that is at the end of the header, or has failed.
[[nodiscard]] Reader request_body(BytesView frame, const Api& api);
[[nodiscard]] Reader response_body(BytesView frame, const Api& api, Version version);

// A frame is begun, its body is encoded onto it, and then its size is filled in.
[[nodiscard]] Bytes begin_request(const Api& api, const RequestHeader& header);
[[nodiscard]] Bytes begin_response(const Api& api, Version version, std::int32_t correlation_id);
void end_frame(Bytes& frame, const Splices* splices = nullptr);

template <class Request>
[[nodiscard]] Bytes request_frame(const Request& request, Version version,
                                  std::int32_t correlation_id, std::string_view client_id) {
  Bytes frame = begin_request(Request::api, {Request::api.key, version, correlation_id, client_id});
  Writer writer(frame);
  encode(writer, request, Request::api.format(version));
  end_frame(frame);
  return frame;
}

template <class Request>
[[nodiscard]] Bytes response_frame(const typename Request::Response& response, Version version,
                                   std::int32_t correlation_id, Splices* splices = nullptr) {
  Bytes frame = begin_response(Request::api, version, correlation_id);
  Writer writer(frame, splices);
  encode(writer, response, Request::api.format(version));
  end_frame(frame, splices);
  return frame;
}

template <class Request>
[[nodiscard]] std::optional<Request> parse_request(BytesView frame, Version version) {
  const Reader body = request_body(frame, Request::api);
  if (!body.ok() || !Request::api.versions.contains(version)) return std::nullopt;
  return from_bytes<Request>(body.rest(), Request::api.format(version));
}

template <class Request>
[[nodiscard]] std::optional<typename Request::Response> parse_response(BytesView frame,
                                                                       Version version) {
  const Reader body = response_body(frame, Request::api, version);
  if (!body.ok()) return std::nullopt;
  return from_bytes<typename Request::Response>(body.rest(), Request::api.format(version));
}

}  // namespace minikafka
