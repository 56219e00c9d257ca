#include "common/protocol/frame.h"

#include "common/protocol/metadata.h"

namespace minikafka {
namespace {

constexpr std::size_t typical_frame_bytes = 500;

RequestHeader take_request_header(Reader& reader) {
  RequestHeader header;
  reader.bytes(frame_size_bytes);
  header.api_key = reader.integer<std::int16_t>();
  header.version = reader.integer<Version>();
  header.correlation_id = reader.integer<std::int32_t>();
  header.client_id = reader.bytes(std::max<int>(reader.integer<std::int16_t>(), 0));
  return header;
}

void skip_tags(Reader& reader) {
  for (std::uint64_t left = reader.unsigned_varint(); left > 0 && reader.ok(); --left) {
    reader.unsigned_varint();
    reader.bytes(reader.unsigned_varint());
  }
}

// A client reads the answer to ApiVersions before it knows whether the broker has tags.
bool response_has_tags(const Api& api, Version version) {
  return api.format(version).flexible && api.key != ApiVersionsRequest::api.key;
}

Bytes begin_frame() {
  Bytes frame;
  frame.reserve(typical_frame_bytes);
  frame.resize(frame_size_bytes);
  return frame;
}

}  // namespace

std::optional<RequestHeader> request_header(BytesView frame) {
  Reader reader(frame);
  const RequestHeader header = take_request_header(reader);
  if (!reader.ok()) return std::nullopt;
  return header;
}

std::int32_t response_correlation_id(BytesView frame) {
  Reader reader(frame);
  reader.bytes(frame_size_bytes);
  return reader.integer<std::int32_t>();
}

Reader request_body(BytesView frame, const Api& api) {
  Reader reader(frame);
  if (api.format(take_request_header(reader).version).flexible) skip_tags(reader);
  return reader;
}

Reader response_body(BytesView frame, const Api& api, Version version) {
  Reader reader(frame);
  reader.bytes(frame_size_bytes + sizeof(std::int32_t));
  if (response_has_tags(api, version)) skip_tags(reader);
  return reader;
}

Bytes begin_request(const Api& api, const RequestHeader& header) {
  Bytes frame = begin_frame();
  Writer out(frame);
  GatheringWriter writer(out);
  writer.integer(header.api_key);
  writer.integer(header.version);
  writer.integer(header.correlation_id);
  writer.integer(static_cast<std::int16_t>(header.client_id.size()));
  writer.bytes(header.client_id);
  if (api.format(header.version).flexible) writer.unsigned_varint(0);
  writer.flush();
  return frame;
}

Bytes begin_response(const Api& api, Version version, std::int32_t correlation_id) {
  Bytes frame = begin_frame();
  Writer writer(frame);
  writer.integer(correlation_id);
  if (response_has_tags(api, version)) writer.unsigned_varint(0);
  return frame;
}

void end_frame(Bytes& frame, const Splices* splices) {
  std::size_t size = frame.size() - frame_size_bytes;
  if (splices != nullptr) {
    for (const Splice& splice : *splices) size += splice.bytes.size();
  }
  store_big_endian(frame.data(), static_cast<std::int32_t>(size));
}

}  // namespace minikafka
