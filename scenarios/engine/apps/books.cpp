#include "scenarios/engine/apps/books.h"

#include <iomanip>
#include <sstream>

namespace minikafka {

Books Books::read(const Disk& disk) {
  Books books;
  std::istringstream file(read_file(disk, file_name).value_or(""));
  for (std::string kind, name, order; file >> kind >> std::quoted(name);) {
    if (kind == "key") {
      books.keys.insert(name);
    } else if (file >> std::quoted(order)) {
      (void)books.charge(name, order);
    }
  }
  return books;
}

std::string Books::charge(const std::string& account, const std::string& order) {
  balances.try_emplace(account, opening_balance).first->second -= price;
  orders.push_back(order);
  std::ostringstream line;
  line << "charge " << std::quoted(account) << ' ' << std::quoted(order) << '\n';
  return line.str();
}

std::string Books::remember(const std::string& key) {
  keys.insert(key);
  std::ostringstream line;
  line << "key " << std::quoted(key) << '\n';
  return line.str();
}

}  // namespace minikafka
