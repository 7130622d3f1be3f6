// From samples to conclusions. docs/results.md defines the terms.
#ifndef HARNESS_RESULTS_STATISTICS_H
#define HARNESS_RESULTS_STATISTICS_H

#include "harness/results/results.h"

// A ratio whose interval comes within this share of 1 is never called faster or slower.
#define NOISE_MARGIN 0.03

// Fewer can miss a kind of query that is one in fifty.
#define ENOUGH_TIMED_QUERIES 256U

// A value with its 95% interval. All NAN without samples.
typedef struct Estimate {
    double value, low, high;
} Estimate;

typedef enum Conclusion {
    CONCLUSION_UNDECIDED,
    CONCLUSION_FASTER,
    CONCLUSION_SLOWER,
} Conclusion;

typedef enum Phase {
    PHASE_PREPARE,
    PHASE_QUERY,
    PHASE_BOTH,       // a preparation and one query
    PHASE_QUERY_WALL, // a query by one clock alone
    PHASE_QUERY_CPU,
} Phase;

// The phase by which a case's variants are compared: both if it is prepared for a single use, else queries.
Phase compared_phase(const Case *measured);

// On as many threads as the variant; NULL if there is none.
const Measurement *baseline_of(const Case *measured, const Measurement *variant);

// In nanoseconds. That of a query is total time over queries.
Estimate estimate_time(const Measurement *measurement, Phase phase);

// The baseline's time over the variant's. The interval holds together with `comparisons` - 1 others.
Estimate estimate_speedup(const Measurement *variant, const Measurement *baseline, Phase phase, size_t comparisons);

// The geometric mean of the speed-ups in all Cases that have both variants' times and are not trivial.
Estimate estimate_overall(const GPtrArray *cases, const char *variant, const char *baseline, int32_t threads,
                          Phase phase);

// A variant and its baseline in one run.
typedef struct Pair {
    const Measurement *variant, *baseline;
} Pair;

// The speed-up of `after` divided by that of `before`. The two runs are independent, and may be from two machines.
Estimate estimate_change(Pair before, Pair after, Phase phase, size_t comparisons);

// NAN if they were not counted.
double count_instructions(const Measurement *measurement, Phase phase);

// How many different queries were timed.
size_t count_timed_queries(const Measurement *measurement);

// A row of ratios.csv.
typedef struct Ratio {
    const Case *measured;
    const Measurement *variant;
    Estimate speedup;
} Ratio;

// A Ratio for every measurement but the baselines, failed ones included.
GArray *list_ratios(const Results *results);

// The t that |T| exceeds with probability `risk`, at one or more degrees of freedom.
double student_critical_value(double risk, unsigned degrees);

Conclusion conclude(Estimate speedup);

#endif
