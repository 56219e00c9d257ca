// Each picture is set beside two witnesses: the cluster itself, in a run of its own, and the event
// that its caption tells. Neither goes through the code that makes the pictures.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "broker/controller/controller_events.h"
#include "broker/partition/partition_events.h"
#include "scenarios/commands/live/live_page.h"
#include "scenarios/engine/script/course.h"
#include "scenarios/engine/search/schedule.h"
#include "tests/unit/page/written_page.h"

namespace minikafka {
namespace {

using PartitionJson = boost::json::value;

struct PartitionTruth {
  PartitionState decided;
  BrokerBelief leader;  // The last word of the broker that has led in the highest epoch.
  std::map<NodeName, std::string> logs;
};
using ClusterTruth = std::map<TopicPartition, PartitionTruth>;

std::string log_on_disk(const Disk& disk, const TopicPartition& partition) {
  const LabelFinder none;
  ReplicaLog log(disk, partition, none);
  log.refresh();
  const std::map<TransactionStatus, std::string> marks{{TransactionStatus::open, "open"},
                                                       {TransactionStatus::aborted, "aborted"},
                                                       {TransactionStatus::commit_marker, "commit"},
                                                       {TransactionStatus::abort_marker, "abort"}};
  std::string text;
  for (const ListedRecord& record : log.tail(page::most_cells_shown)) {
    text += fmt::format("{}:{}@{} {}, ", record.offset,
                        log.has_marker_at(record.offset) ? "" : record.label, record.epoch,
                        marks.contains(record.status) ? marks.at(record.status) : "");
  }
  return text + fmt::format("end {}", log.end());
}

std::string log_in_picture(const boost::json::value& replica) {
  std::string text;
  for (const boost::json::value& cell : replica.at("tail").as_array()) {
    const std::string mark(cell.at("mark").as_string());
    const std::string label(mark == "commit" || mark == "abort" ? "" : cell.at("text").as_string());
    text += fmt::format("{}:{}@{} {}, ", cell.at("offset").as_int64(), label,
                        cell.at("epoch").as_int64(), mark);
  }
  return text + fmt::format("end {}", replica.at("end").as_int64());
}

boost::json::value names_of(const BrokerIds& brokers) {
  boost::json::array names;
  for (const BrokerId broker : brokers) names.emplace_back(node_name(broker));
  return names;
}

// Runs a script, and reads the files and the leaders at each of some entries.
class ClusterWitness final : public StoryListener {
 public:
  ClusterWitness(const Script& script, const std::vector<std::size_t>& wanted)
      : wanted_(wanted.begin(), wanted.end()), stage_(make_simulated_stage(script.seed, &story_)) {
    run = run_script(script, *stage_, story_);
    read_cluster();
  }

  void hear(const Entry& entry) override {
    const bool is_event = entry.as<Event>() != nullptr;
    if (!is_event) read_cluster();
    waiting_ = waiting_ && is_event;
    ++heard_;
    if (waiting_) read_cluster();
  }
  void time_passes(Duration /*now*/) override {
    read_cluster();
    waiting_ = true;
  }

  Run run;
  std::map<std::size_t, ClusterTruth> at_entry;

 private:
  void read_cluster() {
    if (read_ == heard_) return;
    for (const auto& [topic, state] : stage_->decisions().topics) {
      for (int i = 0; i < std::ssize(state.partitions) && !topic.starts_with("__"); ++i) {
        PartitionTruth& truth = now_[{topic, i}];
        truth.decided = state.partitions[i];
        for (const BrokerId broker : truth.decided.replicas) {
          const std::optional<BrokerBelief> belief = stage_->ask(broker, {topic, i});
          const bool leads = belief && belief->leader == broker && belief->high_watermark.known();
          if (leads && belief->leader_epoch >= truth.leader.leader_epoch) truth.leader = *belief;
        }
      }
    }
    for (; read_ < heard_; ++read_) {
      if (!wanted_.contains(read_)) continue;
      for (auto& [name, truth] : at_entry[read_] = now_) {
        for (const BrokerId broker : truth.decided.replicas) {
          truth.logs[node_name(broker)] = log_on_disk(stage_->disk(broker), name);
        }
      }
    }
  }

  std::set<std::size_t> wanted_;
  std::size_t heard_ = 0;
  std::size_t read_ = 0;
  bool waiting_ = false;  // The last line has done what it does at once.
  ClusterTruth now_;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
};

void check_against_cluster(const PartitionJson& shown, const PartitionTruth& truth,
                           const Event* told) {
  CHECK(shown.at("watermark") == truth.leader.high_watermark.value);
  CHECK(shown.at("stable") == truth.leader.last_stable_offset.value);
  CHECK(shown.at("replicas").as_array().size() == truth.logs.size());
  for (const boost::json::value& replica : shown.at("replicas").as_array()) {
    CHECK(log_in_picture(replica) == truth.logs.at(std::string(replica.at("broker").as_string())));
  }
  // In the middle of a decision, the controller's log does not have it yet.
  if (told != nullptr && told->node == controller_name) return;
  CHECK(shown.at("isr") == names_of(truth.decided.isr));
  CHECK(shown.at("elr") == names_of(truth.decided.elr));
  CHECK(shown.at("epoch") == truth.decided.leader_epoch.value);
  CHECK(shown.at("leader").as_string() ==
        (truth.decided.leader.known() ? node_name(truth.decided.leader) : ""));
}

std::int64_t log_end_in(const PartitionJson& shown, const NodeName& broker) {
  for (const boost::json::value& replica : shown.at("replicas").as_array()) {
    if (replica.at("broker").as_string() == broker) return replica.at("end").as_int64();
  }
  return -1;
}

// What a caption tells of is in its picture, and not in the one before.
void check_against_event(const PartitionJson& before, const PartitionJson& shown, const Event& told,
                         bool from_latest_leader) {
  const auto check_growth = [&](Offset from, Offset to) {
    CHECK(log_end_in(before, told.node) <= from.value);
    CHECK(log_end_in(shown, told.node) == to.value);
  };
  const auto check_rise = [&](std::string_view key, Offset to) {
    CHECK(before.at(key).as_int64() < to.value);
    CHECK(shown.at(key) == to.value);
  };
  if (const auto* appended = told.as<Appended>()) {
    check_growth(Batch(appended->batch).base_offset(), Batch(appended->batch).end_offset());
  } else if (const auto* copied = told.as<Replicated>()) {
    Offset end;
    for (const Batch batch : split_batches(copied->batches)) end = batch.end_offset();
    check_growth(Batch(copied->batches).base_offset(), end);
  } else if (const auto* marker = told.as<MarkerWritten>()) {
    check_growth(marker->offset, marker->offset + 1);
  } else if (const auto* cut = told.as<Truncated>()) {
    CHECK(log_end_in(before, told.node) > cut->new_end.value);
    CHECK(log_end_in(shown, told.node) == cut->new_end.value);
  } else if (const auto* moved = told.as<WatermarkMoved>();
             moved != nullptr && from_latest_leader) {
    check_rise("watermark", moved->to);
  } else if (const auto* stable = told.as<StableOffsetMoved>();
             stable != nullptr && from_latest_leader) {
    check_rise("stable", stable->to);
  } else if (const auto* elected = told.as<LeaderElected>()) {
    CHECK(before.at("epoch").as_int64() < elected->epoch.value);
    CHECK(shown.at("epoch") == elected->epoch.value);
  } else if (const auto* changed = told.as<IsrChanged>()) {
    CHECK(before.at("isr") == names_of(changed->old_isr));
    CHECK(shown.at("isr") == names_of(changed->isr));
  }
}

// Returns how many times the watermark fell.
int check_pictures(const Script& script) {
  const WrittenPage written(script);
  const ClusterWitness witness(script, written.entries);
  int falls = 0;
  for (std::size_t step = 0; step < written.entries.size(); ++step) {
    const Event* told = witness.run.story.at(written.entries[step]).as<Event>();
    const std::string caption = written.caption(step);
    for (const auto& [name, truth] : witness.at_entry.at(written.entries[step])) {
      const std::string title = fmt::format("{}", name);
      INFO(title, " at step ", step + 1, ": ", caption);
      const PartitionJson* shown = written.part(step, "partitions", title);
      REQUIRE(shown != nullptr);
      check_against_cluster(*shown, truth, told);

      const PartitionJson* before =
          step > 0 ? written.part(step - 1, "partitions", title) : nullptr;
      if (before == nullptr) continue;
      if (told != nullptr && told->body->partition() != nullptr &&
          *told->body->partition() == name) {
        check_against_event(*before, *shown, *told, told->node == node_name(truth.leader.leader));
      }
      const bool fell = shown->at("watermark").as_int64() < before->at("watermark").as_int64();
      if (fell) CHECK(caption.find("the high watermark falls") != std::string::npos);
      falls += fell ? 1 : 0;
    }
  }
  return falls;
}

TEST_CASE("every picture of every lesson is the cluster at that step") {
  int falls = 0;
  for (const Lesson& lesson : all_lessons()) {
    const Script script = parse_script(lesson.text, lesson.name);
    std::vector<std::string> variants{""};
    for (const action::Variant& variant : script.variants) variants.push_back(variant.name);
    for (const std::string& variant : variants) {
      INFO(lesson.name, " ", variant);
      falls += check_pictures(configure(script, variant));
    }
  }
  CHECK(falls > 0);
}

TEST_CASE("every picture of a generated script is the cluster at that step") {
  using namespace searching;
  std::vector<Workload> workloads = workloads_for({}, {});
  for (Workload& unsafe : workloads_for(
           {"no-loss"},
           {parse_override("acks=1"), parse_override("unclean.leader.election.enable=true")})) {
    workloads.push_back(std::move(unsafe));
  }
  std::vector<std::string> kinds = default_fault_kinds();
  kinds.emplace_back("power-off");
  int falls = 0;
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    const Workload& workload = workloads[seed % workloads.size()];
    SearchRun run(workload, seed);
    Schedule(run, workload, Random(seed)).play(kinds, 6);
    const std::string text = fmt::format("seed {}\n{}\n", seed, join(run.draft().lines, "\n"));
    INFO(text);
    falls += check_pictures(configure(parse_script(text, "generated")));
  }
  CHECK(falls > 0);
}

TEST_CASE("pictures follow retention and compaction") {
  for (const std::string policy : {"retention.ms=2000", "cleanup.policy=compact"}) {
    INFO(policy);
    check_pictures(configure(parse_script(
        "brokers 2 log.retention.check.interval.ms=1000 log.cleaner.backoff.ms=1000\n"
        "topic t replicas=1,2 segment.ms=1000 " +
            policy +
            "\n"
            "producer p\nsend p t m1..m8 key=k every=600ms\nwait 20s\nsend p t Z key=k",
        "test")));
  }
}

}  // namespace
}  // namespace minikafka
