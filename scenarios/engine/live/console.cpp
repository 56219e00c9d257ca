#include "scenarios/engine/live/console.h"

#include "common/base/text.h"
#include "scenarios/engine/live/status.h"

namespace minikafka {
namespace {

TextPage page_into(std::string& text) {
  return {[&text](const std::string& line) { text += line + "\n"; }, false};
}

}  // namespace

Console::Console(LocalCluster& cluster, TextPage& narration)
    : cluster_(cluster),
      narrator_(narration),
      page_(cluster.stage(), cluster.options().brokers),
      checker_(cluster.options().brokers),
      runner_(cluster.stage(), story_, cluster.options().settings) {
  cluster_.send_events_to(&story_);
}

Console::~Console() { cluster_.send_events_to(nullptr); }

Console::Answer Console::obey(std::string_view line, std::function<bool()> keep_waiting) {
  Answer answer;
  TextPage story = page_into(answer.story);
  TextPage reply = page_into(answer.reply);
  witness_.emplace(story);
  keep_waiting_ = std::move(keep_waiting);
  all_held_ = true;
  try {
    if (!dispatch(line, reply) || !all_held_) answer.outcome = Answer::Outcome::failed;
  } catch (const InputError& mistake) {
    answer.outcome = Answer::Outcome::refused;
    for (const std::string& part : split(mistake.what(), '\n')) reply.line(part);
  } catch (const DiskError& unreadable) {  // We looked into the folder of a damaged broker.
    answer.outcome = Answer::Outcome::failed;
    reply.line(unreadable.what());
  } catch (const Interrupted&) {
    answer.outcome = Answer::Outcome::failed;
    reply.line("Gave up waiting.");
  }
  keep_waiting_ = nullptr;
  witness_->flush();
  witness_.reset();
  narrator_.flush();
  return answer;
}

bool Console::dispatch(std::string_view text, TextPage& reply) {
  const std::vector<std::string> words = split(lower_case(text), ' ');
  const std::string command = words.empty() ? "" : words[0];
  if (command == "help") {
    print_help(words.size() > 1 ? words[1] : "", reply);
  } else if ((command == "status" || command == "quit") && words.size() > 1) {
    throw InputError(command + " takes no more words");
  } else if (command == "status") {
    print_status(cluster_, reply);
  } else if (command == "quit") {
    told_to_quit_ = true;
  } else if (const std::optional<Line> line = checker_.check(text)) {
    return runner_.run(*line);
  }
  return true;
}

void Console::catch_up() {
  story_.time_passes();
  static_cast<void>(story_.take());  // A live story has no end, so none of it is kept.
}

std::vector<std::string> Console::completions(std::string_view before) const {
  if (trim(before).empty() || trim(before) == "help") return live_commands();
  std::vector<std::string> words = checker_.vocabulary();
  for (const auto& [name, topic] : cluster_.stage().decisions().topics) words.push_back(name);
  return words;
}

void Console::hear(const Entry& entry) {
  narrator_.hear(entry);
  page_.hear(entry);
  if (witness_) witness_->hear(entry);
  if (const auto* check = entry.as<Check>()) all_held_ &= check->held;
}

void Console::time_passes(Duration now) {
  narrator_.time_passes(now);
  page_.time_passes(now);
  if (keep_waiting_ && !keep_waiting_()) throw Interrupted{};
}

}  // namespace minikafka
