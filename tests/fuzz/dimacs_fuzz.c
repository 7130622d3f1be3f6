// A DIMACS graph and, after a form feed, its coordinates.
#include "tests/datasets/networks/network_checks.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Span rest = {size > 0 ? (const char *)data : "", size};
    const Span arcs = take_until(&rest, '\f');
    fuzz_file("road.co", rest.text, rest.length);
    GError *error = NULL;
    g_autoptr(Network) network = network_load(fuzz_file("road.gr", arcs.text, arcs.length), &error);
    fuzz_check_outcome(network != NULL, &error);
    if (network != NULL) {
        assert_well_formed(&network->graph);
    }
    return 0;
}
