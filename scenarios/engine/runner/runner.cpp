#include "scenarios/engine/runner/runner.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/runner/rest.h"
#include "scenarios/engine/runner/scripted_application.h"
#include "scenarios/engine/runner/scripted_producer.h"
#include "scenarios/engine/script/checker.h"

namespace minikafka {

Runner::Runner(Stage& stage, Story& story) : stage_(stage), story_(story) {
  story_.set_clock(&stage_.clock());
}

Runner::Runner(Stage& stage, Story& story, const KeyValues& broker_settings)
    : Runner(stage, story) {
  broker_settings_ = Settings(Scope::broker, broker_settings);
  launched_ = true;
  story_.end_setup();
}

// What the nodes do as the stage is taken down is no part of the story.
Runner::~Runner() { story_.set_clock(nullptr); }

bool Runner::run(const Line& line) {
  if (!line.is_setup() && !line.is_heading() && launched_) story_.end_setup();
  line_ = &line;
  try {
    std::visit([this](const auto& action) { perform(action); }, line.action);
    return true;
  } catch (const GiveUp& stuck) {
    story_.add(Check{line.number, line.text, false, stuck.found});
    return false;
  }
}

bool Runner::wait_for(const std::function<bool()>& done, Duration limit) {
  const auto look = [&] {
    story_.time_passes();
    return done();
  };
  return done() || stage_.run_until(look, limit);
}

void Runner::insist(const std::function<bool()>& done, const std::string& otherwise) {
  if (!wait_for(done, patience)) {
    throw GiveUp{fmt::format("after {}, {}", duration_text(patience), otherwise)};
  }
}

void Runner::perform(const action::Send& send) {
  auto& client = live<ScriptedProducer>(send.producer);
  tell(send);
  client.send(send);
}

void Runner::finish_lines(ScriptedClient& client) {
  if (wait_for([&] { return !client.has_lines_left(); }, 2 * client.work_left() + patience)) return;
  throw GiveUp{fmt::format("after {}, a call has no outcome", duration_text(patience))};
}

void Runner::finish_work(ScriptedClient& client, const std::function<void(Task)>& call) {
  finish_lines(client);
  const auto finished = std::make_shared<bool>(false);  // The callback may come after we give up.
  call([finished] { *finished = true; });
  insist([&] { return *finished; }, "some of its records still have no outcome");
}

void Runner::perform(const action::Flush& flush) {
  auto& client = live<ScriptedProducer>(flush.producer);
  tell(flush);
  if (flush.close) return strike_client(action::NodeFault::Kind::stop, client);
  finish_work(client, [&](Task on_flushed) { client.flush(std::move(on_flushed)); });
}

void Runner::perform(const action::Transact& transact) {
  auto& client = live<ScriptedProducer>(transact.producer);
  tell(transact);
  client.transact(transact.call);
  if (transact.waits) finish_lines(client);
}

void Runner::perform(const action::Checkpoint& checkpoint) {
  auto& job = live<ScriptedApplication>(checkpoint.job);
  tell(checkpoint);
  job.checkpoint();
}

void Runner::perform(const action::Wait& wait) {
  tell(wait);
  wait_for([] { return false; }, wait.duration);
}

void Runner::perform(const action::WaitUntil& wait) {
  tell(wait);
  if (wait_for([&] { return examiner_.holds(wait.condition); }, wait.within)) return;
  throw GiveUp{
      fmt::format("after {}, {}", duration_text(wait.within), examiner_.describe(wait.condition))};
}

void Runner::perform(const action::Expect& expect) {
  const bool held = examiner_.holds(expect.condition);
  story_.add(
      Check{line_->number, line_->text, held, held ? "" : examiner_.describe(expect.condition)});
}

void Runner::caption() {
  if (story_.wants_routine() && launched_) story_.add(snapshot());
  tell(line_->action);
}

void Runner::perform(const action::Settle& settle) {
  // Nothing shows a frame that is on its way, such as a record sent with acks=0. So the cluster
  // must look at rest several times in a row.
  constexpr Duration glance = 100ms;
  constexpr int calm_glances = 5;

  tell(settle);
  undo_faults();
  Duration sending{};
  for (const auto& [name, client] : clients_) sending = std::max(sending, client->work_left());
  const Time deadline = stage_.clock().now() + sending + patience;
  for (int calm = 0; calm < calm_glances;) {
    wait_for([] { return false; }, glance);
    const std::optional<std::string> why = unrest(observer_, clients_, broker_settings_);
    calm = why ? 0 : calm + 1;
    if (why && stage_.clock().now() >= deadline) {
      return story_.add(Remark{
          fmt::format("The cluster is not at rest after {}: {}.", duration_text(patience), *why)});
    }
  }
}

}  // namespace minikafka
