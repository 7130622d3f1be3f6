// What a check found out about one variant on one source of cases. It is printed, stored and reported as it is.
#ifndef HARNESS_MODEL_FINDING_H
#define HARNESS_MODEL_FINDING_H

#include "harness/model/fault.h"
#include "harness/model/workload.h"

// One kind of difference from the reference. Each string may be NULL.
typedef struct Difference {
    uint64_t count;             // answers with this verdict; a fault counts as one
    FaultKind fault;            // of the case that shows it; for `mends`, the reference's
    const char *detail;         // that fault in words: "exited with status 3"
    const char *smallest;       // a description and a drawing of the shrunk case
    const char *counterexample; // its folder

    // The case as it was met. These are not stored.
    Workload *workload;
    size_t query, checked; // the query that shows it best, and how many were judged
    bool needs_reruns;     // it came after the first run
    GPtrArray *history;    // Workloads that its worker ran before it; may be NULL
} Difference;

// How far a guided search got; all zero for any other check.
typedef struct Reach {
    uint64_t runs;
    uint64_t reached, branches; // in the user's source files
} Reach;

typedef struct Finding {
    const char *problem, *variant;
    const char *against; // a contract, or a variant
    const char *input;   // its name, or "random" or "guided"
    double scale;
    bool strict;      // only identical answers could pass
    unsigned allowed; // the verdicts that pass
    double tolerance;

    bool passed;
    bool set_aside;  // nothing could be judged: neither a pass nor a failure
    Verdict verdict; // the gravest that fails, or else that occurred
    Tally tally;
    Difference differences[ALL_VERDICTS]; // by verdict; while all is set aside, that of `identical` tells why
    const char *summary;                  // all that in words; NULL until the check is concluded

    uint64_t queries, checked;       // that there were, and that were judged
    uint64_t cases, cases_set_aside; // random or guided ones; 0 for an input
    uint64_t evidence;               // answers that both sides gave, and that are not empty
    uint64_t updates;                // that were checked besides
    const char *deputy;              // the variant that judged in the reference's place; mostly NULL
    uint64_t sampled;                // how many of its answers the reference judged
    Reach reach;
} Finding;

void difference_drop_case(Difference *difference);
// Drops all its cases. Nothing else in it needs freeing.
void finding_clear(Finding *finding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

Finding finding_without_cases(Finding finding);
// Adds a copy like that, for g_free.
void findings_add(GPtrArray *findings, const Finding *finding);

static inline bool finding_fails(const Finding *finding) {
    return !finding->passed && !finding->set_aside;
}

// Whether this kind of difference occurs, and fails the check.
bool finding_fails_by(const Finding *finding, Verdict verdict);

// Something was judged, and the variant has no fault, whatever its answers are.
bool finding_can_be_timed(const Finding *finding);

// That of its verdict.
static inline const Difference *finding_gravest(const Finding *finding) {
    return &finding->differences[finding->verdict];
}

#endif
