// producing_program.cpp: a producer that is the user's own program.
//
// A value is promised by an acknowledgement on the wire, or by an exit status of 0.
//
//   piped   It is started once for each `send` line, when the one before has ended. It gets the
//           values on its standard input, one to a line, and its own exit status counts.
//   fed     It is kept running. The --feed command is run for each value, and that one's counts.
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {
namespace {

class ProducingProgram : public ScriptedProgram {
 public:
  using ScriptedProgram::ScriptedProgram;

  void send(const action::Send& line) override { waiting_.push_back(line); }

 protected:
  void destroy() override {
    ScriptedProgram::destroy();
    waiting_.clear();
  }

  // Null until it has come to the wire, in any of the program's topics.
  [[nodiscard]] SentRecord* record_of(const std::string& label) const {
    for (const std::string& topic : added_.topics) {
      if (SentRecord* record = ledger_.find(topic, label)) return record;
    }
    return nullptr;
  }

  // A success promises all the input, even that which never came to the wire.
  void end_run(const Labels& labels, bool succeeded) {
    for (const std::string& label : labels) {
      if (record_of(label) == nullptr) {
        (void)ledger_.add_send(added_.topics[0], {.value = label},
                               {name_, succeeded ? Told::acked : Told::failed});
      }
      record_of(label)->vouched_for |= succeeded;
    }
  }

  std::deque<action::Send> waiting_;
  Time next_line_;
};

class PipedProgram final : public ProducingProgram {
 public:
  using ProducingProgram::ProducingProgram;

  [[nodiscard]] bool ready() const override { return true; }

 private:
  void create() override {}
  void destroy() override {
    ProducingProgram::destroy();
    end_input(false);
  }

  void on_exit(int status, const Instance& ended) override {
    tell_exit(status, ended, false);
    last_progress_ = now();
    end_input(status == 0);
    if (status == 0) wire_.reach(Point::ahead);
  }

  void advance() override {
    if (state() != NodeState::running) return;
    // One that is done and does not exit is a service, which would wait for ever.
    if (!instances_.empty() && !waiting_.empty() && unfinished().empty() &&
        now() - wire_.last_busy > 3s) {
      ScriptedProgram::destroy();
      end_input(false);
    }
    if (instances_.empty() && !waiting_.empty()) {
      running_ = std::move(waiting_.front());
      waiting_.pop_front();
      add_instance();
      const std::string fed =
          "is run with " + name_values(running_.labels) + " on its standard input";
      events_of(started_).emit(Noted<>{fed, running_.labels});
    }
    if (instances_.empty()) return;

    for (; given_ < running_.labels.size() && now() >= next_line_; ++given_) {
      input_ += ledger_.value_for(running_.labels[given_]) + "\n";
      next_line_ = now() + running_.every;
      last_progress_ = now();
    }
    Process& process = *instances_.back().process;
    process.write(input_);
    if (input_.empty() && given_ == running_.labels.size()) process.end_input();

    for (; promised_ < given_; ++promised_, last_progress_ = now()) {
      const SentRecord* record = record_of(running_.labels[promised_]);
      if (record == nullptr || !record->promised()) break;
    }
  }

  [[nodiscard]] bool is_busy() const override {
    if (instances_.empty() || !waiting_.empty()) return !waiting_.empty();
    return !unfinished().empty() || now() - wire_.last_busy < 3s;
  }

  [[nodiscard]] std::string unfinished() const override {
    if (promised_ == running_.labels.size()) return "";
    if (!program_.seen.connects) return "has not connected";
    return "has neither had a success for " + running_.labels[promised_] + " nor exited";
  }

  void end_input(bool succeeded) {
    end_run(std::exchange(running_, {}).labels, succeeded);
    given_ = promised_ = 0;
    input_.clear();
  }

  action::Send running_;
  std::size_t given_ = 0;     // How many of its labels have been given to it,
  std::size_t promised_ = 0;  // and how many of those it has had a success for.
  std::string input_;
};

class FedProgram final : public ProducingProgram {
 public:
  using ProducingProgram::ProducingProgram;

  [[nodiscard]] bool ready() const override { return serves_ && now() - wire_.last_busy > 1s; }

 private:
  void create() override {
    serves_ = false;
    add_instance();
  }

  void destroy() override {
    ProducingProgram::destroy();
    if (feeding_) on_fed(feeding_->exit_status() == 0);
    end_run(std::exchange(accepted_, {}), true);
  }

  void on_exit(int status, const Instance& ended) override {
    tell_exit(status, ended, !on_closed_);
    if (feeding_) on_fed(feeding_->exit_status() == 0);
    next_line_ = now() + 500ms;
    if (started_ < 3 || program_.seen.acks) return;
    give_up(
        fmt::format("the program has exited 3 times without writing, last with status {}", status));
  }

  // Until the program serves, it is fed a record that no script has.
  void advance() override {
    if (state() != NodeState::running) return;
    if (instances_.empty() && !on_closed_ && now() >= next_line_) create();
    if (feeding_) {
      const std::optional<int> status = feeding_->exit_status();
      (void)feeding_->take_output();
      for (const std::string& line : feeding_->take_errors()) feed_error_ = line;
      if (status) on_fed(status == 0);
    }
    // Only a record that has stayed away from the wire for a while is entered without it.
    if (!is_busy()) end_run(std::exchange(accepted_, {}), true);
    if (feeding_ || instances_.empty() || now() < next_line_) return;
    if (serves_ && waiting_.empty()) return;

    label_ = serves_ ? waiting_.front().labels.front() : "warm-up";
    next_line_ = now() + (serves_ ? waiting_.front().every : 200ms);
    if (serves_) waiting_.front().labels.erase(waiting_.front().labels.begin());
    if (serves_ && waiting_.front().labels.empty()) waiting_.pop_front();
    feeding_ = start_process(program_.feed, label_);
    std::string input = ledger_.value_for(label_);
    feeding_->write(input);
    feeding_->end_input();
  }

  // A record that was accepted may wait in the program for a retry.
  [[nodiscard]] bool is_busy() const override {
    const auto is_acked = [this](const std::string& label) {
      return record_of(label) != nullptr && record_of(label)->promised();
    };
    const Duration patience = std::ranges::all_of(accepted_, is_acked) ? 1s : 10s;
    return !unfinished().empty() || now() - wire_.last_busy < patience;
  }

  [[nodiscard]] std::string unfinished() const override {
    if (!serves_) return "has accepted nothing from the --feed command, which says: " + feed_error_;
    return feeding_ || !waiting_.empty() ? "has not answered the --feed command for " + label_ : "";
  }

  void on_fed(bool succeeded) {
    feeding_.reset();
    if (serves_ || succeeded) wire_.last_busy = last_progress_ = now();
    if (!std::exchange(serves_, serves_ || succeeded)) return;
    if (!succeeded) return end_run({label_}, false);
    accepted_.push_back(label_);
    const std::string fed = name_values({label_}) + ": the --feed command has succeeded";
    events_of(started_).emit(Noted<>{"has accepted " + fed, {label_}});
    wire_.reach(Point::ahead);
  }

  bool serves_ = false;  // Since it was started, the command has succeeded.
  std::unique_ptr<Process> feeding_;
  std::string label_;
  std::string feed_error_;
  Labels accepted_;
};

}  // namespace

std::unique_ptr<ScriptedProgram> make_producing_program(const action::AddProgram& declared,
                                                        RunContext& run) {
  if (run.program->feed) return std::make_unique<FedProgram>(declared, run);
  return std::make_unique<PipedProgram>(declared, run);
}

}  // namespace minikafka
