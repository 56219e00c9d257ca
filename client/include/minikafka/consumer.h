// Reads records. A thread of its own fetches ahead and sends heartbeats. Call it from one thread.
#pragma once

#include <chrono>
#include <memory>

#include "minikafka/types.h"

namespace minikafka {

class Consumer {
 public:
  // Throws std::invalid_argument for a setting that is unknown, out of range or in conflict.
  explicit Consumer(const Properties& properties);
  ~Consumer();

  // Each of these three replaces what the consumer read before. A partition starts at the group's
  // committed offset, if there is one, or else where auto.offset.reset says.
  void assign(const std::vector<TopicPartition>& partitions);
  void assign_topic(const std::string& topic);
  // This consumer's share of the topics, as its group decides. Needs a group.id.
  void subscribe(const std::vector<std::string>& topics, const RebalanceListener& listener = {});
  [[nodiscard]] std::vector<TopicPartition> assignment() const;

  // Returns as soon as there are records, or with none after the timeout. Throws KafkaError.
  [[nodiscard]] std::vector<ConsumerRecord> poll(std::chrono::milliseconds timeout);

  // The offset of the next record that poll() will return. Waits until it is known.
  [[nodiscard]] std::int64_t position(const TopicPartition& partition);
  // The same, for all partitions where it is known already.
  [[nodiscard]] Positions positions() const;
  void seek(const TopicPartition& partition, std::int64_t offset);
  // Goes back to what the group has committed, as is needed after an aborted transaction.
  void seek_to_committed();

  // Stores positions for the group, by default the current ones, and waits. Throws KafkaError.
  void commit();
  void commit(const Positions& positions);
  [[nodiscard]] GroupMembership membership() const;

  // Why it cannot read all that it should. Any thread may call this one.
  [[nodiscard]] Obstacles obstacles() const;

  // Commits, if that is automatic, and leaves the group. The destructor does the same.
  void close();

 private:
  struct Shell;
  std::unique_ptr<Shell> shell_;
};

}  // namespace minikafka
