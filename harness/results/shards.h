// Joins the shards of a run.
#ifndef HARNESS_RESULTS_SHARDS_H
#define HARNESS_RESULTS_SHARDS_H

#include "harness/results/results.h"

// Loads one or more results folders (the list ends with NULL), which must be every shard of one run, each once and
// finished. Each case keeps the machine that measured it.
Results *merge_shards(const char *const *folders, GError **error);

// Whether two parts of a run were planned alike and measured with the same builds. The error completes "they are from".
bool check_same_run(const Results *a, const Results *b, GError **error);

#endif
