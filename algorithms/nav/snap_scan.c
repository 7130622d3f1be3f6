// snap/scan: the reference of the exact contract. It measures the distance to every node of the world.
//
// It keeps 12 bytes a node, and a query takes O(n).
#include "nav/geometry.h"
#include "nav/network.h"

typedef struct Nodes {
    iso_arena arena;
    iso_network network; // without its arcs
} Nodes;

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    const iso_network *network = &((const Nodes *)state)->network;
    if (location->world >= network->world_count) {
        return ISO_NO_NODE;
    }
    const uint32_t first = network->world_starts[location->world];
    const uint32_t end = network->world_starts[location->world + 1];
    // Where every distance overflows, all nodes tie.
    uint32_t nearest = first < end ? first : ISO_NO_NODE;
    float least = INFINITY;
    for (uint32_t node = first; node < end; node++) {
        const float distance = iso_squared_distance(network->positions[node], location->position);
        if (distance < least) {
            least = distance;
            nearest = node;
        }
    }
    return nearest;
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    iso_status status = ISO_OK;
    Nodes *nodes = iso_object_create(context, sizeof *nodes);
    if (nodes != NULL) {
        iso_copy_nodes(&nodes->network, input, &nodes->arena);
    }
    *state = iso_object_finish(nodes, &status);
    return status;
}

const iso_variant iso_snap_scan_variant = {
    .problem = "snap",
    .name = "scan",
    .contract = "exact",
    .summary = "measures the distance to every node of the world",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare,
    .release = iso_object_destroy,
};
