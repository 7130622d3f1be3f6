// Memory counts however it was obtained, and a lack of it is not a variant's failure.
#include "harness/results/store.h"
#include "harness/system/heap.h"
#include "tests/support/support.h"

#define HELD ((double)(16 << 20))

static const char *blocked_room(void) {
    return put_text("blocked.pgm", "P2 2 2 1\n0 0 0 0\n");
}

static bool skips(void) {
    if (BUILT_WITH_SANITIZER) {
        g_test_skip("a sanitizer's own memory hides a variant's, and does not fit under a limit");
    }
    return BUILT_WITH_SANITIZER;
}

static void test_every_way_counts(void) {
    if (skips()) {
        return;
    }
    g_autoptr(Run) run =
        RUN_ISOBENCH("bench", "walkable", blocked_room(), "--plugin", plugin_path("hoarding"), "--variant",
                     "mapped,remapped,reserved,shared,by_system_call,in_static_array,by_malloc,passing", "--threads",
                     "1", "--queries", put_text("one.csv", "x,y\n1,1\n"), "--quick", "-o", "ways");
    assert_exit(run, 0);
    g_autoptr(Results) results = results_load("ways", NULL);
    const GPtrArray *measurements = ((const Case *)results->cases->pdata[0])->measurements;
    g_assert_cmpuint(measurements->len, ==, 8);
    for (guint i = 0; i < measurements->len; i++) {
        const Measurement *measurement = measurements->pdata[i];
        g_test_message("%s", measurement->variant);
        const double kept = g_str_equal(measurement->variant, "passing") ? 0 : HELD;
        g_assert_cmpfloat_with_epsilon((double)measurement->kept_bytes, kept, HELD / 50);
        g_assert_cmpfloat_with_epsilon((double)measurement->peak_bytes, HELD, HELD / 8);
    }
}

static Run *verify_under_limit(const char *variant) {
    g_autofree char *plugin = g_shell_quote(plugin_path("hoarding"));
    g_autofree char *script =
        g_strdup_printf("ulimit -v 900000; isobench verify walkable %s --plugin %s --variant %s --shrink 0",
                        blocked_room(), plugin, variant);
    return run_shell(script);
}

static void test_limit_is_no_verdict(void) {
    if (skips()) {
        return;
    }
    const char *const refused[] = {"trusting", "careful", "exiting"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_autoptr(Run) run = verify_under_limit(refused[i]);
        assert_exit(run, 2);
        assert_contains(run->err, "out of memory");
    }
    g_autoptr(Run) faulty = verify_under_limit("aborting");
    assert_exit(faulty, 1);
    assert_contains(faulty->out, "SIGABRT");
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/memory/every-way-counts", test_every_way_counts);
    g_test_add_func("/memory/limit-is-no-verdict", test_limit_is_no_verdict);
    return g_test_run();
}
