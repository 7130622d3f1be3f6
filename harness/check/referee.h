// Computes reference answers, once per workload, and judges other answers by them.
#ifndef HARNESS_CHECK_REFEREE_H
#define HARNESS_CHECK_REFEREE_H

#include "harness/worker/worker.h"

typedef struct Referee Referee;

Referee *referee_new(const GPtrArray *roster, Purpose purpose);
void referee_free(Referee *referee);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Referee, referee_free)

// Forgets the earlier answers. A reference answers as many of the queries, in order, as it can in `budget` seconds.
// The timeout (0 for the default) binds guests; a built-in reference gets at least the default.
void referee_turn_to(Referee *referee, const Workload *workload, double budget, double timeout);

void referee_set_budget(Referee *referee, double budget);
const Workload *referee_workload(const Referee *referee);

// The referee of a random sequence of updates and queries on the same input. It belongs to this one.
Referee *referee_of_updates(Referee *referee);

// Keeps the hint of worker_expect for each reference that is asked about one of these.
void referee_expect(Referee *referee, Workload *const *workloads, size_t count);

// What there is to judge a variant by.
typedef struct ReferenceAnswers {
    Comparison comparison;  // all but the variant's answers
    size_t count;           // the queries that can be judged
    const Variant *deputy;  // whose answers stand in for the reference's; may be NULL
    size_t sampled;         // how many of the deputy's answers the reference has judged
    const Variant *culprit; // a reference that has failed and left nothing to judge by, or NULL
    const Fault *fault;     // of the culprit, or else of the first query that the reference died on
} ReferenceAnswers;

// Where the reference is too slow for `wanted` queries, a deputy other than the variant answers them. With `overdraw`,
// the budget gives way until there are thousands of answers.
ReferenceAnswers referee_ask(Referee *referee, const Variant *reference, const Variant *variant, size_t wanted,
                             bool overdraw);

// Whether the reference dies on one of these queries. A user's own may, and fault_answer then stands in its answers.
bool referee_dies_among(Referee *referee, const Variant *reference, size_t first, size_t count);

// The queries that the reference has answered so far, if it has died on others; else NULL. There may be none.
Workload *referee_survivors(Referee *referee, const Variant *variant);

// Once a reference has hung, more hangs are likely and are not waited for as long. Until then this is 0.
double referee_brief_timeout(const Referee *referee);

#endif
