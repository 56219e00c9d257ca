// The scenario language on a live cluster: runs lines from the prompt and from the control port,
// and narrates what the cluster does.
//
// One line at a time may wait. Meanwhile the lines that take no time run inside its wait, because
// it may be waiting for just such a line: `flush p` for `start 1`.
#pragma once

#include "scenarios/commands/live/live_page.h"
#include "scenarios/commands/live/local_cluster.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/words/script_reader.h"
#include "scenarios/views/reports/narrator.h"

namespace minikafka {

class Console final : StoryListener {
 public:
  struct Answer {
    enum class Outcome : std::uint8_t { done, failed, refused };  // As exit statuses.

    Outcome outcome = Outcome::done;
    std::string story;  // What happened meanwhile. It has been narrated already.
    std::string why;    // Why it has failed or was refused, if the story does not say.
    std::string found;  // What holds instead of what it expected. The story has this too.
  };

  // The cluster must be ready.
  Console(LocalCluster& cluster, TextPage& narration);
  ~Console() override;

  // Returns when the line is done, or when `keep_waiting`, which may observe, has said no.
  // Do not call this from a callback. `keep_waiting` may call it, unless must_take_turn().
  Answer run_line(std::string_view line, ReportWriter& reply, std::function<bool()> keep_waiting);
  // Whether this line cannot start before the one that is waiting has ended.
  [[nodiscard]] bool must_take_turn(std::string_view text) const;
  // Narrates what has happened since the last line.
  void catch_up() { story_.time_passes(); }

  [[nodiscard]] page::LivePage& page() { return page_; }
  [[nodiscard]] bool told_to_quit() const { return told_to_quit_; }
  [[nodiscard]] Texts completions(std::string_view before) const;

 private:
  struct Failed {
    std::string why;
  };
  struct RunningLine {
    std::string text;
    std::function<bool()> keep_waiting;
    Narrator& narrator;
    Answer& answer;
    bool only_waits = false;  // It is a `wait`, and so in the middle of nothing.
    bool cancelled = false;
  };

  bool dispatch(std::string_view text, ReportWriter& reply);
  void cancel(std::string_view text);
  void hear(const Entry& entry) override;
  void time_passes(Duration now) override;

  LocalCluster& cluster_;
  Narrator narrator_;
  Story story_{Story::Detail::decisions, this};
  ScriptReader reader_{cluster_.options().brokers};
  Runner run_{cluster_.stage(), story_};
  LiveRecords records_{run_.ledger};
  Tap tap_{run_.stage.faults(), [](auto& name) { return !is_server(name) && name != runner_name; }};
  WireSends sends_{tap_, run_.ledger, &story_};
  SteadyClients steady_{run_};
  page::LivePage page_{run_, tap_, steady_, cluster_.addresses()};
  bool told_to_quit_ = false;
  std::deque<RunningLine> running_;  // The one that waits, and at most one inside it.
};

// What the live cluster answers to `status` and `help`.
//
// The nodes, the partitions, and the faults in force.
void print_status(LocalCluster& cluster, ReportWriter& out);
// All commands in brief, or one in full. Throws InputError if there is no such command.
void print_help(const std::string& command, ReportWriter& out);
[[nodiscard]] Texts live_commands();

}  // namespace minikafka
