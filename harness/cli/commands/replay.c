#include "harness/check/counterexample.h"
#include "harness/check/print.h"
#include "harness/check/shrink.h"
#include "harness/cli/settings.h"
#include "harness/system/terminal.h"
#include "harness/worker/roster.h"

#include <math.h>
#include <unistd.h>

static const Variant *choose_variant(const GPtrArray *roster, const char *stored, const Settings *settings,
                                     GError **error) {
    const Variant *found = roster_find(roster, stored, NULL);
    const bool replaced = settings->guests.plugins != NULL || settings->guests.commands != NULL;
    if (settings->variants == NULL && replaced && (found == NULL || !variant_is_guest(found))) {
        return roster->pdata[roster->len - 1];
    }
    return roster_find(roster, settings->variants != NULL ? *settings->variants : stored, error);
}

// This process becomes the variant's worker, and runs the cases once more.
static void run_in_place(const Trial *trial, const GPtrArray *cases, bool passed) {
    if (!passed) {
        g_setenv(FAILED_VARIABLE, "1", TRUE);
    }
    process_give_place();
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_SHOW);
    Trial patient = *trial;
    patient.timeout = INFINITY;
    trial_precede(&patient, worker, cases, cases->len - 1);
    const Workload *workload = workloads_last(cases);
    g_autoptr(Answers) answers = answers_new();
    if (worker_load(worker, workload, INFINITY) && worker_prepare(worker, trial->threads[0])) {
        worker_answer(worker, workload->queries.count, INFINITY, answers);
    }
}

static bool replay(const char *path, const Settings *settings, bool *passed, GError **error) {
    g_auto(Counterexample) example = {0};
    if (!counterexample_load(path, &settings->guests, &example, error)) {
        return false;
    }
    // The commands may name files from there.
    if (example.guests.commands != NULL && chdir(example.guests.folder) != 0) {
        warn_user("%s, where the command ran, is gone; it runs here instead", example.guests.folder);
    }
    const Workload *workload = workloads_last(example.cases);
    const GPtrArray *roster = roster_new(workload->problem, &example.guests, error);
    if (roster == NULL || roster->len == 0) {
        g_prefix_error(error, "%s: what it ran is not there (give --plugin or --command): ", path);
        return roster != NULL && FAIL(error, "%s: it names no variant; give --plugin or --command", path);
    }
    Trial trial = {.variant = choose_variant(roster, example.variant, settings, error),
                   .threads = &g_array_index(example.threads, int32_t, 0),
                   .thread_counts = example.threads->len,
                   .skips_updates = true,
                   .timeout = settings->timeout,
                   .budget = INFINITY};
    if (trial.variant == NULL || !standard_for(roster, trial.variant, &example.criteria, &trial.standard, error)) {
        return false;
    }
    if (settings->in_process && trial.variant->origin == ORIGIN_COMMAND) {
        return FAIL(error, "a command is a process of its own; give it the counterexample's files");
    }
    const char *subject =
        JOIN(workload_describe(workload), variant_is_guest(trial.variant) ? "; running " : NULL, trial.variant->source);
    print_heading(JOIN(workload->problem->name, " ", path), subject, stdout);
    g_autoptr(Referee) referee = referee_new(roster, PURPOSE_CHECK);
    referee_turn_to(referee, workload, INFINITY, trial.timeout);
    g_auto(Finding) finding = trial_begin(&trial, path, workload->scale);
    g_auto(TrialRun) run = {0};
    g_autoptr(Worker) worker = worker_new(trial.variant, PURPOSE_SHOW);
    trial_precede(&trial, worker, example.cases, example.cases->len - 1);
    if (!trial_run(&trial, worker, referee, &finding, &run, error)) {
        return false;
    }
    Difference *gravest = &finding.differences[finding.verdict];
    gravest->smallest = sketch_difference(&trial, referee, run.answers, gravest);
    trial_summarise(&trial, &finding);
    finding_print(&finding, &trial, 0, stdout);
    if (settings->in_process) {
        run_in_place(&trial, example.cases, !finding_fails(&finding));
    }
    *passed = *passed && !finding_fails(&finding);
    return true;
}

static ExitCode run(Settings *settings, GError **error) {
    if ((settings->in_process && settings->arguments[1] != NULL) ||
        (settings->variants != NULL && settings->variants[1] != NULL)) {
        set_error(error, "replay runs one variant, and with --in-process one counterexample");
        return EXIT_BAD_INPUT;
    }
    const char *here = keep_text(g_get_current_dir());
    bool passed = true;
    for (Words path = settings->arguments; *path != NULL && chdir(here) == 0; path++) {
        g_autoptr(GError) cause = NULL;
        if (!replay(*path, settings, &passed, &cause)) {
            print_deferred_error(cause->message);
        }
    }
    return passed ? EXIT_FINE : EXIT_VARIANT_FAILED;
}

const Command replay_command = {
    .name = "replay",
    .arguments = "COUNTEREXAMPLE...",
    .summary = "Run saved counterexamples again; the flags replace what is stored",
    .example = "isobench replay isobench-counterexamples/*\n"
               "gdb --args isobench replay --in-process isobench-counterexamples/walkable-mine-1a2b3c4d",
    .run = run,
    .count = {1, G_MAXUINT},
    .preset = PRESET_REPLAY,
};
