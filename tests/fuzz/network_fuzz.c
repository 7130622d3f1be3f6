// Network JSON, Moving AI maps and OBJ meshes: every input goes to all three readers.
#include "tests/datasets/networks/network_checks.h"
#include "tests/fuzz/fuzz.h"

static void try_reader(const char *name, const uint8_t *data, size_t size) {
    GError *error = NULL;
    g_autoptr(Network) network = network_load(fuzz_file(name, data, size), &error);
    fuzz_check_outcome(network != NULL, &error);
    if (network != NULL) {
        assert_well_formed(&network->graph);
        const char *copy = fuzz_file("copy.json", "", 0);
        save_json(network, copy);
        g_auto(Loaded) again = LOAD(copy);
        assert_same_graph(&network->graph, again.graph);
        assert_same_meshes(network, again.network);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_reader("input.json", data, size);
    try_reader("input.map", data, size);
    try_reader("input.obj", data, size);
    return 0;
}
