#include "harness/results/results.h"

#include <math.h>

static void clear_judgement(Judgement *judgement) {
    g_free(judgement->against);
    g_free(judgement->detail);
}

static void judgement_free(void *judgement) {
    clear_judgement(judgement);
    g_free(judgement);
}

static void probe_free(void *item) {
    ProbeTime *probe = item;
    g_free(probe->name);
    g_free(probe);
}

Measurement *measurement_new(void) {
    Measurement *measurement = g_new(Measurement, 1);
    *measurement = (Measurement){
        .differences = g_ptr_array_new_with_free_func(judgement_free),
        .prepare = g_array_new(false, true, sizeof(Sample)),
        .query = g_array_new(false, true, sizeof(Sample)),
        .kept_bytes = -1,
        .peak_bytes = -1,
        .scratch_bytes = -1,
        .resident_bytes = -1,
        .probes = g_ptr_array_new_with_free_func(probe_free),
        .prepare_instructions = NAN,
        .query_instructions = NAN,
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };
    return measurement;
}

void measurement_free(Measurement *measurement) {
    if (measurement == NULL) {
        return;
    }
    g_free(measurement->variant);
    g_free(measurement->contract);
    g_free(measurement->plugin.checksum);
    g_free(measurement->plugin.recipe);
    g_free(measurement->plugin.compiler);
    g_ptr_array_unref(measurement->warnings);
    clear_judgement(&measurement->check);
    g_ptr_array_unref(measurement->differences);
    g_array_unref(measurement->prepare);
    g_array_unref(measurement->query);
    g_free(measurement->latency.slowest_query);
    g_ptr_array_unref(measurement->probes);
    g_free(measurement);
}

Case *case_new(void) {
    Case *measured = g_new(Case, 1);
    *measured = (Case){
        .scale = 1,
        .measurements = g_ptr_array_new_with_free_func((GDestroyNotify)measurement_free),
        .exhibits = g_ptr_array_new_with_free_func((GDestroyNotify)exhibit_free),
    };
    return measured;
}

void case_free(Case *measured) {
    if (measured == NULL) {
        return;
    }
    g_free(measured->problem);
    g_free(measured->problem_summary);
    g_free(measured->input);
    g_free(measured->description);
    g_free(measured->series);
    g_free(measured->checksum);
    g_free(measured->trivial);
    g_free(measured->size_unit);
    g_free(measured->answer_noun);
    g_free(measured->error_unit);
    g_free(measured->baseline);
    g_free(measured->classic_old);
    g_free(measured->classic_new);
    g_free(measured->classic_fair);
    g_ptr_array_unref(measured->measurements);
    g_ptr_array_unref(measured->exhibits);
    g_free(measured);
}

Machine *machine_new(void) {
    Machine *machine = g_new(Machine, 1);
    *machine = (Machine){.warnings = g_ptr_array_new_with_free_func(g_free)};
    return machine;
}

void machine_free(Machine *machine) {
    if (machine == NULL) {
        return;
    }
    g_free(machine->id);
    g_free(machine->processor);
    g_free(machine->system);
    g_free(machine->topology);
    g_free(machine->code_path);
    g_ptr_array_unref(machine->warnings);
    g_free(machine);
}

static void check_free(void *item) {
    Check *check = item;
    g_free(check->variant);
    g_free(check->judgement.against);
    g_free(check->judgement.detail);
    g_free(check->smallest);
    g_free(check->replay);
    g_free(check);
}

Results *results_new(void) {
    Results *results = g_new(Results, 1);
    *results = (Results){
        .format = RESULTS_FORMAT,
        .limits = {NAN, NAN, NAN},
        .shard = 1,
        .shard_count = 1,
        .plan = g_ptr_array_new_with_free_func(g_free),
        .plugins = g_ptr_array_new_with_free_func(g_free),
        .machines = g_ptr_array_new_with_free_func((GDestroyNotify)machine_free),
        .cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free),
        .checks = g_ptr_array_new_with_free_func(check_free),
    };
    return results;
}

void results_free(Results *results) {
    if (results == NULL) {
        return;
    }
    g_free(results->command);
    g_free(results->started);
    g_free(results->build.version);
    g_free(results->build.commit);
    g_free(results->build.compiler);
    g_free(results->build.flags);
    g_ptr_array_unref(results->plan);
    g_ptr_array_unref(results->plugins);
    g_ptr_array_unref(results->machines);
    g_ptr_array_unref(results->cases);
    g_ptr_array_unref(results->checks);
    g_free(results->revisions);
    g_free(results);
}

static int by_number(const void *a, const void *b) {
    const uint32_t first = (*(const Case *const *)a)->number;
    const uint32_t second = (*(const Case *const *)b)->number;
    return (first > second) - (first < second);
}

void results_sort_cases(Results *results) {
    g_ptr_array_sort(results->cases, by_number);
}

const Measurement *case_find(const Case *measured, const char *variant, int32_t threads) {
    for (guint i = 0; i < measured->measurements->len; i++) {
        const Measurement *measurement = measured->measurements->pdata[i];
        if (measurement->threads == threads && g_strcmp0(measurement->variant, variant) == 0) {
            return measurement;
        }
    }
    return NULL;
}

char *case_label(const Case *measured, int32_t threads) {
    g_autofree char *scale = measured->scaled ? g_strdup_printf(", scale %g", measured->scale) : g_strdup("");
    return g_strdup_printf("%s on %s%s, %d thread%s", measured->problem, measured->input, scale, threads,
                           threads == 1 ? "" : "s");
}

const char *origin_name(Origin origin) {
    static const char *const names[] = {"built-in", "peer", "plug-in", "command"};
    return names[origin];
}
