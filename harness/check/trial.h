// Checks one variant on one workload: its answers, and that they stay the same when asked again.
#ifndef HARNESS_CHECK_TRIAL_H
#define HARNESS_CHECK_TRIAL_H

#include "harness/check/referee.h"

// What the user asks of the answers. All zero holds each variant to its own contract.
typedef struct Criteria {
    const char *against; // a contract or a variant
    bool strict;
    double tolerance; // errors up to this are ties
} Criteria;

// What one variant is judged by.
typedef struct Standard {
    const Variant *reference;
    const char *name; // of the contract, or of the variant
    double tolerance;
    bool strict;
    bool binding;    // false for an approximation, whose answers are measured but never failed
    bool sets_aside; // an input on which the reference dies is nobody's failure
} Standard;

bool standard_for(const GPtrArray *roster, const Variant *variant, const Criteria *criteria, Standard *standard,
                  GError **error);

typedef struct Trial {
    const Variant *variant;
    Standard standard;
    const int32_t *threads; // the first count's answers are judged, and the others' must equal them
    size_t thread_counts;
    bool single_run;        // leaves out the second run and the other thread counts
    bool cursory;           // the referee keeps to its budget, however few answers it then judges
    const Answers *earlier; // optional: its answers on other threads, which must be equalled as well
    double timeout;         // 0 for the default
    double budget;          // seconds for the first run, after which the queries so far are the sample
} Trial;

typedef struct Outcome {
    Verdict verdict;
    bool passed;
    bool set_aside; // the reference rejected the input, or died on it: neither a pass nor a failure
    Tally tally;
    size_t checked;         // the first so many queries were judged
    const Variant *deputy;  // that judged them in the reference's place; may be NULL
    size_t sampled;         // how many of the deputy's answers the reference judged
    size_t updates;         // that were checked besides
    size_t telling_query;   // the one that shows the failure best
    Fault fault;            // of the culprit
    const Variant *culprit; // the variant, or a reference that failed
    bool needs_reruns;      // the fault came after the first run
    Answers *answers;       // of the first run, perhaps more than were checked; NULL if it did not end
    Footprint footprint;    // likewise
} Outcome;

// On the referee's workload.
Outcome trial_run(const Trial *trial, Worker *worker, Referee *referee);

// Follows a trial that a variant with an update function has passed with one on a sequence of updates and queries.
// If that fails, its outcome replaces the first. Returns the referee whose workload the outcome is about.
Referee *trial_add_updates(const Trial *trial, Worker *worker, Referee *referee, Outcome *outcome);

// Judges answers that were got elsewhere. The outcome does not hold them.
Outcome trial_judge(const Trial *trial, Referee *referee, const Answers *answers);

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

// Whether there is a failure, and it is this variant's.
static inline bool outcome_fails(const Outcome *outcome, const Variant *variant) {
    return !outcome->passed && !outcome->set_aside && outcome->culprit == variant;
}

// Sets the outcome's fault, with the verdict that follows from it.
void outcome_blame(Outcome *outcome, const Variant *culprit, const Fault *fault);

// The fault, or else the tally, in words. For g_free.
char *outcome_explain(const Outcome *outcome, const Variant *variant);

// False, with an error, if the trial could not be held: the fault is then not a variant's.
bool outcome_is_fair(const Outcome *outcome, const char *input, GError **error);

#endif
