#include "harness/cli/pipeline.h"

#include "datasets/common/output.h"
#include "datasets/common/source.h"
#include "harness/check/print.h"
#include "harness/cli/plan.h"
#include "harness/measure/machine.h"
#include "harness/report/report.h"
#include "harness/results/store.h"
#include "harness/system/build_info.h"
#include "harness/system/terminal.h"

#include <unistd.h>

typedef struct Pipeline {
    const Settings *settings;
    Plan plan;
    Plan sanitized; // what is checked with --sanitize, where `plan` is timed
    Plan counted;   // whose head counts its lines; without contests if there is no such build
    const char *counterexamples;
    GPtrArray *findings;
    Results *results;      // NULL for `verify`
    const Case **finished; // by number; NULL for those that are not
    uint32_t machine;
    guint earlier_errors; // deferred by other runs of this process
} Pipeline;

static const Benchmark *benchmark_at(const Pipeline *pipeline, guint number) {
    return &g_array_index(pipeline->plan.benchmarks, Benchmark, number);
}

// The results folder: started, or taken up again.

static Results *plan_results(const Pipeline *pipeline) {
    const Settings *settings = pipeline->settings;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    Results *results = results_new();
    results->command = settings->command;
    results->revisions = pipeline->plan.sides.sentence;
    results->started = keep_text(g_date_time_format(now, "%FT%TZ"));
    results->seed = settings->seed;
    results->build = (Build){build_info.version, build_info.commit, build_info.compiler, build_info.flags};
    results->limits = pipeline->plan.has_pairs ? settings->limits : results->limits;
    results->change.same_code = pipeline->plan.same_code;
    results->cold = settings->cold;
    results->must_decide = settings->must_decide;
    results->shard = settings->shard.number;
    results->shard_count = settings->shard.count;
    for (guint i = 0; i < pipeline->plan.left_out->len; i++) {
        list_add(results->change.left_out, pipeline->plan.left_out->pdata[i]);
    }
    for (guint i = pipeline->earlier_errors; i < deferred_errors()->len; i++) {
        list_add(results->errors, deferred_errors()->pdata[i]);
    }
    const GPtrArray *roster = benchmark_at(pipeline, 0)->selection->roster;
    FOR_EACH (Variant, variant, roster) {
        if (variant->plugin != NULL && variant_is_guest(variant)) {
            const char *build = JOIN(variant->name, " ", variant->plugin->checksum);
            list_add(results->plugins, keep_text(g_utf8_make_valid(build, -1)));
        }
    }
    for (guint number = 0; number < pipeline->plan.benchmarks->len; number++) {
        list_add(results->plan, keep_text(g_utf8_make_valid(job_title(benchmark_at(pipeline, number)->job), -1)));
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

static bool take_up_results(Pipeline *pipeline, GError **error) {
    const char *folder = pipeline->settings->output;
    g_autoptr(Results) planned = g_steal_pointer(&pipeline->results);
    Results *stored = pipeline->results = results_load(folder, error);
    if (stored == NULL || !is_same_run(stored, planned, error)) {
        g_prefix_error(error, "%s: cannot resume, but --force would start anew: ", folder);
        return false;
    }
    g_ptr_array_set_size(stored->checks, 0); // they are made again
    FOR_EACH (Case, measured, stored->cases) {
        pipeline->finished[measured->number] = measured;
    }
    return true;
}

// A bad file should not show only after an hour of measuring the others.
static bool load_each_input(const Pipeline *pipeline, GError **error) {
    for (guint number = 0; number < pipeline->plan.benchmarks->len; number++) {
        const Benchmark *benchmark = benchmark_at(pipeline, number);
        if (!shard_takes(pipeline->settings->shard, number) || benchmark->job->generated != NULL) {
            continue;
        }
        g_autoptr(Workload) workload = benchmark_load(benchmark->selection, benchmark->job, error);
        if (workload == NULL) {
            return false;
        }
        const Case *finished = pipeline->finished[number];
        const char *checksum = finished != NULL ? workload_checksum(workload) : NULL;
        if (finished != NULL && g_strcmp0(checksum, finished->checksum) != 0) {
            return FAIL(error, "%s: cannot resume: it or its queries changed after it was measured", finished->input);
        }
    }
    return true;
}

static void record_machine(Pipeline *pipeline) {
    const GArray *threads = benchmark_at(pipeline, 0)->selection->threads;
    Machine *machine = describe_machine(g_array_index(threads, int32_t, threads->len - 1));
    static bool warned; // once is enough for many runs
    for (guint i = 0; !warned && i < machine->warnings->len; i++) {
        warn_user("%s", (const char *)machine->warnings->pdata[i]);
    }
    warned = warned || machine->warnings->len > 0;
    pipeline->machine = results_add_machine(pipeline->results, machine);
}

// What else the user keeps there stays.
static void remove_counterexamples(const char *folder) {
    g_autoptr(GPtrArray) entries = list_folder(folder, NULL);
    for (guint i = 0; entries != NULL && i < entries->len; i++) {
        const char *record = PATH(entries->pdata[i], "case.json");
        if (g_file_test(record, G_FILE_TEST_EXISTS) && !g_file_test(entries->pdata[i], G_FILE_TEST_IS_SYMLINK)) {
            remove_folder(entries->pdata[i]);
        }
    }
    rmdir(folder);
}

static bool open_folder(Pipeline *pipeline, GError **error) {
    const Settings *settings = pipeline->settings;
    const char *folder = settings->output;
    const bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    const bool resumes = settings->resume && g_strcmp0(results_in_the_way(folder), "results.json") == 0;
    pipeline->results = plan_results(pipeline);
    pipeline->finished = keep(g_new0(const Case *, pipeline->plan.benchmarks->len));
    Plan *plan = &pipeline->plan;
    const char *source = plan->plugin != NULL ? plan->plugin->source : NULL;
    if ((plan->sides.base != NULL && !sides_describe(&plan->sides, source, &pipeline->results->change, error)) ||
        !results_own_folder(folder, settings->force || resumes ? NULL : "--resume or --force", error) ||
        (resumes && !take_up_results(pipeline, error)) || !load_each_input(pipeline, error)) {
        if (!existed) {
            rmdir(folder);
        }
        return false;
    }
    if (settings->force) {
        results_remove(folder);
        remove_counterexamples(pipeline->counterexamples);
    }
    record_machine(pipeline);
    return true;
}

// Checking.

static Checker checker_of(const Pipeline *pipeline, const Selection *selection, Criteria criteria) {
    const Settings *settings = pipeline->settings;
    // The others end with a summary of their findings.
    const bool prints = (settings->preset & (PRESET_VERIFY | PRESET_RUN)) != 0 && !settings->json && !settings->quiet;
    return (Checker){selection,
                     criteria,
                     settings->shrink,
                     pipeline->counterexamples,
                     settings->shard,
                     prints ? stdout : NULL,
                     .findings = pipeline->findings};
}

// Without it, the summary says that it cannot tell which lines ran.
static void build_for_coverage(Pipeline *pipeline) {
    Settings counted = *pipeline->settings;
    counted.guests.counts_lines = true;
    g_autoptr(GError) error = NULL;
    if (pipeline->plan.plugin != NULL && !pipeline->plan.same_code && counted.shard.count == 1 && !counted.searching &&
        !plan_make(&pipeline->counted, &counted, false, &error)) {
        warn_user("the build that counts lines has failed: %s", error->message);
        g_ptr_array_set_size(pipeline->counted.contests, 0);
    }
}

static void cover_contest(const Pipeline *pipeline, guint index, const Guide *guide, uint64_t random_cases) {
    const GPtrArray *contests = pipeline->counted.contests;
    if (contests != NULL && index < contests->len) {
        const Contest *contest = contests->pdata[index];
        g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
        g_auto(Checker) checker = {&contest->checked, contest->criteria, .shard = {1, 1}, .findings = findings};
        coverage_measure(&pipeline->plan.sides, &checker, guide, random_cases, &pipeline->results->change);
    }
}

static bool check_contest(const Pipeline *pipeline, const Contest *contest, guint index, GError **error) {
    const Settings *settings = pipeline->settings;
    g_auto(Checker) checker = checker_of(pipeline, &contest->checked, contest->criteria);
    Guide *guide = settings->guided > 0 ? guide_new(&checker, error) : NULL;
    if (settings->guided > 0 && guide == NULL) {
        return false;
    }
    // An input that will be timed with this build is checked then.
    const bool is_timed = pipeline->results != NULL && !settings->sanitize;
    for (guint i = 0; !is_timed && i < contest->checked.jobs->len; i++) {
        if (shard_takes(settings->shard, i) && !check_input(&checker, contest->checked.jobs->pdata[i], error)) {
            return false;
        }
    }
    if (contest->random_cases > 0 && settings->json) {
        fprintf(stderr, "isobench: seed %" G_GUINT64_FORMAT "\n", settings->seed);
    }
    const bool is_counted = settings->random >= 0 || settings->preset == PRESET_RUN;
    const guint before = pipeline->findings->len;
    if (contest->random_cases > 0 && !check_random(&checker, is_counted ? contest->random_cases : 0, error)) {
        return false;
    }
    const Finding *random = pipeline->findings->len > before ? pipeline->findings->pdata[before] : NULL;
    if (guide != NULL && !check_guided(guide, settings->guided, error)) {
        return false;
    }
    cover_contest(pipeline, index, guide, random != NULL ? random->cases + random->cases_set_aside : 0);
    return true;
}

static bool check_contests(Pipeline *pipeline, GError **error) {
    const GPtrArray *contests = (pipeline->sanitized.contests != NULL ? pipeline->sanitized : pipeline->plan).contests;
    build_for_coverage(pipeline);
    bool fine = true;
    for (guint i = 0; fine && i < contests->len; i++) {
        fine = check_contest(pipeline, contests->pdata[i], i, error);
    }
    for (guint i = 0; pipeline->results != NULL && i < pipeline->findings->len; i++) {
        findings_add(pipeline->results->checks, pipeline->findings->pdata[i]);
    }
    return fine;
}

// Timing and publishing.

// Each case is saved as it ends: the first with all that is known of the run, and the others on their own.
static bool time_cases(const Pipeline *pipeline, GError **error) {
    const char *folder = pipeline->settings->output;
    const guint count = pipeline->plan.benchmarks->len;
    bool fine = true;
    for (guint number = 0, timed = 0; fine && number < count; number++) {
        const Case *finished = pipeline->finished[number];
        for (guint i = 0; finished != NULL && i < finished->measurements->len; i++) {
            findings_add(pipeline->findings, &((const Measurement *)finished->measurements->pdata[i])->check);
        }
        if (!shard_takes(pipeline->settings->shard, number) || finished != NULL) {
            continue;
        }
        progress_set_stage(textf("[%u/%u] ", number + 1, count));
        Benchmark benchmark = *benchmark_at(pipeline, number);
        if (pipeline->sanitized.benchmarks != NULL) {
            benchmark.sanitized = g_array_index(pipeline->sanitized.benchmarks, Benchmark, number).selection;
        }
        const Checker checker = checker_of(pipeline, benchmark.selection, benchmark.criteria);
        Case *measured = benchmark_measure(&benchmark, &checker, error);
        progress_set_stage("");
        if (measured == NULL) {
            return false;
        }
        measured->number = number;
        measured->machine = pipeline->machine;
        list_add(pipeline->results->cases, measured);
        fine =
            timed++ == 0 ? results_save(pipeline->results, folder, error) : results_save_case(measured, folder, error);
    }
    results_sort_cases(pipeline->results);
    return fine;
}

static bool publish(const Pipeline *pipeline, GError **error) {
    const char *folder = pipeline->settings->output;
    Results *results = pipeline->results;
    progress_show("writing the report");
    if (results->change.base != NULL && results->repeat == NULL) {
        results->repeat = portable_line(pipeline->settings, &results->change);
    }
    if (!results_save(results, folder, error) ||
        (!pipeline->settings->searching && !report_write(results, folder, false, error))) {
        return false;
    }
    progress_clear();
    if (!pipeline->settings->quiet) {
        report_print(results, folder, stdout);
    }
    return true;
}

ExitCode gate_exit(GateOutcome outcome, bool must_decide) {
    if (outcome == GATE_UNDECIDED && !must_decide) {
        fflush(stdout);
        warn_user("the gate could not tell, and passes; with --must-decide it would exit with 4");
    }
    return gate_outcome(outcome, must_decide);
}

// A variant that is timed beside no other claims nothing, and a shard is not the whole run.
static bool has_evidence(const Pipeline *pipeline, GError **error) {
    g_autoptr(GPtrArray) compared = g_ptr_array_new();
    FOR_EACH (Finding, finding, pipeline->findings) {
        if (!g_str_equal(finding->variant, finding->against)) {
            list_add(compared, finding);
        }
    }
    return pipeline->settings->shard.count > 1 || pipeline->results->change.same_code ||
           !findings_all_passed(pipeline->findings) || findings_have_evidence(compared, error);
}

static ExitCode only_check(Pipeline *pipeline, GError **error) {
    const Settings *settings = pipeline->settings;
    pipeline->counterexamples = settings->output != NULL ? settings->output : "isobench-counterexamples";
    if (!plan_make(&pipeline->plan, settings, settings->sanitize, error) || !check_contests(pipeline, error)) {
        return EXIT_BAD_INPUT;
    }
    if (settings->json) {
        findings_write_json(pipeline->findings, settings->seed, stdout);
    }
    return !findings_all_passed(pipeline->findings)            ? EXIT_VARIANT_FAILED
           : findings_have_evidence(pipeline->findings, error) ? EXIT_FINE
                                                               : EXIT_BAD_INPUT;
}

static ExitCode check_and_time(Pipeline *pipeline, GError **error) {
    const Settings *settings = pipeline->settings;
    if (settings->output == NULL) {
        set_error(error, "the results need a folder: -o DIR");
        return EXIT_BAD_INPUT;
    }
    // The results name them, and should not show the user's folders.
    const char *folder =
        g_path_is_absolute(settings->output) ? keep_text(relative_path(settings->output, ".")) : settings->output;
    pipeline->counterexamples = PATH(folder, "counterexamples");
    if (!plan_make(&pipeline->plan, settings, false, error) ||
        (settings->sanitize && !plan_make(&pipeline->sanitized, settings, true, error)) ||
        !open_folder(pipeline, error)) {
        return EXIT_BAD_INPUT;
    }
    const bool skips = settings->in_batch && pipeline->results->change.same_code;
    if ((!skips && (!check_contests(pipeline, error) || !time_cases(pipeline, error))) ||
        !has_evidence(pipeline, error) || !publish(pipeline, error)) {
        return EXIT_BAD_INPUT;
    }
    const ExitCode code = results_outcome(pipeline->results);
    if (code == EXIT_FINE && pipeline->results->cases->len > 0 && !pipeline->results->change.same_code) {
        gate_exit(gate_judge_run(pipeline->results, NULL), settings->must_decide); // for its warning
    }
    return code;
}

ExitCode pipeline_run(const Settings *settings, Results **results, GError **error) {
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    Pipeline pipeline = {settings, .findings = findings, .earlier_errors = deferred_errors()->len};
    const ExitCode code = (settings->preset == PRESET_VERIFY ? only_check : check_and_time)(&pipeline, error);
    if (results != NULL && *error == NULL) {
        *results = g_steal_pointer(&pipeline.results);
    }
    results_free(pipeline.results);
    return code;
}
