// Computes reference answers, once per workload, and judges other answers by them.
#ifndef HARNESS_CHECK_REFEREE_H
#define HARNESS_CHECK_REFEREE_H

#include "harness/worker/worker.h"

typedef struct Referee Referee;

Referee *referee_new(const GPtrArray *roster);
void referee_free(Referee *referee);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Referee, referee_free)

// Forgets the earlier answers. A reference answers as many of the queries, in order, as it can in `budget` seconds.
// The timeout (0 for the default) binds guests; a built-in reference gets at least the default.
void referee_turn_to(Referee *referee, const Workload *workload, double budget, double timeout);

void referee_set_budget(Referee *referee, double budget);
const Workload *referee_workload(const Referee *referee);

// The referee of a random sequence of updates and queries on the same input. It belongs to this one.
Referee *referee_of_updates(Referee *referee);

// Passes the hint of worker_expect on to a reference's worker.
void referee_expect(Referee *referee, const Variant *reference, Workload *const *workloads, size_t count,
                    double timeout);

// What there is to judge a variant by.
typedef struct Consultation {
    Comparison comparison;  // all but the variant's answers
    size_t count;           // the queries that can be judged
    const Variant *deputy;  // whose answers stand in for the reference's; may be NULL
    size_t sampled;         // how many of the deputy's answers the reference has judged
    const Variant *culprit; // a reference that has failed, or NULL
    Fault fault;            // of the culprit
} Consultation;

// Where the reference is too slow for `wanted` queries, a deputy other than the variant answers them. With `overdraw`,
// the budget gives way until there are thousands of answers.
Consultation referee_consult(Referee *referee, const Variant *reference, const Variant *variant, size_t wanted,
                             bool overdraw);

// The verdict on each of the first `count` answers. Returns the query with the gravest verdict and largest error.
size_t judge_answers(const Comparison *comparison, size_t count, double tolerance, Tally *tally);

#endif
