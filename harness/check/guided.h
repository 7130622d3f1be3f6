// Lets libFuzzer search for failures, with the coverage of the user's code as its guide. What it finds, and every case
// that reached new code, is then checked like any other case, on the build that the user asked for.
#ifndef HARNESS_CHECK_GUIDED_H
#define HARNESS_CHECK_GUIDED_H

#include "harness/check/check.h"

typedef struct Guide Guide;

// Compiles what the search needs. NULL with an error that says what is missing.
Guide *guide_new(Checker *checker, GError **error);

// Ends early once every variant has failed.
bool check_guided(Guide *guide, double seconds, GError **error);

// Checks the cases that the search has kept on the variants of another checker.
bool guide_recheck(const Guide *guide, const Checker *checker, GError **error);

#endif
