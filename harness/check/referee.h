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

const Workload *referee_workload(const Referee *referee);

// Fills in all of a comparison but the variant's side, and gives the number of queries that can be judged. If a
// reference fails, this returns it as the culprit, with its fault; else NULL.
const Variant *referee_consult(Referee *referee, const Variant *reference, Comparison *comparison, size_t *count,
                               Fault *fault);

// The verdict on each of the first `count` answers. Returns the query with the gravest verdict and largest error.
size_t judge_answers(const Comparison *comparison, size_t count, Tally *tally);

#endif
