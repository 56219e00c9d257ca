#include "scenarios/engine/views/editor.h"

#include "common/base/format.h"
#include "common/base/text.h"
#include "common/events/all_events.h"
#include "common/events/sentence.h"
#include "common/records/summary.h"

namespace minikafka {
namespace {

// Steps further apart than this are never joined.
constexpr Duration moment = 20ms;

template <class... Whats>
bool is_one_of(const Event& event) {
  return ((event.as<Whats>() != nullptr) || ...);
}

Labels records_in(const Event& event, const LogMemory& logs) {
  Labels labels;
  AllEvents::visit(event, [&]<class What>(const What& what) {
    if constexpr (requires { what.batch; }) labels = record_values(what.batch);
    if constexpr (std::same_as<What, Replicated>) labels = record_values(what.batches);
    if constexpr (std::same_as<What, RecordsConsumed>) labels = what.values;
    if constexpr (std::same_as<What, RecordQueued> || std::same_as<What, RecordRefused>) {
      labels = {what.value};
    }
    if constexpr (std::same_as<What, WatermarkMoved>) {
      labels = logs.between(event.node, what.partition, what.from, what.to);
    }
    if constexpr (std::same_as<What, AckDecided>) {
      labels = logs.between(event.node, what.partition, what.base_offset, what.end_offset);
    }
    if constexpr (std::same_as<What, LogSynced>) {
      labels = logs.between(event.node, what.partition, what.log_end - 1, what.log_end);
    }
  });
  return labels;
}

ErrorCode error_in(const Event& event) {
  ErrorCode error = ErrorCode::none;
  AllEvents::visit(event, [&](const auto& what) {
    if constexpr (requires { what.error; }) error = what.error;
  });
  return error;
}

Step frame_step(const FrameInfo& frame, Duration time) {
  const Api* api = find_api(frame.api_key);
  const bool request = frame.direction == Direction::request;
  Step step{time, node_title(frame.from),
            fmt::format("-> {}: {} {} v{}", node_title(frame.to),
                        api != nullptr ? api->name : "unknown", request ? "request" : "response",
                        frame.version)};
  if (api != nullptr) step.detail = describe_frame(frame.frame, frame.direction, *api, frame.version);
  return step;
}

}  // namespace

void Editor::hear(const Entry& entry) {
  if (const auto* event = entry.as<Event>()) return hear(*event, entry);
  const Line& line = std::get<Line>(entry.what);
  const auto* send = line.as<action::Send>();
  if (send != nullptr && send->labels.size() > most_records_told) {
    load_.insert(send->labels.begin(), send->labels.end());
  }
  for (Step& step : steps_of(line, entry.time)) {
    told_.clear();
    add(std::move(step));
  }
}

void Editor::hear(const Event& event, const Entry& entry) {
  if (const auto* passed = event.as<FramePassed>()) return add(frame_step(passed->frame, entry.time));
  logs_.learn(event);
  if (!is_news(event) || entry.during_setup || event.node == runner_name) return;

  const auto name_records = [&](const TopicPartition& partition, Offset from, Offset to) {
    return name_values(logs_.between(event.node, partition, from, to));
  };
  const Labels labels = records_in(event, logs_);
  const bool load = is_load(labels);
  if (load && is_one_of<RecordQueued, BatchSent, Appended, Replicated, LogSynced, WatermarkMoved>(event)) {
    return;
  }
  const Step step{entry.time, actor(event), deed(event, {name_partitions_, name_records}),
                  is_one_of<FrameDropped, FrameHeld, FrameReleased, FrameRejected>(event)};
  if (load) return count_load(event, step, labels);
  if (fold_repeat(event, step) || join_with_last(event, step)) return;

  add(step);
  if (is_one_of<RecordQueued, Replicated>(event)) {
    last_ = event;
    last_labels_ = labels;
    last_brokers_ = {broker_named(event.node)};
  }
}

bool Editor::is_news(const Event& event) {
  if (const auto* became = event.as<BecameLeader>()) {
    may_think_it_leads_.insert({event.node, became->partition});
  }
  // That followers follow is no news. That a leader steps down is.
  if (const auto* became = event.as<BecameFollower>()) {
    return became->leader.known() && may_think_it_leads_.erase({event.node, became->partition}) > 0;
  }
  if (const auto* learned = event.as<LeaderLearned>()) {
    BrokerId& known = known_leaders_[{event.node, learned->partition}];
    return std::exchange(known, learned->leader) != learned->leader;
  }
  if (const auto* moved = event.as<WatermarkMoved>()) return logs_.commit(event.node, *moved);
  if (const auto* ack = event.as<AckDecided>()) return ack->error != ErrorCode::none;
  if (const auto* reset = event.as<PositionReset>()) return reset->old_position.known();
  if (const auto* registered = event.as<BrokerRegistered>()) {
    return registered->arrival == Arrival::after_crash;
  }
  return !is_one_of<ShutdownRequested>(event);
}

bool Editor::is_load(const Labels& labels) const {
  return !labels.empty() &&
         std::ranges::all_of(labels, [&](const std::string& label) { return load_.contains(label); });
}

void Editor::count_load(const Event& event, const Step& step, const Labels& labels) {
  const ErrorCode error = error_in(event);
  if (!is_one_of<BatchAcked, BatchFailed, RecordRefused, RecordsConsumed>(event)) {
    // One example of each trouble stands for the rest.
    const std::string trouble = fmt::format("{} {} {}", step.who, event.what.type().name(), error);
    if (told_.insert(trouble).second) add(step);
    return;
  }
  Total total{{step.time, step.who, "reports success for "}};
  if (is_one_of<RecordsConsumed>(event)) total.step.text = "reads ";
  if (error != ErrorCode::none) {
    total.step.text = "reports failure for ";
    total.ending = ": " + error_name(error);
  }
  auto same = std::ranges::find_if(totals_, [&](const Total& other) {
    return other.step.who == step.who && other.ending == total.ending;
  });
  if (same == totals_.end()) same = totals_.insert(same, total);
  same->step.time = step.time;
  same->labels.insert(same->labels.end(), labels.begin(), labels.end());
}

bool Editor::fold_repeat(const Event& event, const Step& step) {
  if (is_one_of<Appended, IsrChanged>(event)) told_.clear();
  const bool of_attempt = is_one_of<BatchSent, DuplicateSkipped, AppendRefused, AckDecided,
                                    FrameDropped, FrameRejected, BatchWillRetry>(event);
  const bool complaint = is_one_of<RegistrationRefused, ControllerUnreachable, WatermarkFrozen,
                                   IsrShrinkProposed, IsrExpandProposed, IsrChangeRefused>(event);
  if ((!of_attempt && !complaint) || told_.insert(step.who + " " + step.text).second) return false;

  if (is_one_of<BatchWillRetry>(event)) {
    attempt_.clear();
    retries_[step.who] = {step.time, retries_[step.who].second + 1};
  } else if (of_attempt) {
    attempt_.push_back(step);
  }
  return true;
}

bool Editor::join_with_last(const Event& event, const Step& step) {
  if (!last_ || step.time - steps_.back().time > moment) return false;
  Step& last = steps_.back();

  const auto* queued = event.as<RecordQueued>();
  const auto* queued_before = last_->as<RecordQueued>();
  if (queued != nullptr && queued_before != nullptr && step.who == last.who &&
      queued->partition == queued_before->partition) {
    last_labels_.push_back(queued->value);
    last.text = fmt::format("puts {} in its accumulator{}", name_values(last_labels_),
                            name_partitions_ ? fmt::format(" for {}", queued->partition) : "");
    return true;
  }
  const auto* copied = event.as<Replicated>();
  const auto* copied_before = last_->as<Replicated>();
  if (copied != nullptr && copied_before != nullptr && copied->batches == copied_before->batches &&
      copied->partition == copied_before->partition) {
    last_brokers_.push_back(broker_named(event.node));
    std::ranges::sort(last_brokers_);
    last.who = "brokers " + comma_list(last_brokers_);
    last.text = "copy" + step.text.substr(step.text.find(' '));
    return true;
  }
  return false;
}

void Editor::add(Step step) {
  close_counts();
  steps_.push_back(std::move(step));
}

void Editor::close_counts() {
  std::vector<Step> closed = std::exchange(attempt_, {});
  for (const auto& [who, retries] : std::exchange(retries_, {})) {
    const auto [time, count] = retries;
    const std::string times = count == 1 ? "once more" : fmt::format("{} more times", count);
    closed.insert(closed.begin(), {time, who, "has tried " + times + ", with the same result"});
  }
  for (Total& total : std::exchange(totals_, {})) {
    total.step.text += name_values(total.labels) + total.ending;
    closed.push_back(total.step);
  }
  std::ranges::stable_sort(closed, {}, &Step::time);
  steps_.insert(steps_.end(), closed.begin(), closed.end());
  last_.reset();
}

std::vector<Step> Editor::take_finished(Duration now) {
  if (steps_.empty() || now - steps_.back().time <= moment) return {};
  last_.reset();
  return std::exchange(steps_, {});
}

std::vector<Step> Editor::take_all() {
  close_counts();
  return std::exchange(steps_, {});
}

}  // namespace minikafka
