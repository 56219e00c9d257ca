// Which moments matter is known only once a run has been told. But a seed gives the same run
// twice, so a second one can stop at just those moments and look.
#include "scenarios/engine/narration/film.h"

#include "scenarios/engine/narration/editor.h"
#include "scenarios/engine/runner/runner.h"

namespace minikafka {
namespace {

class Camera final : public StoryListener {
 public:
  Camera(const Script& script, std::vector<Scene>& scenes)
      : script_(script), scenes_(scenes), stage_(make_simulated_stage(script.seed, &story_)) {}

  Run roll() { return run_script(script_, *stage_, story_); }

  void hear(const Entry& entry) override {
    // An event comes from the middle of a node's work, which is no time to look.
    if (entry.as<Event>() == nullptr) shoot();
    ++heard_;
  }
  void time_passes(Duration /*now*/) override { shoot(); }

 private:
  void shoot() {
    for (; next_ < scenes_.size() && scenes_[next_].step.entry < heard_; ++next_) {
      scenes_[next_].cluster = observer_.snapshot();
    }
  }

  const Script& script_;
  std::vector<Scene>& scenes_;
  std::size_t next_ = 0;
  std::size_t heard_ = 0;
  Story story_{Story::Detail::everything, this};
  std::unique_ptr<Stage> stage_;
  Observer observer_{*stage_};
};

}  // namespace

Film film(const Script& script) {
  Film film;
  film.run = Camera(script, film.scenes).roll();
  for (Step& step : tell(film.run)) film.scenes.push_back({std::move(step)});
  Camera(script, film.scenes).roll();
  return film;
}

}  // namespace minikafka
