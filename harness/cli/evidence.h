// Checks and counterexamples that are stored with a run, for its summary.
#ifndef HARNESS_CLI_EVIDENCE_H
#define HARNESS_CLI_EVIDENCE_H

#include "harness/cli/campaign.h"

// Inside the results folder. For g_free.
char *counterexample_folder(const Campaign *campaign);

void record_findings(Results *results, const GPtrArray *findings);

// Shrinks the first failure of a user's variant, if there is one, and records that.
bool record_first_failure(Campaign *campaign, GError **error);

#endif
