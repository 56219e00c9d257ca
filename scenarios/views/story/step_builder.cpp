#include "scenarios/views/story/step_builder.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/membership.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/engine/faults/frame_events.h"

namespace minikafka {
namespace {

// Steps further apart than this are never joined.
constexpr Duration join_window = 20ms;

Step frame_step(const FrameInfo& frame, Duration time) {
  const Api* api = find_api(frame.api_key);
  const bool request = frame.direction == Direction::request;
  Step step{
      time, node_title(frame.from),
      fmt::format("-> {}: {} {} v{}", node_title(frame.to), api != nullptr ? api->name : "unknown",
                  request ? "request" : "response", frame.version)};
  if (api != nullptr) {
    step.detail = describe_frame(frame.frame, frame.direction, *api, frame.version);
  }
  return step;
}

// A caption is said beside the story, and has no actor.
std::optional<Step> caption_in(const Entry& entry) {
  const auto caption = [&](Step::Kind kind, std::string text) {
    return Step{.time = entry.time, .text = std::move(text), .kind = kind};
  };
  if (const auto* remark = entry.as<Remark>()) return caption(Step::Kind::warning, remark->text);
  if (const auto* check = entry.as<Check>(); check != nullptr && !check->held) {
    return caption(Step::Kind::failure, check->failure());
  }
  const Line* line = entry.as<Line>();
  if (line == nullptr) return {};
  if (const auto* say = line->as<action::Say>()) return caption(Step::Kind::say, say->text);
  if (const auto* note = line->as<action::Note>()) return caption(Step::Kind::note, note->text);
  if (const auto* ask = line->as<action::Ask>()) return caption(Step::Kind::ask, ask->text);
  if (!line->is_setup() || !entry.during_setup) return {};
  const Introduction added = introduction(*line);
  return Step{.who = added.kind, .text = added.text(), .kind = Step::Kind::introduction};
}

}  // namespace

std::vector<Step> steps_of(const Run& run) {
  StepBuilder builder(focus_of(run.script));
  for (const Entry& entry : run.story) builder.hear(entry);
  return builder.take_all();
}

void StepBuilder::hear(const Entry& entry) {
  if (const std::optional<Step> caption = caption_in(entry)) {
    add(placed(*caption));
  } else if (const auto* event = entry.as<Event>()) {
    hear(*event, entry);
  } else if (const auto* line = entry.as<Line>()) {
    hear(*line, entry.time);
  }
  ++place_;
}

Step StepBuilder::placed(Step step) const {
  step.first_entry = step.entry = place_;
  return step;
}

void StepBuilder::hear(const Line& line, Duration time) {
  const auto* send = line.as<action::Send>();
  if (send != nullptr && send->labels.size() > most_records_told) {
    load_.insert(send->labels.begin(), send->labels.end());
  }
  const auto* fault = line.as<action::NodeFault>();
  if (fault != nullptr && fault->kind == action::NodeFault::Kind::start) {
    for (const NodeRef& node : fault->nodes) restarted_.insert(node.name);
  }
  if (std::optional<Step> step = step_of(line, time)) {
    told_.clear();
    add(placed(std::move(*step)));
  }
}

// Drop, count, fold or join, in this order. What is left gets a step of its own.
void StepBuilder::hear(const Event& event, const Entry& entry) {
  if (const auto* passed = event.as<FramePassed>(); passed != nullptr && !entry.during_setup) {
    return add(placed(frame_step(passed->frame, entry.time)));
  }
  logs_.learn(event);
  if (!filter_.is_worth_telling(event, logs_) || entry.during_setup || event.node == runner_name) {
    return;
  }

  const Labels labels = logs_.records_in(event);
  const bool load = is_load(labels);
  if (load &&
      event.is<RecordQueued, BatchSent, Appended, Replicated, LogSynced, WatermarkMoved>()) {
    return;
  }
  Step step = placed(logs_.step_of(event, entry.time, focus_));
  const auto* removed = event.as<MemberRemoved>();
  if (removed != nullptr && removed->reason != RemovalReason::left &&
      restarted_.contains(removed->member)) {
    MemberRemoved old = *removed;
    old.member = "the old " + old.member;
    step.text = printable(old.sentence({}));
  }
  if (event.is<PartitionsAssigned>()) restarted_.erase(event.node);
  const bool with_each_record = event.is<TransactionBegun, OffsetsSent, TransactionChanged,
                                         TransactionEndReported, MarkerWritten, PendingOffsetsEnded,
                                         CommitAnswered, StableOffsetHeld, StableOffsetMoved>();
  if (load || (with_each_record && !load_.empty() && !focus_.applications.empty())) {
    return count_load(event, step, labels);
  }
  if (fold_repeat(event, step) || join_with_last(event, step)) return;

  add(step);
  if (event.is<RecordQueued, Replicated, WatermarkMoved>()) {
    last_ = event;
    last_labels_ = labels;
    last_brokers_ = {broker_named(event.node)};
  }
}

bool StepBuilder::is_load(const Labels& labels) const {
  return !labels.empty() && std::ranges::all_of(labels, [&](const std::string& label) {
    return load_.contains(label);
  });
}

void StepBuilder::count_load(const Event& event, const Step& step, const Labels& labels) {
  const ErrorCode error = event.body->error();
  if (!event.is<BatchAcked, BatchFailed, RecordRefused, RecordsConsumed>()) {
    // One example of each kind stands for the rest.
    const std::string kind = fmt::format("{} {} {}", step.who, event.body->type().name(), error);
    if (told_.insert(kind).second) add(step);
    return;
  }
  Total total{step};
  total.step.text = "reports success for ";
  if (event.is<RecordsConsumed>()) total.step.text = "reads ";
  if (error != ErrorCode::none) {
    total.step.text = "reports failure for ";
    const auto* refused = event.as<RecordRefused>();
    total.ending = ": " + (refused != nullptr ? refused->why() : error_name(error));
  }
  auto same = std::ranges::find_if(totals_, [&](const Total& other) {
    return other.step.who == step.who && other.ending == total.ending;
  });
  if (same == totals_.end()) same = totals_.insert(same, total);
  same->step.time = step.time;
  same->step.entry = place_;
  same->labels.insert(same->labels.end(), labels.begin(), labels.end());
}

// An attempt whose steps have all been told before is held back. If it ends in another retry, it is
// only counted. If anything new happens, close_counts() tells it after all.
bool StepBuilder::fold_repeat(const Event& event, const Step& step) {
  if (event.is<Appended, IsrChanged>()) told_.clear();
  const bool of_attempt = event.is<BatchSent, DuplicateSkipped, AppendRefused, AckDecided,
                                   FrameDropped, FrameRejected, BatchWillRetry>();
  const bool still_waiting = event.is<RegistrationRefused, ControllerUnreachable, WatermarkFrozen,
                                      IsrShrinkProposed, IsrChangeRefused>();
  if ((!of_attempt && !still_waiting) || told_.insert(step.who + " " + step.text).second) {
    return false;
  }

  if (event.is<BatchWillRetry>()) {
    attempt_.clear();
    retries_[step.who] = {step, retries_[step.who].second + 1};
  } else if (of_attempt) {
    attempt_.push_back(step);
  }
  return true;
}

bool StepBuilder::join_with_last(const Event& event, const Step& step) {
  if (!last_ || step.time - steps_.back().time > join_window) return false;
  Step& last = steps_.back();
  const Wording words{focus_.name_partitions};

  const auto* queued = event.as<RecordQueued>();
  const auto* queued_before = last_->as<RecordQueued>();
  if (queued != nullptr && queued_before != nullptr && step.who == last.who &&
      queued->partition == queued_before->partition) {
    last_labels_.push_back(queued->value);
    last.entry = place_;
    last.text = fmt::format("puts {} in its accumulator{}", name_values(last_labels_),
                            words.place("for", queued->partition));
    return true;
  }
  const auto* copied = event.as<Replicated>();
  const auto* copied_before = last_->as<Replicated>();
  if (copied != nullptr && copied_before != nullptr && copied->batches == copied_before->batches &&
      copied->partition == copied_before->partition) {
    last_brokers_.push_back(broker_named(event.node));
    std::ranges::sort(last_brokers_);
    last.entry = place_;
    last.who = "brokers " + comma_list(last_brokers_);
    last.text = fmt::format("copy {}{} from broker {}", batch_text(copied->batches),
                            words.place("of", copied->partition), copied->leader);
    return true;
  }
  // These two move at once, so no picture could show one without the other.
  const auto* stable = event.as<StableOffsetMoved>();
  const auto* moved_before = last_->as<WatermarkMoved>();
  if (stable != nullptr && moved_before != nullptr && step.who == last.who &&
      stable->partition == moved_before->partition) {
    last.entry = place_;
    last.text += "; " + step.text;
    return true;
  }
  return false;
}

void StepBuilder::add(Step step) {
  close_counts();
  steps_.push_back(std::move(step));
}

void StepBuilder::close_counts() {
  std::vector<Step> closed = std::exchange(attempt_, {});
  for (auto& [who, retries] : std::exchange(retries_, {})) {
    auto& [step, count] = retries;
    const std::string times = count == 1 ? "once more" : fmt::format("{} more times", count);
    step.text = "has tried " + times + ", with the same result";
    closed.push_back(step);
  }
  for (Total& total : std::exchange(totals_, {})) {
    total.step.text += name_values(total.labels) + total.ending;
    closed.push_back(total.step);
  }
  std::ranges::stable_sort(closed, {}, &Step::entry);
  steps_.insert(steps_.end(), closed.begin(), closed.end());
  last_.reset();
}

std::vector<Step> StepBuilder::take_finished(Duration now) {
  if (steps_.empty() || now - steps_.back().time <= join_window) return {};
  last_.reset();
  return std::exchange(steps_, {});
}

std::vector<Step> StepBuilder::take_all() {
  close_counts();
  return std::exchange(steps_, {});
}

}  // namespace minikafka
