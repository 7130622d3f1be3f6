// Checks variants on each source of cases: a given input, random cases, and what a guided search keeps.
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "harness/check/trial.h"
#include "harness/model/selection.h"

#define DEFAULT_SHRINK_SECONDS 10.0

enum {
    DEFAULT_RANDOM_CASES = 1000 // at least, unless a variant is slow
};

typedef struct Checker {
    const Selection *selection; // whose variants are checked
    Criteria criteria;
    double shrink_seconds;
    const char *folder; // for counterexamples; with NULL, nothing is shrunk
    Shard shard;
    FILE *text;          // gets each finding as it is made; may be NULL
    GPtrArray *findings; // gets them too
    GPtrArray *given;    // starts as NULL: the inputs, where the problem makes random cases of them
} Checker;

// Frees only what the checks have added: `given`.
void checker_clear(Checker *checker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Checker, checker_clear)

// Each adds a finding for every variant. False means an error that is no verdict, such as a bad input.
bool check_input(Checker *checker, const Job *job, GError **error);
// The same for a job that is loaded already, as the referee's workload.
bool check_workload(const Checker *checker, const Job *job, Referee *referee, double budget, GError **error);
// The problem's hard cases, and mutations of the selection's inputs. For 0, as many as fit in a few seconds.
bool check_random(Checker *checker, uint32_t cases, GError **error);

// Any other source of small cases.
typedef struct Cases {
    const char *name;   // stands for the input in findings: "random"
    const char *origin; // follows their number in the heading: ", seed 1"
    uint32_t count;
    bool exhaustive; // else there are only as many as fit in the time
    // NULL without an error leaves the case out.
    Workload *(*make)(const Checker *checker, const void *user, Random *random, uint32_t number, GError **error);
    const void *user;
    Reach reach;
} Cases;

bool check_cases(const Checker *checker, const Cases *cases, GError **error);

// The selection's inputs as `given` holds them, loaded if check_input has not. NULL with an error.
const GPtrArray *checker_given(Checker *checker, GError **error);

// The first and the last step of every check, for a caller that runs the trial itself. The last shrinks and saves each
// kind of difference that fails or is to be shown, and words the summary. `of_input` is the referee of a user's input,
// for a picture of the whole; else NULL.
bool check_plan(const Checker *checker, const Variant *variant, double budget, Trial *trial, GError **error);
bool check_conclude(const Checker *checker, const Trial *trial, Referee *of_input, const Answers *answers,
                    Finding *finding, GError **error);

// Empty answers are no pass, nor are cases that not both sides answer. False with an error if a variant has no other.
bool findings_have_evidence(const GPtrArray *findings, GError **error);

// None has failed.
bool findings_all_passed(const GPtrArray *findings);

#endif
