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

// Holds every variant to the run's limits. Adds sentences, unless `lines` is NULL: first one for each
// variant that is beyond a limit ("too slow: ...", "too large: ...") or may be ("likely slower: ...", "could not tell:
// ..."), then one for each limit that held throughout ("held: ...").
GateOutcome gate_judge_run(const Results *results, GPtrArray *lines);

// How a run ends, and with it the program, so that a summary's first line cannot disagree with the exit code.
typedef enum ExitCode {
    EXIT_FINE = 0,
    EXIT_VARIANT_FAILED = 1, // or there was nothing to judge
    EXIT_BAD_INPUT = 2,      // with an error set, which main prints, or one deferred, as for an input that was left out
    EXIT_TOO_SLOW = 3,
    EXIT_UNDECIDED = 4,
} ExitCode;

ExitCode gate_outcome(GateOutcome gate, bool must_decide);
ExitCode results_outcome(const Results *results);

// What more samples could change for this variant, in a run of so many comparisons: GATE_LIKELY, GATE_UNDECIDED, or
// else GATE_NONE.
GateOutcome gate_doubt(const Case *measured, const Measurement *variant, const Limits *limits, size_t comparisons);

// One speed-up against one limit; `than` names what the variant was compared with. The interval of `surely` holds
// together with those of all other comparisons.
GateOutcome gate_judge_ratio(const Ratio *ratio, Estimate surely, const char *than, double percent, GPtrArray *lines);

#endif
