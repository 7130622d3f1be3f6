// The results, arranged as the report looks at them.
#ifndef HARNESS_REPORT_SURVEY_H
#define HARNESS_REPORT_SURVEY_H

#include "harness/report/document.h"

// The two contracts that mean the same in every problem.
#define CONTRACT_EXACT "exact"
#define CONTRACT_NONE "none"

typedef struct CaseView {
    const Case *measured;
    const char *input; // without its folders, unless they tell it from another
    const char *label; // tells it from the problem's other cases: "world.json, scale 2, machine 3"
    int32_t threads, most_threads;
    Phase phase;
    GPtrArray *variants; // the Measurements at `threads`, the fewest
    GPtrArray *ranking; // those that may win, fastest first: no approximation, none that failed, none in a trivial case
    bool featured;      // it gets plots of its own: any case of a small run, and else the main one
} CaseView;

typedef struct ProblemView {
    const CaseView *main; // the largest of the cases with the most measurements, in a series if there is one
    GPtrArray *cases;     // CaseView
    GPtrArray *variants;  // the first Measurement of each
} ProblemView;

typedef struct Survey {
    const Results *results;
    bool small;          // enough to show every case in full
    GHashTable *palette; // see variant_look
    GPtrArray *problems; // ProblemView; cases without measurements are left out
} Survey;

// Freeing it also releases all texts.
Survey *survey_new(const Results *results);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

// At the case's fewest threads; NULL if it was not measured, or for a NULL name.
const Measurement *find_variant(const CaseView *view, const char *variant);

// Its measurement that failed, at any thread count, or NULL.
const Measurement *find_failure(const CaseView *view, const char *variant);

// The fastest of the ranking with this contract, other than `except`; NULL if there is none.
const Measurement *fastest_of(const CaseView *view, const char *contract, const Measurement *except);

// NAN if either is NULL or has no times.
Estimate speedup_over(const Measurement *variant, const Measurement *other, Phase phase);

// Whether the user brought it.
bool is_users(const Measurement *measurement);

// Whether it builds something worth the name before its first query.
bool has_index(const Measurement *measurement);

#endif
