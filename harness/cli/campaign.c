#include "harness/cli/campaign.h"

#include "harness/measure/machine.h"
#include "harness/report/report.h"
#include "harness/results/shards.h"
#include "harness/results/store.h"
#include "harness/system/terminal.h"
#include "harness/system/topology.h"

#include <unistd.h>

GOptionEntry *join_entries(const GOptionEntry *first, const GOptionEntry *second) {
    GArray *all = g_array_new(TRUE, TRUE, sizeof *first);
    for (; first->long_name != NULL; first++) {
        g_array_append_vals(all, first, 1);
    }
    for (; second != NULL && second->long_name != NULL; second++) {
        g_array_append_vals(all, second, 1);
    }
    return (GOptionEntry *)(void *)g_array_free(all, FALSE);
}

GOptionEntry *campaign_entries(CampaignFlags *flags, const GOptionEntry *own) {
    const GOptionEntry shared[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->folder, "The results folder", "DIR"},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &flags->quick, "Measure briefly, with wider intervals", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &flags->shard, "Take only the I-th of every N cases; see merge", "I/N"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &flags->resume, "Complete an interrupted run in that folder", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &flags->force, "Replace the results in that folder", NULL},
        G_OPTION_ENTRY_NULL,
    };
    return join_entries(shared, own);
}

void campaign_flags_clear(CampaignFlags *flags) {
    g_free(flags->folder);
    g_free(flags->shard);
}

void default_thread_counts(Selection *selection, bool sweep) {
    if (selection->threads->len > 0) {
        return;
    }
    const int32_t cores = topology_cores();
    for (int32_t threads = 1; threads < cores; threads = sweep ? threads * 2 : cores) {
        g_array_append_val(selection->threads, threads);
    }
    g_array_append_val(selection->threads, cores);
}

// Without the flags that say where a run goes and which part of it this is.
static char *repeatable_command(char *const *argv) {
    static const char *const alone[] = {"--resume", "--force", NULL};
    static const char *const with_value[] = {"-o", "--output", "--shard", NULL};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "isobench");
    for (; *argv != NULL; argv++) {
        if (g_strv_contains(with_value, *argv) && argv[1] != NULL) {
            argv++;
        } else if (!g_strv_contains(alone, *argv) && !g_str_has_prefix(*argv, "--output=") &&
                   !g_str_has_prefix(*argv, "--shard=")) {
            g_strv_builder_add(builder, *argv);
        }
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *line = quote_words((const char *const *)words);
    return g_utf8_make_valid(line, -1); // as it will be stored
}

static const Benchmark *benchmark_at(const Campaign *campaign, guint number) {
    return &g_array_index(campaign->benchmarks, Benchmark, number);
}

static Results *plan_results(const Campaign *campaign, char *const *argv) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    Results *results = results_new();
    results->command = repeatable_command(argv);
    results->started = g_date_time_format(now, "%FT%TZ");
    results->seed = benchmark_at(campaign, 0)->selection->seed;
    results->build = describe_build();
    const Benchmark *first = benchmark_at(campaign, 0);
    results->limits = first->limits != NULL ? *first->limits : results->limits;
    results->cold = first->cold;
    for (guint i = 0; i < first->selection->roster->len; i++) {
        const Variant *variant = first->selection->roster->pdata[i];
        if (variant->plugin != NULL && variant_is_guest(variant)) {
            g_autofree char *build = g_strconcat(variant->name, " ", variant->plugin->checksum, NULL);
            g_ptr_array_add(results->plugins, g_utf8_make_valid(build, -1));
        }
    }
    results->shard = campaign->shard.number;
    results->shard_count = campaign->shard.count;
    for (guint number = 0; number < campaign->benchmarks->len; number++) {
        g_autofree char *title = job_title(benchmark_at(campaign, number)->job);
        g_ptr_array_add(results->plan, g_utf8_make_valid(title, -1));
    }
    return results;
}

static bool is_same_run(const Results *stored, const Results *planned, GError **error) {
    if (!g_str_equal(stored->command, planned->command) || stored->shard != planned->shard ||
        stored->shard_count != planned->shard_count) {
        return FAIL(error, "it holds another run: shard %u/%u of %s", stored->shard, stored->shard_count,
                    stored->command);
    }
    const bool same = check_same_run(stored, planned, error);
    g_prefix_error(error, "its results and the new ones would be from ");
    return same;
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool claim_folder(Campaign *campaign, GError **error) {
    const CampaignFlags *flags = campaign->flags;
    if (flags->resume && flags->force) {
        return FAIL(error, "--resume keeps the results and --force replaces them; give one of the two");
    }
    if (flags->resume && holds(flags->folder, "results.json")) {
        g_autoptr(Results) planned = g_steal_pointer(&campaign->results);
        campaign->results = results_load(flags->folder, error);
        if (campaign->results == NULL) {
            return false;
        }
        const bool same = is_same_run(campaign->results, planned, error);
        g_prefix_error(error, "%s: cannot resume: ", flags->folder);
        return same;
    }
    const char *file = flags->force ? NULL : results_in_the_way(flags->folder);
    return file == NULL || FAIL(error, "%s: it already holds %s; choose another folder, or give --resume or --force",
                                flags->folder, file);
}

static const Case *finished_case(const Results *results, guint number) {
    for (guint i = 0; i < results->cases->len; i++) {
        if (((const Case *)results->cases->pdata[i])->number == number) {
            return results->cases->pdata[i];
        }
    }
    return NULL;
}

// A bad file should not show only after an hour of measuring the others.
static bool check_inputs(const Campaign *campaign, GError **error) {
    for (guint number = 0; number < campaign->benchmarks->len; number++) {
        const Benchmark *benchmark = benchmark_at(campaign, number);
        if (!shard_takes(campaign->shard, number) || benchmark->job->generated != NULL) {
            continue;
        }
        g_autoptr(Workload) workload = benchmark_load(benchmark, error);
        if (workload == NULL) {
            return false;
        }
        const Case *finished = finished_case(campaign->results, number);
        g_autofree char *checksum = finished != NULL ? workload_checksum(workload) : NULL;
        if (finished != NULL && g_strcmp0(checksum, finished->checksum) != 0) {
            return FAIL(error, "%s: cannot resume: it or its queries changed after it was measured", finished->input);
        }
    }
    return true;
}

static void record_machine(Campaign *campaign) {
    const GArray *threads = benchmark_at(campaign, 0)->selection->threads;
    Machine *machine = describe_machine(g_array_index(threads, int32_t, threads->len - 1));
    for (guint i = 0; i < machine->warnings->len; i++) {
        warn_user("%s", (const char *)machine->warnings->pdata[i]);
    }
    GPtrArray *machines = campaign->results->machines;
    g_ptr_array_add(machines, machine);
    while (!g_str_equal(((const Machine *)machines->pdata[campaign->machine])->id, machine->id)) {
        campaign->machine++;
    }
    if (campaign->machine < machines->len - 1) {
        Machine *known = machines->pdata[campaign->machine];
        for (guint i = 0; i < machine->warnings->len; i++) {
            if (!g_ptr_array_find_with_equal_func(known->warnings, machine->warnings->pdata[i], g_str_equal, NULL)) {
                g_ptr_array_add(known->warnings, g_strdup(machine->warnings->pdata[i]));
            }
        }
        g_ptr_array_remove(machines, machine);
    }
}

bool campaign_open(Campaign *campaign, char *const *argv, GError **error) {
    if (!parse_shard(campaign->flags->shard, &campaign->shard, error)) {
        return false;
    }
    campaign->results = plan_results(campaign, argv);
    const char *folder = campaign->flags->folder;
    const bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    if (!results_own_folder(folder, error)) {
        return false;
    }
    if (!claim_folder(campaign, error) || !check_inputs(campaign, error)) {
        if (!existed) {
            rmdir(folder);
        }
        return false;
    }
    if (campaign->flags->force) {
        results_remove(folder);
    }
    record_machine(campaign);
    return true;
}

static bool run_case(Campaign *campaign, guint number, GError **error) {
    const Benchmark *benchmark = benchmark_at(campaign, number);
    g_autoptr(Workload) workload = benchmark_load(benchmark, error);
    const Pace pace = pace_among(benchmark->pace != NULL ? benchmark->pace : campaign->pace, campaign->benchmarks->len);
    Case *measured = workload != NULL ? benchmark_measure(benchmark, workload, &pace, error) : NULL;
    if (measured == NULL) {
        return false;
    }
    measured->number = number;
    measured->machine = campaign->machine;
    g_ptr_array_add(campaign->results->cases, measured);
    results_sort_cases(campaign->results);
    return results_save(campaign->results, campaign->flags->folder, error);
}

bool campaign_measure(Campaign *campaign, GError **error) {
    for (guint number = 0; number < campaign->benchmarks->len; number++) {
        g_autofree char *stage = g_strdup_printf("[%u/%u] ", number + 1, campaign->benchmarks->len);
        progress_set_stage(stage);
        if (shard_takes(campaign->shard, number) && finished_case(campaign->results, number) == NULL &&
            !run_case(campaign, number, error)) {
            return false;
        }
    }
    progress_set_stage("");
    return true;
}

bool campaign_publish(const Campaign *campaign, GError **error) {
    const char *folder = campaign->flags->folder;
    progress_show("writing the report");
    if (!results_save(campaign->results, folder, error) || !report_publish(campaign->results, folder, error)) {
        return false;
    }
    progress_clear();
    report_print(campaign->results, folder, stdout);
    return true;
}

ExitCode gate_exit(GateOutcome outcome, const GPtrArray *lines, bool must_decide) {
    for (guint i = 0; lines != NULL && i < lines->len; i++) {
        g_autofree char *line = printable(lines->pdata[i]);
        puts(line);
    }
    if (outcome == GATE_UNDECIDED && !must_decide) {
        fflush(stdout);
        warn_user("the gate could not tell, and passes; with --must-decide it would exit with 4");
    }
    return outcome == GATE_EXCEEDED                   ? EXIT_TOO_SLOW
           : outcome == GATE_UNDECIDED && must_decide ? EXIT_UNDECIDED
                                                      : EXIT_FINE;
}

bool campaign_all_passed(const Campaign *campaign) {
    for (guint i = 0; i < campaign->results->checks->len; i++) {
        if (!((const Check *)campaign->results->checks->pdata[i])->passed) {
            return false;
        }
    }
    for (guint i = 0; i < campaign->results->cases->len; i++) {
        const GPtrArray *measurements = ((const Case *)campaign->results->cases->pdata[i])->measurements;
        for (guint j = 0; j < measurements->len; j++) {
            if (!((const Measurement *)measurements->pdata[j])->passed) {
                return false;
            }
        }
    }
    return true;
}

void campaign_clear(Campaign *campaign) {
    g_clear_pointer(&campaign->benchmarks, g_array_unref);
    g_clear_pointer(&campaign->results, results_free);
}
