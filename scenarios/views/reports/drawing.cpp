// Draws the replicas' logs, aligned by offset, in 80 columns.
#include "scenarios/views/reports/narrator.h"
#include "scenarios/views/reports/report.h"

namespace minikafka {
namespace {

constexpr std::size_t most_partitions = 8;
constexpr std::string_view margin = "    ";

// One offset: its number, and then what each replica has there.
using Column = Texts;

std::string role(const Snapshot::Replica& replica, const PartitionState& decided,
                 const Focus& focus) {
  Texts words;
  if (replica.state != NodeState::running) words.push_back(state_word(replica.state));
  if (replica.broker == decided.leader) {
    if (focus.on_replication || decided.replicas.size() > 1) words.emplace_back("leader");
  } else if (replica.thinks_it_leads) {
    words.emplace_back("thinks it leads");
  } else if (focus.basics) {
    words.emplace_back("follower");
  }
  if (!focus.on_replication) return join(words, ", ");
  if (contains(decided.isr, replica.broker)) words.emplace_back("in ISR");
  if (contains(decided.elr, replica.broker)) words.emplace_back("in ELR");
  return words.empty() ? "out of ISR" : join(words, ", ");
}

// "^ text", with the mark in that column. If there is no room after it, the text comes first.
std::string pointer(std::size_t column, const std::string& text) {
  const bool has_room = column + text.size() + 2 <= TextPage::width;
  if (has_room || column <= text.size()) return pad("", column) + "^ " + text;
  return pad("", column - text.size() - 1) + text + " ^";
}

// Where replicas disagree, it is the epochs that tell their records apart.
bool diverges(const Snapshot::Partition& partition) {
  std::map<Offset, LeaderEpoch> epochs;
  for (const ListedRecord& record : flattened(partition.replicas, &Snapshot::Replica::tail)) {
    if (epochs.emplace(record.offset, record.epoch).first->second != record.epoch) return true;
  }
  return false;
}

// A marker is in angle brackets, an aborted record in round ones, and an open one has a question
// mark.
std::string cell_text(const ListedRecord& record) {
  std::string label = shorten_label(printable(record.label), 12);
  if (record.key && !record.tombstone) label = shorten(printable(*record.key), 8) + ":" + label;
  switch (record.status) {
    case TransactionStatus::commit_marker:
    case TransactionStatus::abort_marker: return "<" + label + ">";
    case TransactionStatus::aborted: return "(" + label + ")";
    case TransactionStatus::open: return label + "?";
    default: return label;
  }
}

std::string legend(const Snapshot& snapshot) {
  std::set<TransactionStatus> drawn;
  bool keyed = false;
  for (const Snapshot::Partition& partition : snapshot.partitions) {
    for (const ListedRecord& record : flattened(partition.replicas, &Snapshot::Replica::tail)) {
      drawn.insert(record.status);
      keyed = keyed || record.key;
    }
  }
  Texts keys;
  if (keyed) keys.emplace_back("key:value");
  if (drawn.contains(TransactionStatus::open)) keys.emplace_back("X?: in an open transaction");
  if (drawn.contains(TransactionStatus::aborted)) keys.emplace_back("(X): aborted");
  const bool has_marker = drawn.lower_bound(TransactionStatus::commit_marker) != drawn.end();
  if (has_marker) keys.emplace_back("<...>: a marker");
  return join(keys, "   ");
}

Column column_at(const Snapshot::Partition& partition, Offset offset, bool with_epochs) {
  Column column{std::to_string(offset.value)};
  for (const Snapshot::Replica& replica : partition.replicas) {
    const ListedRecord* record = find_by(replica.tail, &ListedRecord::offset, offset);
    column.push_back(record == nullptr ? "" : cell_text(*record));
    if (record != nullptr && with_epochs) column.back() += fmt::format("@{}", record->epoch);
  }
  return column;
}

std::size_t width_of(const Column& column) {
  return display_width(std::ranges::max(column, {}, display_width));
}

void append(Texts& rows, const Column& column, std::size_t gap) {
  const std::size_t width = width_of(column) + gap;
  for (std::size_t i = 0; i < rows.size(); ++i) rows[i] += pad(column[i], width);
}

// Builds all rows from left to right, a column at a time: the names, the roles, and then the
// offsets, with a bar at the high watermark.
Texts draw(Snapshot::Partition partition, const Focus& focus) {
  if (!focus.on_replication && !focus.basics && partition.decided.leader.known()) {
    std::erase_if(partition.replicas,
                  [&](auto& each) { return each.broker != partition.decided.leader; });
  }
  const bool by_topic = focus.basics && !focus.name_partitions;
  Column names{shorten(by_topic ? partition.name.topic : fmt::format("{}", partition.name), 24)};
  Column roles{"offset:"};
  const Offset end = partition.end();
  for (const Snapshot::Replica& replica : partition.replicas) {
    names.push_back(fmt::format("broker {}", replica.broker));
    roles.push_back(role(replica, partition.decided, focus));
  }
  roles[0] = end > Offset(0) ? std::string(width_of(roles) - 7, ' ') + roles[0] : "(empty)";
  Texts rows(names.size(), std::string(margin));
  append(rows, names, 2);
  append(rows, roles, 2);

  // As many of the last offsets as there is room for, beside the bar and the dots.
  const bool with_epochs = diverges(partition);
  std::vector<Column> columns;
  Offset first = end;
  for (std::size_t used = display_width(rows[0]) + 7; first > Offset(0); first = first - 1) {
    Column column = column_at(partition, first - 1, with_epochs);
    used += width_of(column) + 2;
    if (used > TextPage::width) break;
    columns.insert(columns.begin(), std::move(column));
  }
  if (first > Offset(0)) append(rows, Column(rows.size(), "..."), 1);

  const Offset watermark = partition.high_watermark;
  const bool with_watermark = focus.on_replication || watermark < end;
  Texts footers;
  for (Offset offset = first; offset <= end && end > Offset(0); offset = offset + 1) {
    if (offset == watermark && with_watermark) {
      footers.push_back(pointer(display_width(rows[0]), fmt::format("high watermark {}", offset)));
      append(rows, Column(rows.size(), "|"), 2);
    }
    for (const auto& [group, committed] : partition.committed) {
      if (std::clamp(committed, first, end) != offset) continue;
      const std::string name = shorten(printable(group), 12);
      footers.push_back(pointer(display_width(rows[0]),
                                fmt::format("{}'s committed offset {}", name, committed)));
    }
    if (offset < end) append(rows, columns[offset - first], 2);
  }
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const Offset own_end = partition.replicas[i - 1].end;
    if (first == Offset(0) || own_end > first) continue;
    rows[i] = fmt::format("{}{}{}(has {} in all)", margin, pad(names[i], width_of(names) + 2),
                          pad(roles[i], width_of(roles) + 2), own_end);
  }

  if (!partition.decided.leader.known()) {
    rows.push_back(fmt::format("{}no leader: the partition is offline", margin));
  } else if (watermark.known() && watermark < first) {
    rows.push_back(fmt::format("{}high watermark {}", margin, watermark));
  }
  add_all(rows, footers);
  if (partition.last_stable_offset.known() && partition.last_stable_offset < watermark) {
    rows.push_back(fmt::format("{}last stable offset {}: read_committed consumers stop there",
                               margin, partition.last_stable_offset));
  }
  if (with_epochs) rows.push_back(fmt::format("{}@N: written in leader epoch N", margin));
  for (std::string& row : rows) row.erase(row.find_last_not_of(' ') + 1);
  return rows;
}

}  // namespace

std::string shorten_label(const std::string& label, std::size_t width) {
  const std::size_t end = label.find_last_of("0123456789") + 1;
  const bool number_stays = display_width(label.substr(0, end)) < width;
  if (number_stays || display_width(label) <= width) return shorten(label, width);
  const std::size_t digits = end - (label.find_last_not_of("0123456789", end - 1) + 1);
  const std::size_t kept = std::min(digits, width / 2);
  const std::string number = label.substr(end - kept, kept) + (end < label.size() ? "~" : "");
  return shorten(label, width - number.size()) + number;
}

Texts draw(const Snapshot& snapshot, const Focus& focus) {
  Texts lines;
  const std::size_t count = snapshot.partitions.size();
  for (std::size_t i = 0; i < std::min(count, most_partitions); ++i) {
    if (i > 0 && focus.on_replication) lines.emplace_back();
    add_all(lines, draw(snapshot.partitions[i], focus));
  }
  if (count > most_partitions) {
    lines.push_back(fmt::format("{}(and {} more)", margin, count - most_partitions));
  }
  if (!legend(snapshot).empty()) lines.push_back(std::string(margin) + legend(snapshot));
  Texts trouble = transformed(snapshot.links, &LinkFault::text);
  const NodeState controller = snapshot.servers.at(controller_name);
  if (controller != NodeState::running) {
    trouble.push_back("the controller is " + state_word(controller));
  }
  if (trouble.empty()) return lines;
  const std::string faults = "faults: " + printable(join(trouble, "; "));
  for (const std::string& line : wrap(faults, TextPage::width - margin.size())) {
    lines.push_back(std::string(margin) + line);
  }
  return lines;
}

}  // namespace minikafka
