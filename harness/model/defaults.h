// What a problem is where it says nothing else: a function from bytes to bytes. An input is an iso_bytes and implies
// one query, variants are iso_solvers, and the first of them is the reference.
#ifndef HARNESS_MODEL_DEFAULTS_H
#define HARNESS_MODEL_DEFAULTS_H

#include "harness/model/problem.h"

// Fills in the members that are zero and not optional.
void problem_add_defaults(Problem *problem);

// An input with a copy of these bytes, or with zeros for NULL. NULL with an error.
iso_bytes *bytes_input_new(const void *bytes, size_t size, GError **error);

// Such an input with its query. NULL for want of memory.
Workload *bytes_workload_new(const Problem *problem, const void *bytes, size_t size);

// At the same place. Those that only the longer one has count too.
size_t count_differing_bytes(Answer first, Answer second);

#endif
