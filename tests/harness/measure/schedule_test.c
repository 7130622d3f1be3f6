#include "harness/measure/rounds.h"
#include "harness/model/job.h"
#include "harness/problems/problems.h"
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
    const uint32_t expected[] = {900, 10, 10, 1000000, 900, 40, 0};
    Measurement measurements[G_N_ELEMENTS(wanted)];
    TimedVariant variants[G_N_ELEMENTS(wanted)];
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        measurements[i] = (Measurement){.threads = i == 5 ? 2 : 1, .passed = i != 6};
        variants[i] = (TimedVariant){.measurement = &measurements[i], .wanted_batch = wanted[i]};
    }
    schedule_groups(variants, G_N_ELEMENTS(wanted));
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        g_assert_cmpuint(variants[i].group != NULL ? variants[i].group->batch : 0, ==, expected[i]);
    }
}

static void test_batches_cover_the_queries(void) {
    for (uint32_t batch = 1; batch <= 50; batch++) {
        Group group = {.batch = batch, .pool = 50};
        for (uint32_t round = 0; round < 100; round++) {
            const uint32_t next = group.end % 50;
            schedule_next_batch(&group, 50);
            g_assert_true(group.first == next && group.end >= next + batch && group.end <= 50);
        }
    }
    Group judged_in_part = {.batch = 10, .pool = 25, .first = 10, .end = 20};
    schedule_next_batch(&judged_in_part, 50);
    g_assert_cmpuint(judged_in_part.first, ==, 0);
}

static void test_main_cases_get_more_time(void) {
    const char *const expected[] = {"walkable islands-3840x2160",
                                    "raster map-10k at scale 1",
                                    "snap network-2m",
                                    "route network-250k",
                                    "path floor-1280x720",
                                    "walk mesh-3k",
                                    NULL};
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        GPtrArray *jobs = kept_list();
        jobs_add_suite(jobs, *problem, EFFORT_FULL, NULL);
        const char *title = job_title(jobs_find_main(jobs));
        g_assert_true((*problem)->classic[0] == NULL || g_strv_contains(expected, title));
    }
    g_assert_cmpfloat(pace_among(&thorough_pace, 25).case_seconds, ==, 4);
    g_assert_cmpfloat(pace_among(&headline_pace, 25).case_seconds, ==, headline_pace.case_seconds);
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
    g_test_add_func("/schedule/batches-cover-the-queries", test_batches_cover_the_queries);
    g_test_add_func("/schedule/main-cases-get-more-time", test_main_cases_get_more_time);
    g_test_add_func("/schedule/quantiles", test_quantiles);
    return g_test_run();
}
