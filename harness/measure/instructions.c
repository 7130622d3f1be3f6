#include "harness/measure/instructions.h"

#include "harness/system/terminal.h"
#include "harness/worker/callgrind.h"

// A variant stops after so many instructions once it has answered enough queries, or else after the most.
#define USUAL_INSTRUCTIONS 2e8
#define MOST_INSTRUCTIONS 4e9
// The dynamic linker's work in a first call stays below this.
#define LEAST_LAZY_INSTRUCTIONS 2e4

enum {
    ENOUGH_QUERIES = 1024,
    OPENING_QUERIES = 4,
    MOST_STEPS = 33,
};

// Step k ends after 2^k queries, or after all.
typedef struct Counts {
    double totals[MOST_STEPS];
    size_t steps;
} Counts;

static size_t end_of_step(const TimedCase *all, size_t step) {
    return MIN((size_t)1 << step, all->workload->queries.count);
}

static bool count_preparation(const TimedCase *all, TimedVariant *timed, Callgrind *run, GError **error) {
    const size_t query_count = all->workload->queries.count;
    const size_t opening = MIN(query_count, OPENING_QUERIES);
    double counts[3];
    for (size_t step = 0; step < G_N_ELEMENTS(counts); step++) {
        if (step == 0 ? !callgrind_start(run, timed->trial.variant, all->workload, timed->trial.timeout, error)
                      : !callgrind_answer(run, query_count - opening, opening, NULL, error)) {
            return false;
        }
        counts[step] = run->instructions;
    }
    const double lazy = counts[1] - counts[2];
    timed->measurement->prepare_instructions = counts[0] + (lazy > LEAST_LAZY_INSTRUCTIONS ? lazy : 0);
    return true;
}

static bool count_variant(const TimedCase *all, TimedVariant *timed, Counts *counts, GError **error) {
    g_auto(Callgrind) run = {0};
    if (!count_preparation(all, timed, &run, error)) {
        return false;
    }
    double total = 0;
    for (size_t first = 0, end = 0; first < all->workload->queries.count && timed->measurement->passed &&
                                    total < (first < ENOUGH_QUERIES ? MOST_INSTRUCTIONS : USUAL_INSTRUCTIONS);
         first = end) {
        end = end_of_step(all, counts->steps);
        g_autofree uint64_t *digests = g_new(uint64_t, end - first);
        if (!callgrind_answer(&run, first, end - first, digests, error)) {
            return false;
        }
        counts->totals[counts->steps++] = total += run.instructions;
        for (size_t query = first; query < MIN(end, timed->digests->len) && timed->measurement->passed; query++) {
            timed_confirm(all, timed, query, digests[query - first]);
        }
    }
    return true;
}

bool count_case(const TimedCase *all, GError **error) {
    g_autofree Counts *counts = g_new0(Counts, all->count);
    size_t common = MOST_STEPS;
    for (size_t i = 0; i < all->count; i++) {
        TimedVariant *timed = &all->variants[i];
        const Measurement *measurement = timed->measurement;
        if (!measurement->passed || timed->trial.variant->timing != TIMING_CALLS) {
            continue;
        }
        progress_show("%s: counting the instructions of %s", all->title, measurement->variant);
        if (!count_variant(all, timed, &counts[i], error)) {
            g_prefix_error(error, "%s: %s: ", all->measured->input, measurement->variant);
            return false;
        }
        common = measurement->passed ? MIN(common, counts[i].steps) : common;
    }
    for (size_t i = 0; i < all->count; i++) {
        if (common > 0 && counts[i].steps >= common) {
            all->variants[i].measurement->query_instructions =
                counts[i].totals[common - 1] / (double)end_of_step(all, common - 1);
        }
    }
    return true;
}
