// Two stored runs side by side.
#ifndef HARNESS_RESULTS_COMPARISON_H
#define HARNESS_RESULTS_COMPARISON_H

#include "harness/results/statistics.h"

// One variant on one case and thread count, in both runs or in only one.
typedef struct Match {
    const Case *measured;         // of the new run, if that has the variant
    Pair before, after;           // `variant` is NULL in a run without it, and `baseline` where the runs share none
    Estimate change;              // the new speed-up divided by the old; NAN unless both runs have one
    const char *changed_baseline; // the baseline, if it may have changed and no variant can stand in for it
} Match;

// The Match of every measurement: first those of the new run in its order, then those that only the old one has.
// Warns about cases that are compared although their data or baselines differ.
GArray *match_runs(const Results *before, const Results *after);

// Whether the variant fails in the new run, and did not in the old.
bool match_newly_fails(const Match *match);

#endif
