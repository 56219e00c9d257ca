// A payment service's records: one file, with a line for each charge and each key.
//
//   charge "ann" "A"
//   key "orders/0@0"
#pragma once

#include <map>
#include <set>

#include "common/runtime/disk.h"

namespace minikafka {

struct Books {
  static constexpr std::int64_t opening_balance = 100;
  static constexpr std::int64_t price = 10;  // Of every order.
  static constexpr const char* file_name = "books";

  [[nodiscard]] static Books read(const Disk& disk);

  // Each changes the books in memory, and returns the line that would make it last.
  [[nodiscard]] std::string charge(const std::string& account, const std::string& order);
  [[nodiscard]] std::string remember(const std::string& key);

  std::map<std::string, std::int64_t> balances;
  std::vector<std::string> orders;  // One for each charge.
  std::set<std::string> keys;       // The dedupe table.
};

}  // namespace minikafka
