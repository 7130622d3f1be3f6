// Counts instructions in place of time. Nothing here depends on a clock, so two runs count the same queries.
#ifndef HARNESS_MEASURE_INSTRUCTIONS_H
#define HARNESS_MEASURE_INSTRUCTIONS_H

#include "harness/measure/timed.h"

// For the variants that have passed, and are called in a worker.
bool count_case(const TimedCase *all, GError **error);

#endif
