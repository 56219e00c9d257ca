#include "scenarios/views/story/step_builder.h"

#include "broker/controller/controller_events.h"
#include "broker/coordinators/coordinator_events.h"
#include "broker/partition/partition_events.h"
#include "client/consumer/consumer_events.h"
#include "client/producer/producer_events.h"

namespace minikafka {

// Steps further apart than this are never joined.
constexpr Duration join_window = 20ms;

std::vector<Step> steps_of(const Run& run) {
  StepBuilder builder(focus_of(run.script));
  for (const Entry& entry : run.story) builder.hear(entry);
  return steps_shown(builder.take_all(), false);
}

std::vector<Step> steps_shown(std::vector<Step> steps, bool all) {
  for (Step& step : steps) {
    if (all && !step.full_text.empty()) step.text = step.full_text;
  }
  return filtered(std::move(steps), [&](const Step& step) { return all || !step.minor; });
}

StepBuilder::Use StepBuilder::hear(const Entry& entry) {
  std::optional<Step> step = make_step_(entry);
  if (const auto* line = entry.as<Line>()) remember(*line);
  if (!step) return Use::dropped;
  if (step->event && !step->is<FramePassed>()) return hear_event(std::move(*step));
  if (!step->event && step->kind == Step::Kind::event) told_.clear();
  add(std::move(*step));
  return Use::told;
}

void StepBuilder::remember(const Line& line) {
  const auto* send = line.as<action::Send>();
  if (send != nullptr && send->labels.size() > most_records_told) {
    load_.insert(send->labels.begin(), send->labels.end());
  }
  const auto* fault = line.as<action::NodeFault>();
  if (fault != nullptr && fault->kind == NodeAction::start) {
    for (const NodeRef& node : fault->nodes) restarted_.insert(node.name);
  }
}

// Drop, count, fold or join, in this order. What is left gets a step of its own.
StepBuilder::Use StepBuilder::hear_event(Step step) {
  // Under load, the minor steps would be thousands. A new leader is rare, and changes the picture.
  const bool is_noise = step.minor && !load_.empty() && !step.is<BecameLeader>();
  if (!step.is_news || is_noise) return Use::dropped;
  const auto is_load = [&](const std::string& label) { return load_.contains(label); };
  const bool load = !step.records.empty() && std::ranges::all_of(step.records, is_load);
  const bool on_its_way = step.about() == Subject::replication || step.is<BatchSent, Appended>();
  if (load && on_its_way) return Use::dropped;

  const auto* removed = step.event->as<MemberRemoved>();
  if (removed != nullptr && removed->reason != RemovalReason::left &&
      restarted_.contains(removed->member)) {
    MemberRemoved old = *removed;
    old.member = "the old " + old.member;
    step.text = printable(old.sentence({}));
  }
  if (step.is<PartitionsAssigned>()) restarted_.erase(step.event->node);

  // An application does these for each record.
  const bool commits =
      contains(std::array{Subject::transaction, Subject::offsets, Subject::polling}, step.about());
  if (load || (commits && !load_.empty() && !focus_.applications.empty())) return count_load(step);
  if (fold_repeat(step) || join_with_last(step)) return Use::told;
  add(step);
  may_join_ = true;
  last_brokers_ = {broker_named(step.event->node)};
  return Use::told;
}

StepBuilder::Use StepBuilder::count_load(const Step& step) {
  const ErrorCode error = step.error();
  if (step.about() != Subject::outcome) {
    // One example of each kind stands for the rest.
    const auto* caught = step.event->as<FrameCaught>();
    const std::string kind = fmt::format("{} {} {} {}", step.who, step.event->body->type().name(),
                                         error, caught != nullptr ? caught->fate_word() : "");
    if (!told_.insert(kind).second) return Use::dropped;
    add(step);
    return Use::told;
  }
  Step empty = step;
  empty.records.clear();
  empty.text = step.is<RecordsConsumed>() ? "reads " : "reports success for ";
  std::string ending;
  if (error != ErrorCode::none) {
    empty.text = "reports failure for ";
    const auto* refused = step.event->as<RecordRefused>();
    ending = ": " + (refused != nullptr ? refused->why() : error_name(error));
  }
  Step& total = totals_.try_emplace({step.who, ending}, empty).first->second;
  total.time = step.time;
  total.entry = step.entry;
  add_all(total.records, step.records);
  return Use::counted;
}

// An attempt whose steps have all been told before is held back. If it ends in another retry, it is
// only counted. If anything new happens, close_counts() tells it after all.
bool StepBuilder::fold_repeat(const Step& step) {
  if (step.is<Appended, IsrChanged>()) told_.clear();
  const bool of_attempt = step.about() == Subject::attempt || step.about() == Subject::fault;
  if (!of_attempt && step.about() != Subject::waiting) return false;
  if (told_.insert(step.who + " " + step.text).second) return false;
  if (step.is<BatchWillRetry>()) {
    attempt_.clear();
    retries_[step.who] = {step, retries_[step.who].second + 1};
  } else if (of_attempt) {
    attempt_.push_back(step);
  }
  return true;
}

bool StepBuilder::join_with_last(const Step& step) {
  if (!may_join_ || step.time - steps_.back().time > join_window) return false;
  Step& last = steps_.back();
  const TopicPartition* partition = step.event->body->partition();
  const TopicPartition* last_partition = last.event->body->partition();
  if (partition == nullptr || last_partition == nullptr) return false;
  if (*partition != *last_partition) return false;

  const Wording words{focus_.name_partitions};
  const auto* copied = step.event->as<Replicated>();
  const bool alike = last.minor == step.minor;
  if (step.is<StableOffsetMoved>() && last.is<WatermarkMoved>() && step.who == last.who) {
    // These two move at once, so no picture could show one alone.
    const std::string both =
        (last.full_text.empty() ? last.text : last.full_text) + "; " + step.text;
    if (last.minor && !step.minor) {
      last = step;
    } else if (alike) {
      last.text += "; " + step.text;
    }
    last.full_text = both;
  } else if (alike && step.is<RecordQueued>() && last.is<RecordQueued>() && step.who == last.who) {
    last.records.push_back(step.records.at(0));
    last.text = fmt::format("puts {} in its accumulator{}", name_values(last.records),
                            words.place("for", *partition));
  } else if (alike && copied != nullptr && last.is<Replicated>() &&
             copied->batches == last.event->as<Replicated>()->batches) {
    last_brokers_.push_back(broker_named(step.event->node));
    std::ranges::sort(last_brokers_);
    last.who = "brokers " + comma_list(last_brokers_);
    last.text = fmt::format("copy {}{} from broker {}", batch_text(copied->batches),
                            words.place("of", *partition), copied->leader);
  } else {
    return false;
  }
  last.entry = step.entry;
  return true;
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
  for (auto& [who_and_ending, total] : std::exchange(totals_, {})) {
    total.text += name_values(total.records) + who_and_ending.second;
    closed.push_back(total);
  }
  std::ranges::stable_sort(closed, {}, &Step::entry);
  add_all(steps_, closed);
  may_join_ = false;
}

std::vector<Step> StepBuilder::take_finished(Duration now) {
  // A busy client never pauses, and only the last step can be joined to.
  if (steps_.size() > 20) {
    std::vector<Step> finished = std::exchange(steps_, {steps_.back()});
    finished.pop_back();
    return finished;
  }
  if (steps_.empty() || now - steps_.back().time <= join_window) return {};
  may_join_ = false;
  return std::exchange(steps_, {});
}

std::vector<Step> StepBuilder::take_all() {
  close_counts();
  return std::exchange(steps_, {});
}

}  // namespace minikafka
