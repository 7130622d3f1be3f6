// Any file as an input. An input is an iso_bytes, and a recipe is a size.
#ifndef HARNESS_PROBLEMS_INPUTS_BYTES_H
#define HARNESS_PROBLEMS_INPUTS_BYTES_H

#include "harness/model/problem.h"

extern const InputKind bytes_kind;

// An input with a copy of these bytes, or with zeros for NULL. NULL with an error.
iso_bytes *bytes_input_new(const void *bytes, size_t size, GError **error);

// Such an input with its query. NULL for want of memory.
Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size);

#endif
