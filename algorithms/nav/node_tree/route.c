// route/node-tree: the reference of the hybrid contract, on heap objects that point to their neighbours.
//
// The search is A* inside the goal's world, with the straight line as its estimate, and Dijkstra's elsewhere, as the
// Skelerealms wiki describes it. It can miss the shortest route where that leaves the goal's world and returns, or
// where a cost is below the length. It keeps 48 bytes a node, 16 an arc and the overhead of two allocations a node.
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/node_tree/node_tree.h"

typedef struct Query {
    const iso_tree_node **reached; // by number, in the thread's own scratch
    iso_vec3 goal;
    uint32_t goal_world;
} Query;

static inline void expand(iso_best_first *search, uint32_t number, const void *graph) {
    const Query *query = graph;
    const iso_tree_node *node = query->reached[number];
    const double here = search->labels[number].cost;
    for (uint32_t i = 0, count = node->connection_count; i < count; i++) {
        const iso_tree_node *next = node->connections[i].to;
        const double cost = here + node->connections[i].cost;
        if (iso_best_improves(search, next->number, cost)) {
            const float estimate = next->world == query->goal_world ? iso_distance(next->position, query->goal) : 0;
            query->reached[next->number] = next;
            iso_best_reach(search, number, cost, (iso_best_entry){cost + estimate, next->number, next->number});
        }
    }
}

static void route(const void *state, void *scratch, const iso_route_query *ends, iso_path *path) {
    iso_best_first *search = scratch;
    const iso_tree_node *start = iso_node_tree_nearest(state, &ends->from);
    const iso_tree_node *goal = iso_node_tree_nearest(state, &ends->to);
    iso_clear_path(path);
    if (start != NULL && goal != NULL) {
        const Query query = {search->notes, goal->position, goal->world};
        query.reached[start->number] = start;
        iso_best_run(search, start->number, goal->number, expand, &query, path);
    }
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    return iso_node_tree_create(input, true, context, state);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const iso_node_tree *tree = state;
    return iso_best_create_scratch(tree->node_count, sizeof(iso_tree_node *), context, scratch);
}

const iso_variant iso_route_node_tree_variant = {
    .problem = "route",
    .name = "node-tree",
    .contract = "hybrid",
    .summary = "A* in the goal's world and Dijkstra elsewhere, on a heap object for each node",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare,
    .release = iso_node_tree_free,
    .create_scratch = create_scratch,
    .release_scratch = iso_best_release_scratch,
};
