// Joins the parts of a run: its shards, or what was measured before and after an interruption.
#ifndef HARNESS_RESULTS_SHARDS_H
#define HARNESS_RESULTS_SHARDS_H

#include "harness/results/results.h"

// Loads one or more results folders (the list ends with NULL), which must be every shard of one run, each once and
// finished. Each case keeps the machine that measured it.
Results *merge_shards(const char *const *folders, GError **error);

// Takes over the machine and returns its index. One that ran several parts keeps its highest load and all warnings.
uint32_t results_add_machine(Results *results, Machine *machine);

// Whether two parts of a run were planned alike and measured with the same builds. The error completes "they are from".
bool check_same_run(const Results *a, const Results *b, GError **error);

#endif
