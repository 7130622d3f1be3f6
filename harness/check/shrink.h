// From a failure to a small case that a person can look at.
#ifndef HARNESS_CHECK_SHRINK_H
#define HARNESS_CHECK_SHRINK_H

#include "harness/check/check.h"

// Shrinks the finding's case with this verdict, confirms it in a fresh worker, and saves it. See check_conclude.
// False with an error if the reference turns out not to be repeatable.
bool shrink_difference(const Checker *checker, const Trial *original, Referee *of_input, const Answers *answers,
                       Finding *finding, Verdict verdict, GError **error);

// The input, the query that shows the difference and both answers, as text. `answers` may be NULL.
const char *sketch_difference(const Trial *trial, Referee *referee, const Answers *answers,
                              const Difference *difference);

#endif
