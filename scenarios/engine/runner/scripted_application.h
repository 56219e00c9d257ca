// A script's processor, job or service: it makes the application from its line, keeps its disk
// across crashes, and freezes it at the point where the script wants to strike.
#pragma once

#include "scenarios/engine/apps/application.h"
#include "scenarios/engine/runner/clients.h"

namespace minikafka {

class ScriptedApplication final : public ScriptedClient, Witness {
 public:
  ScriptedApplication(action::AddApplication declared, Stage& stage, Ledger& ledger);

  void freeze_at(std::optional<action::StrikeAt> strike) { trap_ = std::move(strike); }
  void checkpoint();

  void close(Task on_closed) override { application_->close(std::move(on_closed)); }
  [[nodiscard]] bool ready() const override { return application_->ready(); }
  [[nodiscard]] Activity activity() const override;

 private:
  void create() override;
  void destroy() override;
  [[nodiscard]] std::unique_ptr<Application> make_processor();
  [[nodiscard]] std::unique_ptr<Application> make_job();
  [[nodiscard]] std::unique_ptr<Application> make_service();
  [[nodiscard]] Settings settings_for(Scope scope) const;

  void reach(Point point, const std::string& value, Task next, std::source_location where) override;
  void note_read(const ConsumerRecord& record) override;
  void note_error(ErrorCode error) override { ledger_.last_error[name_] = error; }
  void note_progress(const Positions& positions) override;

  action::AddApplication declared_;
  Disk& disk_;
  std::optional<action::StrikeAt> trap_;
  std::unique_ptr<Application> application_;
  std::optional<Timer> glance_;
};

}  // namespace minikafka
