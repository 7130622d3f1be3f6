#include "harness/model/verdict.h"

#include <glib.h>

static void test_rare_faults_read_without_an_exponent(void) {
    Tally tally = {.counts[VERDICT_IDENTICAL] = 7999999};
    tally_add(&tally, VERDICT_WORSE, 0.00004321);
    const char *text = tally_describe(&tally, "pixels", "px");
    g_assert_cmpstr(text, ==,
                    "1 of 8,000,000 pixels worse (0.0000125%); off by 0.0000432 px on average and 0.0000432 at most");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/verdict/rare-faults", test_rare_faults_read_without_an_exponent);
    return g_test_run();
}
