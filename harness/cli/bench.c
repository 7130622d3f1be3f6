#include "harness/cli/bench.h"

#include "harness/cli/evidence.h"
#include "harness/worker/callgrind.h"

#include <math.h>

GOptionEntry *bench_entries(BenchFlags *flags, const GOptionEntry *own) {
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionArg none = G_OPTION_ARG_NONE;
    const GOptionEntry shared[] = {
        {"baseline", 0, 0, text, &flags->baseline, "Compare times with this variant (default: the first)", "V"},
        CRITERIA_ENTRIES(&flags->criteria),
        {"max-slowdown", 0, 0, text, &flags->slowdown,
         "Exit with 3 if a variant is confidently slower than that allows", "PERCENT"},
        {"max-prepare-slowdown", 0, 0, text, &flags->prepare_slowdown, "The same for its preparation", "PERCENT"},
        {"max-memory-growth", 0, 0, text, &flags->memory_growth, "The same for its kept and peak memory", "PERCENT"},
        {"must-decide", 0, 0, none, &flags->must_decide, "Exit with 4 if the gate cannot tell", NULL},
        {"patience", 0, 0, text, &flags->patience, "How long a case may sample on while its gate cannot tell",
         "SECONDS"},
        {"instructions", 0, 0, none, &flags->instructions, "Count instructions under valgrind too, and gate on them",
         NULL},
        {"cold", 0, 0, none, &flags->cold, "Empty the caches before each query", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree GOptionEntry *rest = join_entries(shared, own);
    return campaign_entries(&flags->campaign, rest);
}

void bench_flags_clear(BenchFlags *flags) {
    campaign_flags_clear(&flags->campaign);
    criteria_flags_clear(&flags->criteria);
    g_free(flags->baseline);
    g_free(flags->slowdown);
    g_free(flags->prepare_slowdown);
    g_free(flags->memory_growth);
    g_free(flags->patience);
}

// A baseline that is not among the variants is timed too.
static bool settle_variants(Selection *selection, const char *name, Benchmark *model, GError **error) {
    const char *against = model->criteria.against;
    model->baseline = name != NULL ? roster_find(selection->roster, name, error) : NULL;
    if ((name != NULL && model->baseline == NULL) ||
        (against != NULL && roster_find_reference(selection->roster, against, error) == NULL)) {
        return false;
    }
    selection_add_unnamed_guests(selection, model->baseline);
    if (model->baseline != NULL && !g_ptr_array_find(selection->variants, model->baseline, NULL)) {
        g_ptr_array_insert(selection->variants, 0, (Variant *)model->baseline);
    }
    return true;
}

static bool parse_limits(const BenchFlags *flags, const Selection *selection, Limits *limits, GError **error) {
    *limits = (Limits){NAN, NAN, NAN};
    if (!gate_parse_limit("--max-slowdown", flags->slowdown, &limits->slowdown, error) ||
        !gate_parse_limit("--max-prepare-slowdown", flags->prepare_slowdown, &limits->prepare_slowdown, error) ||
        !gate_parse_limit("--max-memory-growth", flags->memory_growth, &limits->memory_growth, error)) {
        return false;
    }
    if (!gate_has_limits(limits)) {
        return (!flags->must_decide && flags->patience == NULL) ||
               FAIL(error, "--must-decide and --patience go with a limit, such as --max-slowdown 5");
    }
    return selection->variants->len > 1 ||
           FAIL(error, "a limit such as --max-slowdown needs two variants to compare: add --baseline V");
}

static void plan_benchmarks(GArray *benchmarks, Benchmark model) {
    const Selection *selection = model.selection;

    for (guint i = 0; i < selection->jobs->len; i++) {
        const Job *job = selection->jobs->pdata[i];
        // Exhibits are about an input, so its first scale has them.
        model.studied = (job->generated == NULL || job->generated->studied) &&
                        (model.job == NULL || !g_str_equal(model.job->name, job->name));
        model.job = job;
        g_array_append_val(benchmarks, model);
    }
    for (guint i = 0; i < benchmarks->len; i++) {
        g_array_index(benchmarks, Benchmark, i).comparisons =
            (size_t)benchmarks->len * selection->threads->len * (selection->variants->len - 1);
    }
}

static bool keep_to_one_thread(Selection *selection, GError **error) {
    if (selection->threads->len == 0) {
        g_array_append_vals(selection->threads, &(int32_t){1}, 1);
    }
    return g_array_index(selection->threads, int32_t, selection->threads->len - 1) == 1 ||
           FAIL(error, "--cold and --instructions measure one thread; leave out --threads");
}

bool bench_plan(Campaign *campaign, Selection *selection, const BenchFlags *flags, const char *command,
                GError **error) {
    const bool quick = flags->campaign.quick;
    Benchmark model = {selection, .limits = &campaign->limits, .instructions = flags->instructions,
                       .cold = flags->cold};
    if (!criteria_parse(&flags->criteria, &model.criteria, error) ||
        !settle_variants(selection, flags->baseline, &model, error) ||
        (flags->instructions && !callgrind_is_installed(error)) ||
        !parse_limits(flags, selection, &campaign->limits, error) ||
        !word_to_number("--patience", flags->patience, 0.001, 1e7, &model.patience, error)) {
        return false;
    }
    if (flags->campaign.folder == NULL) {
        return FAIL(error, "%s needs a folder for its results: -o DIR", command);
    }
    if (selection->jobs->len == 0 && selection->problem->suite != NULL) {
        jobs_add_suite(selection->jobs, selection->problem, quick ? EFFORT_QUICK : EFFORT_NORMAL, selection->scales);
    }
    if (selection->jobs->len == 0) {
        return FAIL(error, "%s needs an input to be timed on", selection->problem->name);
    }
    if ((flags->cold || flags->instructions) && !keep_to_one_thread(selection, error)) {
        return false;
    }
    default_thread_counts(selection, false);
    campaign->flags = &flags->campaign;
    campaign->pace = quick ? &quick_pace : &thorough_pace;
    if (campaign->benchmarks == NULL) {
        campaign->benchmarks = g_array_new(FALSE, FALSE, sizeof(Benchmark));
    }
    plan_benchmarks(campaign->benchmarks, model);
    return true;
}

ExitCode bench_run(Campaign *campaign, const BenchFlags *flags, GError **error) {
    if (!campaign_measure(campaign, error) || !record_first_failure(campaign, error) ||
        !campaign_publish(campaign, error)) {
        return EXIT_BAD_INPUT;
    }
    const GateOutcome outcome = campaign->results->cases->len > 0 ? gate_judge_run(campaign->results, NULL) : GATE_NONE;
    const bool passed = campaign_all_passed(campaign);
    const ExitCode gated = gate_exit(outcome, NULL, flags->must_decide || !passed);
    return passed ? gated : EXIT_VARIANT_FAILED;
}
