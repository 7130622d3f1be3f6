// From a failure to something that a person can look at.
#ifndef HARNESS_CHECK_DIAGNOSIS_H
#define HARNESS_CHECK_DIAGNOSIS_H

#include "harness/check/verify.h"

// The input, the telling query and both answers, as text for g_free.
char *sketch_differences(const Trial *trial, Referee *referee, const Outcome *outcome);

// Shrinks the failure, confirms it in a fresh worker, saves it, and completes the finding. Where the workload is a
// user's input, its referee draws where on the whole of it the answers differ; else it is NULL.
void diagnose(const Verification *verification, const Trial *trial, const Workload *workload, const Outcome *outcome,
              Referee *of_input, Finding *finding);

#endif
