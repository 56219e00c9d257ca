// One of a job's sources: it reads one partition, and sends records and barriers to the sink, in
// order, over a channel that takes a while.
#pragma once

#include "client/cluster/tasks.h"
#include "scenarios/engine/apps/application.h"

namespace minikafka {

class Source {
 public:
  // Both run at the sink's end of the channel.
  struct Receiver {
    std::function<void(const ConsumerRecord&)> on_record;
    std::function<void(const TopicPartition&)> on_barrier;
  };

  // Without an offset, it starts where auto.offset.reset says.
  Source(Runtime runtime, Witness& witness, const Settings& settings,
         const PartitionPosition& start, Receiver receiver)
      : witness_(witness),
        partition_(start.partition),
        // The first source is near and the others are far, so that there is something to align.
        latency_(partition_.index == 0 ? 1ms : 200ms),
        receiver_(std::move(receiver)),
        consumer_(runtime, settings),
        channel_(runtime.clock) {
    consumer_.assign({partition_});
    if (start.offset.known()) consumer_.seek(partition_, start.offset);
    consumer_.on_available([this] { poll(); });
  }

  [[nodiscard]] PartitionPosition position() const {
    return {partition_, consumer_.position(partition_)};
  }
  [[nodiscard]] bool sending() const { return in_channel_ > 0; }
  void send_barrier() {
    send([this] { receiver_.on_barrier(partition_); });
  }

 private:
  void poll() {
    const Result<std::vector<ConsumerRecord>> records = consumer_.poll();
    if (!records) return witness_.note_error(records.error());
    for (const ConsumerRecord& record : *records) {
      witness_.note_read(record);
      send([this, record] { receiver_.on_record(record); });
    }
  }

  void send(Task arrive) {
    ++in_channel_;
    channel_.after(latency_, [this, arrive = std::move(arrive)] {
      --in_channel_;
      arrive();
    });
  }

  Witness& witness_;
  TopicPartition partition_;
  Duration latency_;
  Receiver receiver_;
  ConsumerCore consumer_;
  Delays channel_;
  std::int64_t in_channel_ = 0;
};

}  // namespace minikafka
