// How a record has fared. It has trouble if it went wrong, or has not got all the way through.
#pragma once

#include "scenarios/engine/ledger/judge.h"

namespace minikafka {

// It is not simply in its log once, with its producer told so.
[[nodiscard]] bool has_trouble_in_log(const RecordVerdict& record);
// The consumers and applications that did not read it, or put it out, exactly once.
[[nodiscard]] std::set<NodeName> readers_in_trouble(const RecordVerdict& record);
[[nodiscard]] bool has_trouble(const RecordVerdict& record);
// Of a record that went wrong, only its fate and its anomalies count.
// Of any other, so do what its producer was told and how often it was read and put out.
[[nodiscard]] bool fares_the_same(const RecordVerdict& one, const RecordVerdict& other);

// "B is lost. The producer reported success, yet..."
[[nodiscard]] std::string conclusion_of(const RecordVerdict& record);

}  // namespace minikafka
