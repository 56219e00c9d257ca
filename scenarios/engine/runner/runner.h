// Runs checked lines on a stage, one at a time. It knows the stage only through its interface, so
// the same lines mean the same in the simulator, on real processes and on Apache Kafka.
#pragma once

#include "common/base/result.h"
#include "scenarios/engine/runner/clients.h"
#include "scenarios/engine/runner/conditions.h"
#include "scenarios/engine/runner/story.h"

namespace minikafka {

class Runner {
 public:
  // For a stage that a `brokers` line will launch.
  Runner(Stage& stage, Story& story);
  // For a stage that has been launched already, with these settings.
  Runner(Stage& stage, Story& story, const KeyValues& broker_settings);
  ~Runner();

  // Returns when the line is done: false if it gave up, so that a script cannot go on. What it has
  // to say goes into the story.
  bool run(const Line& line);

  [[nodiscard]] Snapshot snapshot() { return observer_.snapshot(); }
  [[nodiscard]] Verdict verdict() { return Judge(observer_, ledger_).verdict(); }
  [[nodiscard]] std::string answer(const Question& question) {
    return examiner_.describe(question);
  }
  [[nodiscard]] std::string value(const Question& question) { return examiner_.value(question); }
  // Reports the message faults that are still waiting for a frame.
  void report_unfired(const std::vector<MessageFault>& faults);

 private:
  // Thrown to leave a line that cannot finish. It holds what was found instead.
  struct GiveUp {
    std::string found;
  };

  // Set-up, in setup.cpp.
  void perform(const action::Launch& launch);
  void perform(const action::CreateTopic& topic);
  void perform(const action::AddClient& declared);
  void perform(const action::AddApplication& declared);
  void create_topic(const action::CreateTopic& topic);
  void provide_coordinator(const NodeName& client, const KeyValues& settings);
  void start_client(const NodeName& name);
  [[nodiscard]] bool is_served(const std::string& topic, int partitions);

  // Actions, in runner.cpp.
  void perform(const action::Title& /*title*/) {}
  void perform(const action::Seed& /*seed*/) {}
  void perform(const action::Variant& /*variant*/) {}
  void perform(const action::Send& send);
  void perform(const action::Flush& flush);
  void perform(const action::Transact& transact);
  void perform(const action::Checkpoint& checkpoint);
  void perform(const action::Wait& wait);
  void perform(const action::WaitUntil& wait);
  void perform(const action::Settle& settle);
  void perform(const action::Say& /*say*/) { caption(); }
  void perform(const action::Note& /*note*/) { caption(); }
  void perform(const action::Ask& /*ask*/) { caption(); }
  void perform(const action::Expect& expect);
  void caption();
  void finish_work(ScriptedClient& client, const std::function<void(Task)>& call);
  void finish_lines(ScriptedClient& client);
  template <class Kind>
  Kind& live(const NodeName& name) {
    if (state(name) == Stage::State::down) throw GiveUp{name + " is down"};
    return dynamic_cast<Kind&>(*clients_.at(name));
  }

  // Faults, in injection.cpp.
  void perform(const action::NodeFault& fault);
  void perform(const action::StrikeAt& strike);
  void perform(const action::Cut& cut);
  void perform(const action::Delay& delay);
  void perform(const action::Heal& heal);
  void perform(const action::Arm& arm);
  void perform(const action::Release& release);
  void strike_server(action::NodeFault::Kind kind, const NodeName& node);
  void strike_client(action::NodeFault::Kind kind, ScriptedClient& client);
  void undo_faults();
  [[nodiscard]] Stage::State state(const NodeName& node) const;
  [[nodiscard]] NodeRef named(const NodeRef& node);
  [[nodiscard]] std::vector<NodeRef> named(const std::vector<NodeRef>& nodes);

  // Enters the current line in the story, as this action.
  void tell(const auto& action) {
    if (story_.detail() != Story::Detail::outcome) {
      story_.add(Line{line_->number, line_->text, action});
    }
  }
  bool wait_for(const std::function<bool()>& done, Duration limit);
  // Gives up after `patience`, saying that `otherwise` was found.
  void insist(const std::function<bool()>& done, const std::string& otherwise);

  Stage& stage_;
  Story& story_;
  Settings broker_settings_{Scope::broker};
  Observer observer_{stage_};
  Ledger ledger_;
  Examiner examiner_{observer_, ledger_};
  ScriptedClients clients_;
  std::map<std::string, std::int64_t> armed_counts_;  // By the text of the line.
  const Line* line_ = nullptr;
  bool launched_ = false;
};

// Runs a configured script from its first line to the verdict. `story` must be the stage's sink, if
// it has one. Throws InputError, before anything starts, if the stage cannot run some line.
[[nodiscard]] Run run_script(Script script, Stage& stage, Story& story);
// The same in the simulator, with the script's seed.
[[nodiscard]] Run simulate(Script script, Story::Detail detail = Story::Detail::outcome,
                           StoryListener* listener = nullptr);

}  // namespace minikafka
