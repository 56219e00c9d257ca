#include "common/events/event.h"

#include <map>

#include "common/protocol/frame.h"

namespace minikafka {
namespace {

// By the name of each type.
std::map<std::string, EventBody::Make>& event_types() {
  static std::map<std::string, EventBody::Make> types;
  return types;
}

void transfer_header(MemberCodec& codec, Event& event, std::string& type) {
  codec.transfer(event.node);
  codec.transfer(event.file);
  codec.transfer(event.line);
  codec.transfer(type);
}

}  // namespace

bool EventBody::add_type(const std::type_info& type, Make make) {
  return event_types().emplace(type.name(), make).second;
}

std::string sentence(const Event& event) {
  return node_title(event.node) + " " + printable(event.body->sentence({}));
}

void Events::record(std::unique_ptr<EventBody> body, std::source_location where) {
  sink_->record({Time(), node_, where.file_name(), where.line(), std::move(body)});
}

Bytes encode_event(Event event) {
  Bytes frame(frame_size_bytes, '\0');
  Writer writer(frame);
  MemberCodec codec(writer);
  std::string type = event.body->type().name();
  transfer_header(codec, event, type);
  event.body->transfer(codec);
  end_frame(frame);
  return frame;
}

std::optional<Event> decode_event(BytesView frame) {
  Reader reader(frame);
  reader.bytes(frame_size_bytes);
  MemberCodec codec(reader);
  Event event;
  std::string type;
  transfer_header(codec, event, type);
  const auto known = event_types().find(type);
  if (known == event_types().end()) return std::nullopt;
  event.body = known->second();
  event.body->transfer(codec);
  if (!reader.ok()) return std::nullopt;
  return event;
}

}  // namespace minikafka
