#ifndef HARNESS_MEASURE_QUALITY_H
#define HARNESS_MEASURE_QUALITY_H

#include "harness/model/problem.h"
#include "harness/results/results.h"

// Adds a table of the mean of Problem.quality, over the queries that all variants answered. `answers` has those of each
// variant, in the case's order; NULL leaves one out.
void add_quality_table(const Workload *workload, const GPtrArray *answers, Case *measured);

#endif
