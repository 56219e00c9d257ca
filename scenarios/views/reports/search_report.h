// What a search is about to try, and what it found.
#pragma once

#include "scenarios/engine/search/search.h"
#include "scenarios/views/reports/report_writer.h"

namespace minikafka::searching {

void print_plan(const Search& search, ReportWriter& out);
void print_result(const SearchResult& result, ReportWriter& out);

}  // namespace minikafka::searching
