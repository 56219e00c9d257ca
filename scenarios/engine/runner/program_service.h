// program_service.h: the payment service that the user's program can call over HTTP.
//
// Each call with a label in it is a charge, unless its Idempotency-Key has been served already. A
// script's faults reach it as they reach the lessons' service:
//
//   reject charge request   503, and no charge
//   drop charge request     no charge, and no answer
//   drop charge response    a charge, and no answer
//
// Lesson: double-charge.
#pragma once

#include "scenarios/engine/runner/actions.h"
#include "scenarios/engine/runner/program_events.h"

namespace minikafka {

// As a verdict calls it. No topic can have this name.
inline const NodeName service_name = "the service";

class ProgramService {
 public:
  explicit ProgramService(RunContext& run) : run_(run) {}

  // Returns the labels that it has charged for.
  Labels serve(const ServiceCall& call, const NodeName& caller) {
    run_.program->seen.calls_service = true;
    run_.program->seen.idempotency_keys |= !call.idempotency_key.empty();
    const Labels labels = run_.observer.find_labels(call.text);
    const auto tell = [&](const char* outcome) {
      Events(caller, &run_.story).emit(ProgramCalled{labels, call.idempotency_key, outcome});
    };
    if (labels.empty()) {
      call.answer(200);
    } else if (held) {
      held->push_back(call);
    } else if (const auto fault = caught(Direction::request)) {
      const bool refuses = fault->action == MessageFault::Action::reject;
      tell(refuses ? "it answers 503, and charges nothing" : "the call is lost");
      if (refuses) call.answer(503);
    } else if (!call.idempotency_key.empty() && !keys_.insert(call.idempotency_key).second) {
      tell("it knows the key, and charges nothing");
      call.answer(200);
    } else {
      const bool answers = !caught(Direction::response);
      tell(answers ? "it charges" : "it charges, and its answer is lost");
      if (answers) call.answer(200);
      return labels;
    }
    return {};
  }

  // While this is set, calls wait here, before any charge.
  std::optional<std::vector<ServiceCall>> held;

 private:
  std::optional<MessageFault> caught(Direction direction) {
    FrameInfo frame{program_name, service_name, ChargeRequest::api.key, 0, direction};
    if (!frame.is_request()) std::swap(frame.from, frame.to);
    return run_.stage.faults().catch_frame(frame, false);
  }

  RunContext& run_;
  std::set<std::string> keys_;
};

}  // namespace minikafka
