#include "harness/check/shrink.h"

#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

// A hang is met again and again, so each gets this share of the usual wait. Other failures allow more, as a candidate
// that merely takes long must not be mistaken for one that passes.
#define HANG_PATIENCE 0.015
#define OTHER_PATIENCE 0.2

typedef struct Shrinker {
    Trial trial;
    Worker *worker;
    Referee *referee;
    Verdict verdict;
    FaultKind fault;
    double patience, given_timeout, deadline;
    Workload *best;
    unsigned attempts;
} Shrinker;

static bool has_time(const Shrinker *shrinker) {
    return clock_seconds() < shrinker->deadline;
}

// Takes over the candidate, and keeps it if it fails as the original did.
static bool try_candidate(Shrinker *shrinker, Workload *candidate) {
    if (candidate == NULL || candidate->queries.count == 0) {
        workload_free(candidate);
        return false;
    }
    Trial *trial = &shrinker->trial;
    const double starting_up = worker_start_seconds(shrinker->worker);
    trial->timeout = fmin(default_timeout(candidate) * shrinker->patience + starting_up, shrinker->given_timeout);
    trial->budget = fmax(shrinker->deadline - clock_seconds(), 1);
    // A crash or a hang shows without the reference's answers.
    const bool needs_answers = shrinker->fault == FAULT_NONE || !trial->single_run;
    referee_turn_to(shrinker->referee, candidate, needs_answers ? trial->budget : 0.01, 0);
    g_auto(Outcome) outcome = trial_run(trial, shrinker->worker, shrinker->referee);
    const bool fails = outcome_fails(&outcome, trial->variant) && outcome.verdict == shrinker->verdict &&
                       outcome.fault.kind == shrinker->fault;
    workload_free(fails ? shrinker->best : candidate);
    shrinker->best = fails ? candidate : shrinker->best;
    if (++shrinker->attempts % 64 == 0 || fails) {
        const Problem *problem = shrinker->best->problem;
        progress_show("%s: shrinking the failure: %" G_GUINT64_FORMAT " %ss", trial->variant->name,
                      workload_size(shrinker->best), problem->kind->size_unit);
    }
    return fails;
}

static size_t count_queries(const Workload *workload) {
    return workload->queries.count;
}

static Workload *drop_queries(const Workload *workload, size_t first, size_t count) {
    Workload *fewer = workload_slice(workload, 0, first);
    const size_t rest = workload->queries.count - first - count;
    if (!array_append(&fewer->queries, workload_query(workload, first + count), rest, NULL)) {
        g_clear_pointer(&fewer, workload_free);
    }
    return fewer;
}

// Cuts the parts into so many ranges and tries each, from the back, so that a success does not move those still to be
// tried.
static bool reduce(Shrinker *shrinker, const Reduction *reduction, size_t pieces, bool *at_finest) {
    size_t end = reduction->count_parts(shrinker->best);
    const size_t length = (end + pieces - 1) / pieces;
    *at_finest = *at_finest && length <= 1;
    bool reduced = false;
    while (end > 0 && has_time(shrinker)) {
        const size_t first = end - MIN(end, length);
        reduced = try_candidate(shrinker, reduction->apply(shrinker->best, first, end - first)) || reduced;
        const size_t parts = reduction->count_parts(shrinker->best);
        end = MIN(first, parts);
    }
    return reduced;
}

// All reductions get their turn at long ranges before any tries short ones: the cheap gains come first, and a large
// input is small before it is searched in detail.
static void reduce_to_fixed_point(Shrinker *shrinker, const Reduction *reductions) {
    bool reduced_in_sweep = false;
    for (size_t pieces = 1; has_time(shrinker);) {
        bool at_finest = true;
        bool reduced = false;
        for (const Reduction *reduction = reductions; reduction != NULL && reduction->apply != NULL; reduction++) {
            reduced = reduce(shrinker, reduction, pieces, &at_finest) || reduced;
        }
        reduced_in_sweep = reduced_in_sweep || reduced;
        if (reduced) {
            continue;
        }
        if (at_finest && !reduced_in_sweep) {
            return;
        }
        pieces = at_finest ? 1 : pieces * 2;
        reduced_in_sweep = reduced_in_sweep && !at_finest;
    }
}

Workload *shrink(const GPtrArray *roster, const Trial *trial, const Workload *workload, const Outcome *outcome,
                 double budget, bool *finished) {
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_SHRINK);
    g_autoptr(Referee) referee = referee_new(roster);
    const size_t suspects = outcome->checked > 0 ? outcome->checked : workload->queries.count;
    Shrinker shrinker = {.trial = *trial,
                         .worker = worker,
                         .referee = referee,
                         .verdict = outcome->verdict,
                         .fault = outcome->fault.kind,
                         .patience = outcome->fault.kind == FAULT_HANG ? HANG_PATIENCE : OTHER_PATIENCE,
                         .given_timeout = trial->timeout > 0 ? trial->timeout : INFINITY,
                         .deadline = clock_seconds() + budget,
                         .best = workload_slice(workload, 0, suspects)};
    shrinker.trial.single_run = !outcome->needs_reruns;
    static const Reduction fewer_queries[] = {{count_queries, drop_queries}, {NULL, NULL}};
    if (shrinker.best->queries.count > 1 && has_time(&shrinker) &&
        !try_candidate(&shrinker, workload_slice(workload, outcome->telling_query, 1))) {
        try_candidate(&shrinker, workload_slice(workload, 0, outcome->telling_query + 1));
        reduce_to_fixed_point(&shrinker, fewer_queries);
    }
    // On a smaller input, fewer queries may do, and the other way round.
    size_t queries = 0;
    do {
        queries = count_queries(shrinker.best);
        reduce_to_fixed_point(&shrinker, workload->problem->reductions);
        reduce_to_fixed_point(&shrinker, fewer_queries);
    } while (count_queries(shrinker.best) < queries);
    *finished = has_time(&shrinker);
    return shrinker.best;
}
