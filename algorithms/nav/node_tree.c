// The pointer layout: a balanced K-D tree per world, with a heap object for each node. Objects are allocated in the
// order of the tree, which is the kindest to the cache.
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/kd_points.h"

typedef struct iso_tree_node iso_tree_node;

typedef struct iso_tree_connection {
    const iso_tree_node *to;
    double cost;
} iso_tree_connection;

struct iso_tree_node {
    iso_vec3 position;
    uint32_t number;
    iso_tree_node *children[2]; // at or below this node on its axis, and at or above it
    iso_tree_connection *connections;
    uint32_t world;
    unsigned connection_count : 30;
    unsigned axis : 2;
};

typedef struct iso_node_tree {
    iso_allocator allocator;
    uint32_t world_count, node_count;
    iso_tree_node *roots[]; // NULL for an empty world
} iso_node_tree;

typedef struct Builder {
    const iso_network *network;
    const iso_allocator *allocator;
    iso_tree_node **by_number;
} Builder;

// Each node is linked in before its children are made, so that a failure leaves a tree that can be freed.
static bool grow(const Builder *builder, uint32_t world, iso_kd_point *points, uint32_t count, iso_tree_node **link) {
    if (count == 0) {
        return true;
    }
    iso_tree_node *node = iso_allocate(builder->allocator, 1, sizeof *node);
    if (node == NULL) {
        return false;
    }
    const uint32_t middle = count / 2;
    const uint32_t axis = iso_kd_split(points, count, middle);
    const iso_kd_point *median = &points[middle];
    *node = (iso_tree_node){.position = {median->at[0], median->at[1], median->at[2]},
                            .number = median->node,
                            .world = world,
                            .axis = axis & 3U};
    *link = builder->by_number[node->number] = node;
    return grow(builder, world, points, middle, &node->children[0]) &&
           grow(builder, world, points + middle + 1, count - middle - 1, &node->children[1]);
}

static bool connect(const Builder *builder, iso_tree_node *node) {
    if (node == NULL) {
        return true;
    }
    const iso_network *network = builder->network;
    const uint32_t first = network->arc_starts[node->number];
    const uint32_t count = network->arc_starts[node->number + 1] - first;
    if (count > 0) {
        node->connections = iso_allocate(builder->allocator, count, sizeof(iso_tree_connection));
        if (node->connections == NULL) {
            return false;
        }
        node->connection_count = count & 0x3fffffffU;
        for (uint32_t i = 0; i < count; i++) {
            const iso_arc *arc = &network->arcs[first + i];
            node->connections[i] = (iso_tree_connection){builder->by_number[arc->to], arc->cost};
        }
    }
    return connect(builder, node->children[0]) && connect(builder, node->children[1]);
}

static void free_subtree(const iso_allocator *allocator, iso_tree_node *node) {
    if (node != NULL) {
        free_subtree(allocator, node->children[0]);
        free_subtree(allocator, node->children[1]);
        iso_release(allocator, node->connections);
        iso_release(allocator, node);
    }
}

static void free_tree(void *state) {
    iso_node_tree *tree = state;
    const iso_allocator allocator = tree->allocator;
    for (uint32_t world = 0; world < tree->world_count; world++) {
        free_subtree(&allocator, tree->roots[world]);
    }
    iso_release(&allocator, tree);
}

// Only routing needs the nodes connected.
static iso_status create_tree(const iso_network *network, bool connected, const iso_context *context, void **state) {
    const iso_allocator *allocator = &context->allocator;
    iso_kd_point *points = NULL;
    const iso_status status = iso_kd_points_create(network, allocator, &points);
    if (status != ISO_OK) {
        return status;
    }
    iso_node_tree *tree = iso_allocate_zeroed(allocator, 1, sizeof *tree + network->world_count * sizeof *tree->roots);
    if (tree != NULL) {
        *tree = (iso_node_tree){*allocator, network->world_count, network->node_count};
    }
    const Builder builder = {network, allocator, iso_allocate(allocator, network->node_count, sizeof(iso_tree_node *))};
    bool ok = tree != NULL && builder.by_number != NULL;
    for (uint32_t world = 0; ok && world < network->world_count; world++) {
        const uint32_t first = network->world_starts[world];
        ok = grow(&builder, world, points + first, network->world_starts[world + 1] - first, &tree->roots[world]);
    }
    for (uint32_t world = 0; ok && connected && world < network->world_count; world++) {
        ok = connect(&builder, tree->roots[world]);
    }
    iso_release(allocator, builder.by_number);
    iso_release(allocator, points);
    if (!ok && tree != NULL) {
        free_tree(tree);
    }
    *state = ok ? tree : NULL;
    return ok ? ISO_OK : ISO_OUT_OF_MEMORY;
}

// ---- snap/node-tree
//
// The search takes the query's side of each split first, and the other side only if its cell may hold a node that is
// as near as the best. It keeps 48 bytes a node and the allocator's overhead, and is built in O(n log n). After
// Friedman, Bentley and Finkel (1977), with the distance to the whole cell of Arya and Mount (1993).

typedef struct Search {
    iso_vec3 to;
    float cell_offsets[3]; // from the query to the cell being searched
    const iso_tree_node *best;
    float least;
} Search;

static void search_subtree(Search *search, const iso_tree_node *node) {
    const float distance = iso_squared_distance(node->position, search->to);
    if (distance < search->least || (distance == search->least && node->number < search->best->number)) {
        search->least = distance;
        search->best = node;
    }
    const uint32_t axis = node->axis;
    const float offset = iso_coordinate(node->position, axis) - iso_coordinate(search->to, axis);
    const iso_tree_node *near_side = node->children[offset < 0];
    const iso_tree_node *far_side = node->children[!(offset < 0)];
    if (near_side != NULL) {
        search_subtree(search, near_side);
    }
    if (far_side != NULL) {
        float *offsets = search->cell_offsets;
        const float outer = offsets[axis];
        offsets[axis] = offset;
        if (iso_squared_length(offsets[0], offsets[1], offsets[2]) <= search->least) {
            search_subtree(search, far_side);
        }
        offsets[axis] = outer;
    }
}

// NULL if the world has no nodes.
static const iso_tree_node *find_nearest(const iso_node_tree *tree, const iso_location *location) {
    if (location->world >= tree->world_count || tree->roots[location->world] == NULL) {
        return NULL;
    }
    Search search = {.to = location->position, .best = tree->roots[location->world], .least = INFINITY};
    search_subtree(&search, search.best);
    return search.best;
}

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    const iso_tree_node *node = find_nearest(state, location);
    return node != NULL ? node->number : ISO_NO_NODE;
}

static iso_status prepare_snap(const void *input, const iso_context *context, void **state) {
    return create_tree(input, false, context, state);
}

const iso_variant iso_snap_node_tree_variant = {
    .problem = "snap",
    .name = "node-tree",
    .contract = "exact",
    .summary = "a balanced K-D tree with a heap object for each node",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare_snap,
    .release = free_tree,
};

// ---- route/node-tree: the reference of the hybrid contract, on heap objects that point to their neighbours.
//
// The search is A* inside the goal's world, with the straight line as its estimate, and Dijkstra's elsewhere, as the
// Skelerealms wiki describes it. It can miss the shortest route where that leaves the goal's world and returns, or
// where a cost is below the length. It keeps 48 bytes a node, 16 an arc and the overhead of two allocations a node.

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
    const iso_tree_node *start = find_nearest(state, &ends->from);
    const iso_tree_node *goal = find_nearest(state, &ends->to);
    iso_clear_path(path);
    if (start != NULL && goal != NULL) {
        const Query query = {search->notes, goal->position, goal->world};
        query.reached[start->number] = start;
        iso_best_run(search, start->number, goal->number, expand, &query, path);
    }
}

static iso_status prepare_route(const void *input, const iso_context *context, void **state) {
    return create_tree(input, true, context, state);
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
    .prepare = prepare_route,
    .release = free_tree,
    .create_scratch = create_scratch,
    .release_scratch = iso_object_destroy,
};
