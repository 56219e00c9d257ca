// A script's producer. Like the one thread of an application, it carries out its lines in turn:
// what follows `commit p &` waits until that commit has an outcome.
#pragma once

#include <deque>
#include <list>

#include "client/producer/producer_core.h"
#include "scenarios/engine/runner/clients.h"

namespace minikafka {

class ScriptedProducer final : public ScriptedClient {
 public:
  using Call = action::Transact::Call;

  ScriptedProducer(const action::AddClient& declared, Stage& stage, Ledger& ledger)
      : ScriptedClient(declared.name, stage, ledger), settings_(declared.settings) {}

  void send(const action::Send& line);
  void transact(Call call);
  void flush(Task on_flushed) { core_->flush(std::move(on_flushed)); }

  void resume() override;
  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return transactional() ? !calling_ : core_->ready(); }
  [[nodiscard]] Activity activity() const override { return {has_lines_left() || awaited_ > 0}; }
  [[nodiscard]] bool has_lines_left() const override;
  [[nodiscard]] Duration work_left() const override;

 private:
  // A `send` with `every`, and how far it has come.
  struct Stream {
    Stream(action::Send sent, Clock& clock) : line(std::move(sent)), timer(clock) {}

    action::Send line;
    std::size_t next = 0;
    Timer timer;
  };

  void create() override;
  void destroy() override;
  [[nodiscard]] bool transactional() const { return settings_.contains("transactional.id"); }

  void take_turns();
  void carry_out(const action::Send& line);
  void carry_out(Call call);
  void initialize(Task then);
  void begin();
  bool succeeded(TransactionResult result);
  void hand_over(const action::Send& line, const std::string& label);
  void continue_stream(std::list<Stream>::iterator stream);

  KeyValues settings_;
  std::unique_ptr<ProducerCore> core_;
  std::deque<std::variant<action::Send, Call>> waiting_;
  std::list<Stream> streams_;
  std::int64_t awaited_ = 0;
  bool calling_ = false;
  bool initialized_ = false;
  std::shared_ptr<SentTransaction> transaction_;  // The open one.
};

}  // namespace minikafka
