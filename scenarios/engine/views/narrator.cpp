#include "scenarios/engine/views/narrator.h"

#include <fmt/format.h>

#include "common/base/text.h"
#include "scenarios/engine/script/configure.h"
#include "scenarios/engine/views/drawing.h"

namespace minikafka {
namespace {

using Style = TextPage::Style;

constexpr std::size_t who_width = 11;

int partition_count(const Script& script) {
  int count = 0;
  for (const Line& line : script.lines) {
    if (const auto* topic = line.as<action::CreateTopic>()) count += topic->partitions;
  }
  return count;
}

std::string changed_settings(const Script& script) {
  std::vector<std::string> parts;
  for (const action::Variant& variant : script.variants) {
    if (variant.name != script.variant) continue;
    parts.push_back(fmt::format("Variant {}: {}.", variant.name, overrides_text(variant.overrides)));
  }
  if (!script.overrides.empty()) parts.push_back("With " + overrides_text(script.overrides) + ".");
  return join(parts, " ");
}

}  // namespace

Narrator::Narrator(TextPage& page, const Script& script)
    : page_(page),
      editor_(partition_count(script) > 1),
      title_(script.title),
      settings_(changed_settings(script)) {}

void Narrator::hear(const Entry& entry) {
  if (!title_.empty() || !settings_.empty()) {
    page_.paragraph("", std::exchange(title_, ""), Style::strong);
    page_.paragraph("", std::exchange(settings_, ""));
    page_.gap();
  }
  const Line* line = entry.as<Line>();
  if (const auto* snapshot = entry.as<Snapshot>()) {
    print(*snapshot);
  } else if (const auto* remark = entry.as<Remark>()) {
    aside("Warning: ", remark->text, Style::bad);
  } else if (const auto* check = entry.as<Check>()) {
    if (!check->held) aside("FAILED: ", check->text + ": " + check->found, Style::bad);
  } else if (line != nullptr && line->is_setup() && entry.during_setup) {
    flush();
    const Step step = introduction(*line);
    page_.paragraph(pad("    " + step.who, 14), step.text);
  } else if (const auto* say = line != nullptr ? line->as<action::Say>() : nullptr) {
    aside("", say->text, Style::strong);
  } else if (const auto* note = line != nullptr ? line->as<action::Note>() : nullptr) {
    aside("=> ", note->text, Style::strong);
  } else if (const auto* ask = line != nullptr ? line->as<action::Ask>() : nullptr) {
    aside("Predict: ", ask->text, Style::question);
  } else {
    editor_.hear(entry);
  }
}

void Narrator::print(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    last_drawing_.clear();
    if (!std::exchange(timed_, true)) {
      page_.gap();
      page_.line("seconds   who         what and why  (! marks what the script breaks or mends)",
                 Style::faint);
    }
    const std::int64_t millis = to_millis(step.time);
    const std::string time = fmt::format("{}.{:03}", millis / 1000, millis % 1000);
    const std::string who = printable(step.who);
    const bool fits = display_width(who) <= who_width;
    const std::string margin =
        fmt::format("{:>7} {} {} ", time, step.fault ? '!' : ' ', pad(fits ? who : "", who_width));
    const Style style = step.fault ? Style::bad : Style::plain;
    if (fits) {
      page_.paragraph(margin, step.text, style);
    } else {
      page_.paragraph(margin.substr(0, margin.size() - who_width - 1), who + " " + step.text, style);
    }
    for (const std::string& fields : step.detail) {
      const std::size_t depth = std::min(fields.find_first_not_of(' '), fields.size());
      page_.paragraph(std::string(12 + depth, ' '), trim(fields), Style::faint);
    }
  }
}

void Narrator::print(const Snapshot& snapshot) {
  flush();
  std::vector<std::string> drawing = draw(snapshot);
  if (drawing == last_drawing_) return;
  page_.gap();
  for (const std::string& line : drawing) page_.line(line);
  page_.gap();
  last_drawing_ = std::move(drawing);
}

void Narrator::aside(std::string_view margin, std::string_view text, Style style) {
  flush();
  page_.gap();
  page_.paragraph(margin, text, style);
  page_.gap();
}

}  // namespace minikafka
