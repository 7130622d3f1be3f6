#include "datasets/common/random.h"
#include "harness/results/statistics.h"
#include "tests/harness/results/made_up.h"
#include "tests/support/support.h"

#include <math.h>

enum {
    TRIALS = 2000
};

// Standard deviations of the logarithm of a time.
typedef struct Noise {
    uint32_t processes, rounds;
    double of_process, of_round;
} Noise;

static const Noise quiet = {8, 4, 0.015, 0.02};
static const Noise noises[] = {
    {8, 4, 0.015, 0.02}, {5, 4, 0.1, 0.01}, {6, 6, 0.2, 0.02}, {8, 4, 0.05, 0.2}, {3, 3, 0.04, 0.05}};

static double normal(Random *random) {
    const double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

static void add_batch(Measurement *measurement, uint32_t process, uint32_t round, uint32_t first, uint32_t queries,
                      double nanoseconds) {
    const Sample sample = {process, round, first, queries, 1, nanoseconds, nanoseconds, .cpu_ns = nanoseconds};
    g_array_append_val(measurement->query, sample);
}

static Measurement *passed_measurement(void) {
    Measurement *measurement = measurement_new();
    measurement->passed = true;
    return measurement;
}

// The batches differ in cost by up to five times, alike for every variant.
static Measurement *simulate(Random *random, Noise noise, double nanoseconds) {
    Measurement *measurement = passed_measurement();
    for (uint32_t process = 0; process < noise.processes; process++) {
        const double offset = noise.of_process * normal(random);
        for (uint32_t round = 0; round < noise.rounds; round++) {
            const double luck = exp(offset + noise.of_round * normal(random));
            add_batch(measurement, process, round, (process * noise.rounds + round) * 100, 100,
                      nanoseconds * (1 + (process + round) % 5) * luck);
        }
    }
    return measurement;
}

static Estimate simulate_speedup(Random *random, Noise noise, double speedup, size_t comparisons) {
    g_autoptr(Measurement) variant = simulate(random, noise, 100 / speedup);
    g_autoptr(Measurement) baseline = simulate(random, noise, 100);
    return estimate_speedup(variant, baseline, PHASE_QUERY, comparisons);
}

static bool holds(Estimate estimate, double truth) {
    return estimate.low <= truth && truth <= estimate.high;
}

static void test_critical_values(void) {
    static const struct {
        double risk;
        unsigned degrees;
        double value;
    } table[] = {{0.05, 1, 12.706}, {0.05, 2, 4.303},   {0.05, 3, 3.182},  {0.05, 5, 2.571},
                 {0.01, 10, 3.169}, {0.001, 3, 12.924}, {0.05, 120, 1.980}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        g_assert_cmpfloat_with_epsilon(student_critical_value(table[i].risk, table[i].degrees), table[i].value, 0.001);
    }
}

static void test_coverage(void) {
    Random random = {1};
    for (size_t n = 0; n < G_N_ELEMENTS(noises); n++) {
        int covered = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            const Estimate speedup = simulate_speedup(&random, noises[n], 2.5, 1);
            covered += holds(speedup, 2.5);
            g_assert_true(speedup.low <= speedup.value && speedup.value <= speedup.high);
        }
        g_test_message("noise %zu: %d of %d intervals cover", n, covered, TRIALS);
        g_assert_cmpint(covered, >=, TRIALS * 92 / 100);
    }
}

// Each has a mean of 2.5.
static double one_in_fifty(Random *random) {
    return random_chance(random, 0.02) ? 100.5 : 0.5;
}

static double pareto(Random *random) {
    return 1.25 / sqrt(1 - random_unit(random));
}

static double log_normal(Random *random) {
    return 2.5 * exp(1.5 * normal(random) - 1.5 * 1.5 / 2);
}

// Most batches are faster than the baseline's, so that any median among them would be far out.
static void test_heavy_tails(void) {
    double (*const costs[])(Random *) = {one_in_fifty, pareto, log_normal};
    const uint32_t batch = 24;
    Random random = {6};
    for (size_t kind = 0; kind < G_N_ELEMENTS(costs); kind++) {
        int covered = 0;
        double mean = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            g_autoptr(Measurement) variant = passed_measurement();
            g_autoptr(Measurement) baseline = passed_measurement();
            for (uint32_t i = 0; i < 32; i++) {
                double total = 0;
                for (uint32_t query = 0; query < batch; query++) {
                    total += costs[kind](&random);
                }
                add_batch(variant, i / 4, i % 4, i * batch, batch, total / batch);
                add_batch(baseline, i / 4, i % 4, i * batch, batch, exp(0.02 * normal(&random)));
            }
            const Estimate speedup = estimate_speedup(variant, baseline, PHASE_QUERY, 1);
            covered += holds(speedup, 1 / 2.5);
            mean += 1 / speedup.value / TRIALS;
        }
        g_test_message("tail %zu: %d of %d intervals cover, mean %g", kind, covered, TRIALS, mean);
        g_assert_cmpint(covered, >=, TRIALS * 92 / 100);
        g_assert_cmpfloat_with_epsilon(mean, 2.5, 0.05);
    }
}

static void test_equal_variants_stay_undecided(void) {
    Random random = {2};
    for (size_t n = 0; n < G_N_ELEMENTS(noises); n++) {
        int decided = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            decided += conclude(simulate_speedup(&random, noises[n], 1, 1)) != CONCLUSION_UNDECIDED;
        }
        g_test_message("noise %zu: %d of %d decided", n, decided, TRIALS);
        g_assert_cmpint(decided, <=, TRIALS * 6 / 100);
    }
}

static int count_misleading_tables(size_t comparisons) {
    Random random = {3};
    int misleading = 0;
    for (int table = 0; table < 400; table++) {
        bool decided = false;
        for (int row = 0; row < 20; row++) {
            decided |= conclude(simulate_speedup(&random, noises[1], 1, comparisons)) != CONCLUSION_UNDECIDED;
        }
        misleading += decided;
    }
    return misleading;
}

static void test_correction_for_the_table(void) {
    g_assert_cmpint(count_misleading_tables(20), <=, 28);
    g_assert_cmpint(count_misleading_tables(1), >, 40);
}

static void test_power(void) {
    Random random = {4};
    int slower = 0;
    int faster = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        slower += conclude(simulate_speedup(&random, quiet, 1 / 1.1, 2)) == CONCLUSION_SLOWER;
        faster += conclude(simulate_speedup(&random, quiet, 2, 200)) == CONCLUSION_FASTER;
    }
    g_assert_cmpint(slower, >=, TRIALS * 95 / 100);
    g_assert_cmpint(faster, ==, TRIALS);
}

// The second run is on a machine three times as slow, with other noise.
static Estimate simulate_change(Random *random, Noise noise, double change) {
    g_autoptr(Measurement) old_variant = simulate(random, quiet, 50);
    g_autoptr(Measurement) old_baseline = simulate(random, quiet, 100);
    g_autoptr(Measurement) new_variant = simulate(random, noise, 150 / change);
    g_autoptr(Measurement) new_baseline = simulate(random, noise, 300);
    return estimate_change((Pair){old_variant, old_baseline}, (Pair){new_variant, new_baseline}, PHASE_QUERY, 1);
}

static void test_change_between_runs(void) {
    Random random = {5};
    int covered = 0;
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const Estimate change = simulate_change(&random, noises[1], 1);
        covered += change.low <= 1 && 1 <= change.high;
        found += simulate_change(&random, quiet, 1 / 1.2).high < 1 / 1.1;
    }
    g_assert_cmpint(covered, >=, TRIALS * 92 / 100);
    g_assert_cmpint(found, >=, TRIALS * 95 / 100);
}

static void test_total_time_over_queries(void) {
    g_autoptr(Measurement) variant = passed_measurement();
    add_batch(variant, 0, 0, 0, 30, 1);
    add_batch(variant, 0, 1, 30, 10, 21);
    add_batch(variant, 1, 0, 0, 30, 3); // a repeat, which gives its batch no more weight
    g_assert_cmpfloat_with_epsilon(estimate_time(variant, PHASE_QUERY).value, (30 * 2 + 10 * 21) / 40.0, 1e-9);
    g_assert_cmpuint(count_timed_queries(variant), ==, 40);
}

static void test_overall(void) {
    g_autoptr(Results) results = made_up_run(3);
    const double times[] = {50, 12.5, 0.001};
    for (uint32_t number = 0; number < G_N_ELEMENTS(times); number++) {
        Case *measured = made_up_case(results, number);
        made_up_variant(measured, "base", 100);
        made_up_variant(measured, "mine", times[number]);
        measured->trivial = number == 2 ? "it is empty" : NULL;
    }
    const Estimate overall = estimate_overall(results->cases, "mine", "base", 1, PHASE_QUERY);
    g_assert_cmpfloat_with_epsilon(overall.value, 4, 1e-6);
    g_assert_true(overall.low > 3.8 && overall.high < 4.2);
    g_assert_true(isnan(estimate_overall(results->cases, "absent", "base", 1, PHASE_QUERY).value));
}

static void test_preparation(void) {
    g_autoptr(Results) results = made_up_run(1);
    Case *measured = made_up_case(results, 0);
    const Measurement *unprepared = made_up_variant(measured, "base", 1200);
    Measurement *prepared = made_up_variant(measured, "slow-to-prepare", 100);
    g_array_set_size(prepared->prepare, 0);
    for (uint32_t process = 0; process < 6; process++) {
        add_sample(prepared->prepare, process, 0, 500);
    }
    g_assert_cmpfloat_with_epsilon(estimate_time(prepared, PHASE_BOTH).value, 600, 1e-9);
    g_assert_cmpfloat_with_epsilon(estimate_speedup(prepared, unprepared, PHASE_BOTH, 1).value, 2, 0.02);
    g_assert_true(isnan(estimate_speedup(prepared, unprepared, PHASE_PREPARE, 1).value));
    const Estimate none = estimate_time(unprepared, PHASE_PREPARE);
    g_assert_true(none.value == 0 && none.low == 0 && none.high == 0);
}

static void test_failed_variant_has_no_estimate(void) {
    g_autoptr(Results) results = made_up_run(1);
    Case *measured = made_up_case(results, 0);
    const Measurement *baseline = made_up_variant(measured, "base", 100);
    Measurement *variant = made_up_variant(measured, "crashed-late", 1);
    variant->passed = false;
    variant->check.verdict = VERDICT_WORSE;
    g_assert_false(isnan(estimate_time(variant, PHASE_QUERY).value));
    variant->check.verdict = VERDICT_CRASHED;
    g_assert_true(isnan(estimate_time(variant, PHASE_QUERY).value));
    g_assert_cmpint(conclude(estimate_speedup(variant, baseline, PHASE_QUERY, 1)), ==, CONCLUSION_UNDECIDED);
    g_assert_true(isnan(estimate_speedup(baseline, NULL, PHASE_QUERY, 1).value));
}

static void test_conclusions(void) {
    g_assert_cmpint(conclude((Estimate){1.1, 1.04, 1.2}), ==, CONCLUSION_FASTER);
    g_assert_cmpint(conclude((Estimate){0.9, 0.8, 0.96}), ==, CONCLUSION_SLOWER);
    g_assert_cmpint(conclude((Estimate){1.5, 1, 2}), ==, CONCLUSION_UNDECIDED);
    g_assert_cmpint(conclude((Estimate){1.02, 1.019, 1.021}), ==, CONCLUSION_UNDECIDED);
    g_assert_cmpint(conclude((Estimate){0.98, 0.979, 0.981}), ==, CONCLUSION_UNDECIDED);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/statistics/critical-values", test_critical_values);
    g_test_add_func("/statistics/coverage", test_coverage);
    g_test_add_func("/statistics/equal-variants", test_equal_variants_stay_undecided);
    g_test_add_func("/statistics/correction", test_correction_for_the_table);
    g_test_add_func("/statistics/power", test_power);
    g_test_add_func("/statistics/change", test_change_between_runs);
    g_test_add_func("/statistics/heavy-tails", test_heavy_tails);
    g_test_add_func("/statistics/total", test_total_time_over_queries);
    g_test_add_func("/statistics/overall", test_overall);
    g_test_add_func("/statistics/preparation", test_preparation);
    g_test_add_func("/statistics/failed", test_failed_variant_has_no_estimate);
    g_test_add_func("/statistics/conclusions", test_conclusions);
    return g_test_run();
}
