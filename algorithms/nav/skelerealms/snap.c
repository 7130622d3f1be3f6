// snap/skelerealms: the nearest-point search of Skelerealms at commit 293dfd0, defects included.
//
// Its K-D tree grows by plain insertion, so nodes in a regular order make it deep: up to O(n) a query and O(n^2) to
// build. Its search often misses the nearest node; the comments below say where.
#include "common/allocate.h"
#include "nav/geometry.h"
#include "nav/skelerealms/skelerealms.h"

typedef struct Best {
    uint32_t node;
    float squared_distance;
} Best;

static uint32_t side_of(const iso_skelerealms *trees, uint32_t node, iso_vec3 position) {
    const uint32_t axis = trees->links[node].axis;
    return iso_coordinate(position, axis) < iso_coordinate(trees->network.graph.positions[node], axis) ? 0 : 1;
}

static void plant(iso_skelerealms *trees, uint32_t root, uint32_t end) {
    iso_skelerealms_links *links = trees->links;
    for (uint32_t node = root; node < end; node++) {
        links[node] = (iso_skelerealms_links){ISO_NO_NODE, {ISO_NO_NODE, ISO_NO_NODE}, 0};
        if (node == root) {
            continue;
        }
        const iso_vec3 position = trees->network.graph.positions[node];
        uint32_t parent = root;
        uint32_t *link = &links[parent].children[side_of(trees, parent, position)];
        while (*link != ISO_NO_NODE) {
            parent = *link;
            link = &links[parent].children[side_of(trees, parent, position)];
        }
        *link = node;
        links[node].parent = parent;
        links[node].axis = (links[parent].axis + 1) % 3;
    }
}

// Follows the query's side of each split and never looks at the other.
static void descend(const iso_skelerealms *trees, uint32_t node, iso_vec3 to, Best *best) {
    for (; node != ISO_NO_NODE; node = trees->links[node].children[side_of(trees, node, to)]) {
        const float squared_distance = iso_squared_distance(trees->network.graph.positions[node], to);
        if (squared_distance < best->squared_distance) {
            *best = (Best){node, squared_distance};
        }
    }
}

uint32_t iso_skelerealms_nearest(const iso_skelerealms *trees, const iso_location *location) {
    const iso_network *network = &trees->network.graph;
    const uint32_t world = location->world;
    if (world >= network->world_count || network->world_starts[world] == network->world_starts[world + 1]) {
        return ISO_NO_NODE;
    }
    const iso_vec3 to = location->position;
    Best best = {network->world_starts[world], INFINITY};
    descend(trees, best.node, to, &best);
    // The way back starts at the best node, which skips the splits below it.
    for (uint32_t node = best.node; trees->links[node].parent != ISO_NO_NODE; node = trees->links[node].parent) {
        const uint32_t parent = trees->links[node].parent;
        const iso_skelerealms_links *split = &trees->links[parent];
        const float to_split =
            iso_coordinate(network->positions[parent], split->axis) - iso_coordinate(to, split->axis);
        // The radius is measured from this node, where it should be from the query.
        if (fabsf(to_split) < iso_distance(network->positions[node], network->positions[best.node])) {
            descend(trees, split->children[split->children[0] == node ? 1 : 0], to, &best);
        }
    }
    return best.node;
}

iso_status iso_skelerealms_create(const iso_network *network, bool connected, const iso_context *context,
                                  void **state) {
    const iso_allocator *allocator = &context->allocator;
    iso_skelerealms *trees = iso_allocate_zeroed(allocator, 1, sizeof *trees);
    if (trees == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    trees->links = iso_allocate(allocator, network->node_count, sizeof(iso_skelerealms_links));
    if (!iso_copy_nodes(&trees->network, network, allocator) || trees->links == NULL ||
        (connected && !iso_copy_arcs(&trees->network, network, allocator))) {
        iso_skelerealms_free(trees);
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t world = 0; world < network->world_count; world++) {
        plant(trees, network->world_starts[world], network->world_starts[world + 1]);
    }
    *state = trees;
    return ISO_OK;
}

void iso_skelerealms_free(void *state) {
    iso_skelerealms *trees = state;
    const iso_allocator allocator = trees->network.allocator;
    iso_release_copy(&trees->network);
    iso_release(&allocator, trees->links);
    iso_release(&allocator, trees);
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    return iso_skelerealms_create(input, false, context, state);
}

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    return iso_skelerealms_nearest(state, location);
}

const iso_variant iso_snap_skelerealms_variant = {
    .problem = "snap",
    .name = "skelerealms",
    .contract = "skelerealms",
    .summary = "the unbalanced K-D tree that Skelerealms ships, which often misses the nearest node",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare,
    .release = iso_skelerealms_free,
};
