#include "scenarios/engine/page/live_page.h"

#include <boost/json/serialize.hpp>
#include <ranges>

#include "broker/log/log_store.h"
#include "common/base/text.h"
#include "common/protocol/fetch.h"
#include "common/records/marker.h"
#include "common/records/record.h"
#include "scenarios/engine/page/pages.h"
#include "scenarios/engine/script/embedded.h"

namespace minikafka::page {
namespace {

// A place in a segment with at least that many batches after it, or else its start.
std::int64_t place_near_end(const Disk& disk, const std::string& segment, std::size_t batches) {
  constexpr std::int64_t entry_bytes = 8;  // A relative offset, and a position.
  const auto index = disk.open_to_read(segment.substr(0, segment.rfind('.')) + ".index");
  const std::int64_t entry =
      index ? index->size() / entry_bytes - static_cast<std::int64_t>(batches) : -1;
  const Bytes position = entry >= 0 ? index->read(entry * entry_bytes + 4, 4) : "";
  return position.size() == 4 ? load_big_endian<std::int32_t>(position.data()) : 0;
}

// The places and sizes of a segment's last whole batches. Only their headers are read.
std::deque<std::pair<std::int64_t, std::int64_t>> last_batches(const File& file,
                                                               std::int64_t position,
                                                               std::size_t most) {
  constexpr std::int64_t window_bytes = 4096;
  std::deque<std::pair<std::int64_t, std::int64_t>> batches;
  Bytes window;
  for (std::int64_t window_at = position;;) {
    if (position - window_at + Batch::header_size > window.size()) {
      window = file.read(window_at = position, window_bytes);
      if (window.size() < Batch::header_size) return batches;
    }
    const std::int64_t size = Batch(BytesView(window).substr(position - window_at)).size();
    if (size < std::int64_t{Batch::header_size} || position + size > file.size()) return batches;
    batches.emplace_back(position, size);
    if (batches.size() > most) batches.pop_front();
    position += size;
  }
}

// Reading backwards, a transaction's marker is met before its records.
class BackwardReader {
 public:
  explicit BackwardReader(std::size_t most) : most_(most) {}

  [[nodiscard]] bool wants_more() const { return tail.records.size() < most_; }

  void read(Batch batch) {
    tail.end = std::max(tail.end, batch.end_offset());
    if (batch.is_control()) {
      const std::optional<Marker> marker = read_marker(batch);
      if (!marker) return;
      outcomes_[marker->producer_id] =
          marker->commit ? TransactionStatus::committed : TransactionStatus::aborted;
      tail.records.insert(tail.records.begin(), {batch.base_offset(), batch.leader_epoch(), "",
                                                 marker->commit ? TransactionStatus::commit_marker
                                                                : TransactionStatus::abort_marker});
      return;
    }
    const TransactionStatus status =
        batch.is_transactional()
            ? outcomes_.try_emplace(batch.producer_id(), TransactionStatus::open).first->second
            : TransactionStatus::plain;
    constexpr std::size_t longest_label = 500;
    auto skip = batch.record_count() - static_cast<std::int64_t>(most_ - tail.records.size());
    auto place = tail.records.begin();
    RecordReader reader(batch);
    while (const RecordView* record = reader.next()) {
      if (skip-- > 0) continue;
      const std::string label = label_of(*record).substr(0, longest_label);
      place = tail.records.insert(place, {record->offset, batch.leader_epoch(), label, status}) + 1;
    }
  }

  LogTail tail;

 private:
  std::size_t most_;
  std::map<ProducerId, TransactionStatus> outcomes_;
};

}  // namespace

LogTail read_tail(const Disk& disk, const TopicPartition& partition, std::size_t most) {
  const std::string folder = partition_folder(partition);
  const std::vector<std::string> names = disk.list(folder);
  BackwardReader reader(most);
  for (const std::string& name : names | std::views::reverse) {
    if (!name.ends_with(".log") || !reader.wants_more()) continue;
    // An empty segment's name is where the log ends.
    reader.tail.end = std::max(reader.tail.end, Offset(std::atoll(name.c_str())));
    const std::string path = folder + "/" + name;
    const std::unique_ptr<const File> file = disk.open_to_read(path);
    if (!file) continue;
    const auto batches = last_batches(*file, place_near_end(disk, path, most), most);
    for (const auto& [position, size] : batches | std::views::reverse) {
      if (!reader.wants_more()) break;
      const Bytes bytes = file->read(position, size);
      if (std::ssize(bytes) == size && Batch(bytes).intact()) reader.read(Batch(bytes));
    }
  }
  return std::move(reader.tail);
}

// A live story is not kept, so the source line of each event is noted until its step is ready.
void LivePage::hear(const Entry& entry) {
  constexpr std::size_t most_origins = 1000;
  if (const auto* event = entry.as<Event>()) origins_[entries_] = {{}, event->file, event->line};
  if (origins_.size() > most_origins) origins_.erase(origins_.begin());
  ++entries_;
  builder_.hear(entry);
}

void LivePage::time_passes(Duration now) {
  constexpr std::size_t most_recent = 50;
  for (Step& step : builder_.take_finished(now)) {
    const auto origin = origins_.find(step.first_entry);
    recent_.push_back(origin != origins_.end() ? origin->second : SourcedStep{});
    recent_.back().step = std::move(step);
    if (recent_.size() > most_recent) recent_.pop_front();
  }
}

std::optional<Resource> LivePage::get(std::string_view target) {
  target = target.substr(0, target.find('?'));
  if (target == "/") return Resource{document(R"({"kind":"live"})"), "text/html; charset=utf-8"};
  if (target == "/state") return Resource{state(""), "application/json"};
  if (target.starts_with("/state/")) return Resource{state(target.substr(7)), "application/json"};
  for (const auto& [path, content] : source_files()) {
    if (target.starts_with("/source/") && target.substr(8) == path) {
      return Resource{std::string(content)};
    }
  }
  return std::nullopt;
}

// Only the partitions that are shown are read, and only their ends.
Snapshot LivePage::look(std::string_view topic) {
  Observer observer(stage_);
  Snapshot snapshot{.links = stage_.faults().links()};
  for (const TopicPartition& name : observer.partitions()) {
    if (name.topic != topic) continue;
    snapshot.partitions.push_back({name, observer.decided(name).value_or(PartitionState{})});
    if (snapshot.partitions.size() > most_partitions_shown) continue;
    Snapshot::Partition& partition = snapshot.partitions.back();
    for (const BrokerId broker : partition.decided.replicas) {
      const std::optional<BrokerBelief> belief = stage_.ask(broker, name);
      const bool leads = belief && belief->leader == broker;
      if (leads && broker == partition.decided.leader) {
        partition.high_watermark = belief->high_watermark;
        partition.last_stable_offset = belief->last_stable_offset;
      }
      LogTail tail = read_tail(stage_.disk(broker), name, most_cells_shown);
      partition.replicas.push_back(
          {broker, stage_.state(node_name(broker)), leads, tail.end, std::move(tail.records)});
    }
  }
  return snapshot;
}

Scene LivePage::nodes() {
  Scene scene;
  scene.cards.push_back({controller_name, "controller"});
  for (BrokerId id(1); id.value <= brokers_; id = id + 1) {
    scene.cards.push_back({node_name(id), "broker"});
    if (!stage_.decisions().is_active(id)) scene.cards.back().badges["fenced"] = {"fenced"};
  }
  for (Card& card : scene.cards) card.state = stage_.state(card.name);
  add_clients(scene);
  return scene;
}

// Anybody's programs may be the clients. All that is known of them is the requests that they send.
void LivePage::add_clients(Scene& scene) {
  constexpr Duration remembered = 1min;
  const Time now = stage_.clock().now();
  for (const auto& [asker, count] : stage_.faults().requests()) {
    const auto& [name, api_key] = asker;
    const bool writes = api_key == ProduceRequest::api.key;
    if (broker_named(name).known() || name == controller_name) continue;
    if (!writes && api_key != FetchRequest::api.key) continue;
    if (!scene.cards.empty() && scene.cards.back().name == name) continue;  // It does both.
    Activity& activity = clients_[name];
    if (std::exchange(activity.requests, count) != count) activity.last = now;
    if (now - activity.last > remembered) continue;
    scene.cards.push_back({name,
                           writes ? "producer" : "consumer",
                           {Term{count_of(count, writes ? "produce request" : "fetch request")}}});
  }
}

std::string LivePage::state(std::string_view topic) {
  std::vector<std::string> topics;
  for (const TopicPartition& partition : Observer(stage_).partitions()) {
    if (partition.index == 0) topics.push_back(partition.topic);
  }
  if (!contains(topics, topic)) topic = topics.empty() ? std::string_view() : topics.front();

  json::array steps;
  for (const auto& [step, file, line] : recent_) {
    steps.push_back(json::object{{"kind", step.fault ? "fault" : "event"},
                                 {"time", to_millis(step.time)},
                                 {"who", text_json(step.who)},
                                 {"text", text_json(step.text)},
                                 {"file", file},
                                 {"line", line}});
  }
  std::vector<std::string> servers;
  for (const Address& address : stage_.bootstrap_servers()) servers.push_back(address.text());
  std::vector<std::string> armed;
  for (const MessageFault& fault : stage_.faults().armed()) armed.push_back(fault.text);
  return json::serialize(json::object{{"servers", texts_json(servers)},
                                      {"topics", texts_json(topics)},
                                      {"topic", topic},
                                      {"armed", texts_json(armed)},
                                      {"steps", std::move(steps)},
                                      {"scene", scene_json({.cluster = look(topic)}, nodes())}});
}

}  // namespace minikafka::page
