#include "scenarios/engine/runner/story.h"

namespace minikafka {

void Story::record(Event event) {
  if (clock_ == nullptr || detail_ == Detail::outcome) return;
  event.time = clock_->now();
  add(std::move(event));
}

void Story::end_setup() {
  if (!start_) start_ = clock_->now();
}

void Story::add(decltype(Entry::what) what) {
  entries_.push_back({now(), !start_, std::move(what)});
  if (listener_ != nullptr) listener_->hear(entries_.back());
}

void Story::time_passes() {
  if (listener_ != nullptr) listener_->time_passes(now());
}

}  // namespace minikafka
