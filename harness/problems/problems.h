// The problems that the program knows.
#ifndef HARNESS_PROBLEMS_PROBLEMS_H
#define HARNESS_PROBLEMS_PROBLEMS_H

#include "harness/model/variant.h"

// The built-in ones. Ends with NULL.
extern const Problem *const problems[];

// A built-in one. On failure, the error lists the right names.
const Problem *find_problem(const char *name, GError **error);

ProblemFinder open_problem;

#endif
