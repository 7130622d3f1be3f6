// route/dijkstra: the reference of the exact contract. Nodes are settled in order of cost until the goal is.
//
// Right for any costs that are not negative. It keeps the arcs as given and a snapper; a query takes O(m log n) and on
// average visits half of the network. Dijkstra (1959).
#include "nav/best_first.h"
#include "nav/snapper.h"

typedef struct Router {
    iso_arena arena;
    iso_snapper snapper;
    iso_network network; // only its arcs
} Router;

static void expand(iso_best_first *search, uint32_t node, const void *graph) {
    const iso_network *network = graph;
    const double here = search->labels[node].cost;
    const iso_arc *end = network->arcs + network->arc_starts[node + 1];
    for (const iso_arc *arc = network->arcs + network->arc_starts[node]; arc < end; arc++) {
        const double cost = here + arc->cost;
        if (iso_best_improves(search, arc->to, cost)) {
            iso_best_reach(search, node, cost, (iso_best_entry){cost, arc->to, arc->to});
        }
    }
}

static void route(const void *state, void *scratch, const iso_route_query *query, iso_path *path) {
    const Router *router = state;
    const uint32_t start = iso_snapper_nearest(&router->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(&router->snapper, &query->to);
    iso_clear_path(path);
    if (start != ISO_NO_NODE && goal != ISO_NO_NODE) {
        iso_best_run(scratch, start, goal, expand, &router->network, path);
    }
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    Router *router = iso_object_create(context, sizeof *router);
    iso_status status =
        router != NULL ? iso_snapper_build(input, context->cpu, &router->arena, &router->snapper) : ISO_OUT_OF_MEMORY;
    if (status == ISO_OK) {
        iso_copy_arcs(&router->network, input, &router->arena);
    }
    *state = iso_object_finish(router, &status);
    return status;
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const Router *router = state;
    return iso_best_create_scratch(router->network.node_count, 0, context, scratch);
}

const iso_variant iso_route_dijkstra_variant = {
    .problem = "route",
    .name = "dijkstra",
    .contract = "exact",
    .summary = "settles nodes in order of cost until it reaches the goal",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare,
    .release = iso_object_destroy,
    .create_scratch = create_scratch,
    .release_scratch = iso_object_destroy,
};
