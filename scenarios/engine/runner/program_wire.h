// program_wire.h: what the proxy sees of the user's program.
//
// Every connection that is not the script's own is the program's, whatever its client id. The
// WireRecord notes what it writes. This class notes the rest, and finds the points at which a
// script can crash or pause it:
//
//   read         a Fetch response with the record is about to reach it
//   committing   it asks to commit an offset past the record, or a transaction; the request is lost
//   committed    the coordinator has stored that; the response is lost
#pragma once

#include "scenarios/engine/ledger/wire_record.h"
#include "scenarios/engine/runner/program.h"

namespace minikafka {

class ProgramWire final : public WireListener {
 public:
  ProgramWire(Stage& stage, ClientHistory& history, EventSink& sink, ProgramHabits& habits,
              std::string input);
  ~ProgramWire() override { faults_.listener = nullptr; }

  ConnectionId opened(NodeName& caller) override;
  void arrived(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) override;
  void delivered(ConnectionId id, const FrameInfo& frame, std::int32_t correlation_id) override;
  void closed(ConnectionId id, bool finished) override { record_.closed(id, finished); }

  // From now on, only a new connection can make `is_fetching` true.
  void note_new_instance();

  // At this point `on_point` is called, before the frame goes on, and the point is forgotten.
  std::optional<action::FaultAtPoint> point;
  Task on_point;
  Task before_frame;  // Called first, so that what it has printed is told in its turn.

  bool is_fetching = false;
  bool has_committed = false;
  std::int64_t joins = 0;
  Time last_busy;  // When it last fetched a record, wrote one or joined its group.
  std::string group;
  std::string transactional_id;
  std::map<std::string, std::set<std::string>> members;  // The ids that it was given, by group.

 private:
  using Call = std::pair<ConnectionId, std::int32_t>;

  void on_request(Call call, const FrameInfo& frame);
  void on_produce(const ProduceRequest& request);
  void on_commit(Call call, const FrameInfo& frame, const std::vector<PartitionPosition>* offsets);
  void on_response(Call call, const FrameInfo& frame);
  void on_fetched(ConnectionId id, const FrameInfo& frame);
  void reach(Point reached, const FrameInfo& frame);

  Clock& clock_;
  Faults& faults_;
  ClientHistory& history_;
  Events events_;
  ProgramHabits& habits_;
  std::string input_;  // Empty for a producer.
  WireRecord record_;
  ConnectionId newest_connection_ = 0;
  ConnectionId before_instance_ = 0;
  // A response has whole batches, so it may begin before the offset that was asked for.
  std::map<std::pair<ConnectionId, std::int32_t>, Offset> asked_for_;  // By partition.
  std::map<std::string, PartitionPosition> fetched_;                   // By label.
  std::map<Call, bool> commits_;         // Whether each is the one at the point.
  std::map<Call, std::string> joining_;  // The group.
};

}  // namespace minikafka
