// The exhibits of `run` on where the legacy variants go wrong.
#ifndef HARNESS_MEASURE_STUDY_H
#define HARNESS_MEASURE_STUDY_H

#include "harness/measure/pace.h"
#include "harness/model/variant.h"

typedef struct Case Case;

// Adds them to a case that has been measured.
void study_case(const GPtrArray *roster, const Pace *pace, const Workload *workload, Case *measured);

typedef struct Defects {
    uint64_t pixels, unwritten, overwritten;
} Defects;

// Splits the differences between a whole bitmap of aabb and the exact one by their cause.
bool raster_count_defects(const Comparison *comparison, Defects *defects);

#endif
