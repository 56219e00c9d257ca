// known_faults.h: the violations that Apache Kafka has too, recognised by their causes.
//
// A search that stopped at each of these could never look past them. So it names them, counts
// them and goes on. Each is one function in known_faults.cpp, and each is narrow, since whatever it
// accepts is hidden.
//
// Invariant: a record is excused only if the run shows the cause of a known fault acting on it.
#pragma once

#include "scenarios/engine/ledger/observer.h"
#include "scenarios/engine/search/fault_history.h"
#include "scenarios/engine/verdict/verdict.h"

namespace minikafka::searching {

// The name of the fault that explains this anomaly of this record, or an empty one.
[[nodiscard]] std::string known_fault_behind(const Anomaly& anomaly, const RecordVerdict& record,
                                             const FaultHistory& history, Observer& observer);

// What goes wrong, in a sentence.
[[nodiscard]] std::string_view known_fault_summary(std::string_view name);

}  // namespace minikafka::searching
