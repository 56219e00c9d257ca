// Prints runs side by side, as many in one table as 80 columns hold.
#include "common/base/format.h"
#include "common/base/text.h"
#include "common/records/summary.h"
#include "scenarios/engine/explain/comparison.h"
#include "scenarios/engine/narration/narrator.h"
#include "scenarios/engine/script/configure.h"

namespace minikafka {
namespace {

// The records that share a row: one, or under load all that fared alike in every run.
struct Cohort {
  std::string topic;
  Labels labels;
};

using Cells = std::vector<std::string>;

std::string told_cell(const RecordVerdict& record) {
  Cells words;
  for (const SendOutcome& send : record.sends) words.emplace_back(told_word(send.told));
  return join(words, ", ");
}

std::string fate_cell(const RecordVerdict& record) {
  const std::int64_t copies = record.copies - record.aborted_copies;
  std::string cell =
      fmt::format("{}{}{}{}", fate_word(record.fate), copies > 1 ? fmt::format(" x{}", copies) : "",
                  record.reordered ? ", reordered" : "", record.torn ? ", torn" : "");
  for (const Arrivals& output : record.outputs) {
    cell += fmt::format(", {} {}", output.is_service ? "charged" : "output",
                        output.known ? fmt::format("x{}", output.times) : "unknown");
    cell += output.skipped ? " (skipped)" : output.repeated ? " (repeated)" : "";
  }
  return cell;
}

std::string wait_cell(const Trial& trial, const Cohort& cohort) {
  std::optional<Duration> longest;
  for (const std::string& label : cohort.labels) {
    longest = std::max(longest, trial.waits[trial.places.at({cohort.topic, label})]);
  }
  if (!longest) return "";
  const std::string time = *longest < 1s ? fmt::format("{} ms", to_millis(*longest))
                                         : fmt::format("{:.1f} s", to_millis(*longest) / 1000.0);
  return (cohort.labels.size() > 1 ? ", <= " : ", ") + time;
}

std::vector<Cohort> cohorts_of(const Contrast& contrast) {
  constexpr std::size_t most_cohorts = 40;
  const auto sent = [](const Trial& trial) { return trial.run.verdict.records.size(); };
  const Trial& fullest = *std::ranges::max_element(contrast.trials, {}, sent);
  std::vector<Cohort> cohorts;
  std::map<Cells, std::size_t> by_likeness;
  for (const RecordVerdict& own : fullest.run.verdict.records) {
    Cells likeness{own.topic, sent(fullest) > most_records_told ? "" : own.label};
    for (const Trial& trial : contrast.trials) {
      const RecordVerdict* record = trial.record({own.topic, own.label});
      likeness.push_back(record != nullptr ? told_cell(*record) + fate_cell(*record) : "");
    }
    const std::size_t row = by_likeness.try_emplace(likeness, cohorts.size()).first->second;
    if (row == cohorts.size()) cohorts.push_back({own.topic});
    cohorts[row].labels.push_back(own.label);
  }
  cohorts.resize(std::min(cohorts.size(), most_cohorts));
  return cohorts;
}

// Each column has the same rows: its heading, two for each cohort, and one for each log.
class Table {
 public:
  explicit Table(const Contrast& contrast) : cohorts_(cohorts_of(contrast)) {
    const Trial& first = contrast.trials.front();
    for (const Override& varied : first.overrides) {
      varied_.push_back(varied.who.empty() ? varied.key : varied.who + ":" + varied.key);
    }
    for (const Trial& trial : contrast.trials) {
      for (const auto& [partition, log] : trial.run.verdict.logs) partitions_.insert(partition);
    }
  }

  [[nodiscard]] std::size_t heading_rows() const {
    return std::max<std::size_t>(varied_.size(), 1);
  }

  [[nodiscard]] Cells stub() const {
    Cells cells = varied_;
    cells.resize(heading_rows());
    const bool one_topic = std::ranges::all_of(
        cohorts_, [&](const Cohort& cohort) { return cohort.topic == cohorts_.front().topic; });
    for (const Cohort& cohort : cohorts_) {
      const std::string topic = one_topic ? "" : " in " + cohort.topic;
      const std::string name = shorten(name_values(cohort.labels) + topic, 24);
      cells.insert(cells.end(), {name + "  told, after", pad("", display_width(name)) + "  fate"});
    }
    for (const TopicPartition& name : partitions_) {
      cells.push_back(shorten(fmt::format("log {}", name), 30));
    }
    return cells;
  }

  [[nodiscard]] Cells column(const Trial& trial) const {
    Cells cells;
    for (const Override& varied : trial.overrides) cells.push_back(varied.value);
    if (varied_.empty()) cells = {trial.name};
    if (!trial.refusal.empty()) cells.emplace_back("refused");
    for (const Cohort& cohort : trial.refusal.empty() ? cohorts_ : std::vector<Cohort>()) {
      const RecordVerdict* record = trial.record({cohort.topic, cohort.labels.back()});
      cells.push_back(record != nullptr ? told_cell(*record) + wait_cell(trial, cohort)
                                        : "not sent");
      cells.push_back(record != nullptr ? fate_cell(*record) : "");
    }
    for (const auto& [partition, log] : trial.run.verdict.logs) {
      cells.push_back(!log ? "no leader" : log->empty() ? "empty" : shorten(name_values(*log), 30));
    }
    cells.resize(std::max(cells.size(), stub().size()));
    return cells;
  }

 private:
  std::vector<Cohort> cohorts_;
  std::set<TopicPartition> partitions_;
  Cells varied_;  // The settings that head the columns. None if variants do.
};

void print_columns(const Contrast& contrast, TextPage& page) {
  const Table table(contrast);
  Cells rows;
  const auto width_of = [](const Cells& cells) {
    return std::min<std::size_t>(display_width(std::ranges::max(cells, {}, display_width)), 44);
  };
  const auto append = [&](const Cells& cells) {
    const std::size_t width = width_of(cells);
    rows.resize(std::max(rows.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      rows[i] += "  " + pad(shorten(printable(cells[i]), width), width);
    }
  };
  const auto print = [&] {
    page.gap();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      page.line(rows[i].erase(rows[i].find_last_not_of(' ') + 1),
                i < table.heading_rows() ? TextPage::Style::strong : TextPage::Style::plain);
    }
    rows.clear();
  };
  for (const Trial& trial : contrast.trials) {
    const Cells cells = table.column(trial);
    if (!rows.empty() && display_width(rows[0]) + 2 + width_of(cells) > TextPage::width) print();
    if (rows.empty()) append(table.stub());
    append(cells);
  }
  print();
}

// Runs that part from the first in the same way are told together.
void print_partings(const Contrast& contrast, TextPage& page) {
  const auto words = [](const std::optional<Step>& step) {
    return step ? step->who + step->text : "";
  };
  const auto print = [&](const Cells& names, const std::optional<Step>& step) {
    for (const std::string& name : names) page.paragraph("  ", name + ":", TextPage::Style::faint);
    step ? print_step(*step, page) : page.line("          nothing more happens");
  };
  Cells alike;
  std::vector<const Trial*> parted;
  for (const Trial& trial : contrast.trials) {
    if (trial.parting) parted.push_back(&trial);
    if (!trial.parting && trial.refusal.empty()) alike.push_back(trial.name);
  }
  if (alike.size() + parted.size() < 2) return;
  const std::string& label = contrast.first_to_differ;
  page.gap();
  page.paragraph("",
                 parted.empty()  ? "All runs take the same steps."
                 : label.empty() ? "Where the runs first part"
                                 : "Where the runs first part, once " + label + " is sent",
                 TextPage::Style::strong);
  std::optional<std::size_t> fork;
  while (!parted.empty()) {
    const Trial::Parting& parting = *parted.front()->parting;
    const std::size_t here = parting.theirs ? parting.theirs->entry : SIZE_MAX;
    Cells names;
    std::erase_if(parted, [&](const Trial* trial) {
      const bool same = words(trial->parting->theirs) == words(parting.theirs) &&
                        words(trial->parting->ours) == words(parting.ours);
      if (same) names.push_back(trial->name);
      return same;
    });
    if (std::exchange(fork, here) != here) {
      page.gap();
      print({contrast.baseline()->name}, parting.theirs);
    }
    print(names, parting.ours);
  }
  if (fork && alike.size() > 1) {
    page.gap();
    page.paragraph("  ", "Never part: " + join(alike, "; "));
  }
}

}  // namespace

std::vector<Cells> contrast_columns(const Contrast& contrast) {
  const Table table(contrast);
  std::vector<Cells> columns{table.stub()};
  for (const Trial& trial : contrast.trials) columns.push_back(table.column(trial));
  for (Cells& cells : columns) {
    cells.erase(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(table.heading_rows()));
  }
  return columns;
}

void print_contrast(const Contrast& contrast, TextPage& page) {
  if (!contrast.fixed.empty()) {
    page.paragraph("  ", "Set last, in every run: " + overrides_text(contrast.fixed));
  }
  for (const Trial& trial : contrast.trials) {
    const std::string settings = overrides_text(trial.overrides);
    if (!settings.empty() && settings != trial.name) {
      page.paragraph("  ", trial.name + ": " + settings);
    }
  }
  print_columns(contrast, page);
  print_partings(contrast, page);
  page.gap();
  for (const Trial& trial : contrast.trials) {
    if (!trial.refusal.empty()) page.paragraph("Refused: ", trial.name + ": " + trial.refusal);
    for (const std::string& remark : trial.run.remarks) {
      page.paragraph("Warning: ", trial.name + ": " + remark, TextPage::Style::bad);
    }
    for (const Check& check : trial.run.checks) {
      if (check.held) continue;
      page.paragraph(
          "FAILED ",
          fmt::format("{}, line {}: {}: {}", trial.name, check.line, check.text, check.found),
          TextPage::Style::bad);
    }
  }
  const auto skips = [](const Trial& trial) { return trial.run.script.skipped_expectations > 0; };
  if (std::ranges::any_of(contrast.trials, skips)) {
    page.line("Expectations are skipped: the script's own settings were changed.");
  }
}

}  // namespace minikafka
