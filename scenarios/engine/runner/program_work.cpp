// program_work.cpp: the work of a consumer or a processor that is the user's own program.
//
// Its work is what it prints, what a query prints, what the service charges for, or what its output
// topic holds. An input that is missing from the work is undecided at first, since a program may do
// records out of order. It has been skipped once the program has been past it for some seconds:
// with its group's offset, or with the work for a later record of that partition.
#include "scenarios/engine/runner/scripted_program.h"

namespace minikafka {
namespace {

std::optional<MessageFault> service_fault(Stage& stage, Direction direction) {
  FrameInfo frame{program_name, service_name, ChargeRequest::api.key, 0, direction};
  if (!frame.is_request()) std::swap(frame.from, frame.to);
  return stage.faults().catch_frame(frame, false);
}

}  // namespace

void ReadingProgram::on_lines(const Texts& printed, int instance) {
  if (!prints_work()) return;
  add_work(flattened(filtered(printed, program_.is_work), run_.observer.find_labels), instance, "");
}

// The payment service that the program can call over HTTP.
//
// Each call with a label in it is a charge, unless its Idempotency-Key has been served already. A
// script's faults reach it as they reach the lessons' service:
//
//   reject charge request   503, and no charge
//   drop charge request     no charge, and no answer
//   drop charge response    a charge, and no answer
//
// Lesson: double-charge.
void ReadingProgram::on_call(const ServiceCall& call) {
  program_.seen.calls_service = true;
  program_.seen.idempotency_keys |= !call.idempotency_key.empty();
  const Labels labels = run_.observer.find_labels(call.text);
  const auto tell = [&](const char* outcome) {
    events_of(only_instance()).emit(ProgramCalled{labels, call.idempotency_key, outcome});
  };
  if (labels.empty()) {
    call.answer(200);
  } else if (held_calls_) {
    held_calls_->push_back(call);
  } else if (const auto fault = service_fault(stage_, Direction::request)) {
    const bool refuses = fault->action == MessageFault::Action::reject;
    tell(refuses ? "it answers 503, and charges nothing" : "the call is lost");
    if (refuses) call.answer(503);
  } else if (!call.idempotency_key.empty() && !served_keys_.insert(call.idempotency_key).second) {
    tell("it knows the key, and charges nothing");
    call.answer(200);
  } else {
    const bool answers = !service_fault(stage_, Direction::response);
    tell(answers ? "it charges" : "it charges, and its answer is lost");
    if (answers) call.answer(200);
    add_work(labels, 0, std::nullopt);
  }
  last_change_ = now();
}

// A processor's charges are judged too, but its work is its output.
void ReadingProgram::add_work(const Labels& labels, int instance,
                              const std::optional<std::string>& place) {
  const bool is_work = added_.role == Role::consumer;
  ledger_.printed[is_work ? name_ : service_name].add_labels(labels);
  if (!is_work) return;
  add_all(program_.work, labels);
  note_work(labels, instance, place);
}

void ReadingProgram::hold_work(bool held, bool is_dead) {
  if (program_.list_effects) throw GiveUp{"work that only --effects shows cannot be held up"};
  ScriptedProgram::hold_work(held, is_dead);
  for (Instance& instance : instances_) instance.process->hold_output(held && prints_work());
  if (held) {
    held_calls_.emplace();
    const std::string why =
        prints_work() ? "its terminal is stopped" : "its writes and calls are kept back";
    return events_of(0).emit(NotedFault{"can finish no work for now: " + why});
  }
  const std::vector<ServiceCall> calls = *std::exchange(held_calls_, std::nullopt);
  for (const ServiceCall& call : is_dead ? std::vector<ServiceCall>() : calls) on_call(call);
}

// Returns the exit status of a query that has just ended. One may fail while the program runs, as
// when its table is not there yet.
std::optional<int> ReadingProgram::poll_effects() {
  if (!query_ && now() >= next_query_ && program_.seen.connects) {
    query_ = start_process(program_.list_effects);
    query_->end_input();
    query_started_ = now();
    queried_ = {};
    query_error_.clear();
  }
  if (!query_) return std::nullopt;
  const std::optional<int> status = query_->exit_status();
  queried_.add_labels(flattened(query_->take_output(), run_.observer.find_labels));
  for (const std::string& line : query_->take_errors()) query_error_ = line;
  if (!status) return status;
  query_.reset();
  next_query_ = now() + std::clamp<Duration>(2 * (now() - query_started_), 300ms, 2s);
  if (status == 0) note_list(ledger_.printed[name_] = std::move(queried_), "its effects");
  return status;
}

// Notes what the list has gained since the last look.
void ReadingProgram::note_list(const RecordList& all_work, const std::string& place) {
  Labels gained;
  for (const auto& [label, places] : all_work.by_label()) {
    if (ledger_.find(label).empty()) continue;
    gained.insert(gained.end(), std::max<std::int64_t>(std::ssize(places) - worked_[label], 0),
                  label);
  }
  std::ranges::sort(gained, {},
                    [&](const std::string& label) { return all_work.places_of(label).back(); });
  note_work(gained, 0, place);
}

// With no place, another event tells of it.
void ReadingProgram::note_work(const Labels& labels, int instance,
                               const std::optional<std::string>& place) {
  if (labels.empty()) return;
  if (first_work_ == Time()) first_work_ = now();
  last_change_ = now();
  failed_starts_ = 0;
  Labels first;
  Labels again;
  for (const std::string& label : labels) (++worked_[label] > 1 ? again : first).push_back(label);
  fresh_work_.insert(first.begin(), first.end());
  if (!first.empty()) last_progress_ = now();
  if (place && !again.empty()) events_of(instance).emit(ProgramWorked{again, *place, true});
  if (place && !first.empty()) events_of(instance).emit(ProgramWorked{first, *place, false});
}

// Whether its input, its output or its group's offsets may differ from the last look.
bool ReadingProgram::logs_have_changed() {
  std::vector<std::tuple<LeaderEpoch, Offset, Offset>> ends;
  Texts topics = added_.topics;
  topics.insert(topics.end(), {added_.output, offsets_topic_name});
  for (const TopicPartition& name : run_.observer.partitions(topics)) {
    const std::optional<BrokerBelief> leader = run_.observer.ask_leader(name);
    if (!leader) continue;
    ends.emplace_back(leader->leader_epoch, leader->high_watermark,
                      run_.observer.log(name, leader->leader).end());
  }
  return std::exchange(log_ends_, ends) != ends;
}

void ReadingProgram::look_at_work() {
  const bool changed = logs_have_changed();
  if (changed && added_.role == Role::processor) {
    Judge judge(ledger_);
    note_list(judge.output(added_.output).committed, "the committed records of " + added_.output);
  }
  ledger_.read[name_].group = wire_.group;
  const bool runs =
      !finished_ && ready() && (caught_up_ || only_instance() > 0 || instances_.size() > 1);
  if (!runs) decide_at_ = now() + 3s;
  const bool decides = now() >= decide_at_;
  if (decides) decide_at_ = now() + 3s;
  const bool is_still = runs && quiet() >= 3s;
  const std::tuple standing(last_change_, started_, state(), finished_, is_still);
  if (std::exchange(standing_, standing) == standing && !changed && !decides) return;

  flow_.undecided.clear();
  lacks_work_ = false;
  for (const TopicPartition& partition : run_.observer.partitions(added_.topics)) {
    const ReplicaLog* log = run_.observer.leaders_log(partition);
    if (log == nullptr) continue;
    const std::vector<ListedRecord>& inputs = log->data().records();
    const Offset committed = run_.observer.committed(wire_.group, partition).value_or(Offset());
    std::int64_t reached = committed.value;
    for (const ListedRecord& input : inputs) {
      const bool counts =
          is_still ? worked_.contains(input.label) : fresh_work_.contains(input.label);
      if (counts) reached = std::max(reached, input.offset.value + 1);
    }
    std::int64_t& done = flow_.done[partition];
    if (decides) done = std::max(done, std::exchange(passed_[partition], reached));
    if (is_still) done = std::max(done, reached);
    if (state() == NodeState::down && !finished_) done = std::max(done, committed.value);
    for (const ListedRecord& input : inputs) {
      if (worked_.contains(input.label) || input.status == TransactionStatus::aborted) continue;
      lacks_work_ = true;
      if (input.offset.value >= done) flow_.undecided.insert(input.label);
    }
  }
}

}  // namespace minikafka
