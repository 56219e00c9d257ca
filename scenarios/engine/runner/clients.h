// A script's clients, each with the little application that drives it. They live in the runner on
// every stage, on a host that can be frozen, and they write what they are told in the ledger.
#pragma once

#include <list>

#include "client/consumer/consumer_core.h"
#include "client/producer/producer_core.h"
#include "scenarios/engine/script/script.h"
#include "scenarios/engine/verdict/ledger.h"
#include "scenarios/engine/verdict/observer.h"

namespace minikafka {

// The declared settings, with the two that every client of this stage needs.
[[nodiscard]] Settings client_settings(const action::AddClient& declared, const Stage& stage);

class ScriptedClient {
 public:
  ScriptedClient(action::AddClient declared, Stage& stage, Ledger& ledger)
      : declared_(std::move(declared)), stage_(stage), ledger_(ledger) {}
  virtual ~ScriptedClient() = default;

  [[nodiscard]] Stage::State state() const;
  void start();
  void crash();
  void pause() { host_->pause(); }
  virtual void resume() { host_->resume(); }
  // Finishes its work and hangs up. The caller then ends it with crash().
  virtual void close(Task on_closed) = 0;

  // These ask about a client that is not down.
  [[nodiscard]] virtual bool ready() const = 0;
  [[nodiscard]] virtual bool at_rest(Observer& observer) const = 0;
  // How long its application will go on handing over records in the background.
  [[nodiscard]] virtual Duration work_left() const { return {}; }

 protected:
  virtual void create() = 0;
  virtual void destroy() = 0;

  const action::AddClient declared_;
  Stage& stage_;
  Ledger& ledger_;
  std::unique_ptr<Host> host_;
};

class ScriptedProducer final : public ScriptedClient {
 public:
  using ScriptedClient::ScriptedClient;

  void send(const action::Send& line);
  void flush(Task on_flushed) { core_->flush(std::move(on_flushed)); }

  void resume() override;
  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return core_->ready(); }
  [[nodiscard]] bool at_rest(Observer& observer) const override;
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
  void hand_over(const action::Send& line, const std::string& label);
  void continue_stream(std::list<Stream>::iterator stream);

  std::unique_ptr<ProducerCore> core_;
  std::list<Stream> streams_;
  std::vector<action::Send> sent_while_paused_;
  std::int64_t awaited_ = 0;
};

class ScriptedConsumer final : public ScriptedClient {
 public:
  using ScriptedClient::ScriptedClient;

  void close(Task on_closed) override { core_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return failing_ || core_->ready(); }
  [[nodiscard]] bool at_rest(Observer& observer) const override;

 private:
  void create() override;
  void destroy() override { core_.reset(); }
  void poll();

  std::unique_ptr<ConsumerCore> core_;
  bool failing_ = false;
};

using ScriptedClients = std::map<NodeName, std::unique_ptr<ScriptedClient>>;

}  // namespace minikafka
