#include "client/commands/perf_run.h"

#include <atomic>
#include <cmath>
#include <thread>

#include "common/protocol/wire.h"
#include "common/runtime/random.h"
#include "minikafka/consumer.h"
#include "minikafka/producer.h"

namespace minikafka {
namespace {

using std::chrono::duration_cast;
using std::chrono::steady_clock;
using Instant = steady_clock::time_point;

constexpr Duration transaction_length = 100ms;
constexpr Duration silence_that_ends_reading = 3s;

class PerfRun {
 public:
  PerfRun(const std::string& topic, std::int32_t partitions, const PerfLoad& workload,
          const std::function<void(double)>& on_progress)
      : partitions_(partitions), workload_(workload), on_progress_(on_progress), record_{topic} {
    Random random(1);
    for (record_.value = ""; record_.value->size() < workload.record_size;) {
      record_.value->push_back(static_cast<char>('A' + random.below(26)));
    }
  }

  PerfResult run(Properties properties) {
    transactional_ = properties.contains("transactional.id");
    Consumer consumer({*properties.find("bootstrap.servers"),
                       {"auto.offset.reset", "earliest"},
                       {"isolation.level", "read_committed"}});
    measure_throughput(properties);
    // Under acks=0 the brokers may still be at work, which would slow the next measurement.
    consumer.assign_topic(record_.topic);
    read_back(consumer);
    consumer.assign({});
    // Lingering would hide the cost of the guarantee behind a wait that all rows share.
    properties.emplace("linger.ms", "0");
    measure_latency(properties);
    read_rest(consumer);
    result_.failed = failed_;
    return std::move(result_);
  }

 private:
  void send(Producer& producer, OnDelivery on_delivery) {
    store_big_endian(record_.value->data(), result_.sent++);
    producer.send(record_, std::move(on_delivery));
  }

  void begin(Producer& producer) const {
    if (transactional_) producer.begin_transaction();
  }
  void finish(Producer& producer) const {
    transactional_ ? producer.commit_transaction() : producer.flush();
  }

  OnDelivery count_failure() {
    return [this](const Delivery& delivery) {
      if (delivery.error != ErrorCode::none) ++failed_;
    };
  }

  // Connections, metadata and the producer id are not what is being measured.
  void warm_up(Producer& producer) {
    if (transactional_) producer.init_transactions();
    begin(producer);
    for (record_.partition = 0; *record_.partition < partitions_; ++*record_.partition) {
      store_big_endian(record_.value->data(), result_.sent++);
      producer.send(record_).get();
    }
    record_.partition.reset();
    finish(producer);
  }

  void measure_throughput(const Properties& properties) {
    Producer producer(properties);
    warm_up(producer);
    const Instant start = steady_clock::now();
    Instant begun = start;
    begin(producer);
    for (std::int64_t count = 1; count <= workload_.records; ++count) {
      send(producer, count_failure());
      if (count % 256 != 0) continue;
      on_progress_(0.4 * static_cast<double>(count) / static_cast<double>(workload_.records));
      if (!transactional_ || steady_clock::now() - begun < transaction_length) continue;
      finish(producer);
      begin(producer);
      begun = steady_clock::now();
    }
    finish(producer);
    const std::chrono::duration<double> elapsed = steady_clock::now() - start;
    result_.records_per_second = static_cast<double>(workload_.records - failed_) / elapsed.count();
  }

  // Latency counts from when a record should have been sent. Counting from the call would hide a
  // stall, since the records that it delays would not have started their clocks.
  void measure_latency(const Properties& properties) {
    const std::int64_t total = workload_.rate * workload_.seconds;
    std::vector<Duration>& latencies = result_.latencies;
    Instant start;
    const auto due = [&](std::int64_t index) {
      return start + index * Duration(1s) / workload_.rate;
    };
    const auto record_latency = [&](std::int64_t index) {
      latencies.push_back(duration_cast<Duration>(steady_clock::now() - due(index)));
    };
    latencies.reserve(total);
    Producer producer(properties);
    warm_up(producer);
    start = steady_clock::now();
    for (std::int64_t next = 0; next < total;) {
      std::this_thread::sleep_until(due(next));
      begin(producer);
      const std::int64_t first = next;
      for (const Instant now = steady_clock::now(); next < total && due(next) <= now; ++next) {
        send(producer, [&, index = next](const Delivery& delivery) {
          if (delivery.error != ErrorCode::none) ++failed_;
          if (delivery.error == ErrorCode::none && !transactional_) record_latency(index);
        });
      }
      // A transactional record is not safe until its commit.
      if (transactional_) finish(producer);
      for (std::int64_t index = first; transactional_ && index < next; ++index) {
        record_latency(index);
      }
      on_progress_(0.5 + (0.5 * static_cast<double>(next) / static_cast<double>(total)));
    }
    producer.flush();
    std::ranges::sort(latencies);
  }

  void read_back(Consumer& consumer) {
    result_.missing += result_.sent - std::ssize(seen_);
    seen_.resize(result_.sent);
    for (Instant last_record = steady_clock::now();
         result_.missing > 0 && steady_clock::now() - last_record < silence_that_ends_reading;) {
      const std::vector<ConsumerRecord> records = consumer.poll(100ms);
      for (const ConsumerRecord& record : records) count(record.value.value_or(""));
      if (!records.empty()) last_record = steady_clock::now();
      on_progress_(0.5);
    }
    positions_ = consumer.positions();
  }

  void read_rest(Consumer& consumer) {
    std::vector<TopicPartition> partitions;
    for (std::int32_t index = 0; index < partitions_; ++index) {
      partitions.push_back({record_.topic, index});
    }
    consumer.assign(partitions);
    for (const auto& [partition, offset] : positions_) consumer.seek(partition, offset);
    read_back(consumer);
  }

  void count(const std::string& value) {
    if (value.size() != workload_.record_size) return;
    const auto number = load_big_endian<std::uint64_t>(value.data());
    if (number >= seen_.size()) return;
    seen_[number] ? ++result_.duplicates : --result_.missing;
    seen_[number] = true;
  }

  std::int32_t partitions_;
  PerfLoad workload_;
  const std::function<void(double)>& on_progress_;
  ProducerRecord record_;
  bool transactional_ = false;
  std::atomic<std::int64_t> failed_ = 0;
  std::vector<bool> seen_;
  Positions positions_;
  PerfResult result_;
};

}  // namespace

Duration PerfResult::percentile(double share) const {
  if (latencies.empty()) return 0us;
  const double rank = std::ceil(share * static_cast<double>(latencies.size()));
  return latencies[static_cast<std::size_t>(rank) - 1];
}

PerfResult measure_guarantee(const Properties& producer, const std::string& topic,
                             std::int32_t partitions, const PerfLoad& workload,
                             const std::function<void(double)>& on_progress) {
  return PerfRun(topic, partitions, workload, on_progress).run(producer);
}

}  // namespace minikafka
