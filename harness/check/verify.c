#include "harness/check/verify.h"

#include "datasets/common/number.h"
#include "datasets/common/output.h"
#include "harness/check/diagnosis.h"
#include "harness/system/clock.h"
#include "harness/system/terminal.h"

#include <math.h>

// Seconds for one variant, or one reference, on seeded queries and on the adversarial cases.
#define INPUT_BUDGET 5.0
#define RANDOM_BUDGET 20.0

enum {
    SEEDED_QUERIES = 10000,
    // Each run of a command starts a process, so only one case in so many is run again.
    COMMAND_RERUN_INTERVAL = 8,
};

// An odd count, so that work does not split evenly.
static const int32_t default_threads[] = {1, 3};

static bool plan_trial(const Verification *verification, const Variant *variant, double budget, Trial *trial,
                       GError **error) {
    const Selection *selection = verification->selection;
    const bool given = selection->threads->len > 0;
    *trial = (Trial){.variant = variant,
                     .threads = given ? &g_array_index(selection->threads, int32_t, 0) : default_threads,
                     .thread_counts = given ? selection->threads->len : G_N_ELEMENTS(default_threads),
                     .timeout = selection->timeout,
                     .budget = budget};
    return standard_for(selection->roster, variant, verification->against, verification->strict, &trial->standard,
                        error);
}

static void print_heading(const Verification *verification, const char *title, const char *description) {
    if (verification->text != NULL) {
        g_autofree char *safe_title = printable(title);
        g_autofree char *safe_description = printable(description);
        progress_clear();
        fprintf(verification->text, "%s%s%s: %s\n", style_code(verification->text, STYLE_BOLD), safe_title,
                style_code(verification->text, STYLE_PLAIN), safe_description);
        output_flush(verification->text);
    }
}

static Finding *add_finding(const Verification *verification, const Trial *trial, const char *input, double scale,
                            const Outcome *outcome) {
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.input = g_strdup(input),
                         .scale = scale,
                         .variant = trial->variant,
                         .standard = trial->standard,
                         .outcome = *outcome};
    finding->outcome.answers = NULL;
    g_ptr_array_add(verification->findings, finding);
    return finding;
}

static void print_finding(const Verification *verification, const Finding *finding) {
    const GPtrArray *variants = verification->selection->variants;
    long name_width = 0;
    for (guint i = 0; i < variants->len; i++) {
        g_autofree char *name = printable(((const Variant *)variants->pdata[i])->name);
        name_width = MAX(name_width, g_utf8_strlen(name, -1));
    }
    if (verification->text != NULL) {
        finding_print(finding, (int)name_width, verification->text);
    }
}

static bool verify_variant(const Verification *verification, const Job *job, const Variant *variant, Referee *referee,
                           double budget, GError **error) {
    Trial trial;
    if (!plan_trial(verification, variant, budget, &trial, error)) {
        return false;
    }
    progress_show("checking %s on %s", variant->name, job->name);
    Worker *worker = worker_new(variant, PURPOSE_CHECK);
    g_auto(Outcome) outcome = trial_run(&trial, worker, referee);
    worker_free(worker);
    if (!outcome_is_fair(&outcome, job->name, error)) {
        return false;
    }
    const Workload *workload = referee_workload(referee);
    Finding *finding = add_finding(verification, &trial, job->name, job->scale, &outcome);
    finding->queries = workload->queries.count;
    if (!outcome.passed && outcome.culprit == variant) {
        g_autoptr(Picture) overview = draw_differences(&trial, referee, &outcome);
        diagnose(verification, &trial, workload, &outcome, overview, finding);
    }
    print_finding(verification, finding);
    return true;
}

bool verify_job(const Verification *verification, const Job *job, GError **error) {
    const Selection *selection = verification->selection;
    g_autoptr(Workload) workload = job_load_some(job, selection->query_file, selection->seed, SEEDED_QUERIES, error);
    if (workload == NULL) {
        return false;
    }
    g_autofree char *title = job_title(job);
    g_autofree char *description = job->problem->describe_input(workload->input);
    print_heading(verification, title, description);
    // Queries that the user chose are all checked, however long that takes.
    const double budget = selection->query_file != NULL ? INFINITY : INPUT_BUDGET;
    g_autoptr(Referee) referee = referee_new(selection->roster);
    referee_turn_to(referee, workload, budget, selection->timeout);
    for (guint i = 0; i < selection->variants->len; i++) {
        if (!verify_variant(verification, job, selection->variants->pdata[i], referee, budget, error)) {
            return false;
        }
    }
    return true;
}

// One variant's way through the adversarial cases.
typedef struct Gauntlet {
    Trial trial;
    Worker *worker;
    uint32_t cases;
    double seconds;
    Tally tally;
    size_t checked;
    Outcome gravest; // the first of its kind, as early cases are the simplest
    Workload *gravest_case;
} Gauntlet;

static void gauntlet_free(void *data) {
    Gauntlet *gauntlet = data;
    worker_free(gauntlet->worker);
    workload_free(gauntlet->gravest_case);
    outcome_clear(&gauntlet->gravest);
    g_free(gauntlet);
}

static bool face_case(Gauntlet *gauntlet, Referee *referee, GError **error) {
    Trial trial = gauntlet->trial;
    trial.single_run = worker_start_seconds(gauntlet->worker) > 0 && gauntlet->cases % COMMAND_RERUN_INTERVAL != 0;
    const double start = clock_seconds();
    g_auto(Outcome) outcome = trial_run(&trial, gauntlet->worker, referee);
    gauntlet->seconds += clock_seconds() - start;
    gauntlet->checked += outcome.checked;
    tally_merge(&gauntlet->tally, &outcome.tally);
    if (gauntlet->cases++ == 0 || outcome.verdict > gauntlet->gravest.verdict || outcome.fault.kind != FAULT_NONE) {
        const Workload *workload = referee_workload(referee);
        outcome_clear(&outcome);
        gauntlet->gravest = outcome;
        workload_free(gauntlet->gravest_case);
        gauntlet->gravest_case = workload_slice(workload, 0, workload->queries.count);
    }
    return outcome_is_fair(&outcome, "random cases", error);
}

static bool goes_on(const Gauntlet *gauntlet, bool exhaustive) {
    // Once a slow variant has failed, more cases would only refine the counts.
    const double budget = gauntlet->cases > 0 && !gauntlet->gravest.passed ? RANDOM_BUDGET / 5 : RANDOM_BUDGET;
    return gauntlet->gravest.fault.kind == FAULT_NONE && (exhaustive || gauntlet->seconds < budget);
}

static bool run_gauntlets(const Verification *verification, const GPtrArray *gauntlets, uint32_t cases, bool exhaustive,
                          GError **error) {
    const Selection *selection = verification->selection;
    g_autoptr(Referee) referee = referee_new(selection->roster);
    Random seeds = {selection->seed};
    bool any_going = true;
    for (uint32_t number = 0; number < cases && any_going; number++) {
        Random random = {random_next(&seeds)};
        if (!shard_takes(verification->shard, number)) {
            continue;
        }
        progress_show("%s: random case %u of %u", selection->problem->name, number + 1, cases);
        g_autoptr(Workload) workload = selection->problem->adversarial(selection->problem, &random, number);
        if (workload == NULL) {
            return FAIL(error, "random case %u: out of memory", number + 1);
        }
        referee_turn_to(referee, workload, INFINITY, selection->timeout);
        any_going = false;
        for (guint i = 0; i < gauntlets->len; i++) {
            if (goes_on(gauntlets->pdata[i], exhaustive)) {
                any_going = true;
                if (!face_case(gauntlets->pdata[i], referee, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static void conclude_gauntlet(const Verification *verification, const Gauntlet *gauntlet, uint32_t planned,
                              uint32_t of_all_shards) {
    const Outcome *gravest = &gauntlet->gravest;
    Finding *finding = add_finding(verification, &gauntlet->trial, "random", 1, gravest);
    finding->cases = gauntlet->cases;
    finding->outcome.tally = gauntlet->tally;
    finding->outcome.checked = finding->queries = gauntlet->checked;
    if (!gravest->passed && gravest->culprit == gauntlet->trial.variant) {
        diagnose(verification, &gauntlet->trial, gauntlet->gravest_case, gravest, NULL, finding);
    }
    print_finding(verification, finding);
    if (gravest->passed && gauntlet->cases < planned) {
        warn_user("%s is slow, and got only %u of the %u cases; verify --random %u runs them all",
                  gauntlet->trial.variant->name, gauntlet->cases, planned, of_all_shards);
    }
}

bool verify_random(const Verification *verification, uint32_t cases, bool exhaustive, GError **error) {
    const Selection *selection = verification->selection;
    const Shard shard = verification->shard;
    const uint32_t planned = cases / shard.count + (shard.number <= cases % shard.count);
    g_autoptr(GPtrArray) gauntlets = g_ptr_array_new_with_free_func(gauntlet_free);
    for (guint i = 0; i < selection->variants->len; i++) {
        Gauntlet *gauntlet = g_new0(Gauntlet, 1);
        g_ptr_array_add(gauntlets, gauntlet);
        if (!plan_trial(verification, selection->variants->pdata[i], INFINITY, &gauntlet->trial, error)) {
            return false;
        }
        gauntlet->worker = worker_new(gauntlet->trial.variant, PURPOSE_CHECK);
    }
    g_autofree char *description =
        g_strdup_printf("%s random cases, seed %" G_GUINT64_FORMAT, format_count(planned).text, selection->seed);
    print_heading(verification, selection->problem->name, description);
    if (!run_gauntlets(verification, gauntlets, cases, exhaustive, error)) {
        return false;
    }
    for (guint i = 0; planned > 0 && i < gauntlets->len; i++) {
        conclude_gauntlet(verification, gauntlets->pdata[i], planned, cases);
    }
    return true;
}

bool findings_all_passed(const GPtrArray *findings) {
    for (guint i = 0; i < findings->len; i++) {
        if (!((const Finding *)findings->pdata[i])->outcome.passed) {
            return false;
        }
    }
    return true;
}
