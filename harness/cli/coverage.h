// Which of the lines that a change has touched are run by its cases. One more build of the head counts them.
#ifndef HARNESS_CLI_COVERAGE_H
#define HARNESS_CLI_COVERAGE_H

#include "harness/check/guided.h"
#include "harness/cli/sides.h"

// Repeats a check on `counted`, whose head is that build: its inputs, the cases of `guide`, which may be NULL, and up
// to so many random cases. Then sets the change's lines, from this and all earlier calls, if the build tells them.
void coverage_measure(const Sides *sides, Checker *counted, const Guide *guide, uint64_t random_cases, Change *change);

#endif
