// Runs with made-up times, for the tests of what is stored and concluded.
#ifndef TESTS_HARNESS_RESULTS_MADE_UP_H
#define TESTS_HARNESS_RESULTS_MADE_UP_H

#include "harness/results/store.h"

// With one machine and a plan of `cases` cases, none of them finished.
static inline Results *made_up_run(unsigned cases) {
    Results *results = results_new();
    results->command = "isobench bench walkable";
    results->started = "2025-01-02T03:04:05Z";
    results->seed = 1;
    results->build = (Build){"0.1.0", "0123456789ab", "GNU 12.2.0", "-O3"};
    Machine *machine = machine_new();
    machine->id = "first";
    machine->usable_cores = machine->usable_threads = 2;
    g_ptr_array_add(results->machines, machine);
    for (unsigned i = 0; i < cases; i++) {
        list_add(results->plan, textf("walkable room-%u", i));
    }
    return results;
}

// Its baseline is "base".
static inline Case *made_up_case(Results *results, uint32_t number) {
    Case *measured = case_new();
    measured->number = number;
    measured->problem = "walkable";
    measured->input = textf("room-%u", number);
    measured->checksum = textf("checksum-%u", number);
    measured->size = 64000;
    measured->baseline = "base";
    g_ptr_array_add(results->cases, measured);
    return measured;
}

static inline void add_sample(GArray *samples, uint32_t process, uint32_t round, double nanoseconds) {
    const Sample sample = {process, round, .iterations = 1, nanoseconds, nanoseconds, nanoseconds};
    g_array_append_val(samples, sample);
}

// Six processes of three rounds, whose mean is `nanoseconds`; or, for a time of 0, a variant that crashed.
static inline Measurement *made_up_variant(Case *measured, const char *name, double nanoseconds) {
    Measurement *measurement = measurement_new();
    measurement->variant = keep_copy(name);
    measurement->contract = "exact";
    measurement->threads = 1;
    measurement->passed = nanoseconds > 0;
    measurement->check.verdict = measurement->passed ? VERDICT_IDENTICAL : VERDICT_CRASHED;
    for (uint32_t i = 0; measurement->passed && i < 18; i++) {
        const int wobble = (int)((i / 3 + measured->measurements->len) % 3) - 1;
        add_sample(measurement->prepare, i / 3, i % 3, 0);
        add_sample(measurement->query, i / 3, i % 3, nanoseconds * (1 + wobble / 128.0));
    }
    g_ptr_array_add(measured->measurements, measurement);
    return measurement;
}

static inline void save_run(const Results *results, const char *folder) {
    GError *error = NULL;
    results_save(results, folder, &error);
    g_assert_no_error(error);
}

static inline Results *load_run(const char *folder) {
    GError *error = NULL;
    Results *results = results_load(folder, &error);
    g_assert_no_error(error);
    return results;
}

#endif
