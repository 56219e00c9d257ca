// scripted_program.h: the user's own program, as one of a script's clients.
//
//   ScriptedProgram      its instances, its output, and when to give up on it
//     ProducingProgram   what it has been given, and which of that it has promised
//       PipedProgram     is run once for each `send`, with the values on its standard input
//       FedProgram       is kept running, and a command hands it each value
//     ReadingProgram     a consumer or a processor: is kept running, and its work is looked for
//
// Nothing here can ask the program how far it is. All that is known comes from its frames, its
// output, its exit status and the logs.
#pragma once

#include "scenarios/engine/runner/program_wire.h"

namespace minikafka {

// As a verdict calls the payment service. No topic can have this name.
inline const NodeName service_name = "the service";

class ScriptedProgram : public ScriptedClient {
 public:
  ScriptedProgram(const action::AddProgram& declared, RunContext& run);

  // Throws GiveUp, once, if the program gets nowhere.
  void look() override;
  // Waits for the point, and returns whether the program is now held there.
  bool run_to(const action::FaultAtPoint& fault);
  // Only a producer is given records.
  virtual void send(const action::Send& /*line*/) {}
  // Ends it, and takes the last look at its work.
  void finish() override { destroy(); }

  void pause() override;
  void resume() override;
  void close(Task on_closed) override;
  [[nodiscard]] Activity activity() const override {
    return {.busy = program_.failure.empty() && is_busy()};
  }

 protected:
  struct Instance {
    std::unique_ptr<Process> process;
    int number = 0;
    ProgramWire::Members earlier_members;  // Of its group, when it was started.
    bool held = false;                     // The script has paused it, or is about to crash it.
    std::optional<Time> kill_at;           // Set once it has been asked to stop.
  };

  void destroy() override;
  void add_instance() {
    instances_.push_back({start_process(program_.start), ++started_, wire_.members});
  }
  void ask_to_stop(Instance& instance);
  void signal_all(Signal signal, bool held);
  void read_output();
  [[nodiscard]] int only_instance() const;
  [[nodiscard]] Events events_of(int instance) { return {instance_name(instance), &run_.story}; }
  [[nodiscard]] std::unique_ptr<Process> start_process(const Program::Start& command,
                                                       const std::string& label = "");
  [[nodiscard]] Time now() const { return stage_.clock().now(); }
  [[noreturn]] void give_up(const std::string& why);
  void tell_exit(int status, const Instance& ended, bool restarts);

  virtual void on_lines(const Texts& /*printed*/, int /*instance*/) {}
  // Keeps it from finishing any work, or lets it again. What was held up is then lost, if it is
  // dead.
  virtual void hold_work(bool held, bool is_dead);
  virtual void on_exit(int status, const Instance& ended) = 0;
  virtual void advance() = 0;
  [[nodiscard]] virtual bool is_busy() const = 0;
  // What it has yet to do, such as "has not connected". Empty if nothing is expected of it.
  [[nodiscard]] virtual std::string unfinished() const = 0;

  const action::AddProgram added_;
  RunContext& run_;
  Program& program_ = *run_.program;
  ProgramWire wire_{run_, added_.role == Role::producer ? Labels() : added_.topics};
  std::vector<Instance> instances_;  // The oldest first.
  Time last_progress_;
  Task on_closed_;
  int started_ = 0;  // How many instances.

 private:
  Time next_look_;
  const Line* line_ = nullptr;
};

[[nodiscard]] std::unique_ptr<ScriptedProgram> make_producing_program(
    const action::AddProgram& declared, RunContext& run);

class ReadingProgram final : public ScriptedProgram {
 public:
  ReadingProgram(const action::AddProgram& declared, RunContext& run);
  ~ReadingProgram() override { program_.on_call = nullptr; }

  void start() override { state() == NodeState::paused ? create() : ScriptedProgram::start(); }
  void resume() override;
  void finish() override;
  [[nodiscard]] bool ready() const override;

  // Each of these lets time pass. The last two return whether they have had any effect.
  void drain(Duration limit);
  void come_to_rest();
  [[nodiscard]] bool scale(std::size_t count);
  [[nodiscard]] bool crash_loop(std::int64_t most_kills);

 private:
  struct Eviction;

  void create() override;
  void on_exit(int status, const Instance& ended) override;
  void advance() override;
  [[nodiscard]] bool is_busy() const override;
  [[nodiscard]] std::string unfinished() const override;
  void evict_members(const ProgramWire::Members& kept);
  [[nodiscard]] Duration quiet() const { return now() - std::max(last_change_, wire_.last_busy); }
  [[nodiscard]] bool prints_work() const {
    return added_.role == Role::consumer && !program_.list_effects && !program_.has_service;
  }

  // These are in program_work.cpp.
  void on_lines(const Texts& printed, int instance) override;
  void on_call(const ServiceCall& call);
  void hold_work(bool held, bool is_dead) override;
  std::optional<int> poll_effects();
  void add_work(const Labels& labels, int instance, const std::optional<std::string>& place);
  void note_list(const RecordList& all_work, const std::string& place);
  void note_work(const Labels& labels, int instance, const std::optional<std::string>& place);
  [[nodiscard]] bool logs_have_changed();
  void look_at_work();

  std::optional<Time> restart_at_;
  bool finished_ = false;
  bool caught_up_ = false;  // It has exited with 0, and is started again when there is more input.
  int failed_starts_ = 0;   // Since it last did some work.
  std::vector<std::shared_ptr<Eviction>> evictions_;
  std::optional<std::int64_t> joins_at_wake_;
  Time last_disconnected_;
  Random random_{program_.seed};

  Flow& flow_ = ledger_.flows.at(name_);
  // While this is set, calls to the service wait here, before any charge.
  std::optional<std::vector<ServiceCall>> held_calls_;
  std::set<std::string> served_keys_;
  std::map<std::string, std::int64_t> worked_;  // How often each label is in its work.
  std::set<std::string> fresh_work_;            // What was first done since its latest start.
  bool lacks_work_ = false;                     // For some input.
  Positions passed_;  // How far it had come, some seconds before `decide_at_`.
  Time decide_at_;
  Time first_work_;
  Time last_change_;
  // As of the last look at its work, which need not be repeated while these stay the same.
  std::vector<std::tuple<LeaderEpoch, Offset, Offset>> log_ends_;
  std::tuple<Time, int, NodeState, bool, bool> standing_;

  std::unique_ptr<Process> query_;
  RecordList queried_;
  std::string query_error_;
  Time query_started_;
  Time next_query_;
};

}  // namespace minikafka
