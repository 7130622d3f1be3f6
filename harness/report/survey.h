// The results, arranged as the report and the summary look at them, and the phrases that both use.
#ifndef HARNESS_REPORT_SURVEY_H
#define HARNESS_REPORT_SURVEY_H

#include "harness/report/document.h"
#include "harness/report/report.h"

// The two contracts that mean the same in every problem.
#define CONTRACT_EXACT "exact"
#define CONTRACT_NONE "none"

typedef struct CaseView {
    const Case *measured;
    const char *input; // without its folders, unless they tell it from another
    const char *label; // tells it from the problem's other cases: "world.json, scale 2, machine 3"
    int32_t threads, most_threads;
    Phase phase;
    GPtrArray *variants; // the Measurements at `threads`, the fewest; fastest first, and last those that cannot win
    const struct ProblemView *problem;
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
    GPtrArray *cases;    // CaseView: those of all problems
    GPtrArray *featured; // those that get plots of their own: all of a small run, and else the main ones
} Survey;

const Survey *survey_new(const Results *results);

// At the case's fewest threads; NULL if it was not measured, or for a NULL name.
const Measurement *find_variant(const CaseView *view, const char *variant);

// Its measurement that failed, at any thread count, or NULL.
const Measurement *find_failure(const CaseView *view, const char *variant);

// The fastest exact variant, or else the fastest; NULL if none may win, as in a trivial case.
const Measurement *find_fastest(const CaseView *view);

// A variant against another, over the cases of a problem that have both times and are not trivial.
typedef struct Speedups {
    unsigned count;
    const CaseView *worst, *best, *largest; // NULL if the count is 0
    Estimate overall, prepared, threaded;   // geometric means; the last is on the most threads
    double instructions;                    // the variant's over the other's, likewise; NAN if they were not counted
} Speedups;

Speedups speedups_of(const ProblemView *problem, const char *variant, const char *baseline);
Estimate speedup_in(const CaseView *view, const char *variant, const char *baseline);

// NAN if either is NULL or has no times.
Estimate speedup_over(const Measurement *variant, const Measurement *other, Phase phase);

// Whether every timed call had the same arguments.
bool is_repeated(const Case *measured);

// Whether the user brought it.
bool is_users(const Measurement *measurement);

// Whether it builds something worth the name before its first query.
bool has_index(const Measurement *measurement);

// Only an input of bytes that is a single query has one.
Text throughput_text(const Case *measured, const Measurement *measurement);

// Its name, with a remark if its times are not taken as the others' are.
Text variant_text(const Measurement *measurement);

// "Time per query" or "Time with preparation".
const char *time_label(const CaseView *view);

// What went wrong, such as "killed by SIGSEGV".
const char *describe_failure(const Case *measured, const Finding *check);

// Such as "21.2% worse, 3% tie"; empty if all are identical.
const char *describe_differences(const Tally *tally);

// How it departs from what it was judged by, such as "36% differ from ags362"; NULL if it does not.
const char *describe_straying(const Measurement *variant);

// In summary.c. What a reader must know first: missing cases, an old format, trivial cases and warnings.
void add_notices(Document *document, const Survey *survey);

// All of summary.md. A terminal has room for all that the gate found.
void add_summary(Document *document, const Survey *survey, bool on_terminal);

// Its parts, for the report and for a summary of several runs. The evidence is the coverage and the smallest cases.
void add_verdict(Document *document, const Survey *survey);
void add_evidence(Document *document, const Survey *survey);
void add_details(Document *document, const Survey *survey);
void add_changed_files(Document *document, const Change *change);
void add_command(Document *document, const Change *change, const char *command);

typedef enum Gravity {
    GRAVITY_UNREACHED,
    GRAVITY_PASSED,
    GRAVITY_REMARK, // it passes, but the gate could not tell or a variant was left out
    GRAVITY_OTHER_ANSWERS,
    GRAVITY_UNDECIDED,
    GRAVITY_EXCEEDED,
    GRAVITY_FAILED,
    GRAVITY_ERROR,
} Gravity;

// A summary in one row.
typedef struct Digest {
    Gravity gravity;
    const char *outcome;
    Text claim, sides, answers, speed, coverage;
    bool differs;     // in any answer, allowed or not
    Estimate speedup; // of the variant whose speed has changed most
} Digest;

Digest summary_digest(const Survey *survey);

#endif
