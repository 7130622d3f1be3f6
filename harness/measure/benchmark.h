// Measures one case: checks each variant, counts its memory, times it, and gathers what the report shows.
#ifndef HARNESS_MEASURE_BENCHMARK_H
#define HARNESS_MEASURE_BENCHMARK_H

#include "harness/check/check.h"
#include "harness/measure/pace.h"
#include "harness/model/selection.h"
#include "harness/results/results.h"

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
void study_case(const GPtrArray *roster, const Pace *pace, const Workload *workload, Case *measured);

typedef struct Defects {
    uint64_t pixels, unwritten, overwritten;
} Defects;

// Splits the differences between a whole bitmap of aabb and the exact one by their cause.
bool raster_count_defects(const Comparison *comparison, Defects *defects);

#endif
