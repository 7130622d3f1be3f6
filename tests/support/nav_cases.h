// Makes workloads of snap and route, and answers them in the test's own process.
#ifndef TESTS_SUPPORT_NAV_CASES_H
#define TESTS_SUPPORT_NAV_CASES_H

#include "datasets/common/csv_table.h"
#include "harness/problems/nav.h"
#include "tests/support/support.h"

// From a network and a query file.
Workload *nav_case_from_files(const Problem *problem, const char *network, const char *queries);

// From the members of network JSON, with ' for ", and from rows of queries without their header.
Workload *nav_case(const Problem *problem, const char *members, const char *rows);

// A NULL context is the default one.
Answers *nav_answers(const iso_variant *variant, const Workload *workload, const iso_context *context);

// Of all the answers, judged against the named reference's. `exact` matters only for route.
Tally nav_tally(const Workload *workload, const Answers *answers, const char *reference_name, const Answers *reference,
                const Answers *exact);

void assert_same_bytes(const Answers *answers, const Answers *reference);

// Checks what `solve` would print below its header.
void assert_nav_rows(const iso_variant *variant, const Workload *workload, const char *rows);

// Prepares the variant and makes its scratch while each allocation fails in turn.
void assert_survives_failed_allocations(const iso_variant *variant, const iso_network *network);

#endif
