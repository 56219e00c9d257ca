// clients.h: a script's clients, each with the little application that drives it.
//
// They live in the runner on every stage, each on a Host that can be frozen. A crash destroys the
// client and its host, and `start` makes new ones from the same line. So nothing survives but an
// application's disk, and what the client has written in the Ledger.
#pragma once

#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/apps/database_client.h"
#include "scenarios/engine/ledger/ledger.h"

namespace minikafka {

[[nodiscard]] std::string bootstrap_text(const Stage& stage);
// The given settings, with the two that every client of this stage needs.
[[nodiscard]] Settings client_settings(Scope scope, const NodeName& name, const KeyValues& given,
                                       const Stage& stage);

// What a client is doing, as far as `settle` needs to know.
struct Activity {
  bool busy = false;
  std::string topic;  // Empty if it does not read.
  std::string group;
  bool committed_only = false;
  Positions positions;
  // It cannot get on while one of these topics takes no writes, or this service is down.
  std::vector<std::string> needs;
  NodeName service;
};

// Something has kept a client waiting for longer than a failed broker usually does.
struct ClientStuck {
  std::string why;

  std::string sentence(const Wording&) const { return "is stuck: " + why; }
};

class ScriptedClient {
 public:
  ScriptedClient(action::AddClient declared, Stage& stage, Ledger& ledger);
  virtual ~ScriptedClient() = default;

  [[nodiscard]] NodeState state() const;
  virtual void start();
  void crash();
  virtual void pause() { host_->pause(); }
  virtual void resume() { host_->resume(); }
  // Called often while time passes, and never from a callback.
  virtual void look() {}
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
  [[nodiscard]] Settings settings_for(Scope scope) const;

  const action::AddClient declared_;
  const NodeName name_ = declared_.name;
  Stage& stage_;
  Ledger& ledger_;
  std::unique_ptr<Host> host_;

 private:
  void look_for_obstacles();

  Timer obstacle_timer_{stage_.clock()};
  std::map<std::string, int> obstacles_;  // For how many looks each has lasted.
};

// A script's producer. Like the one thread of an application, it carries out its lines in turn:
// what follows `commit p &` waits until that commit has an outcome.
class ScriptedProducer final : public ScriptedClient {
 public:
  enum class Call : std::uint8_t { begin, commit, abort };
  using Work = std::variant<action::Send, Call>;

  using ScriptedClient::ScriptedClient;

  void add_line(Work line);
  void flush(Task on_flushed) { core_->flush(std::move(on_flushed)); }

  void resume() override;
  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return transactional() ? !calling_ : core_->ready(); }
  [[nodiscard]] Activity activity() const override { return {has_lines_left() || awaited_ > 0}; }
  [[nodiscard]] Obstacles obstacles() const override {
    return calling_ || awaited_ > 0 ? core_->obstacles() : Obstacles();
  }
  [[nodiscard]] bool has_lines_left() const override;
  [[nodiscard]] Duration work_left() const override;

 private:
  // A `send` with `every`, and how far it has come.
  struct PacedSend {
    PacedSend(action::Send sent, Clock& clock) : line(std::move(sent)), timer(clock) {}

    action::Send line;
    std::size_t next = 0;
    Timer timer;
  };

  void create() override;
  void destroy() override;
  [[nodiscard]] bool transactional() const { return settings_.is_given("transactional.id"); }

  void run_waiting_lines();
  void carry_out(const action::Send& line);
  void carry_out(Call call);
  void initialize(Task then);
  void begin();
  bool succeeded(TransactionResult result);
  void hand_over(const action::Send& line, std::size_t place);
  void hand_over(const ProducerRecord& record, int resends);
  void continue_paced(std::list<PacedSend>::iterator paced);

  Settings settings_ = settings_for(Scope::producer);
  std::unique_ptr<ProducerCore> core_;
  std::deque<Work> waiting_;
  std::list<PacedSend> paced_;
  std::int64_t awaited_ = 0;
  bool calling_ = false;
  bool initialized_ = false;
  std::shared_ptr<SentTransaction> transaction_;  // The open one.
};

// A script's consumer, processor, job or service: it makes the application from its line, keeps its
// disk across crashes, and freezes it at the point where the script wants a fault.
class ScriptedApplication final : public ScriptedClient, public ApplicationHooks {
 public:
  using ScriptedClient::ScriptedClient;

  // It holds for as long as the caller keeps the fault.
  void freeze_at(const std::shared_ptr<action::FaultAtPoint>& fault) { freeze_at_ = fault; }
  void poison(const Labels& labels) { poison_.insert(labels.begin(), labels.end()); }
  void checkpoint();

  void close(Task on_closed) override { application_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return application_->ready(); }
  [[nodiscard]] Activity activity() const override;
  [[nodiscard]] Obstacles obstacles() const override { return application_->obstacles(); }

 private:
  void create() override;
  void destroy() override;
  [[nodiscard]] std::unique_ptr<Application> make_processor();
  [[nodiscard]] std::unique_ptr<Application> make_job();
  [[nodiscard]] DatabaseClient::Options database_options();
  void note_positions();

  void reach(Point point, const std::string& value, Task next, std::source_location where) override;
  bool is_poison(const ConsumerRecord& record) const override {
    return poison_.contains(label_of(record));
  }
  void note_read(const ConsumerRecord& record) override;
  void note_rebalance(bool given, const std::vector<TopicPartition>& partitions) override;
  void note_error(ErrorCode error) override { ledger_.last_error[name_] = error; }
  void note_progress(const Positions& positions) override;

  Settings producer_ = settings_for(Scope::producer);
  Settings consumer_ = settings_for(Scope::consumer);
  Disk& disk_ = ledger_.disks[name_];
  std::weak_ptr<action::FaultAtPoint> freeze_at_;
  std::set<std::string> poison_;
  std::unique_ptr<Application> application_;
  Timer note_timer_{stage_.clock()};
};

}  // namespace minikafka
