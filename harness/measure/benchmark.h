// Measures one case: checks each variant, counts its memory, times it, and gathers what the report shows.
#ifndef HARNESS_MEASURE_BENCHMARK_H
#define HARNESS_MEASURE_BENCHMARK_H

#include "harness/check/check.h"
#include "harness/results/results.h"

// How much time a run spends on each part of a case.
typedef struct Pace {
    Effort effort;
    uint32_t processes; // fresh workers per variant, unless more are needed or time runs out
    uint32_t rounds;    // in each of them
    double round_seconds;
    double stretch;         // a slow variant's round may last this many times as long, to hold enough queries
    double precision;       // further processes are started for a speed-up that is not known within this share
    double case_seconds;    // but not after this
    double patience;        // or, for a gate that cannot tell, after this
    double whole_patience;  // what `patience` was before the cases shared it
    double run_seconds;     // the cases of a large run share this instead, or twice this for a gate
    double check_seconds;   // for a reference, and for a variant's check
    double latency_seconds; // for timing a variant's queries one by one
    uint32_t random_cases;  // that `run` checks per problem
} Pace;

// --quick; `run`; `ab`; `bench` or `run --full`; and the latter's main cases, which do not share their time.
extern const Pace quick_pace, brisk_pace, waiting_pace, thorough_pace, headline_pace;

// For one of so many cases.
Pace pace_among(const Pace *pace, size_t cases);

typedef struct Benchmark {
    const Selection *selection; // with its thread counts filled in
    const Variant *baseline;    // one of the selection's variants; NULL for the first
    const Job *job;
    Pace pace;
    bool studied;
    Criteria criteria;
    const Limits *limits;
    size_t comparisons; // in the whole run
    bool instructions, cold;
    const Selection *sanitized; // the same variants as --sanitize has checked them; mostly NULL
} Benchmark;

// The job's input with its queries in a seeded order, so that any stretch of them is a fair sample.
Workload *benchmark_load(const Selection *selection, const Job *job, GError **error);

// NULL with an error if the input cannot be measured at all; a variant's failure is part of the case. A variant for
// which the input is set aside has no measurement in it. The checker shrinks what differs, and gets all findings.
Case *benchmark_measure(const Benchmark *given, const Checker *checker, GError **error);

// Adds the exhibits of `run` on where the legacy variants go wrong to a case that has been measured.
void study_case(const Benchmark *benchmark, const Workload *workload, Case *measured);

typedef struct Defects {
    uint64_t pixels, unwritten, overwritten;
} Defects;

// Splits the differences between a whole bitmap of aabb and the exact one by their cause.
bool raster_count_defects(const Comparison *comparison, Defects *defects);

#endif
