// Plots in plain text, for values that differ by factors. On a plain scale, the largest would
// flatten all others.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "common/base/format.h"

namespace minikafka {

// From the power of ten below the least value to the one above the greatest.
class LogScale {
 public:
  // The values must be above 0.
  LogScale(const std::vector<double>& values, int width) {
    if (values.empty()) return;
    lowest_ = static_cast<int>(std::floor(std::log10(std::ranges::min(values))));
    decades_ = static_cast<int>(std::floor(std::log10(std::ranges::max(values)))) + 1 - lowest_;
    columns_per_decade_ = std::max(width / decades_, 1);
  }

  // "0.1       1         10        100"
  [[nodiscard]] std::string axis() const {
    std::string text;
    for (int decade = 0; decade <= decades_; ++decade) {
      const auto start = static_cast<std::size_t>(decade) * columns_per_decade_;
      if (decade > 0 && text.size() >= start) continue;
      const int power = lowest_ + decade;
      const int thousands = std::clamp(power / 3, 0, 2);
      text.resize(start, ' ');
      text += fmt::format("{:g}{}", std::pow(10.0, power - (3 * thousands)),
                          std::array{"", "k", "M"}.at(thousands));
    }
    return text;
  }

  // "####---": as far as the value, and then as far as the values above it reach.
  [[nodiscard]] std::string bar(double value, double reach = 0) const {
    std::string text(column(value) + 1, '#');
    text.resize(column(std::max(value, reach)) + 1, '-');
    return text;
  }

  [[nodiscard]] std::size_t column(double value) const {
    const double place = std::round((std::log10(value) - lowest_) * columns_per_decade_);
    return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(width() - 1)));
  }

 private:
  [[nodiscard]] std::size_t width() const {
    return static_cast<std::size_t>(decades_ * columns_per_decade_) + 1;
  }

  int lowest_ = 0;
  int decades_ = 1;
  int columns_per_decade_ = 1;
};

}  // namespace minikafka
