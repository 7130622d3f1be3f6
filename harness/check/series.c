#include "harness/check/series.h"

#include "datasets/common/number.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

// Seconds for one variant, beside so many starts of a program.
#define BUDGET 20.0
#define FREE_STARTS 8

enum {
    // Cases are made in growing batches, which a worker may answer in one go.
    FIRST_BATCH = 16,
    BATCH_GROWTH = 8,
    LARGEST_BATCH = 1024,
    LARGEST_BATCH_SIZE = 1 << 24, // in the problem's unit
    // Where each run starts a program, only one case in so many is run again.
    RERUN_INTERVAL = 8,
};

// One variant's way through the series.
typedef struct Progress {
    Trial trial;
    Worker *worker;
    bool is_ahead; // the worker holds the answers of the batch
    uint32_t judged, set_aside;
    double seconds;
    Tally tally;
    size_t checked, updates;
    Outcome gravest; // the first of its kind, as early cases are the simplest
    Workload *gravest_case;
} Progress;

static void progress_free(void *data) {
    Progress *progress = data;
    worker_free(progress->worker);
    workload_free(progress->gravest_case);
    outcome_clear(&progress->gravest);
    g_free(progress);
}

static bool has_failed(const Progress *progress) {
    return progress->judged > 0 && !progress->gravest.passed;
}

static bool goes_on(const Progress *progress, const Series *series) {
    // Once a slow variant has failed, more cases would only refine the counts.
    const double budget =
        has_failed(progress) ? BUDGET / 5 : BUDGET + FREE_STARTS * worker_start_seconds(progress->worker);
    return !(has_failed(progress) && progress->gravest.fault.kind != FAULT_NONE) &&
           (series->exhaustive || progress->is_ahead || progress->seconds < budget);
}

static bool is_graver(const Outcome *outcome, const Progress *progress) {
    if (outcome->set_aside) {
        return progress->judged + progress->set_aside == 0;
    }
    return progress->judged == 0 || outcome->verdict > progress->gravest.verdict || outcome->fault.kind != FAULT_NONE;
}

static bool try_case(Progress *progress, Referee *referee, bool ends_series, GError **error) {
    Trial trial = progress->trial;
    const bool is_costly = worker_start_seconds(progress->worker) > 0;
    trial.single_run = progress->is_ahead ? !ends_series : is_costly && progress->judged % RERUN_INTERVAL != 0;
    const double start = clock_seconds();
    g_auto(Outcome) outcome = trial_run(&trial, progress->worker, referee);
    const Workload *workload = referee_workload(trial_add_updates(&trial, progress->worker, referee, &outcome));
    progress->seconds += clock_seconds() - start;
    progress->checked += outcome.checked;
    progress->updates += outcome.updates;
    tally_merge(&progress->tally, &outcome.tally);
    if (is_graver(&outcome, progress)) {
        outcome_clear(&outcome);
        progress->gravest = outcome;
        workload_free(progress->gravest_case);
        progress->gravest_case = workload_slice(workload, 0, workload->queries.count);
    }
    ++*(outcome.set_aside ? &progress->set_aside : &progress->judged);
    return outcome_is_fair(&outcome, "random cases", error);
}

// Returns whether any variant goes on.
static bool announce_batch(const GPtrArray *all, const Series *series, Referee *referee, const GPtrArray *batch) {
    Workload *const *workloads = (Workload *const *)batch->pdata;
    g_autoptr(GHashTable) references = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        Progress *progress = all->pdata[i];
        const Trial *trial = &progress->trial;
        progress->is_ahead = false;
        if (goes_on(progress, series)) {
            if (g_hash_table_add(references, (Variant *)trial->standard.reference)) {
                referee_expect(referee, trial->standard.reference, workloads, batch->len, trial->timeout);
            }
            const double start = clock_seconds();
            progress->is_ahead =
                worker_expect(progress->worker, workloads, batch->len, trial->threads[0], trial->timeout);
            progress->seconds += clock_seconds() - start;
        }
    }
    return g_hash_table_size(references) > 0;
}

typedef struct Cursor {
    Random seeds;
    uint32_t number; // of the next case
    uint32_t made;
} Cursor;

static GPtrArray *make_batch(const Series *series, Shard shard, Cursor *cursor, uint32_t most, GError **error) {
    g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    for (uint64_t size = 0; cursor->number < series->count && batch->len < most && size < LARGEST_BATCH_SIZE;
         cursor->number++) {
        Random random = {random_next(&cursor->seeds)};
        g_autoptr(GError) cause = NULL;
        Workload *workload =
            shard_takes(shard, cursor->number) ? series->make(series->user, &random, cursor->number, &cause) : NULL;
        if (cause != NULL) {
            set_error(error, "%s case %u: %s", series->name, cursor->number + 1, cause->message);
            return NULL;
        }
        if (workload != NULL) {
            size += workload_size(workload);
            g_ptr_array_add(batch, workload);
        }
    }
    return g_steal_pointer(&batch);
}

static bool run_series(const Verification *verification, const Series *series, const GPtrArray *all, GError **error) {
    const Selection *selection = verification->selection;
    g_autoptr(Referee) referee = referee_new(selection->roster);
    Cursor cursor = {.seeds = {selection->seed}};
    for (uint32_t most = FIRST_BATCH; cursor.number < series->count; most = MIN(most * BATCH_GROWTH, LARGEST_BATCH)) {
        g_autoptr(GPtrArray) batch = make_batch(series, verification->shard, &cursor, most, error);
        if (batch == NULL || batch->len == 0 || !announce_batch(all, series, referee, batch)) {
            return batch != NULL;
        }
        for (guint index = 0; index < batch->len; index++) {
            progress_show("%s: %s case %u of %u", selection->problem->name, series->name, ++cursor.made, series->count);
            referee_turn_to(referee, batch->pdata[index], INFINITY, selection->timeout);
            const bool ends_series = cursor.number == series->count && index + 1 == batch->len;
            for (guint i = 0; i < all->len; i++) {
                if (goes_on(all->pdata[i], series) && !try_case(all->pdata[i], referee, ends_series, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static void conclude(const Verification *verification, const Series *series, const Progress *progress) {
    Finding finding = {.input = (char *)series->name,
                       .scale = 1,
                       .outcome = progress->gravest,
                       .cases = progress->judged,
                       .set_aside = progress->set_aside,
                       .queries = progress->checked,
                       .reach = series->reach};
    finding.outcome.tally = progress->tally;
    finding.outcome.checked = progress->checked;
    finding.outcome.updates = has_failed(progress) ? progress->gravest.updates : progress->updates;
    verification_conclude(verification, &progress->trial, finding, progress->gravest_case, &progress->gravest, NULL);
    const Shard shard = verification->shard;
    const uint32_t planned = series->count / shard.count + (shard.number <= series->count % shard.count);
    const uint32_t tried = progress->judged + progress->set_aside;
    if (!series->exhaustive && !has_failed(progress) && tried < planned) {
        warn_user("%s is slow, and got only %u of the %u cases; verify --random %u runs them all",
                  progress->trial.variant->name, tried, planned, series->count);
    }
}

bool verify_series(const Verification *verification, const Series *series, GError **error) {
    const Selection *selection = verification->selection;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(progress_free);
    for (guint i = 0; i < selection->variants->len; i++) {
        Progress *progress = g_new0(Progress, 1);
        g_ptr_array_add(all, progress);
        if (!verification_plan(verification, selection->variants->pdata[i], INFINITY, &progress->trial, error)) {
            return false;
        }
        progress->worker = worker_new(progress->trial.variant, PURPOSE_CHECK);
    }
    if (!run_series(verification, series, all, error)) {
        return false;
    }
    uint32_t fewest = UINT32_MAX;
    uint32_t most = 0;
    for (guint i = 0; i < all->len; i++) {
        const Progress *progress = all->pdata[i];
        fewest = MIN(fewest, progress->judged + progress->set_aside);
        most = MAX(most, progress->judged + progress->set_aside);
    }
    g_autofree char *description = g_strdup_printf("%s%s%s %s case%s%s", fewest < most ? format_count(fewest).text : "",
                                                   fewest < most ? " to " : "", format_count(most).text, series->name,
                                                   most == 1 ? "" : "s", series->source);
    verification_print_heading(verification, selection->problem->name, description);
    for (guint i = 0; most > 0 && i < all->len; i++) {
        conclude(verification, series, all->pdata[i]);
    }
    return true;
}

// With inputs to mutate, one case in four is still made up.
static Workload *make_random_case(const void *user, Random *random, uint32_t number, GError **error) {
    const Verification *verification = user;
    const Problem *problem = verification->selection->problem;
    const GPtrArray *given = verification->given;
    const bool has_given = given != NULL && given->len > 0;
    Workload *workload = has_given && number % 4 != 0
                             ? problem->mutate(given->pdata[random_below(random, given->len)], random)
                             : problem->adversarial(problem, random, number);
    if (workload == NULL) {
        set_error(error, "out of memory");
    }
    return workload;
}

bool verify_random(const Verification *verification, uint32_t cases, bool exhaustive, GError **error) {
    g_autofree char *source = g_strdup_printf(", seed %" G_GUINT64_FORMAT, verification->selection->seed);
    return verify_series(verification,
                         &(Series){"random", source, cases, exhaustive, make_random_case, .user = verification}, error);
}
