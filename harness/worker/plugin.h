// Finds a plug-in's code. Loading one runs it, so only workers do this. Errors give the cause without the path.
#ifndef HARNESS_WORKER_PLUGIN_H
#define HARNESS_WORKER_PLUGIN_H

#include "harness/model/problem.h"
#include "isobench/problem.h"

// What its macros have defined.
bool plugin_entries(const char *path, const iso_entry **entries, GError **error);

// NULL if the entries have none of this name.
const iso_problem *entries_problem(const iso_entry *entries, const char *name);

// Their variants of this problem, in the order of the source. These last until the program ends.
GPtrArray *entries_variants(const iso_entry *entries, const char *problem);

// The plug-in's variants of this problem. There is at least one, unless it defines the problem.
GPtrArray *plugin_variants(const Problem *problem, const char *path, GError **error);

// A NULL or empty path means built in.
const iso_variant *load_variant(const Problem *problem, const char *name, const char *path, GError **error);

#endif
