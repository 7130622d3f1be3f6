#ifndef HARNESS_MEASURE_STUDY_H
#define HARNESS_MEASURE_STUDY_H

#include "harness/measure/pace.h"
#include "harness/model/variant.h"
#include "harness/results/exhibit.h"

typedef struct Case Case;

// Lets the workload's adapter add its exhibits to a case that has been measured.
void study_case(const GPtrArray *roster, const Pace *pace, const Workload *workload, Case *measured);

// What an adapter may ask for while it prepares them.

// Whether this variant was measured in the case. Skip exhibits about variants that the user did not ask for.
bool study_includes(const Study *study, const char *variant);

Effort study_effort(const Study *study);

// What the measured variant keeps, or -1.
int64_t study_kept_bytes(const Study *study, const char *variant);

// The answers of any variant of the problem to any workload, from a worker. NULL, after a warning, if it fails.
Answers *study_answers(Study *study, const char *variant, const Workload *workload);

// The median time of a query in nanoseconds, on one thread, over a few rounds of all the workload's queries; or NAN.
double study_time(Study *study, const char *variant, const Workload *workload);

// Takes over the exhibit. NULL is ignored.
void study_add(Study *study, Exhibit *exhibit);

#endif
