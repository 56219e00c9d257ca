#include "scenarios/views/explain/comparison.h"

#include "broker/controller/controller_events.h"
#include "broker/partition/partition_events.h"
#include "scenarios/engine/runner/runner.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/views/explain/experiments.h"
#include "scenarios/views/story/step_builder.h"

namespace minikafka {
namespace {

constexpr std::size_t most_combinations = 64;

std::vector<Overrides> combinations(const std::vector<Variation>& variations) {
  std::vector<Overrides> all{{}};
  for (const Variation& variation : variations) {
    refuse_if(all.size() * variation.size() > most_combinations,
              "this is past the limit of {} combinations", most_combinations);
    for (const Overrides& earlier : std::exchange(all, {})) {
      for (const Override& value : variation) {
        const auto is_same = [&](const Override& other) {
          return other.who == value.who && other.key == value.key;
        };
        refuse_if(std::ranges::any_of(earlier, is_same),
                  value.key + " is varied twice; list its values once, with commas");
        all.push_back(earlier);
        all.back().push_back(value);
      }
    }
  }
  return all;
}

// One that is a surprise in some run comes before the rest.
std::string first_to_differ(const std::vector<ComparedRun>& runs, const ComparedRun& baseline) {
  std::string first;
  for (const RecordVerdict& record : baseline.run.verdict.records) {
    for (const ComparedRun& compared : runs) {
      const RecordVerdict* other = compared.record({record.topic, record.label});
      if (other == nullptr) continue;
      if (fares_the_same(record, *other) && record.reads == other->reads) continue;
      if (record.went_wrong() || other->went_wrong()) return record.label;
      if (first.empty()) first = record.label;
    }
  }
  return first;
}

std::string words_of(const Step& step) { return step.who + " " + step.text; }

// What counts first when two steps are compared. A send has the same key with a sequence number or
// without, and an append under any acks: what follows from them says more.
std::string key_of(const Step& step) {
  return step.is<BatchSent, Appended>() ? step.who + " " + join(step.records, " ") : words_of(step);
}

std::vector<Step> steps_from(const std::string& label, const Run& run) {
  const auto sending = std::ranges::find_if(run.story, [&](const Entry& entry) {
    const Event* event = entry.as<Event>();
    return event != nullptr && event->is<RecordQueued>() && event->body->records()[0] == label;
  });
  const std::size_t first = sending == run.story.end() ? 0 : sending - run.story.begin() + 1;
  return filtered(steps_of(run), [&](const Step& step) {
    // Brokers that start together come in by chance.
    const bool by_chance = step.is<BrokerUnfenced, BrokerRegistered>();
    return step.kind == Step::Kind::event && step.entry >= first && !by_chance;
  });
}

// Compares each run's steps with the first run's, one by one, until two differ. Where no keys do,
// any word counts, so that runs are called alike only if a reader would find them so.
void find_differences(RunComparison& comparison) {
  const ComparedRun* baseline = comparison.baseline();
  if (baseline == nullptr) return;
  comparison.first_to_differ = first_to_differ(comparison.runs, *baseline);
  const std::vector<Step> theirs = steps_from(comparison.first_to_differ, baseline->run);
  for (ComparedRun& compared : comparison.runs) {
    if (!compared.refusal.empty()) continue;
    const std::vector<Step> ours = steps_from(comparison.first_to_differ, compared.run);
    const auto part = std::ranges::equal(theirs, ours, {}, key_of, key_of) ? words_of : key_of;
    const auto [their, our] = std::ranges::mismatch(theirs, ours, {}, part, part);
    if (their != theirs.end()) compared.in_first_run = *their;
    if (our != ours.end()) compared.in_this_run = *our;
  }
}

// `varied` is what any one run has from --vary. It is set last.
Texts conditions_of(const Script& script, const std::string& variant, const Overrides& fixed,
                    const Overrides& varied) {
  Texts conditions;
  const auto known = std::ranges::find(script.variants, variant, &action::Variant::name);
  if (!varied.empty() && known != script.variants.end()) {
    const std::string rest =
        overrides_text(not_replaced(not_replaced(known->overrides, fixed), varied));
    conditions.push_back("Every run is of the variant " + variant +
                         (rest.empty() ? "" : ": " + rest));
  }
  Texts applied;
  for (const Override& one : fixed) {
    std::string text = one.text();
    if (not_replaced({one}, varied).empty()) {
      conditions.push_back("Not applied, since --vary sets it too: " + text);
      continue;
    }
    for (const Override& other : varied) {
      if (one.who.empty() && other.key == one.key) text += " (not for " + other.who + ")";
    }
    applied.push_back(text);
  }
  if (!applied.empty()) conditions.push_back("Set in every run: " + join(applied, " "));
  return conditions;
}

}  // namespace

Variation parse_variation(std::string_view text) {
  const Override all = parse_override(text);
  Variation variation;
  for (const std::string& value : split(all.value, ',')) {
    variation.push_back({all.who, all.key, value});
  }
  refuse_if(variation.empty(), "write {0}=V1,V2 to vary {0}", all.key);
  return variation;
}

RunComparison compare(const Script& script, const std::vector<Variation>& variations,
                      const std::string& variant, const Overrides& fixed) {
  RunComparison comparison{conditions_of(script, variant, fixed, combinations(variations).front())};
  // Every run is set up before any runs, so that a mistake is reported at once.
  const auto add = [&](ComparedRun compared, const std::string& chosen, Overrides varied) {
    varied.insert(varied.begin(), fixed.begin(), fixed.end());
    try {
      compared.run.script = configure(script, chosen, varied);
    } catch (const ForbiddenSettings& forbidden) {
      compared.refusal = forbidden.what();
    }
    comparison.runs.push_back(std::move(compared));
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
      if (variant.empty() || name == variant) add({name, not_replaced(overrides, fixed)}, name, {});
    }
  }
  for (std::size_t played = 0; ComparedRun & compared : comparison.runs) {
    if (!compared.refusal.empty()) continue;
    compared.number = played++;
    compared.run = simulate(compared.run.script, Story::Detail::everything);
    for (const RecordVerdict& record : compared.run.verdict.records) {
      compared.places.emplace(RecordName{record.topic, record.label}, compared.places.size());
    }
  }
  find_differences(comparison);
  return comparison;
}

}  // namespace minikafka
