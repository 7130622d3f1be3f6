// results.json and its folder; and in shards.c, joining the parts of a run.
#ifndef HARNESS_RESULTS_STORE_H
#define HARNESS_RESULTS_STORE_H

#include "harness/results/results.h"

// Replaces FOLDER/results.json in one step.
bool results_save(const Results *results, const char *folder, GError **error);

// Stores one more case beside a results.json that has its machine, at a cost that does not grow with the run.
// results_load finds it there, and results_save takes it in.
bool results_save_case(const Case *measured, const char *folder, GError **error);

// Takes a results folder, or the path of its results.json.
Results *results_load(const char *path, GError **error);

// The name of a file in the folder that saving or publishing would replace, or NULL.
const char *results_in_the_way(const char *folder);

// Removes those files.
void results_remove(const char *folder);

// Makes the folder, sees that it can be written, and keeps other runs out of it until this program ends. One
// that holds results is refused, with the flags that are the `remedy`, unless that is NULL.
bool results_own_folder(const char *folder, const char *remedy, GError **error);

// Loads one or more results folders (the list ends with NULL), which must be every shard of one run, each once and
// finished. Each case keeps the machine that measured it.
Results *merge_shards(Words folders, GError **error);

// Takes over the machine and returns its index. One that ran several parts keeps its highest load and all warnings.
uint32_t results_add_machine(Results *results, Machine *machine);

// Whether two parts of a run were planned alike and measured with the same builds. The error completes "they are from".
bool check_same_run(const Results *a, const Results *b, GError **error);

#endif
