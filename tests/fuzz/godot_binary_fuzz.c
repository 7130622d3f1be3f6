// Godot's binary resources and scenes, plain or compressed.
#include "datasets/godot/file.h"
#include "tests/datasets/networks/network_checks.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Span bytes = {(const char *)data, size};
    if (!godot_is_binary(bytes)) {
        return 0;
    }
    g_free(godot_binary_uid(bytes));
    GError *error = NULL;
    g_autoptr(Network) network = network_load(fuzz_file("input.scn", data, size), &error);
    fuzz_check_outcome(network != NULL, &error);
    if (network != NULL) {
        assert_well_formed(&network->graph);
    }
    return 0;
}
