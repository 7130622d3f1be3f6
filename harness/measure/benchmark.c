#include "harness/measure/benchmark.h"

#include "harness/check/trial.h"
#include "harness/measure/details.h"
#include "harness/measure/machine.h"
#include "harness/measure/quality.h"
#include "harness/measure/study.h"
#include "harness/system/terminal.h"

enum {
    // Several times what a branch predictor can learn.
    SEEDED_QUERIES = 32768
};

static void shuffle(Array *queries, uint64_t seed) {
    Random random = {seed};
    const size_t size = queries->item_size;
    g_autofree char *spare = g_malloc(size);
    for (size_t count = queries->count; count > 1; count--) {
        char *last = (char *)queries->items + (count - 1) * size;
        char *drawn = (char *)queries->items + random_below(&random, (uint32_t)count) * size;
        memcpy(spare, last, size);
        memmove(last, drawn, size);
        memcpy(drawn, spare, size);
    }
}

Workload *benchmark_load(const Benchmark *benchmark, GError **error) {
    const Selection *selection = benchmark->selection;
    Workload *workload = job_load_some(benchmark->job, selection->query_file, selection->seed, SEEDED_QUERIES, error);
    if (workload != NULL && selection->query_file != NULL) {
        shuffle(&workload->queries, selection->seed);
    }
    return workload;
}

static Case *describe_case(const Job *job, const Workload *workload) {
    const Problem *problem = job->problem;
    Case *measured = case_new();
    measured->problem = g_strdup(problem->name);
    measured->problem_summary = g_strdup(problem->summary);
    measured->input = g_strdup(job->name);
    measured->description = problem->describe_input(workload->input);
    measured->series = job->generated != NULL ? g_strdup(job->generated->series) : NULL;
    measured->checksum = workload_checksum(workload);
    measured->scale = job->scale;
    measured->scaled = problem->scaled;
    measured->single_use = problem->single_use;
    measured->size = problem->input_size(workload->input);
    measured->query_count = workload->queries.count;
    measured->size_unit = g_strdup(problem->size_unit);
    measured->answer_noun = g_strdup(problem->answer_noun);
    measured->error_unit = g_strdup(problem->error_unit);
    measured->classic_old = g_strdup(problem->classic[0]);
    measured->classic_new = g_strdup(problem->classic[1]);
    measured->classic_fair = g_strdup(problem->classic[2]);
    return measured;
}

// Where a suite leaves out the first variant as too slow, the old side of the classic comparison stands in for it.
static const char *choose_baseline(const Benchmark *benchmark, const Case *measured) {
    if (benchmark->baseline != NULL) {
        return benchmark->baseline->name;
    }
    const Variant *usual = benchmark->selection->variants->pdata[0];
    const Measurement *first = measured->measurements->pdata[0];
    const bool stands_in =
        !g_str_equal(first->variant, usual->name) && case_find(measured, measured->classic_old, first->threads) != NULL;
    return stands_in ? measured->classic_old : first->variant;
}

// By thread count, then in the order of the variants.
static GArray *line_up(const Benchmark *benchmark, Case *measured) {
    const Selection *selection = benchmark->selection;
    GArray *contenders = g_array_new(FALSE, FALSE, sizeof(Contender));
    for (guint count = 0; count < selection->threads->len; count++) {
        for (guint i = 0; i < selection->variants->len; i++) {
            const Variant *variant = selection->variants->pdata[i];
            if (!selection->variants_named && variant != benchmark->baseline &&
                job_leaves_out(benchmark->job, variant->name)) {
                continue;
            }
            const int32_t threads = g_array_index(selection->threads, int32_t, count);
            g_autofree char *label = g_strdup(variant->name);
            for (unsigned number = 2; case_find(measured, label, threads) != NULL; number++) {
                g_free(label);
                label = g_strdup_printf("%s#%u", variant->name, number);
            }
            Measurement *measurement = measurement_new();
            measurement->variant = g_steal_pointer(&label);
            measurement->contract = g_strdup(variant->contract->name);
            measurement->origin = variant->origin;
            measurement->threads = threads;
            measurement->given_queries = selection->query_file != NULL ? measured->query_count : 0;
            if (variant->plugin != NULL) {
                const Plugin *plugin = variant->plugin;
                measurement->plugin =
                    (PluginBuild){g_strdup(plugin->checksum), g_strdup(plugin->recipe), g_strdup(plugin->compiler)};
            }
            g_ptr_array_add(measured->measurements, measurement);
            g_array_append_vals(contenders, &(Contender){.variant = variant, .measurement = measurement}, 1);
        }
    }
    measured->baseline = g_strdup(choose_baseline(benchmark, measured));
    return contenders;
}

static Judgement judgement_of(const Outcome *outcome, const Trial *trial) {
    Judgement judgement = {.against = g_strdup(trial->standard.name),
                           .strict = trial->standard.strict,
                           .tolerance = trial->standard.tolerance,
                           .verdict = outcome->verdict,
                           .tally = outcome->tally,
                           .queries = outcome->checked};
    if (outcome->fault.kind != FAULT_NONE) {
        judgement.detail = outcome_explain(outcome, trial->variant);
    }
    return judgement;
}

// How the variant's answers differ from those of the problem's other contracts.
static void compare_with_contracts(const GPtrArray *roster, const Trial *own, Referee *referee, const Answers *answers,
                                   Measurement *measurement) {
    for (const Contract *contract = own->variant->problem->contracts; contract->name != NULL; contract++) {
        Trial trial = *own;
        trial.cursory = true;
        if (contract->reference == NULL || g_str_equal(contract->name, own->standard.name) ||
            !standard_for(roster, own->variant, &(Criteria){.against = contract->name}, &trial.standard, NULL)) {
            continue;
        }
        const Outcome outcome = trial_judge(&trial, referee, answers);
        if (outcome.fault.kind == FAULT_NONE) {
            const Judgement judgement = judgement_of(&outcome, &trial);
            g_ptr_array_add(measurement->differences, g_memdup2(&judgement, sizeof judgement));
        }
    }
}

// Checks a variant at each of its thread counts, which are `stride` contenders apart. Leaves its answers.
static bool check_variant(const Benchmark *benchmark, const Race *race, size_t first, size_t stride, Referee *referee,
                          Answers **earlier, GError **error) {
    const GPtrArray *roster = benchmark->selection->roster;
    for (size_t i = first; i < race->count; i += stride) {
        Measurement *measurement = race->contenders[i].measurement;
        Trial trial = {.variant = race->contenders[i].variant,
                       .threads = &measurement->threads,
                       .thread_counts = 1,
                       .earlier = *earlier,
                       .timeout = race->timeout,
                       .budget = race->pace->check_seconds};
        standard_for(roster, trial.variant, &benchmark->criteria, &trial.standard, NULL);
        progress_show("%s: checking %s", race->title, measurement->variant);
        g_autoptr(Worker) worker = worker_new(trial.variant, PURPOSE_TIME);
        g_auto(Outcome) outcome = trial_run(&trial, worker, referee);
        trial_add_updates(&trial, worker, referee, &outcome);
        if (!outcome_is_fair(&outcome, benchmark->job->name, error)) {
            return false;
        }
        measurement->passed = outcome.passed;
        measurement->check = judgement_of(&outcome, &trial);
        measurement->team = (int32_t)outcome.footprint.team;
        measurement->kept_bytes = outcome.footprint.kept;
        measurement->peak_bytes = outcome.footprint.peak;
        measurement->scratch_bytes = outcome.footprint.scratch;
        measurement->resident_bytes = outcome.footprint.resident;
        if (i == first && outcome.answers != NULL) {
            compare_with_contracts(roster, &trial, referee, outcome.answers, measurement);
            *earlier = g_steal_pointer(&outcome.answers);
        }
        if (measurement->team > 0 && measurement->team != measurement->threads) {
            warn_user("OpenMP gave %d threads where %d were asked for; see OMP_THREAD_LIMIT", measurement->team,
                      measurement->threads);
        }
    }
    return true;
}

static bool check_all(const Benchmark *benchmark, const Race *race, size_t variants, Case *measured, GError **error) {
    g_autoptr(Referee) referee = referee_new(benchmark->selection->roster);
    referee_turn_to(referee, race->workload, race->pace->check_seconds, race->timeout);
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func((GDestroyNotify)answers_free);
    for (size_t first = 0; first < variants; first++) {
        g_autoptr(Answers) own = NULL;
        if (!check_variant(benchmark, race, first, variants, referee, &own, error)) {
            return false;
        }
        const bool is_rated = race->workload->problem->quality != NULL && race->contenders[first].measurement->passed;
        g_ptr_array_add(answers, is_rated ? g_steal_pointer(&own) : NULL);
    }
    add_quality_table(race->workload, answers, measured);
    return true;
}

// Thread counts are interleaved too, unless their workers would not fit in memory together.
static void time_all(const Race *race, size_t variants, Case *measured) {
    double resident = 0;
    for (size_t i = 0; i < race->count; i++) {
        resident += (double)MAX(race->contenders[i].measurement->resident_bytes, 0);
    }
    Race part = *race;
    part.count = resident < (double)machine_memory_bytes() / 2 ? race->count : variants;
    for (; part.contenders < race->contenders + race->count; part.contenders += part.count) {
        race_run(&part);
        measure_details(&part, race->contenders[0].measurement->threads, measured);
        for (size_t i = 0; i < part.count; i++) {
            g_clear_pointer(&part.contenders[i].worker, worker_free);
        }
    }
}

Case *benchmark_measure(const Benchmark *benchmark, const Workload *workload, const Pace *pace, GError **error) {
    const Selection *selection = benchmark->selection;
    g_autoptr(Case) measured = describe_case(benchmark->job, workload);
    g_autoptr(GArray) contenders = line_up(benchmark, measured);
    g_autofree char *title = job_title(benchmark->job);
    const Race race = {.workload = workload,
                       .pace = pace,
                       .title = title,
                       .timeout = selection->timeout,
                       .contenders = &g_array_index(contenders, Contender, 0),
                       .count = contenders->len};
    const size_t variants = contenders->len / selection->threads->len;
    if (!check_all(benchmark, &race, variants, measured, error)) {
        return NULL;
    }
    time_all(&race, variants, measured);
    if (benchmark->studied) {
        progress_show("%s: exhibits for the report", title);
        study_case(selection->roster, pace, workload, measured);
    }
    return g_steal_pointer(&measured);
}
