// route/packed: the hybrid search of node-tree on packed arrays (nav/snapper.h and nav/packed/arcs.h).
//
// Nodes are renumbered in the order of the K-D tree, so a search front touches few cache lines, and a world is a range
// of slots. It keeps 22 bytes a node, 3 to 6 an arc and 8 for each distinct cost.
#include "common/allocate.h"
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/network.h"
#include "nav/packed/arcs.h"

struct iso_hybrid {
    iso_allocator allocator;
    iso_snapper *snapper;
    iso_packed_arcs arcs;
};

// The network as one query sees it.
typedef struct Graph {
    const iso_snapper *snapper;
    iso_packed_arcs arcs;
    uint64_t target_mask, cost_mask;
    iso_vec3 goal;
    uint32_t first_slot, slot_count; // of the goal's world
} Graph;

static inline void expand(iso_best_first *search, uint32_t slot, const void *user) {
    const Graph *graph = user;
    const iso_packed_arcs *arcs = &graph->arcs;
    const double here = search->labels[slot].cost;
    const size_t step = arcs->record_bytes;
    const uint8_t *end = arcs->records + arcs->starts[slot + 1] * step;
    for (const uint8_t *at = arcs->records + arcs->starts[slot] * step; at < end; at += step) {
        const uint64_t record = iso_read_record(at);
        const uint32_t next = (uint32_t)(record & graph->target_mask);
        const double cost = here + arcs->costs[record >> arcs->target_bits & graph->cost_mask];
        if (iso_best_improves(search, next, cost)) {
            const bool in_goal_world = next - graph->first_slot < graph->slot_count;
            const float estimate =
                in_goal_world ? iso_distance(iso_slot_position(graph->snapper, next), graph->goal) : 0;
            iso_best_reach(search, slot, cost, (iso_best_entry){cost + estimate, graph->snapper->nodes[next], next});
        }
    }
}

void iso_hybrid_route(const iso_hybrid *router, iso_hybrid_scratch *scratch, const iso_route_query *query,
                      iso_path_order order, iso_path *path) {
    const iso_snapper *snapper = router->snapper;
    const uint32_t start = iso_snapper_nearest_slot(snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest_slot(snapper, &query->to);
    iso_clear_path(path);
    if (start == ISO_NO_NODE || goal == ISO_NO_NODE) {
        return;
    }
    const iso_world_tree *world = &snapper->worlds[query->to.world];
    const Graph graph = {.snapper = snapper,
                         .arcs = router->arcs,
                         .target_mask = (UINT64_C(1) << router->arcs.target_bits) - 1,
                         .cost_mask = (UINT64_C(1) << router->arcs.cost_bits) - 1,
                         .goal = iso_slot_position(snapper, goal),
                         .first_slot = world->first_leaf * ISO_LEAF_SLOTS,
                         .slot_count = (world->end_leaf - world->first_leaf) * ISO_LEAF_SLOTS};
    iso_best_run((iso_best_first *)scratch, start, goal, expand, &graph, path);
    for (uint32_t i = 0; i < path->length; i++) {
        path->nodes[i] = snapper->nodes[path->nodes[i]];
    }
    if (order == ISO_GOAL_FIRST) {
        iso_reverse_path(path);
    }
}

iso_status iso_hybrid_create(const iso_network *network, const iso_context *context, iso_hybrid **router) {
    *router = NULL;
    iso_hybrid *made = iso_allocate_zeroed(&context->allocator, 1, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    made->allocator = context->allocator;
    iso_status status = iso_snapper_create(network, context, &made->snapper);
    if (status == ISO_OK && !iso_arcs_are_valid(network)) {
        status = ISO_INVALID_ARGUMENT;
    }
    if (status == ISO_OK && !iso_pack_arcs(&made->arcs, network, made->snapper)) {
        status = ISO_OUT_OF_MEMORY;
    }
    if (status != ISO_OK) {
        iso_hybrid_destroy(made);
        return status;
    }
    *router = made;
    return ISO_OK;
}

void iso_hybrid_destroy(iso_hybrid *router) {
    if (router != NULL) {
        const iso_allocator allocator = router->allocator;
        iso_release_packed_arcs(&router->arcs, &allocator);
        iso_snapper_destroy(router->snapper);
        iso_release(&allocator, router);
    }
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const iso_hybrid *router = state;
    return iso_best_create_scratch(router->snapper->slot_count, 0, context, scratch);
}

// An iso_hybrid_scratch is an iso_best_first under a public name.
iso_status iso_hybrid_create_scratch(const iso_hybrid *router, const iso_context *context,
                                     iso_hybrid_scratch **scratch) {
    void *search = NULL;
    const iso_status status = create_scratch(router, context, &search);
    *scratch = search;
    return status;
}

void iso_hybrid_destroy_scratch(iso_hybrid_scratch *scratch) {
    if (scratch != NULL) {
        iso_best_release_scratch(scratch);
    }
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    iso_hybrid *router = NULL;
    const iso_status status = iso_hybrid_create(input, context, &router);
    *state = router;
    return status;
}

static void release(void *state) {
    iso_hybrid_destroy(state);
}

static void route(const void *state, void *scratch, const iso_route_query *query, iso_path *path) {
    iso_hybrid_route(state, scratch, query, ISO_START_FIRST, path);
}

const iso_variant iso_route_packed_variant = {
    .problem = "route",
    .name = "packed",
    .contract = "hybrid",
    .summary = "the search of node-tree on packed arrays, with narrow indices and a dictionary of costs",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare,
    .release = release,
    .create_scratch = create_scratch,
    .release_scratch = iso_best_release_scratch,
};
