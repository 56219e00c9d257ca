// program_wire.h: what the tap hears of the user's program.
//
// Every connection that is not the script's own is the program's, whatever its client id. WireSends
// enters what it writes in the ledger. This class notes the rest, and finds the points at which a
// script can crash or pause it:
//
//   read         a Fetch response with the record is about to reach it
//   committing   it asks to commit an offset past the record, or a transaction; the request is lost
//   committed    the coordinator has stored that; the response is lost
#pragma once

#include "common/protocol/fetch.h"
#include "common/protocol/groups.h"
#include "scenarios/engine/ledger/wire_sends.h"
#include "scenarios/engine/runner/program.h"

namespace minikafka {

class ProgramWire {
 public:
  ProgramWire(Ledger& ledger, EventSink& sink, SeenSettings& seen, std::string input);

  // From now on, only a new connection can make `is_fetching` true.
  void note_new_instance();

  Tap tap;
  // At this point `on_point` is called, before the frame goes on, and the point is forgotten.
  std::optional<action::FaultAtPoint> point;
  Task on_point;

  bool is_fetching = false;
  bool has_committed = false;
  std::int64_t joins = 0;
  Time last_busy;  // When it last fetched a record, wrote one or joined its group.
  std::string group;
  std::string transactional_id;
  std::map<std::string, std::set<std::string>> members;  // The ids that it was given, by group.

 private:
  template <class Request>
  void listen(auto hear);
  void on_produce(const ProduceRequest& request);
  void on_fetch(const FetchRequest& request, const Tap::Call<FetchRequest>& call);
  void on_join(const JoinGroupRequest& request, const Tap::Call<JoinGroupRequest>& call);
  template <class Request>
  void on_commit(const Tap::Call<Request>& call, const std::vector<PartitionPosition>* offsets);
  void on_fetched(const FetchResponse::Partition& answer, Offset asked_for, const NodeName& broker);
  [[nodiscard]] bool reach(Point reached);

  Stage& stage_;
  Ledger& ledger_;
  Events events_;
  SeenSettings& seen_;
  std::string input_;  // Empty for a producer.
  WireSends sends_;
  Tap::ConnectionId before_instance_ = 0;
  std::map<std::string, PartitionPosition> fetched_;  // By label.
};

}  // namespace minikafka
