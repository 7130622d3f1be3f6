// The regression gate of `bench` and `compare`.
#ifndef HARNESS_RESULTS_GATE_H
#define HARNESS_RESULTS_GATE_H

#include "harness/results/statistics.h"

// In order of gravity.
typedef enum GateOutcome {
    GATE_NONE, // there is no limit, or nothing to hold to it
    GATE_HELD,
    GATE_UNDECIDED,
    GATE_LIKELY, // undecided, with the estimate beyond the limit
    GATE_EXCEEDED,
} GateOutcome;

// The value of a flag, such as "10" or "10%". A NULL text leaves `percent` as it is.
bool gate_parse_limit(const char *flag, const char *text, double *percent, GError **error);

bool gate_has_limits(const Limits *limits);

// Holds every variant to the run's limits. Adds sentences, for g_free, unless `lines` is NULL: first one for each
// variant that is beyond a limit ("too slow: ...", "too large: ...") or may be ("likely slower: ...", "could not tell:
// ..."), then one for each limit that held throughout ("held: ...").
GateOutcome gate_judge_run(const Results *results, GPtrArray *lines);

// How a run ends. The values are the program's exit codes, so that a summary's first line cannot disagree with them.
typedef enum Outcome {
    OUTCOME_PASSED = 0,
    OUTCOME_FAILED = 1, // a check, or there was nothing to judge
    OUTCOME_ERROR = 2,  // an input was left out
    OUTCOME_EXCEEDED = 3,
    OUTCOME_UNDECIDED = 4,
} Outcome;

Outcome gate_outcome(GateOutcome gate, bool must_decide);
Outcome results_outcome(const Results *results);

// What more samples could change for this variant, in a run of so many comparisons: GATE_LIKELY, GATE_UNDECIDED, or
// else GATE_NONE.
GateOutcome gate_doubt(const Case *measured, const Measurement *variant, const Limits *limits, size_t comparisons);

// One speed-up against one limit; `than` names what the variant was compared with. The interval of `surely` holds
// together with those of all other comparisons.
GateOutcome gate_judge_ratio(const Ratio *ratio, Estimate surely, const char *than, double percent, GPtrArray *lines);

#endif
