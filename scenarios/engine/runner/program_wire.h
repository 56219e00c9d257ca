// program_wire.h: what the tap hears of the user's program.
//
// Every connection that is not the script's own is the program's, whatever its client id. WireSends
// enters what it writes in the ledger. This class notes the rest, and finds the points at which a
// script can crash or pause it:
//
//   read         a Fetch response with the record is about to reach it
//   committing   it asks to commit an offset past the record, or a transaction; the request is lost
//   committed    the coordinator has stored that; the response is lost
//   ahead        the coordinator has stored an offset past a record whose work is held up
#pragma once

#include "scenarios/engine/ledger/wire_sends.h"
#include "scenarios/engine/runner/actions.h"
#include "scenarios/engine/runner/program_events.h"

namespace minikafka {

class ProgramWire final : EventSink {
 public:
  // `inputs` is empty for a producer.
  ProgramWire(RunContext& run, Texts inputs);

  // At this point `then` is called, before the frame goes on, and the point is forgotten.
  void await(const action::FaultAtPoint& fault, Task then);
  bool reach(Point reached);
  // From now on, only new connections count for `fetching`.
  void note_new_instance();

  Tap tap;
  std::optional<action::FaultAtPoint> point;
  // The one instance that can run, which is the owner of any new connection. 0 if there are more.
  std::function<int()> only_instance;

  std::set<TopicPartition> fetching;
  Time first_fetch;
  bool has_committed = false;
  std::int64_t joins = 0;
  Time last_busy;  // When it last fetched a record, wrote one or joined its group.
  std::string group;
  std::string transactional_id;
  using Members = std::set<std::pair<std::string, std::string>>;  // A group, and an id in it.
  Members members;

 private:
  // Names the instance, where that is known.
  void record(Event event) override;
  [[nodiscard]] bool wants_routine() const override { return run_.story.wants_routine(); }

  bool is_program(NodeName& caller);
  void on_produce(const ProduceRequest& request);
  void on_fetch(const FetchRequest& request, const Tap::Call<FetchRequest>& call);
  void on_join(const auto& request, const auto& call);
  template <class Request>
  void on_offsets(const Request& request, const Tap::Call<Request>& call);
  template <class Request>
  void on_commit(const Tap::Call<Request>& call, bool covers_label);
  void on_fetched(const std::string& topic, const FetchResponse::Partition& answer,
                  Offset asked_for, const NodeName& broker);

  RunContext& run_;
  Events events_{program_name, this};
  SeenSettings& seen_ = run_.program->seen;
  Texts inputs_;
  WireSends sends_{tap, run_.ledger, this};
  Task on_point_;
  Tap::ConnectionId before_instance_ = 0;
  std::map<Tap::ConnectionId, int> owners_;
  std::map<std::string, PartitionPosition> fetched_;  // By label.
  // Their labels, until a commit is past them; and those that only an open transaction has passed.
  std::multimap<std::pair<TopicPartition, Offset>, std::string> unpassed_;
  decltype(unpassed_) pending_;
  std::set<std::string> held_up_;  // Those first fetched while a point waits.
};

}  // namespace minikafka
