#include "harness/check/verify.h"

#include "datasets/common/output.h"
#include "harness/check/diagnosis.h"
#include "harness/system/terminal.h"

#include <math.h>

// Seconds for one variant, or one reference, on seeded queries.
#define INPUT_BUDGET 5.0

enum {
    SEEDED_QUERIES = 10000
};

// An odd count, so that work does not split evenly.
static const int32_t default_threads[] = {1, 3};

bool verification_plan(const Verification *verification, const Variant *variant, double budget, Trial *trial,
                       GError **error) {
    const Selection *selection = verification->selection;
    const bool given = selection->threads->len > 0;
    *trial = (Trial){.variant = variant,
                     .threads = given ? &g_array_index(selection->threads, int32_t, 0) : default_threads,
                     .thread_counts = given ? selection->threads->len : G_N_ELEMENTS(default_threads),
                     .timeout = selection->timeout,
                     .budget = budget};
    return standard_for(selection->roster, variant, &verification->criteria, &trial->standard, error);
}

void verification_print_heading(const Verification *verification, const char *title, const char *description) {
    if (verification->text != NULL) {
        g_autofree char *safe_title = printable(title);
        g_autofree char *safe_description = printable(description);
        progress_clear();
        fprintf(verification->text, "%s%s%s: %s\n", style_code(verification->text, STYLE_BOLD), safe_title,
                style_code(verification->text, STYLE_PLAIN), safe_description);
        output_flush(verification->text);
    }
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

void verification_conclude(const Verification *verification, const Trial *trial, Finding finding,
                           const Workload *workload, const Outcome *outcome, Referee *of_input) {
    finding.input = g_strdup(finding.input);
    finding.variant = trial->variant;
    finding.standard = trial->standard;
    finding.outcome.answers = NULL;
    if (outcome_fails(outcome, trial->variant)) {
        diagnose(verification, trial, workload, outcome, of_input, &finding);
    }
    print_finding(verification, &finding);
    g_ptr_array_add(verification->findings, g_memdup2(&finding, sizeof finding));
}

static bool verify_variant(const Verification *verification, const Job *job, const Variant *variant, Referee *referee,
                           double budget, GError **error) {
    Trial trial;
    if (!verification_plan(verification, variant, budget, &trial, error)) {
        return false;
    }
    progress_show("checking %s on %s", variant->name, job->name);
    Worker *worker = worker_new(variant, PURPOSE_CHECK);
    g_auto(Outcome) outcome = trial_run(&trial, worker, referee);
    Referee *last = trial_add_updates(&trial, worker, referee, &outcome);
    worker_free(worker);
    if (!outcome_is_fair(&outcome, job->name, error)) {
        return false;
    }
    const Workload *workload = referee_workload(last);
    const Finding finding = {
        .input = job->name, .scale = job->scale, .outcome = outcome, .queries = workload->queries.count};
    verification_conclude(verification, &trial, finding, workload, &outcome, last);
    return true;
}

bool verify_job(const Verification *verification, const Job *job, GError **error) {
    const Selection *selection = verification->selection;
    g_autoptr(Workload) workload = job_load_some(job, selection->query_file, selection->seed, SEEDED_QUERIES, error);
    if (workload == NULL) {
        return false;
    }
    g_autofree char *title = job_title(job);
    g_autofree char *description = workload_describe(workload);
    verification_print_heading(verification, title, description);
    // Queries that the user chose are all checked, however long that takes.
    const double budget = selection->query_file != NULL ? INFINITY : INPUT_BUDGET;
    g_autoptr(Referee) referee = referee_new(selection->roster);
    referee_turn_to(referee, workload, budget, selection->timeout);
    for (guint i = 0; i < selection->variants->len; i++) {
        if (!verify_variant(verification, job, selection->variants->pdata[i], referee, budget, error)) {
            return false;
        }
    }
    if (verification->given != NULL) {
        g_ptr_array_add(verification->given, g_steal_pointer(&workload));
    }
    return true;
}
