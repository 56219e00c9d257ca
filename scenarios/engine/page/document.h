// The HTML file around a page's data.
#pragma once

#include <string>

namespace minikafka::page {

// `data` is JSON: a Page, as web/data.js describes it. The result needs no other file.
[[nodiscard]] std::string document(std::string_view data);

}  // namespace minikafka::page
