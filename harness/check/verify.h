// Checks variants on inputs and on adversarial cases, and turns each failure into a counterexample.
#ifndef HARNESS_CHECK_VERIFY_H
#define HARNESS_CHECK_VERIFY_H

#include "harness/check/finding.h"
#include "harness/model/selection.h"

#define DEFAULT_SHRINK_SECONDS 10.0

enum {
    DEFAULT_RANDOM_CASES = 1000
};

typedef struct Verification {
    const Selection *selection;
    const char *against; // NULL for each variant's own contract
    bool strict;
    double shrink_seconds;
    const char *folder; // for counterexamples
    Shard shard;
    FILE *text;          // gets each finding as it is made; may be NULL
    GPtrArray *findings; // gets them too
} Verification;

// Each returns false with an error for a bad input; a variant's failure is a finding.
bool verify_job(const Verification *verification, const Job *job, GError **error);

// Unless `exhaustive`, a slow variant gets fewer cases.
bool verify_random(const Verification *verification, uint32_t cases, bool exhaustive, GError **error);

bool findings_all_passed(const GPtrArray *findings);

#endif
