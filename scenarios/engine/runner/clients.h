// A script's clients, each with the little application that drives it. They live in the runner on
// every stage, on a host that can be frozen, and they write what they are told in the ledger.
#pragma once

#include "common/protocol/coordination.h"
#include "scenarios/engine/script/script.h"
#include "scenarios/engine/stages/stage.h"
#include "scenarios/engine/verdict/ledger.h"

namespace minikafka {

inline const std::string offsets_topic_name{offsets_topic};
inline const std::string transactions_topic_name{transactions_topic};

// The given settings, with the two that every client of this stage needs.
[[nodiscard]] Settings client_settings(Scope scope, const NodeName& name, const KeyValues& given,
                                       const Stage& stage);

// What a client is doing, as far as `settle` needs to know.
struct Activity {
  // For one that reads this topic, under these settings.
  void reads(std::string from, const KeyValues& settings, Positions reached);

  bool busy = false;
  std::string topic;  // Empty if it does not read.
  std::string group;
  bool committed_only = false;
  Positions positions;
  // It cannot get on while one of these topics takes no writes, or this service is down.
  std::vector<std::string> needs;
  NodeName service;
};

class ScriptedClient {
 public:
  ScriptedClient(NodeName name, Stage& stage, Ledger& ledger)
      : name_(std::move(name)), stage_(stage), ledger_(ledger) {}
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
  [[nodiscard]] virtual Activity activity() const = 0;
  // Whether it is still carrying out earlier lines, and how long its paced sends will take.
  [[nodiscard]] virtual bool has_lines_left() const { return false; }
  [[nodiscard]] virtual Duration work_left() const { return {}; }

 protected:
  virtual void create() = 0;
  virtual void destroy() = 0;

  const NodeName name_;
  Stage& stage_;
  Ledger& ledger_;
  std::unique_ptr<Host> host_;
};

using ScriptedClients = std::map<NodeName, std::unique_ptr<ScriptedClient>>;

}  // namespace minikafka
