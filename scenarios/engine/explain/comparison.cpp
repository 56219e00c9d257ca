#include "scenarios/engine/explain/comparison.h"

#include "broker/controller/controller_events.h"
#include "broker/replication/partition_events.h"
#include "client/producer/producer_events.h"
#include "common/base/format.h"
#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/narration/editor.h"
#include "scenarios/engine/narration/report.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

constexpr std::size_t most_combinations = 64;

std::vector<std::vector<Override>> combinations(const std::vector<Variation>& variations) {
  std::vector<std::vector<Override>> all{{}};
  for (const Variation& variation : variations) {
    if (all.size() * variation.size() > most_combinations) {
      throw InputError(fmt::format("this is past the limit of {} combinations", most_combinations));
    }
    for (const std::vector<Override>& earlier : std::exchange(all, {})) {
      for (const Override& value : variation) {
        if (!earlier.empty() && std::ranges::any_of(earlier, [&](const Override& other) {
              return other.who == value.who && other.key == value.key;
            })) {
          throw InputError(value.key + " is varied twice; list its values once, with commas");
        }
        all.push_back(earlier);
        all.back().push_back(value);
      }
    }
  }
  return all;
}

std::vector<std::optional<Duration>> waits_in(const Run& run) {
  std::map<RecordName, Duration> sent;
  std::map<RecordName, Duration> answered;
  const LogMemory no_logs;
  for (const Entry& entry : run.story) {
    const Event* event = entry.as<Event>();
    if (event == nullptr) continue;
    const auto note = [&](std::map<RecordName, Duration>& times, const auto* what) {
      if (what == nullptr) return;
      for (std::string& label : no_logs.records_in(*event)) {
        times.try_emplace({what->partition.topic, std::move(label)}, entry.time);
      }
    };
    note(sent, event->as<RecordQueued>());
    note(answered, event->as<BatchAcked>());
    note(answered, event->as<BatchFailed>());
  }
  std::vector<std::optional<Duration>> waits;
  for (const RecordVerdict& record : run.verdict.records) {
    const RecordName key{record.topic, record.label};
    waits.push_back(answered.contains(key) ? std::optional(answered[key] - sent[key])
                                           : std::nullopt);
  }
  return waits;
}

bool fare_alike(const RecordVerdict& one, const RecordVerdict& other) {
  return one.fate == other.fate && one.reordered == other.reordered && one.reads == other.reads &&
         one.torn == other.torn &&
         std::ranges::equal(one.outputs, other.outputs, {}, &Arrivals::times, &Arrivals::times) &&
         std::ranges::equal(one.sends, other.sends, {}, &SendOutcome::told, &SendOutcome::told);
}

// One that is a surprise in some run comes before the rest.
std::string first_to_differ(const std::vector<Trial>& trials, const Trial& baseline) {
  std::string first;
  for (const RecordVerdict& record : baseline.run.verdict.records) {
    for (const Trial& trial : trials) {
      const RecordVerdict* other = trial.record({record.topic, record.label});
      if (other == nullptr || fare_alike(record, *other)) continue;
      if (is_surprise(record) || is_surprise(*other)) return record.label;
      if (first.empty()) first = record.label;
    }
  }
  return first;
}

// A step, and what of it counts when two are compared. A send is the same deed with a sequence
// number or without, and an append under any acks: it is what follows that differs.
struct Deed {
  Step step;
  std::string gist;
};

std::vector<Deed> deeds_from(const std::string& label, const Run& run) {
  const LogMemory no_logs;
  std::vector<Deed> deeds;
  bool begun = label.empty();
  std::size_t place = 0;
  for (; !begun && place < run.story.size(); ++place) {
    const Event* event = run.story[place].as<Event>();
    const auto* queued = event != nullptr ? event->as<RecordQueued>() : nullptr;
    begun = queued != nullptr && queued->value == label;
  }
  for (Step& step : tell(run)) {
    if (step.kind != Step::Kind::deed || (begun && step.entry < place)) continue;
    const Event* event = run.story[step.first_entry].as<Event>();
    // Brokers that start together come in by chance.
    if (event != nullptr && event->is<BrokerUnfenced, BrokerRegistered>()) continue;
    std::string gist = step.who + " " + step.text;
    if (event != nullptr && event->is<BatchSent, Appended>()) {
      gist = step.who + " " + join(no_logs.records_in(*event), " ");
    }
    deeds.push_back({std::move(step), std::move(gist)});
  }
  return deeds;
}

void find_partings(Contrast& contrast) {
  const Trial* baseline = contrast.baseline();
  if (baseline == nullptr) return;
  contrast.first_to_differ = first_to_differ(contrast.trials, *baseline);
  const std::vector<Deed> theirs = deeds_from(contrast.first_to_differ, baseline->run);
  for (Trial& trial : contrast.trials) {
    if (!trial.refusal.empty()) continue;
    const std::vector<Deed> ours = deeds_from(contrast.first_to_differ, trial.run);
    const auto [their, our] = std::ranges::mismatch(theirs, ours, {}, &Deed::gist, &Deed::gist);
    if (their == theirs.end() && our == ours.end()) continue;
    trial.parting.emplace();
    if (their != theirs.end()) trial.parting->theirs = their->step;
    if (our != ours.end()) trial.parting->ours = our->step;
  }
}

}  // namespace

Variation parse_variation(std::string_view text) {
  const Override all = parse_override(text);
  Variation variation;
  for (const std::string& value : split(all.value, ',')) {
    variation.push_back({all.who, all.key, value});
  }
  if (variation.empty()) throw InputError(fmt::format("write {0}=V1,V2 to vary {0}", all.key));
  return variation;
}

const RecordVerdict* Trial::record(const RecordName& sought) const {
  const auto found = places.find(sought);
  return found != places.end() ? &run.verdict.records[found->second] : nullptr;
}

const Trial* Contrast::baseline() const {
  const auto first = std::ranges::find(trials, "", &Trial::refusal);
  return first != trials.end() ? &*first : nullptr;
}

bool Contrast::passed() const {
  return std::ranges::all_of(trials, [](const Trial& trial) { return trial.run.passed(); });
}

Contrast compare(const Script& script, const std::vector<Variation>& variations,
                 const std::string& variant, const std::vector<Override>& fixed) {
  Contrast contrast{fixed};
  // Every trial is set up before any runs, so that a mistake is reported at once.
  const auto add = [&](Trial trial, const std::string& chosen, std::vector<Override> varied) {
    varied.insert(varied.begin(), fixed.begin(), fixed.end());
    try {
      trial.run.script = configure(script, chosen, varied);
    } catch (const ForbiddenSettings& forbidden) {
      trial.refusal = forbidden.what();
    }
    contrast.trials.push_back(std::move(trial));
  };
  if (!variations.empty()) {
    for (const auto& varied : combinations(variations)) {
      add({overrides_text(varied), varied}, variant, varied);
    }
  } else if (script.variants.empty()) {
    throw InputError(script.name + " has no variants; try --vary KEY=V1,V2");
  } else {
    (void)configure(script, variant);  // Refuses a name that is no variant's.
    add({"as written"}, "", {});
    for (const auto& [name, overrides] : script.variants) {
      if (variant.empty() || name == variant) add({name, overrides}, name, {});
    }
  }
  for (Trial& trial : contrast.trials) {
    if (!trial.refusal.empty()) continue;
    trial.run = simulate(trial.run.script, Story::Detail::everything);
    trial.waits = waits_in(trial.run);
    for (const RecordVerdict& record : trial.run.verdict.records) {
      trial.places.emplace(RecordName{record.topic, record.label}, trial.places.size());
    }
  }
  find_partings(contrast);
  return contrast;
}

}  // namespace minikafka
