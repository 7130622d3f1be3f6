#include "datasets/common/output.h"
#include "harness/check/counterexample.h"
#include "harness/check/print.h"
#include "harness/check/shrink.h"
#include "harness/cli/commands/commands.h"
#include "harness/problems/problems.h"
#include "harness/system/terminal.h"
#include "harness/worker/roster.h"

#include <math.h>
#include <unistd.h>

typedef struct ReplayFlags {
    Guests guests;
    char *variant, *timeout;
    gboolean in_process;
} ReplayFlags;

static void replay_flags_clear(ReplayFlags *flags) {
    guests_clear(&flags->guests);
    g_free(flags->variant);
    g_free(flags->timeout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ReplayFlags, replay_flags_clear)

static bool share_a_label(const char *a, const char *b) {
    const size_t length = strcspn(a, "@=");
    return plugin_file(a) != a && plugin_file(b) != b && strcspn(b, "@=") == length && strncmp(a, b, length) == 0;
}

// Plug-ins with labels, such as head=FILE, take only the places of the stored ones with those labels.
static GStrv replace_plugins(GStrv stored, GStrv given) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (; given != NULL && plugin_file(*given) != *given && stored != NULL && *stored != NULL; stored++) {
        bool replaced = false;
        for (char **word = given; *word != NULL; word++) {
            replaced = replaced || share_a_label(*word, *stored);
        }
        if (!replaced) {
            g_strv_builder_add(words, *stored);
        }
    }
    for (; given != NULL && *given != NULL; given++) {
        g_strv_builder_add(words, *given);
    }
    return g_strv_builder_end(words);
}

static GPtrArray *gather_roster(const Counterexample *example, const ReplayFlags *flags, GError **error) {
    const Problem *problem = example->workload->problem;
    Guests guests = example->guests;
    if (flags->guests.plugins != NULL || flags->guests.commands != NULL) {
        g_auto(GStrv) plugins = replace_plugins(guests.plugins, flags->guests.plugins);
        guests.plugins = plugins;
        guests.commands = flags->guests.commands;
        guests.cflags = flags->guests.cflags != NULL ? flags->guests.cflags : guests.cflags;
        guests.build = flags->guests.build;
        guests.folder = NULL;
        return roster_new(problem, &guests, error);
    }
    if (flags->guests.cflags != NULL || flags->guests.build != NULL) {
        set_error(error, "--cflags and --build go with --plugin");
        return NULL;
    }
    // The commands may name files from there.
    if (guests.commands != NULL && guests.folder != NULL && chdir(guests.folder) != 0) {
        warn_user("%s, where the command ran, is gone; it runs here instead", guests.folder);
    }
    GPtrArray *roster = roster_new(problem, &guests, error);
    g_prefix_error(error, "what the counterexample ran is not there (give --plugin or --command): ");
    return roster;
}

static const Variant *choose_variant(const GPtrArray *roster, const Counterexample *example, const ReplayFlags *flags,
                                     GError **error) {
    const Variant *last = roster->pdata[roster->len - 1];
    const bool replaced = flags->guests.plugins != NULL || flags->guests.commands != NULL;
    const Variant *stored = roster_find(roster, example->variant, NULL);
    if (flags->variant == NULL && replaced && (stored == NULL || !variant_is_guest(stored))) {
        return last;
    }
    return roster_find(roster, flags->variant != NULL ? flags->variant : example->variant, error);
}

// This process becomes the variant's worker, and runs the case once more.
static void run_in_place(const Trial *trial, const Workload *workload, bool passed) {
    if (!passed) {
        g_setenv(FAILED_VARIABLE, "1", TRUE);
    }
    process_give_place();
    g_autoptr(Worker) worker = worker_new(trial->variant, PURPOSE_SHOW);
    g_autoptr(Answers) answers = answers_new();
    if (worker_load(worker, workload, INFINITY) && worker_prepare(worker, trial->threads[0])) {
        worker_answer(worker, workload->queries.count, INFINITY, answers);
    }
}

static ExitCode replay(const char *path, const ReplayFlags *flags, GError **error) {
    g_auto(Counterexample) example = {0};
    g_autoptr(GPtrArray) roster =
        counterexample_load(path, open_problem, &example, error) ? gather_roster(&example, flags, error) : NULL;
    if (roster == NULL) {
        return EXIT_BAD_INPUT;
    }
    Trial trial = {.variant = choose_variant(roster, &example, flags, error),
                   .threads = &g_array_index(example.threads, int32_t, 0),
                   .thread_counts = example.threads->len,
                   .skips_updates = true,
                   .budget = INFINITY};
    if (trial.variant == NULL || !word_to_number("--timeout", flags->timeout, 0.001, 1e7, &trial.timeout, error) ||
        !standard_for(roster, trial.variant, &example.criteria, &trial.standard, error)) {
        return EXIT_BAD_INPUT;
    }
    if (flags->in_process && trial.variant->origin == ORIGIN_COMMAND) {
        set_error(error, "a command is a process of its own; give it the counterexample's files");
        return EXIT_BAD_INPUT;
    }
    const Workload *workload = example.workload;
    g_autofree char *description = workload_describe(workload);
    g_autofree char *heading =
        g_strconcat(workload->problem->name, " ", path, ": ", description,
                    variant_is_guest(trial.variant) ? "; running " : NULL, trial.variant->source, NULL);
    g_autofree char *safe_heading = printable(heading);
    progress_clear();
    puts(safe_heading);
    output_flush(stdout);
    g_autoptr(Referee) referee = referee_new(roster);
    referee_turn_to(referee, workload, INFINITY, trial.timeout);
    g_auto(Finding) finding = trial_begin(&trial, path, workload->scale);
    g_auto(TrialRun) run = {0};
    g_autoptr(Worker) worker = worker_new(trial.variant, PURPOSE_SHOW);
    if (!trial_run(&trial, worker, referee, &finding, &run, error)) {
        return EXIT_BAD_INPUT;
    }
    Difference *gravest = &finding.differences[finding.verdict];
    gravest->smallest = sketch_difference(&trial, referee, run.answers, gravest);
    trial_summarise(&trial, &finding);
    finding_print(&finding, &trial, 0, stdout);
    if (flags->in_process) {
        run_in_place(&trial, workload, finding.passed);
    }
    return finding.passed ? EXIT_FINE : EXIT_VARIANT_FAILED;
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(ReplayFlags) flags = {0};
    const GOptionArg many = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"in-process", 0, 0, G_OPTION_ARG_NONE, &flags.in_process,
         "Then run the variant in this process, for a debugger", NULL},
        {"variant", 0, 0, G_OPTION_ARG_FILENAME, &flags.variant, "Run this variant instead of the stored one", "V"},
        PLUGIN_ENTRIES(&flags.guests, "Load this plug-in instead of what is stored"),
        {"command", 0, 0, many, &flags.guests.commands, "Run this program instead of what is stored", "'PROGRAM ARGS'"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &flags.timeout, "Longest wait for the variant (default: 10)",
         "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 1, 1, error);
    return arguments != NULL ? replay(arguments[0], &flags, error) : EXIT_BAD_INPUT;
}

const Command replay_command = {
    .name = "replay",
    .arguments = "COUNTEREXAMPLE",
    .summary = "Run a saved counterexample again",
    .example = "isobench replay isobench-counterexamples/walkable-mine-1a2b3c4d\n"
               "gdb --args isobench replay --in-process isobench-counterexamples/walkable-mine-1a2b3c4d",
    .run = run,
};
