#include "harness/cli/campaign.h"
#include "harness/cli/commands/commands.h"
#include "harness/results/gate.h"

// A baseline that is not among the variants is timed too.
static bool settle_variants(Selection *selection, const char *name, const Variant **baseline, GError **error) {
    *baseline = name != NULL ? roster_find(selection->roster, name, error) : NULL;
    if (name != NULL && *baseline == NULL) {
        return false;
    }
    selection_add_unnamed_guests(selection, *baseline);
    if (*baseline != NULL && !g_ptr_array_find(selection->variants, *baseline, NULL)) {
        g_ptr_array_insert(selection->variants, 0, (Variant *)*baseline);
    }
    return true;
}

static GArray *plan_benchmarks(const Selection *selection, const Variant *baseline) {
    GArray *benchmarks = g_array_new(FALSE, FALSE, sizeof(Benchmark));
    const Job *previous = NULL;
    for (guint i = 0; i < selection->jobs->len; i++) {
        const Job *job = selection->jobs->pdata[i];
        // Exhibits are about an input, so its first scale has them.
        const bool studied = (job->generated == NULL || job->generated->studied) &&
                             (previous == NULL || !g_str_equal(previous->name, job->name));
        g_array_append_vals(benchmarks, &(Benchmark){selection, baseline, job, studied}, 1);
        previous = job;
    }
    return benchmarks;
}

static ExitCode run(const Command *command, int argc, char **argv, GError **error) {
    g_auto(CampaignFlags) flags = {0};
    g_autofree char *baseline_name = NULL;
    g_autofree char *slowdown_text = NULL;
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry own[] = {
        {"baseline", 0, 0, text, &baseline_name, "Compare with this variant (default: the first)", "V"},
        {"max-slowdown", 0, 0, text, &slowdown_text, "Exit with 3 if a variant is confidently slower than that allows",
         "PERCENT"},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree GOptionEntry *entries = campaign_entries(&flags, own);
    g_auto(Selection) selection = {0};
    const Variant *baseline = NULL;
    double slowdown = 0;
    if (!selection_parse(&selection, command, entries, argc, argv, 0, G_MAXINT, error) ||
        !gate_parse_limit(slowdown_text, &slowdown, error) ||
        !settle_variants(&selection, baseline_name, &baseline, error)) {
        return EXIT_BAD_INPUT;
    }
    if (flags.folder == NULL) {
        set_error(error, "bench needs a folder for its results: -o DIR");
        return EXIT_BAD_INPUT;
    }
    if (slowdown_text != NULL && selection.variants->len < 2) {
        set_error(error, "--max-slowdown needs two variants to compare: add --baseline V");
        return EXIT_BAD_INPUT;
    }
    if (selection.jobs->len == 0) {
        jobs_add_suite(selection.jobs, selection.problem, flags.quick ? EFFORT_QUICK : EFFORT_NORMAL, selection.scales);
    }
    default_thread_counts(&selection, false);
    g_auto(Campaign) campaign = {.flags = &flags,
                                 .pace = flags.quick ? &quick_pace : &thorough_pace,
                                 .benchmarks = plan_benchmarks(&selection, baseline)};
    if (!campaign_open(&campaign, argv, error) || !campaign_run(&campaign, error)) {
        return EXIT_BAD_INPUT;
    }
    const bool too_slow = slowdown_text != NULL && gate_slowdowns(campaign.results, slowdown, stdout) > 0;
    return !campaign_all_passed(&campaign) ? EXIT_VARIANT_FAILED : too_slow ? EXIT_TOO_SLOW : EXIT_FINE;
}

const Command bench_command = {
    .name = "bench",
    .arguments = "PROBLEM [INPUT...] -o DIR",
    .summary = "Check variants, measure their time and memory, and write a report",
    .example = "isobench bench walkable room.png --variant ags362,row-sweep,tile-index -o results\n"
               "isobench bench route world/ --plugin mine.so --baseline packed --max-slowdown 5 -o results",
    .run = run,
};
