#include "scenarios/engine/explore/shrink.h"

#include "common/base/result.h"
#include "common/base/text.h"
#include "scenarios/engine/explore/edits.h"

namespace minikafka::searching {
namespace {

class Shrinker {
 public:
  Shrinker(Finding finding, const Workload& workload)
      : best_(std::move(finding)), workload_(workload) {}

  Finding run() {
    // The cheap edits that remove most go first. The last is tried only when the rest are stuck.
    while (cut_lines() || sweep(whole_script_edits) || sweep(line_edits) || sweep(bold_edits)) {
    }
    return replay(with_plain_labels(best_.draft)).value_or(best_);
  }

 private:
  // Nothing unless the draft breaks the same promise, for the same known reason if there is one.
  [[nodiscard]] std::optional<Finding> replay(const Draft& draft) const {
    Trial trial(workload_, draft.seed);
    try {
      for (const std::string& line : draft.lines) trial.play(line);
      trial.conclude();
      if (!best_.recovery.empty()) trial.demand_progress();
    } catch (const InputError&) {
      return {};
    }
    const std::optional<Finding>& found = trial.finding();
    if (!found || found->breach.name != best_.breach.name || found->known != best_.known) return {};
    if (found->is_bug && found->breach.evidence.empty() != best_.breach.evidence.empty()) return {};
    return found;
  }

  bool attempt(const Draft& draft) {
    const bool starts_cluster = !draft.lines.empty() && draft.lines[0].starts_with("brokers");
    if (!starts_cluster || !tried_.emplace(draft.seed, draft.lines).second) return false;
    std::optional<Finding> found = replay(draft);
    if (!found || complexity(found->draft) >= complexity(best_.draft)) return false;
    best_ = std::move(*found);
    return true;
  }

  // Long stretches first, and from the end: nothing depends on a script's last lines.
  bool cut_lines() {
    bool improved = false;
    for (std::size_t length = best_.draft.lines.size() / 2; length > 0; length /= 2) {
      for (std::size_t end = best_.draft.lines.size(); end > length; end -= length) {
        Draft draft = best_.draft;
        if (end > draft.lines.size()) continue;
        draft.lines.erase(draft.lines.begin() + (end - length), draft.lines.begin() + end);
        improved = attempt(draft) || improved;
      }
    }
    return improved;
  }

  bool sweep(std::vector<Draft> (*edits)(const Draft&)) {
    bool improved = false;
    std::vector<Draft> drafts = edits(best_.draft);
    for (std::size_t i = 0; i < drafts.size(); ++i) {
      while (i < drafts.size() && attempt(drafts[i])) {
        improved = true;
        drafts = edits(best_.draft);
      }
    }
    return improved;
  }

  Finding best_;
  const Workload& workload_;
  std::set<std::pair<std::uint64_t, std::vector<std::string>>> tried_;
};

}  // namespace

Finding shrink(Finding finding, const Workload& workload) {
  return Shrinker(std::move(finding), workload).run();
}

}  // namespace minikafka::searching
