// What a search is about to try, and what it found, as text.
#pragma once

#include "scenarios/engine/search/search.h"
#include "scenarios/views/reports/text_page.h"

namespace minikafka::searching {

void print_plan(const Search& search, TextPage& page);
void print_result(const SearchResult& result, TextPage& page);

}  // namespace minikafka::searching
