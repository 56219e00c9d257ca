// What each kind of line does. A `perform` returns when its line is done, and throws GiveUp if the
// line cannot finish. Runner::run picks one by the type of the line's action, so an action without
// a `perform` does not compile.
#pragma once

#include "scenarios/engine/runner/clients.h"
#include "scenarios/engine/runner/conditions.h"
#include "scenarios/engine/runner/program.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

struct GiveUp {
  std::string found;  // What holds instead of what the line waited for.
};

// All that the lines of one run share.
struct RunContext {
  // Enters the current line in the story, as this action.
  void tell(const auto& action) {
    acted = true;
    if (story.detail() == Story::Detail::outcome) return;
    story.add(Line{line->number, line->text, action, line->purpose, line->reach});
  }
  // Of a broker, the controller or one of the script's clients.
  [[nodiscard]] NodeState state(const NodeName& node) const;
  template <class Client>
  Client& live(const NodeName& name) {
    if (state(name) == NodeState::down) throw GiveUp{name + " is down"};
    return dynamic_cast<Client&>(*clients.at(name));
  }

  // Time passes only in here. Returns false if `limit` passed first.
  bool wait_for(const std::function<bool()>& done, Duration limit);
  // Gives up after `line_timeout`, saying that `otherwise` was found.
  void wait_or_give_up(const std::function<bool()>& done, const std::string& otherwise);
  // Waits until the client has carried out its earlier lines.
  void finish_lines(ScriptedClient& client);
  // The same, and then makes a call and waits for its callback.
  void finish_work(ScriptedClient& client, const std::function<void(Task)>& call);

  Stage& stage;
  Story& story;
  Settings broker_settings{Scope::broker};
  Observer observer{stage};
  Ledger ledger{observer};
  Evaluator evaluator{ledger};
  ScriptedClients clients;
  std::map<std::string, std::int64_t> armed_counts;  // By the text of the line.
  const Line* line = nullptr;                        // The one that is running.
  bool acted = false;                                // Whether that line has done anything.
  bool launched = false;
  Program* program = nullptr;  // The user's own, if the script has one.
};

// In setup_actions.cpp.
void perform(RunContext& run, const action::Launch& launch);
void perform(RunContext& run, const action::CreateTopic& topic);
void perform(RunContext& run, const action::AddPartitions& more);
void perform(RunContext& run, const action::AddClient& declared);
void perform(RunContext& run, const action::AddApplication& declared);
void perform(RunContext& run, const action::AddProgram& declared);

// In fault_actions.cpp.
void perform(RunContext& run, const action::NodeFault& fault);
void perform(RunContext& run, const action::FaultAtPoint& fault);
void perform(RunContext& run, const action::Cut& cut);
void perform(RunContext& run, const action::Delay& delay);
void perform(RunContext& run, const action::Poison& poison);
void perform(RunContext& run, const action::Heal& heal);
void perform(RunContext& run, const action::Arm& arm);
void perform(RunContext& run, const action::Release& release);
void apply_to_client(RunContext& run, action::NodeFault::Kind kind, ScriptedClient& client);
// Heals, resumes and releases. Nodes that are down stay down.
void undo_faults(RunContext& run);
// Says that these message faults are still waiting for a frame.
void report_unfired(RunContext& run, const std::vector<MessageFault>& faults);

// In settle.cpp. The other lines are in runner.cpp.
void perform(RunContext& run, const action::Settle& settle);

}  // namespace minikafka
