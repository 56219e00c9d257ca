// Draws the replicas' logs, aligned by offset, in 80 columns:
//
//     orders/0         offset:  0  |  1
//     broker 1  leader, in ISR  A  |  B
//     broker 2  in ISR          A  |
//                                  ^ high watermark 1
#pragma once

#include "scenarios/engine/ledger/observer.h"

namespace minikafka {

[[nodiscard]] std::vector<std::string> draw(const Snapshot& snapshot);

}  // namespace minikafka
