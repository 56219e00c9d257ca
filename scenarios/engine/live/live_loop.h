// The main loop of a live cluster: it serves clients, and takes lines from the prompt and from the
// control port, until a signal or `quit`.
//
//   POST /line   the body is one line. 200: done. 409: it failed. 400: it was refused.
//   GET ...      the page: see page/live_page.h.
#pragma once

#include "scenarios/engine/live/console.h"
#include "scenarios/engine/live/control_port.h"
#include "scenarios/engine/live/prompt.h"

namespace minikafka {

class LiveLoop {
 public:
  LiveLoop(EventLoop& loop, LocalCluster& cluster, ControlPort& control);
  void run();

 private:
  // Runs the cluster for a moment, and answers the control port. False once it is time to end.
  bool serve();
  void answer_gets();
  void answer_post(HttpExchange& request);
  void obey_typed(const std::string& line);

  EventLoop& loop_;
  ControlPort& control_;
  Prompt prompt_;
  TextPage narration_;
  Console console_;
  bool reading_input_ = true;
  bool signalled_ = false;
};

// `minikafka ctl`: sends one line, prints the answer, and returns the exit status.
[[nodiscard]] int send_line(std::uint16_t control_port, const std::string& line);

}  // namespace minikafka
