// step_maker.cpp: from each entry of a story to its step. All stories are filters of these steps.
//
// An event knows only its own moment. The maker remembers the events before it, so that a step can
// say "commits B" where its event has only an offset, and so that it can tell what is news.
#include "broker/base/topic_name.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/log/log_events.h"
#include "broker/membership.h"
#include "broker/partition/partition_events.h"
#include "client/cluster/metadata_cache.h"
#include "scenarios/views/story/step.h"

namespace minikafka {
namespace {

using Records = std::map<Offset, std::string>;  // Only the recent ones.

void put(Records& records, Offset offset, std::string_view label) {
  constexpr std::size_t most_kept = 10'000;
  records[offset] = label;
  if (records.size() > most_kept) records.erase(records.begin());
}

void cut(Records& log, Offset end) { log.erase(log.lower_bound(end), log.end()); }

void append(Records& log, BytesView batches) {
  for (const Batch batch : split_batches(batches)) {
    cut(log, batch.base_offset());
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      put(log, record->offset, batch.is_control() ? std::string(marker_name) : label_of(*record));
    }
  }
}

// Empty unless all are known.
Labels between(const Records& log, Offset from, Offset to) {
  Labels labels;
  for (Offset offset = from; offset < to; offset = offset + 1) {
    if (!log.contains(offset)) return {};
    labels.push_back(log.at(offset));
  }
  return labels;
}

// A caption is said beside the story, and has no actor.
Step caption(Step::Kind kind, std::string text) { return {.text = std::move(text), .kind = kind}; }

std::optional<Step> line_step(const Line& line, bool during_setup, bool basics) {
  if (const auto* say = line.as<action::Say>()) return caption(Step::Kind::say, say->text);
  if (const auto* note = line.as<action::Note>()) return caption(Step::Kind::note, note->text);
  if (const auto* ask = line.as<action::Ask>()) return caption(Step::Kind::ask, ask->text);
  const bool fault = line.is_fault() || line.purpose == Purpose::repair;
  if (!line.who.empty()) return Step{.who = line.who, .text = line.does, .fault = fault};
  if (!line.is_setup()) return std::nullopt;
  const Introduction added = introduction(line, basics);
  const std::string text = (added.name.empty() ? "" : added.name + ": ") + terms_text(added.terms);
  if (!during_setup) return Step{.who = "script", .text = "adds the " + added.kind + " " + text};
  return Step{.who = added.kind, .text = text, .kind = Step::Kind::introduction};
}

// A sentence ends in the reason that our rule has. A student's rule, which tools/build-with.sh has
// put in its place, may have had any other. So its steps only say what was done, and all are told.
void tell_without_reason(Step& step) {
  const std::string error = step.error() == ErrorCode::none ? "" : ": " + error_name(step.error());
  if (step.is<DuplicateSkipped>()) step.text = "answers that it has " + name_values(step.records);
  step.text = fmt::format("{}{} (your rule, line {})", step.text.substr(0, step.text.find(": ")),
                          error, step.event->line);
  step.full_text.clear();
  step.minor = false;
  step.is_news = true;
}

class StepMaker {
 public:
  explicit StepMaker(Focus focus) : focus_(std::move(focus)) {}

  [[nodiscard]] std::optional<Step> make(const Entry& entry) {
    std::optional<Step> step;
    if (const auto* event = entry.as<Event>()) {
      step = step_of(*event);
      if (entry.during_setup) step.reset();
    } else if (const auto* line = entry.as<Line>()) {
      step = line_step(*line, entry.during_setup, focus_.basics);
      if (step) step->line = line->number;
    } else if (const auto* remark = entry.as<Remark>()) {
      step = caption(Step::Kind::warning, remark->text);
    } else if (const auto* expected = entry.as<Expectation>();
               expected != nullptr && !expected->held) {
      step = caption(Step::Kind::failure, expected->failure());
      step->line = expected->line;
    }
    const std::size_t place = entries_++;
    if (!step) return step;
    step->time = entry.time;
    step->first_entry = step->entry = place;
    return step;
  }

 private:
  // One broker's part in one partition, as far as its events have shown. A client has one too.
  struct Known {
    Records log;
    bool may_think_it_leads = false;
    BrokerId leader;
  };
  // The broker that has led a partition in the highest epoch so far.
  struct LatestLeader {
    NodeName broker;
    LeaderEpoch epoch;
    Offset high_watermark;
    Offset inherited;  // As much of the earlier leader's watermark as its own log had.
  };

  [[nodiscard]] Step step_of(const Event& event) {
    Step step{.who = node_title(event.node), .event = event};
    if (const auto* passed = event.as<FramePassed>()) {
      const FrameInfo& frame = passed->frame;
      step.who = node_title(frame.from);
      step.text = fmt::format("-> {}: {} v{}", node_title(frame.to), frame.kind(), frame.version);
      step.detail = frame.fields().lines();
      return step;
    }

    Wording words = wording(event.node);
    step.text = printable(event.body->sentence(words));
    words.tell_acks |= focus_.replicated;
    words.tell_sequences = words.tell_numbers = true;
    step.full_text = printable(event.body->sentence(words));
    if (step.full_text == step.text) step.full_text.clear();
    step.minor = focus_.is_minor(step);
    // Its address is for an operator's log.
    if (event.is<ControllerUnreachable>()) step.text = "gets no answer from the controller";
    step.fault = event.body->about() == Subject::fault;
    step.line = event.body->script_line();
    step.records = event.body->records();
    step.is_news = event.body->is_news();
    if (const TopicPartition* partition = event.body->partition()) {
      learn(event, known_[{event.node, *partition}], step);
      if (event.file.starts_with("yours/")) tell_without_reason(step);
      // The topics in which coordinators keep their state are replicated like any others.
      step.is_news &= !is_internal_topic(partition->topic) || event.is<CoordinatorLoaded>();
    }
    if (event.body->about() == Subject::polling) {
      const std::string said = sentence(event);
      step.is_news &= std::exchange(last_said_[event.node], said) != said;
    }
    step.is_news &= event.node != runner_name;
    return step;
  }

  // Does to its own copy of a log what the event says that the broker did.
  void learn(const Event& event, Known& known, Step& step) {
    if (const auto* loaded = event.as<LogLoaded>()) {
      cut(known.log, loaded->log_end);
    } else if (const auto* truncated = event.as<Truncated>()) {
      cut(known.log, truncated->new_end);
    } else if (const auto* marker = event.as<MarkerWritten>()) {
      put(known.log, marker->offset, marker_name);
    } else if (const auto* appended = event.as<Appended>()) {
      append(known.log, appended->batch);
    } else if (const auto* copied = event.as<Replicated>()) {
      append(known.log, copied->batches);
    } else if (const auto* ack = event.as<AckDecided>()) {
      step.records = between(known.log, ack->base_offset, ack->end_offset);
    } else if (const auto* synced = event.as<LogSynced>()) {
      step.records = between(known.log, synced->log_end - 1, synced->log_end);
    } else if (const auto* moved = event.as<WatermarkMoved>()) {
      step.records = between(known.log, moved->from, moved->to);
      on_commit(event.node, *moved, step);
    } else if (const auto* frozen = event.as<WatermarkFrozen>()) {
      // A restarted leader must commit old records again.
      const Records& committed = committed_[frozen->partition];
      const auto same =
          known.log.empty() ? committed.end() : committed.find(known.log.rbegin()->first);
      step.is_news = same == committed.end() || *same != *known.log.rbegin() ||
                     frozen->high_watermark < leaders_[frozen->partition].inherited;
    } else if (const auto* leads = event.as<BecameLeader>()) {
      known.may_think_it_leads = true;
      on_leader(event.node, *leads, step);
    } else if (const auto* follows = event.as<BecameFollower>()) {
      // It is normal that a follower follows. Only a leader that steps down is news.
      step.is_news = follows->leader.known() && std::exchange(known.may_think_it_leads, false);
    } else if (const auto* learned = event.as<LeaderLearned>()) {
      step.is_news = std::exchange(known.leader, learned->leader) != learned->leader;
    }
  }

  // Only a view knows what the leader before had, so the broker's own sentences cannot say these.
  void on_leader(const NodeName& broker, const BecameLeader& became, Step& step) {
    LatestLeader& latest = leaders_[became.partition];
    if (became.epoch < latest.epoch) return;
    const Offset before = latest.high_watermark;
    latest = {broker, became.epoch, became.high_watermark, std::min(before, became.log_end)};
    step.minor = !focus_.on_numbers && became.log_end >= before;
    if (became.high_watermark >= before) return;
    step.text +=
        fmt::format("; the high watermark falls from {} to {}: {}", before, became.high_watermark,
                    became.log_end < before ? "this log lacks committed records"
                                            : "this broker did not know yet that it had risen");
  }

  // It is news if no earlier leader has committed these records, or if it undoes such a fall.
  void on_commit(const NodeName& broker, const WatermarkMoved& moved, Step& step) {
    Records& committed = committed_[moved.partition];
    step.is_news = false;
    for (std::int64_t i = 0; i < std::ssize(step.records); ++i) {
      step.is_news |= committed[moved.from + i] != step.records[i];
      put(committed, moved.from + i, step.records[i]);
    }
    LatestLeader& latest = leaders_[moved.partition];
    if (latest.broker != broker) return;
    latest.high_watermark = moved.to;
    if (moved.to > latest.inherited || moved.to < moved.from) return;
    const Wording words = wording(broker);
    step.is_news = true;
    step.minor = !focus_.on_numbers;
    step.full_text.clear();
    step.text =
        printable(fmt::format("raises the high watermark{} to {} again: the whole ISR ({}) has {}",
                              words.place("of", moved.partition), moved.to, isr_text(moved.isr),
                              words.records(moved.partition, moved.from, moved.to)));
  }

  [[nodiscard]] Wording wording(const NodeName& broker) {
    const auto name_records = [this, broker](const TopicPartition& partition, Offset from,
                                             Offset to) {
      return name_values(between(known_[{broker, partition}].log, from, to));
    };
    return {focus_.name_partitions, focus_.on_replication && !focus_.basics, focus_.on_retries,
            focus_.on_numbers, name_records};
  }

  Focus focus_;
  std::size_t entries_ = 0;
  std::map<std::pair<NodeName, TopicPartition>, Known> known_;
  std::map<TopicPartition, Records> committed_;
  std::map<TopicPartition, LatestLeader> leaders_;
  std::map<NodeName, std::string> last_said_;
};

}  // namespace

MakeStep step_maker(const Focus& focus) {
  return std::bind_front(&StepMaker::make, StepMaker(focus));
}

std::vector<Step> all_steps(const Run& run, const Focus& focus) {
  const MakeStep make = step_maker(focus);
  std::vector<Step> steps;
  for (const Entry& entry : run.story) {
    if (std::optional<Step> step = make(entry)) steps.push_back(std::move(*step));
  }
  return steps;
}

}  // namespace minikafka
