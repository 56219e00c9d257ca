// The scenario language on a live cluster: runs lines from the prompt and from the control port,
// one at a time, and narrates what the cluster does.
#pragma once

#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/native/local_cluster.h"
#include "scenarios/engine/page/live_page.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/checker.h"
#include "scenarios/engine/verdict/wire_record.h"

namespace minikafka {

class Console final : StoryListener {
 public:
  struct Answer {
    enum class Outcome : std::uint8_t { done, failed, refused };  // As exit statuses.

    Outcome outcome = Outcome::done;
    std::string story;  // What happened meanwhile. It has been narrated already.
    std::string reply;  // A table, help, or why the line was refused.
  };

  // The cluster must be ready.
  Console(LocalCluster& cluster, TextPage& narration);
  ~Console() override;

  // Returns when the line is done, or when `keep_waiting`, which may observe, has said no.
  // Do not call this from a callback.
  Answer run_line(std::string_view line, std::function<bool()> keep_waiting);
  // Narrates what has happened since the last line.
  void catch_up();

  [[nodiscard]] page::LivePage& page() { return page_; }
  [[nodiscard]] bool told_to_quit() const { return told_to_quit_; }
  [[nodiscard]] std::vector<std::string> completions(std::string_view before) const;

 private:
  struct Interrupted {};

  bool dispatch(std::string_view text, TextPage& reply);
  void hear(const Entry& entry) override;
  void time_passes(Duration now) override;

  LocalCluster& cluster_;
  Narrator narrator_;
  page::LivePage page_;
  Story story_{Story::Detail::decisions, this};
  Checker checker_;
  Runner runner_;
  WireRecord wire_;
  bool told_to_quit_ = false;

  // While a line runs.
  std::optional<Narrator> line_narrator_;
  std::function<bool()> keep_waiting_;
  bool all_held_ = true;
};

}  // namespace minikafka
