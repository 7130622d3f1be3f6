#include "harness/check/series.h"
#include "harness/cli/campaign.h"
#include "harness/cli/commands/commands.h"
#include "harness/problems/problems.h"

#define DEFAULT_FOLDER "isobench-results"

// The first of isobench-results, isobench-results-2 and so on that is free, or with `taken` the last that exists.
static char *default_folder(bool taken) {
    g_autofree char *last = g_strdup(DEFAULT_FOLDER);
    g_autofree char *next = g_strdup(DEFAULT_FOLDER);
    for (unsigned number = 2; g_file_test(next, G_FILE_TEST_EXISTS); number++) {
        g_free(last);
        last = next;
        next = g_strdup_printf(DEFAULT_FOLDER "-%u", number);
    }
    return g_strdup(taken ? last : next);
}

static void selection_free(void *selection) {
    selection_clear(selection);
    g_free(selection);
}

static bool plan(Campaign *campaign, GPtrArray *selections, uint64_t seed, GError **error) {
    const Effort effort = campaign->pace->effort;
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        Selection *selection = g_new0(Selection, 1);
        g_ptr_array_add(selections, selection);
        if (!selection_of_all(selection, *problem, seed, error)) {
            return false;
        }
        default_thread_counts(selection, effort == EFFORT_FULL);
        jobs_add_suite(selection->jobs, *problem, effort, NULL);
        const Job *main_job = jobs_find_main(selection->jobs);
        for (guint i = 0; i < selection->jobs->len; i++) {
            const Job *job = selection->jobs->pdata[i];
            const Benchmark benchmark = {selection, .job = job, .studied = job->generated->studied,
                                         .pace = effort == EFFORT_FULL && job == main_job ? &headline_pace : NULL};
            g_array_append_val(campaign->benchmarks, benchmark);
        }
    }
    return true;
}

static bool verify_problems(const Campaign *campaign, const GPtrArray *selections, GPtrArray *findings,
                            GError **error) {
    g_autofree char *folder = g_build_filename(campaign->flags->folder, "counterexamples", NULL);
    for (guint i = 0; i < selections->len; i++) {
        const Verification verification = {.selection = selections->pdata[i],
                                           .shrink_seconds = DEFAULT_SHRINK_SECONDS,
                                           .folder = folder,
                                           .shard = campaign->shard,
                                           .text = stdout,
                                           .findings = findings};
        if (!verify_random(&verification, campaign->pace->random_cases, false, error)) {
            return false;
        }
    }
    putchar('\n');
    return true;
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(CampaignFlags) flags = {0};
    gboolean full = FALSE;
    g_autofree char *seed_text = NULL;
    const GOptionEntry own[] = {
        {"full", 0, 0, G_OPTION_ARG_NONE, &full, "Measure at length, up to the largest inputs", NULL},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text, "The seed of inputs and queries (default: 1)", "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree GOptionEntry *entries = campaign_entries(&flags, own);
    g_auto(GStrv) arguments = cli_parse(command, entries, argc, argv, 0, 0, error);
    uint64_t seed = DEFAULT_SEED;
    if (arguments == NULL || !word_to_seed(seed_text, &seed, error)) {
        return EXIT_BAD_INPUT;
    }
    if (full && flags.quick) {
        set_error(error, "give --quick or --full, not both");
        return EXIT_BAD_INPUT;
    }
    flags.folder = flags.folder != NULL ? flags.folder : default_folder(flags.resume || flags.force);
    g_autoptr(GPtrArray) selections = g_ptr_array_new_with_free_func(selection_free);
    g_autoptr(GPtrArray) findings = findings_new();
    g_auto(Campaign) campaign = {.flags = &flags,
                                 .pace = full          ? &thorough_pace
                                         : flags.quick ? &quick_pace
                                                       : &brisk_pace,
                                 .benchmarks = g_array_new(FALSE, FALSE, sizeof(Benchmark))};
    if (!plan(&campaign, selections, seed, error) || !campaign_open(&campaign, argv, error) ||
        !verify_problems(&campaign, selections, findings, error) || !campaign_measure(&campaign, error) ||
        !campaign_publish(&campaign, error)) {
        return EXIT_BAD_INPUT;
    }
    return findings_all_passed(findings) && campaign_all_passed(&campaign) ? EXIT_FINE : EXIT_VARIANT_FAILED;
}

const Command run_command = {
    .name = "run",
    .arguments = "[--quick|--full] [-o DIR]",
    .summary = "Verify, measure and report on generated inputs, for all problems",
    .example = "isobench run --quick\n"
               "isobench run --full -o results --resume",
    .run = run,
};
