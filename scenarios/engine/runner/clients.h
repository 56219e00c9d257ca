// clients.h: what all of a script's clients have in common.
//
// They live in the runner on every stage, each on a Host that can be frozen. A crash destroys the
// client and its host, and `start` makes new ones from the same line. So nothing survives but an
// application's disk, and what the client has written in the Ledger.
//
// The kinds are in scripted_producer.h, scripted_application.h and scripted_program.h.
#pragma once

#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/ledger/ledger.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {

[[nodiscard]] inline std::string bootstrap_text(const Stage& stage) {
  return join(transformed(stage.bootstrap_servers(), &Address::text), ",");
}

// The given settings, with the two that every client of this stage needs.
[[nodiscard]] inline Settings client_settings(Scope scope, const NodeName& name,
                                              const KeyValues& given, const Stage& stage) {
  Settings settings(scope, given);
  settings.set("bootstrap.servers", bootstrap_text(stage));
  settings.set("client.id", name);
  return settings;
}

// What a client is doing, as far as `settle` needs to know.
struct Activity {
  bool busy = false;
  std::string topic;  // Empty if it does not read.
  std::string group;
  bool committed_only = false;
  Positions positions;
  // It cannot get on while one of these topics takes no writes, or this service is down.
  Texts needs;
  NodeName service;
};

class ScriptedClient {
 public:
  ScriptedClient(action::AddClient declared, Stage& stage, Ledger& ledger)
      : declared_(std::move(declared)), stage_(stage), ledger_(ledger) {
    if (declared_.role == Role::service) ledger_.services.try_emplace(name_);
    if (declared_.input.empty()) return;
    ledger_.read[name_].topics = {declared_.input};
    ledger_.read[name_].group = client_settings_of(declared_, Scope::consumer)["group.id"];
    if (!declared_.is_application()) return;
    ledger_.flows[name_] = {declared_.input, declared_.output, declared_.service,
                            declared_.database};
  }

  virtual ~ScriptedClient() = default;

  [[nodiscard]] NodeState state() const {
    if (!host_) return NodeState::down;
    return host_->paused() ? NodeState::paused : NodeState::running;
  }

  virtual void start() {
    host_ = stage_.make_host(name_);
    ledger_.last_error.try_emplace(name_, ErrorCode::none);
    ++ledger_.starts[name_];
    was_stopped = false;
    create();
    obstacle_timer_.repeat(1s, [this] { look_for_obstacles(); });
  }

  void crash() {
    destroy();
    obstacle_timer_.cancel();
    obstacles_.clear();
    if (ledger_.read.contains(name_)) ledger_.read[name_].assigned.clear();
    host_.reset();
  }

  virtual void pause() { host_->pause(); }
  virtual void resume() { host_->resume(); }
  // Called often while time passes, and never from a callback.
  virtual void look() {}
  // Called once, before the verdict.
  virtual void finish() {}
  // Finishes its work and hangs up. The caller then ends it with crash().
  virtual void close(Task on_closed) = 0;

  // These ask about a client that is not down.
  [[nodiscard]] virtual bool ready() const = 0;
  [[nodiscard]] virtual Activity activity() const = 0;
  // What it is waiting for, other than records.
  [[nodiscard]] virtual Obstacles obstacles() const { return {}; }
  // Whether it is still carrying out earlier lines, and how long its paced sends will take.
  [[nodiscard]] virtual bool has_lines_left() const { return false; }
  [[nodiscard]] virtual Duration work_left() const { return {}; }

  bool was_stopped = false;  // Since its last start, a line has stopped or closed it.

 protected:
  virtual void create() = 0;
  virtual void destroy() = 0;

  // With the defaults of its kind, and what every client of this stage needs.
  [[nodiscard]] Settings settings_for(Scope scope) const {
    return client_settings(scope, name_, client_settings_of(declared_, scope), stage_);
  }

  const action::AddClient declared_;
  const NodeName name_ = declared_.name;
  Stage& stage_;
  Ledger& ledger_;
  std::unique_ptr<Host> host_;

 private:
  // The controller replaces a dead leader after nine seconds. Until then, to wait is normal.
  void look_for_obstacles() {
    constexpr int looks_of_patience = 11;
    const Obstacles now = host_->paused() ? Obstacles() : obstacles();
    std::erase_if(obstacles_, [&](const auto& seen) { return !now.contains(seen.first); });
    for (const std::string& why : now) {
      if (++obstacles_[why] != looks_of_patience) continue;
      host_->runtime().events.emit(Noted<>{"is stuck: " + why});
    }
  }

  Timer obstacle_timer_{stage_.clock()};
  std::map<std::string, int> obstacles_;  // For how many looks each has lasted.
};

}  // namespace minikafka
