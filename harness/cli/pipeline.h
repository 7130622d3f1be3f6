// Plan, build, check, time, publish: all that `verify`, `bench`, `ab` and `run` do.
#ifndef HARNESS_CLI_PIPELINE_H
#define HARNESS_CLI_PIPELINE_H

#include "harness/cli/settings.h"

// May be called any number of times. Unless `results` is NULL, it gets what was stored, for results_free: nothing for
// `verify`, or after an error. `error` may not be NULL.
ExitCode pipeline_run(const Settings *settings, Results **results, GError **error);

// Warns if the gate passes only because it could not tell.
ExitCode gate_exit(GateOutcome outcome, bool must_decide);

#endif
