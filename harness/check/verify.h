// Checks variants on inputs, and turns each failure into a counterexample.
#ifndef HARNESS_CHECK_VERIFY_H
#define HARNESS_CHECK_VERIFY_H

#include "harness/check/finding.h"
#include "harness/model/selection.h"

#define DEFAULT_SHRINK_SECONDS 10.0

typedef struct Verification {
    const Selection *selection;
    Criteria criteria;
    double shrink_seconds;
    const char *folder; // for counterexamples
    Shard shard;
    FILE *text;          // gets each finding as it is made; may be NULL
    GPtrArray *findings; // gets them too
    GPtrArray *given;    // optional: gets the Workloads of the inputs, for random cases to be mutated from
} Verification;

// Returns false with an error for a bad input; a variant's failure is a finding.
bool verify_job(const Verification *verification, const Job *job, GError **error);

// The steps that all checks share.
bool verification_plan(const Verification *verification, const Variant *variant, double budget, Trial *trial,
                       GError **error);
void verification_print_heading(const Verification *verification, const char *title, const char *description);
// Adds a copy of the finding, after diagnosing any failure, and prints it. For the rest, see `diagnose`.
void verification_conclude(const Verification *verification, const Trial *trial, Finding finding,
                           const Workload *workload, const Outcome *outcome, Referee *of_input);

#endif
