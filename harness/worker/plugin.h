// Finds a variant's code. Loading a plug-in runs its code, so only workers and `replay --in-process` do this.
#ifndef HARNESS_WORKER_PLUGIN_H
#define HARNESS_WORKER_PLUGIN_H

#include "harness/model/problem.h"

// The plug-in's variants of this problem, of which there is at least one. Errors give the cause without the path.
GPtrArray *plugin_variants(const Problem *problem, const char *path, GError **error);

// A NULL or empty path means built in.
const iso_variant *load_variant(const Problem *problem, const char *name, const char *path, GError **error);

#endif
