#include "harness/model/problem.h"
#include "harness/problems/problems.h"
#include "harness/results/store.h"
#include "tests/support/support.h"

static void test_quick_run_covers_everything(void) {
    put_text("isobench-results/notes.txt", "mine");
    // The test of an installation runs a part of it with the default threads.
    g_autoptr(Run) run = RUN_ISOBENCH("run", "--quick", "--threads", "1");
    assert_exit(run, 0);
    g_autoptr(Results) results = results_load("isobench-results-2", NULL);
    g_assert_nonnull(results);
    g_assert_cmpuint(results->cases->len, ==, results->plan->len);
    g_assert_cmpuint(results->checks->len, >, 0);
    g_autofree char *summary = get_text("isobench-results-2/summary.csv");
    g_autofree char *report = get_text("isobench-results-2/report.html");
    g_autofree char *ratios = get_text("isobench-results-2/ratios.csv");
    assert_contains(ratios, "raster,map-5k,0.1,1,scanline,nearest-site,");
    assert_contains(ratios, "raster,map-5k,0.5,1,scanline,aabb,"); // where the reference is too slow to time
    for (const Problem *const *problem = suite_problems(); *problem != NULL; problem++) {
        assert_contains(report, (*problem)->name);
        for (const iso_variant *const *variant = (*problem)->variants; *variant != NULL; variant++) {
            g_autofree char *row =
                g_strdup_printf("^%s,[^,]+,[^,]+,%s,1,\\w+,[0-9.]+,[0-9.]+,", (*problem)->name, (*variant)->name);
            if (!g_regex_match_simple(row, summary, G_REGEX_MULTILINE, 0)) {
                g_error("no row %s in:\n%s", row, summary);
            }
        }
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/run/quick-run-covers-everything", test_quick_run_covers_everything);
    return g_test_run();
}
