// What the lines of a script act on. A line returns when it is done, and throws GiveUp if it cannot
// finish.
#pragma once

#include "client/admin/admin_core.h"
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
  // Enters the current line in the story: who does what, and any facts that it has found out.
  void tell(std::string who = "", std::string does = "", std::any facts = {});
  // Says, in quotes, the line that is running, and then something about it.
  void remark(const std::string& what) { story.add(Remark{'"' + line->text + "\" " + what}); }
  // Looks up a role such as `leader of orders`. In a list, each node comes once.
  [[nodiscard]] NodeName named(const NodeRef& node);
  [[nodiscard]] std::vector<NodeName> named(const std::vector<NodeRef>& nodes);
  // The controller, the brokers and the script's clients.
  [[nodiscard]] std::vector<NodeName> nodes() const;
  [[nodiscard]] NodeState state(const NodeName& node) const {
    return clients.contains(node) ? clients.at(node)->state() : stage.state(node);
  }
  [[nodiscard]] Snapshot snapshot();
  template <class Client>
  Client& live(const NodeName& name) {
    if (state(name) == NodeState::down) throw GiveUp{name + " is down"};
    return dynamic_cast<Client&>(*clients.at(name));
  }

  [[nodiscard]] bool has_reading_program() const {
    return program != nullptr && ledger.flows.contains(program_name);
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
  std::map<NodeName, std::unique_ptr<ScriptedClient>> clients;
  std::set<NodeName> to_wipe;  // Their disks are emptied as soon as they are down.
  std::map<std::string, std::int64_t> armed_counts;  // By the text of the line.
  const Line* line = nullptr;                        // The one that is running.
  bool acted = false;                                // Whether that line has done anything.
  std::string not_at_rest;                           // Why the last `settle` gave up, if it did.
  Program* program = nullptr;                        // The user's own, if the script has one.
};

// In setup.cpp. The first makes a call of the admin client, and returns its error, if any.
using AdminCall = std::function<void(AdminCore&, AdminCore::OnDone)>;
[[nodiscard]] std::string call_admin(RunContext& run, const AdminCall& call);
void perform(RunContext& run, const action::Launch& launch);
void perform(RunContext& run, const action::CreateTopic& topic);
void perform(RunContext& run, const action::AddPartitions& more);
void perform(RunContext& run, const action::AddClient& declared);
void perform(RunContext& run, const action::AddProgram& declared);

// In node_faults.cpp.
void perform(RunContext& run, const action::NodeFault& fault);
void perform(RunContext& run, const action::FaultAtPoint& fault);
void apply_to_client(RunContext& run, NodeAction kind, ScriptedClient& client);
// "brokers 1,2 and the controller"
[[nodiscard]] std::string titles(const std::vector<NodeName>& nodes);
// The faults that are in force now, each with the line that ends it on a live cluster.
struct FaultInForce {
  std::string text;
  std::string ended_by;
};
[[nodiscard]] std::vector<FaultInForce> faults_in_force(const Faults& faults);

// In settle.cpp.
void perform(RunContext& run, const action::Wait& wait);
void heal(RunContext& run);
void release_frames(RunContext& run, std::optional<std::int16_t> api_key);
// Says that these message faults are still waiting for a frame.
void report_unfired(RunContext& run, const std::vector<MessageFault>& faults);
void settle(RunContext& run);

}  // namespace minikafka
