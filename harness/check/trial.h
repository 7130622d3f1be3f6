// Checks one variant on one workload: its answers, and that they stay the same when asked again.
#ifndef HARNESS_CHECK_TRIAL_H
#define HARNESS_CHECK_TRIAL_H

#include "harness/check/referee.h"
#include "harness/model/finding.h"

// What the user asks of the answers. All zero holds each variant to its own contract.
typedef struct Criteria {
    const char *against; // a contract or a variant
    bool strict;
    double tolerance;  // errors up to this are ties; 0 for the problem's own
    unsigned allowed;  // verdicts that are intended: they are shown, and pass
    bool same_bytes;   // the question is whether anything has changed, so other bytes are never `identical`
    bool by_quality;   // a gate judges the mean quality, so other answers pass, but not a lost one
    bool is_undefined; // the reference may answer anything, so no answer fails
} Criteria;

// What one variant is judged by.
typedef struct Standard {
    const Variant *reference;
    const char *name; // of the contract, or of the variant
    double tolerance;
    bool strict, same_bytes;
    unsigned allowed, shown; // the verdicts that pass, and those of them that get a smallest case all the same
    bool keeps_answers;      // `worse` passes only where the variant still has an answer
    bool binding;            // false for an approximation, whose answers are measured but never failed
    bool sets_aside;         // where the reference is on trial itself, beside others, its deaths do not fail it
} Standard;

bool standard_for(const GPtrArray *roster, const Variant *variant, const Criteria *criteria, Standard *standard,
                  GError **error);

typedef struct Trial {
    const Variant *variant;
    Standard standard;
    const int32_t *threads; // the first count's answers are judged, and the others' must equal them
    size_t thread_counts;
    bool single_run;          // leaves out the second run and the other thread counts
    bool skips_updates;       // else a variant with an update function also gets a sequence of updates and queries
    bool cursory;             // the referee keeps to its budget, however few answers it then judges
    const Answers *earlier;   // optional: its answers on other threads, which must be equalled as well
    const GPtrArray *history; // optional: the latest cases of its worker, which end with the workload
    double timeout;           // 0 for the default
    double budget;            // seconds for the first run, after which the queries so far are the sample
} Trial;

// One that has judged nothing yet. The functions below add to it.
Finding trial_begin(const Trial *trial, const char *input, double scale);

// What timing needs of a trial.
typedef struct TrialRun {
    Answers *answers;          // of the first run, perhaps more than were checked; NULL if it did not end
    Footprint first, repeated; // after that run, and after the others
} TrialRun;

void trial_run_clear(TrialRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TrialRun, trial_run_clear)

// On the referee's workload. `run` may be NULL. False with an error if the trial could not be held, which is no
// variant's fault.
bool trial_run(const Trial *trial, Worker *worker, Referee *referee, Finding *finding, TrialRun *run, GError **error);

// A variant is never failed for what the reference does too. If a trial has found that its reference is not
// thread-safe, this leaves the trial one thread, and returns whether that is a change.
bool trial_keep_to_one_thread(Trial *trial);

// Runs these Workloads and ignores what they give, so that the worker is as it was before a case.
void trial_precede(const Trial *trial, Worker *worker, const GPtrArray *cases, guint count);

// Gives the hint of worker_expect for the trial's runs, and returns what that does.
bool trial_expect(const Trial *trial, Worker *worker, Workload *const *workloads, size_t count);

// Judges answers that were got elsewhere, from the first that the finding has not checked.
void trial_judge(const Trial *trial, Referee *referee, const Answers *answers, Finding *finding);

// Adds a fault that the variant showed elsewhere, as while it was timed.
void trial_blame(const Trial *trial, Referee *referee, const Fault *fault, Finding *finding);

// Forgets what was found, as the reference has died on the same input.
void trial_set_aside(const Trial *trial, const Fault *death, Finding *finding);

// Sets the finding's summary.
void trial_summarise(const Trial *trial, Finding *finding);

#endif
