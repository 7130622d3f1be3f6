// What a problem is where it says nothing else: a function from bytes to bytes. An input is an iso_bytes and implies
// one query, variants have `answer`, and the first of them is the reference.
#ifndef HARNESS_MODEL_DEFAULTS_H
#define HARNESS_MODEL_DEFAULTS_H

#include "harness/model/problem.h"

// Fills in the members that are zero and not optional.
void problem_add_defaults(Problem *problem);

// At the same place. Those that only the longer one has count too.
size_t count_differing_bytes(Answer first, Answer second);

#endif
