#include "harness/measure/schedule.h"
#include "harness/system/quantile.h"
#include "tests/support/support.h"

static void test_turns_are_balanced(void) {
    enum {
        COUNT = 5
    };
    unsigned times_in_turn[COUNT][COUNT] = {{0}};
    for (uint32_t round = 0; round < 2 * COUNT; round++) {
        for (size_t turn = 0; turn < COUNT; turn++) {
            times_in_turn[schedule_turn(turn, COUNT, round)][turn]++;
            g_assert_cmpuint(schedule_turn(turn, COUNT, round), ==, schedule_turn(COUNT - 1 - turn, COUNT, round ^ 1));
        }
    }
    for (size_t i = 0; i < (size_t)COUNT * COUNT; i++) {
        g_assert_cmpuint(times_in_turn[i / COUNT][i % COUNT], ==, 2);
    }
}

static void test_near_variants_share_a_batch(void) {
    const double wanted[] = {900, 10, 60, 1e6, 1000, 40, 1};
    const uint32_t expected[] = {900, 10, 10, 5000, 900, 40, 0};
    Measurement measurements[G_N_ELEMENTS(wanted)];
    Contender contenders[G_N_ELEMENTS(wanted)];
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        measurements[i] = (Measurement){.threads = i == 5 ? 2 : 1, .passed = i != 6};
        contenders[i] = (Contender){.measurement = &measurements[i], .wanted_batch = wanted[i]};
    }
    schedule_batches(contenders, G_N_ELEMENTS(wanted), 5000);
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        g_assert_cmpuint(contenders[i].batch, ==, expected[i]);
    }
}

static void test_windows_stay_inside(void) {
    for (uint32_t batch = 1; batch <= 50; batch++) {
        for (uint32_t round = 0; round < 100; round++) {
            g_assert_cmpuint(schedule_window(batch, 50, round) + batch, <=, 50);
        }
    }
    g_assert_cmpuint(schedule_window(10, 1000, 0) + 10, <=, schedule_window(10, 1000, 1));
}

static void test_quantiles(void) {
    double values[200];
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        values[i] = (double)(G_N_ELEMENTS(values) - i);
    }
    g_assert_cmpfloat(quantile(values, 200, 0.99), ==, 198);
    g_assert_cmpfloat(quantile(values, 5, 0.5), ==, 3);
    g_assert_cmpfloat(quantile(values, 1, 0), ==, 1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/schedule/turns-are-balanced", test_turns_are_balanced);
    g_test_add_func("/schedule/near-variants-share-a-batch", test_near_variants_share_a_batch);
    g_test_add_func("/schedule/windows-stay-inside", test_windows_stay_inside);
    g_test_add_func("/schedule/quantiles", test_quantiles);
    return g_test_run();
}
