// `find`: lists the records of a log, or those that have gone wrong, a screenful at a time.
//
// A list that is not at its end gives the line that goes on with it. So nothing is remembered
// between two lines, and the page needs no more than the prompt does.
#include <cstring>

#include "broker/log/log_store.h"
#include "scenarios/commands/live/live_fates.h"

namespace minikafka::page {
namespace {

constexpr std::size_t most_rows = 40;

struct Search {
  std::vector<TopicPartition> partitions;
  std::string subject;  // A topic or a partition, as it was typed.
  const AnomalyType* anomaly = nullptr;
  std::int32_t from_partition = 0;
  std::optional<std::int64_t> from;  // An offset; or with an anomaly, how many rows to pass over.
  std::string text;

  [[nodiscard]] bool matches(NullableBytes key, NullableBytes value) const {
    const auto has_text = [&](BytesView bytes) {
      return ::memmem(bytes.data(), bytes.size(), text.data(), text.size()) != nullptr;
    };
    return text.empty() || (value && has_text(*value)) || (key && has_text(*key));
  }
  void offer(std::string_view margin, const std::string& words, ReportWriter& out) const {
    out.line(fmt::format("{}: find {} {}{}{}", margin, subject, words, text.empty() ? "" : " with ",
                         text));
  }
};

// The text is the rest of the line as it stands, since JSON is full of quotes.
Search read_search(std::string_view line, Observer& observer) {
  const std::size_t with = std::min(line.find(" with "), line.size());
  Words words(line.substr(0, with));
  Search search{take_partitions(words, observer)};
  search.subject = words.all()[0].text;
  for (const AnomalyType& type : anomaly_types()) {
    if (type.evidence < Evidence::readers && words.skip(type.word)) search.anomaly = &type;
  }
  if (words.skip("from")) {
    const std::string place = words.take("an offset").text;
    const std::size_t slash = place.find('/');
    if (slash != std::string::npos) {
      search.from_partition = to_number("a partition", place.substr(0, slash), 0, INT32_MAX);
    }
    search.from = to_number("an offset", place.substr(slash + 1), 0, INT64_MAX / 2);
  }
  words.finish();
  search.text = line.substr(std::min(with + 6, line.size()));
  if (search.text.size() > 1 && search.text[0] == '"' &&
      search.text.find('"', 1) == search.text.size() - 1) {
    search.text = search.text.substr(1, search.text.size() - 2);  // As `ctl` writes several words.
  }
  return search;
}

Table::Row record_row(const std::string& words, const Trace::Name& name,
                      const RecordVerdict* entry) {
  const std::string fate = entry != nullptr ? enum_word(entry->fate) + entry->besides_fate() : "-";
  const bool wrong = entry != nullptr && entry->went_wrong();
  return {{words, shorten(printable(name.key.value_or("")), 24),
           shorten(printable(name.label), 120), fate},
          wrong ? Style::bad : Style::plain};
}

void print_rows(std::vector<Table::Row> rows, ReportWriter& out) {
  const std::vector<Table::Cell> head{"show", "key", "value", "fate"};
  if (!rows.empty()) out.table({.head = {{head, Style::faint}}, .body = std::move(rows)});
}

// Returns how many it has listed.
std::size_t list_wrong(const Search& search, const AnomalyType& type, const LiveFates& fates,
                       ReportWriter& out) {
  const auto wanted = [&](const RecordVerdict& entry) {
    const bool is_here = search.partitions.size() > 1 ||
                         any_has(entry.sends, &SendOutcome::partition, search.partitions[0].index);
    return is_here && entry.has(type.kind);
  };
  const std::int64_t from = search.from.value_or(0);
  std::vector<Table::Row> rows;
  std::int64_t found = 0;
  const auto [named, count] = fates.named(wanted);
  for (const LiveFates::Record& record : named) {
    const Trace::Name& name = *record.name();
    if (search.matches(name.key, name.label) && found++ >= from && rows.size() < most_rows) {
      rows.push_back(record_row(record.words(), name, record.entry));
    }
  }
  const std::int64_t next = from + std::ssize(rows);
  print_rows(rows, out);
  if (next < found) search.offer("More", fmt::format("{} from {}", type.word, next), out);
  if (const std::int64_t others = count - std::ssize(named); others > 0 && next >= found) {
    out.paragraph(
        "", fmt::format("Of {} more that are {}, only the number is kept.", others, type.word));
  }
  return rows.size();
}

// Clients are served between two stretches of a long search, and it ends after about a second.
std::size_t list_logs(const Search& search, Ledger& ledger, ReportWriter& out) {
  Stage& stage = ledger.observer.stage();
  const Time deadline = stage.clock().now() + 800ms;
  Time pause_at = stage.clock().now() + 5ms;
  std::vector<std::tuple<TopicPartition, Offset, LeaderEpoch, Trace::Name>> found;
  std::string more;
  for (const TopicPartition& name : search.partitions) {
    if (name.index < search.from_partition || !more.empty()) continue;
    const BrokerId leader = ledger.observer.leader(name);
    if (!leader.known()) {
      out.paragraph("", fmt::format("{} has no leader, and so is left out.", name), Style::bad);
      continue;
    }
    LogFiles log(stage.disk(leader), partition_folder(name));
    const bool is_first = name == search.partitions[0] || name.index == search.from_partition;
    Offset next = std::max(log.start(), Offset(is_first ? search.from.value_or(0) : 0));
    if (search.text.empty() && search.partitions.size() == 1 && next > log.start()) {
      const Offset earlier = std::max(std::min(next, log.end()) - most_rows, log.start());
      search.offer("Earlier", fmt::format("from {}", earlier), out);
    }
    const auto stop_at = [&](Offset offset) {
      if (more.empty()) more = fmt::format("from {}/{}", name.index, offset);
    };
    while (next.known() && more.empty()) {
      next = log.read_batch(next, [&](Batch batch, const RecordView& record) {
        if (batch.is_control() || !search.matches(record.key, record.value)) return;
        if (found.size() == most_rows) return stop_at(record.offset);
        found.emplace_back(name, record.offset, batch.leader_epoch(), Trace::name_of(record));
      });
      if (stage.clock().now() < pause_at) continue;
      stage.run_until([] { return false; }, 1ms);
      pause_at = stage.clock().now() + 5ms;
      if (next.known() && pause_at > deadline) stop_at(next);
    }
  }
  const LiveFates fates(ledger, search.partitions[0].topic);
  std::vector<Table::Row> rows;
  for (const auto& [partition, offset, epoch, name] : found) {
    rows.push_back(record_row(fmt::format("{} {} epoch {}", partition, offset, epoch), name,
                              fates.at(partition.index, offset, epoch).entry));
  }
  print_rows(rows, out);
  if (!more.empty()) search.offer("More", more, out);
  return rows.size() + (more.empty() ? 0 : 1);
}

}  // namespace

std::vector<TopicPartition> take_partitions(Words& words, Observer& observer) {
  const std::string word = words.take("a topic").text;
  const std::string topic = word.substr(0, word.find('/'));
  require_name(keys_of(observer.stage().decisions().topics), topic, "topic");
  std::vector<TopicPartition> all = observer.partitions(topic);
  if (topic == word) return all;
  return {all[to_number("the partition", word.substr(topic.size() + 1), 0, std::ssize(all) - 1)]};
}

// A record that is lost is in no log, and is the one that a person is most likely to look for.
void find_records(Ledger& ledger, std::string_view line, ReportWriter& out) {
  const Search search = read_search(line, ledger.observer);
  std::size_t found = 0;
  if (search.anomaly != nullptr || (!search.text.empty() && !search.from)) {
    found = list_wrong(search, search.anomaly != nullptr ? *search.anomaly : *anomaly_named("lost"),
                       LiveFates(ledger, search.partitions[0].topic), out);
  }
  if (search.anomaly == nullptr) found += list_logs(search, ledger, out);
  if (found == 0) out.line(search.from ? "There are no more." : "There is no such record.");
}

}  // namespace minikafka::page
