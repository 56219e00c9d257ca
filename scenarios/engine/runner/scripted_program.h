// scripted_program.h: the user's own program, as one of a script's clients.
//
//   ScriptedProgram      its instances, its output, and when to give up on it
//     ProducingProgram   is run once for each `send`, with the values on its standard input
//     ReadingProgram     a consumer or a processor: is kept running, and its work is looked for
//
// Nothing here can ask the program how far it is. All that is known comes from its frames, its
// output, its exit status and the logs.
#pragma once

#include "scenarios/engine/runner/actions.h"
#include "scenarios/engine/runner/program_wire.h"

namespace minikafka {

class ScriptedProgram : public ScriptedClient {
 public:
  ScriptedProgram(const action::AddProgram& declared, RunContext& run);

  // Throws GiveUp, once, if the program gets nowhere.
  void look() override;
  // Waits for the point, and returns whether the program is now held there.
  bool run_to(const action::FaultAtPoint& fault);
  // Ends it, and takes the last look at its work.
  virtual void finish() { destroy(); }

  void pause() override;
  void resume() override;
  void close(Task on_closed) override;
  [[nodiscard]] Activity activity() const override;

 protected:
  struct Instance {
    std::unique_ptr<Process> process;
    bool held = false;  // The script has paused it, or is about to crash it.
  };

  void destroy() override;
  void add_instance();
  void read_output();
  [[nodiscard]] Time now() const { return stage_.clock().now(); }
  [[noreturn]] void give_up(const std::string& why);

  virtual void on_line(const std::string& /*printed*/) {}
  virtual void on_exit(int status, bool was_newest) = 0;
  virtual void advance() = 0;
  [[nodiscard]] virtual bool is_busy() const = 0;
  // What it has yet to do, such as "has not connected". Empty if nothing is expected of it.
  [[nodiscard]] virtual std::string unfinished() const = 0;

  const Role role_;
  RunContext& run_;
  Program& program_;
  Events events_;
  ProgramWire wire_;
  std::vector<Instance> instances_;  // The oldest first.
  Time last_progress_;
  Task on_closed_;

 private:
  void signal_all(Signal signal, bool held);
  void note_coordinator();

  Time next_look_;
  const Line* line_ = nullptr;
};

class ProducingProgram final : public ScriptedProgram {
 public:
  using ScriptedProgram::ScriptedProgram;

  void send(const action::Send& line) { waiting_.push_back(line); }
  [[nodiscard]] bool ready() const override { return true; }

 private:
  void create() override {}
  void destroy() override;
  void on_exit(int status, bool was_newest) override;
  void advance() override;
  [[nodiscard]] bool is_busy() const override;
  [[nodiscard]] std::string unfinished() const override;
  void end_run(bool succeeded);

  std::deque<action::Send> waiting_;
  action::Send running_;
  std::size_t given_ = 0;     // How many of its labels have been given to it,
  std::size_t promised_ = 0;  // and how many of those it has had a success for.
  std::string input_;
  Time next_line_;
};

class ReadingProgram final : public ScriptedProgram {
 public:
  ReadingProgram(const action::AddProgram& declared, RunContext& run);

  void start() override;
  void resume() override;
  void finish() override;
  [[nodiscard]] bool ready() const override { return wire_.is_fetching; }

 private:
  struct Eviction;

  void create() override;
  void on_line(const std::string& printed) override;
  void on_exit(int status, bool was_newest) override;
  void advance() override;
  [[nodiscard]] bool is_busy() const override;
  [[nodiscard]] std::string unfinished() const override;
  void evict_members();
  std::optional<int> poll_effects();
  void note_work(const RecordList& work, const std::string& place);
  void look_at_work();

  std::optional<Time> restart_at_;
  int failed_starts_ = 0;  // Since it last did some work.
  std::vector<std::shared_ptr<Eviction>> evictions_;

  std::map<std::string, std::int64_t> worked_;  // How often each label is in its work.
  Labels missing_;                              // The inputs that are not.
  Time first_work_;
  Time last_change_;
  Time last_disconnected_;
  std::optional<std::int64_t> joins_at_wake_;

  std::unique_ptr<Process> query_;
  RecordList queried_;
  std::string query_error_;
  Time query_started_;
  Time next_query_;
};

}  // namespace minikafka
