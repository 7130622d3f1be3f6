// From settings to work: finds the problem, builds the plug-ins, and says what is checked and timed against what.
#ifndef HARNESS_CLI_PLAN_H
#define HARNESS_CLI_PLAN_H

#include "harness/cli/sides.h"
#include "harness/measure/benchmark.h"

// The problem, its variants and the jobs of the inputs.
Selection *selection_open(const Settings *settings, GError **error);

// Variants that are compared with each other: a problem's, or in `ab` one of the head and its counterpart.
typedef struct Contest {
    Selection timed, checked; // one selection, with other variants
    const Variant *baseline;  // NULL for the first
    Criteria criteria;
    uint32_t random_cases;
} Contest;

typedef struct Plan {
    GPtrArray *left_out;  // the names of the variants that only one side of `ab` has
    GPtrArray *contests;  // Contest
    bool has_pairs;       // to hold to limits
    GArray *benchmarks;   // Benchmark: the cases of all shards together; none for `verify`
    Sides sides;          // of `ab`, like the next two
    const Plugin *plugin; // the head's; NULL for a command
    bool same_code;       // the base's is no different
} Plan;

// A plan that is `sanitized` builds with sanitizers.
bool plan_make(Plan *plan, const Settings *settings, bool sanitized, GError **error);

#endif
