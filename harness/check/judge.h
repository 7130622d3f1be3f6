// The one place where two sides' answers are compared. Neither is assumed to be right.
#ifndef HARNESS_CHECK_JUDGE_H
#define HARNESS_CHECK_JUDGE_H

#include "harness/model/fault.h"
#include "harness/model/problem.h"

typedef struct Verdicts {
    Tally tally;                   // of the queries that both sides have answered
    uint64_t counts[ALL_VERDICTS]; // of those and the others
    size_t queries[ALL_VERDICTS];  // for each verdict, the query with the largest error
    size_t set_aside;              // queries that both sides reject, or die on
    size_t lost;                   // worse answers that are a rejection, or empty
    size_t evidence;               // as in a Finding
} Verdicts;

// The queries from `first` up to `end`.
Verdicts judge_answers(const Comparison *comparison, size_t first, size_t end, double tolerance);

// Whether only verdicts of this set occur.
bool verdicts_pass(const Verdicts *verdicts, unsigned allowed);

static inline bool answers_equal(Answer a, Answer b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

#endif
