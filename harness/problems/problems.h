// The problems that the program knows, and those that plug-ins bring. All last until the program ends.
#ifndef HARNESS_PROBLEMS_PROBLEMS_H
#define HARNESS_PROBLEMS_PROBLEMS_H

#include "datasets/common/picture.h"
#include "harness/model/variant.h"

// Ends with NULL.
const Problem *const *built_in_problems(void);

// Those that have variants of their own, which is all but `function`.
static inline const Problem *const *suite_problems(void) {
    return built_in_problems() + 1;
}

// A built-in one. On failure, the error lists the right names.
const Problem *find_problem(const char *name, GError **error);

// What a worker needs of a problem. `library` defines it, or is empty.
const Problem *find_problem_of_worker(const char *name, const char *library);

// The whole of it, with all its code in this process. NULL if that fails.
const Problem *find_problem_here(const char *name, const char *library);

// Where several plug-ins define the problem, as two revisions of one do, the last one counts.
const Problem *open_problem(const char *name, const Guests *guests, GError **error);

// The query with the gravest verdict in full, and a dot for each of the others. NULL for a problem without marks.
// Painting is no member of InputKind, so that workers need no cairo.
Picture *comparison_picture(const Comparison *comparison);

#endif
