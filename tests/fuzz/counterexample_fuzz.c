#include "harness/check/counterexample.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char room[] = "P2 2 1 1\n0 1\n";
    static const char queries[] = "x,y\n0,0\n";
    fuzz_file("input.pgm", room, strlen(room));
    fuzz_file("queries.csv", queries, strlen(queries));
    g_auto(Counterexample) example = {0};
    GError *error = NULL;
    fuzz_check_outcome(counterexample_load(fuzz_file("case.json", data, size), &(Guests){0}, &example, &error), &error);
    return 0;
}
