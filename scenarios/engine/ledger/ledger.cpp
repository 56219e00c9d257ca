#include "scenarios/engine/ledger/ledger.h"

#include "scenarios/engine/ledger/live_records.h"

namespace minikafka {

void ConsumedRecords::add(ListedRecord record, const LabelTest& is_asked_for) {
  constexpr std::int64_t newest = ReplicaLog::newest_kept;
  records.add(std::move(record));
  if (!is_asked_for || records.records().size() < 2 * (left_by_thinning + newest)) return;
  const ListedRecord* first_new = last_of(records.records(), newest).data();
  records = records.only(
      [&](const ListedRecord& each) { return &each >= first_new || is_asked_for(each.label); });
  left_by_thinning = records.records().size() - newest;
  if (std::ssize(gaps) > newest) gaps.erase(gaps.begin(), gaps.end() - newest);
}

// Sends are the same record if they have the same topic and label.
SendIdentity Ledger::add_send(const std::string& topic, const RecordView& sent,
                              SendOutcome outcome) {
  const std::string label = short_label(label_of(sent));
  RecordId record = id_of(topic, label);
  if (!record.known()) {
    record = last_id_ = last_id_ + 1;
    records_[record] = {topic, label, {}, {}, sent.key && !sent.value};
    if (sent.key) records_[record].key = short_label(*sent.key);
    by_label_[label].push_back(record);
  }
  std::vector<SendOutcome>& sends = records_.at(record).sends;
  const SendIdentity id{record, sends.size()};
  if (outcome.transaction) outcome.transaction->sends.push_back(id);
  outcome.sent_at = observer.stage().clock().now();
  sends.push_back(std::move(outcome));
  return id;
}

void Ledger::tell(SendIdentity send, std::int32_t partition, Offset offset, ErrorCode error) {
  SendOutcome* told = outcome(send);
  if (told == nullptr) return;
  told->told = error == ErrorCode::none ? Told::acked : Told::failed;
  told->partition = partition;
  told->offset = offset;
  told->error = error;
  told->waited = observer.stage().clock().now() - told->sent_at;
  if (error != ErrorCode::none) last_error[told->producer] = error;
}

OnDelivery Ledger::note_send(const NodeName& producer, const ProducerRecord& sent,
                             const std::shared_ptr<SentTransaction>& transaction) {
  const SendIdentity id =
      add_send(sent.topic, {sent.key, sent.value},
               {.producer = producer, .transaction = transaction, .incarnation = starts[producer]});
  return [this, id](const Delivery& delivery) {
    tell(id, delivery.partition, Offset(delivery.offset), delivery.error);
  };
}

void Ledger::forget(const std::string& topic) {
  outside_topics.erase(topic);
  if (live != nullptr) live->forget(topic);
  for (const auto& [id, record] : records_) {
    if (record.topic != topic) continue;
    if (by_label_.contains(record.label)) std::erase(by_label_[record.label], id);
    forgotten_.push_back(id);
    deleted_topics.insert(topic);
  }
}

std::vector<RecordId> Ledger::named(const std::string& label) const {
  return live != nullptr && find(label).empty() ? live->find(label) : find(label);
}

RecordId Ledger::id_of(const std::string& topic, const std::string& label) const {
  for (const RecordId id : find(label)) {
    if (records_.at(id).topic == topic) return id;
  }
  return {};
}

std::vector<NodeName> Ledger::downstream_of(const std::string& topic) const {
  std::vector<NodeName> names;
  Texts topics{topic};
  for (std::size_t i = 0; i < topics.size(); ++i) {
    for (const auto& [name, flow] : flows) {
      if (!read.at(name).reads(topics[i])) continue;
      names.push_back(name);
      add_once(topics, flow.output);
    }
  }
  return names;
}

}  // namespace minikafka
