// The navigation of Skelerealms at commit 293dfd0, defects included.
#include "nav/best_first.h"
#include "nav/geometry.h"

// ---- snap/skelerealms: its nearest-point search.
//
// Its K-D tree grows by plain insertion, so nodes in a regular order make it deep: up to O(n) a query and O(n^2) to
// build. Its search often misses the nearest node; the comments below say where.

// Node numbers, or ISO_NO_NODE.
typedef struct Links {
    uint32_t parent, children[2];
    uint32_t axis;
} Links;

typedef struct Trees {
    iso_arena arena;
    iso_network network;
    Links *links; // by node; the root of a world is its first node
} Trees;

typedef struct Best {
    uint32_t node;
    float squared_distance;
} Best;

static uint32_t side_of(const Trees *trees, uint32_t node, iso_vec3 position) {
    const uint32_t axis = trees->links[node].axis;
    return iso_coordinate(position, axis) < iso_coordinate(trees->network.positions[node], axis) ? 0 : 1;
}

static void plant(Trees *trees, uint32_t root, uint32_t end) {
    Links *links = trees->links;
    for (uint32_t node = root; node < end; node++) {
        links[node] = (Links){ISO_NO_NODE, {ISO_NO_NODE, ISO_NO_NODE}, 0};
        if (node == root) {
            continue;
        }
        const iso_vec3 position = trees->network.positions[node];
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
static void descend(const Trees *trees, uint32_t node, iso_vec3 to, Best *best) {
    for (; node != ISO_NO_NODE; node = trees->links[node].children[side_of(trees, node, to)]) {
        const float squared_distance = iso_squared_distance(trees->network.positions[node], to);
        if (squared_distance < best->squared_distance) {
            *best = (Best){node, squared_distance};
        }
    }
}

// What Skelerealms takes for the nearest node, or ISO_NO_NODE.
static uint32_t find_nearest(const Trees *trees, const iso_location *location) {
    const iso_network *network = &trees->network;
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
        const Links *split = &trees->links[parent];
        const float to_split =
            iso_coordinate(network->positions[parent], split->axis) - iso_coordinate(to, split->axis);
        // The radius is measured from this node, where it should be from the query.
        if (fabsf(to_split) < iso_distance(network->positions[node], network->positions[best.node])) {
            descend(trees, split->children[split->children[0] == node ? 1 : 0], to, &best);
        }
    }
    return best.node;
}

// Only routing needs the arcs.
static iso_status create_trees(const iso_network *network, bool connected, const iso_context *context, void **state) {
    iso_status status = ISO_OK;
    Trees *trees = iso_object_create(context, sizeof *trees);
    if (trees != NULL) {
        trees->links = iso_arena_array(&trees->arena, network->node_count, sizeof(Links));
        iso_copy_nodes(&trees->network, network, &trees->arena);
        if (connected) {
            iso_copy_arcs(&trees->network, network, &trees->arena);
        }
        for (uint32_t world = 0; !trees->arena.failed && world < network->world_count; world++) {
            plant(trees, network->world_starts[world], network->world_starts[world + 1]);
        }
    }
    *state = iso_object_finish(trees, &status);
    return status;
}

static iso_status prepare_snap(const void *input, const iso_context *context, void **state) {
    return create_trees(input, false, context, state);
}

static uint32_t snap(const void *state, void *scratch, const iso_location *location) {
    (void)scratch;
    return find_nearest(state, location);
}

const iso_variant iso_snap_skelerealms_variant = {
    .problem = "snap",
    .name = "skelerealms",
    .contract = "skelerealms",
    .summary = "the unbalanced K-D tree that Skelerealms ships, which often misses the nearest node",
    .calls = &(const iso_snap_calls){snap},
    .prepare = prepare_snap,
    .release = iso_object_destroy,
};

// ---- route/skelerealms: its path search.
//
// It resembles A*, but squares its estimate, lets worse ways overwrite better ones and stops on first sight of the
// goal. It departs from the original so as to be of use and always end, in O(m log n): portals are linked, the open
// list holds at most two copies of a node, remaining ties go to the lowest node number, and a path that the original
// would follow round a self-loop for ever is no path. Unbounded, crossing a 15x15 grid to a portal takes 115 million
// removals; with one copy, some paths would change.

enum {
    MOST_COPIES = 2,
    OTHER_WORLD_ESTIMATE = 1000,
};

// The copies of a node in the open list are alike, so one entry and a count stand for them.
typedef struct Note {
    double priority; // fixed on discovery
    uint8_t copies;
    bool closed;
} Note;

typedef struct Query {
    const iso_network *network;
    uint32_t goal, goal_world;
} Query;

static inline bool by_priority_then_cost(const iso_best_first *search, const iso_best_entry *a,
                                         const iso_best_entry *b) {
    if (a->priority != b->priority) {
        return a->priority < b->priority;
    }
    const double a_cost = search->labels[a->index].cost;
    const double b_cost = search->labels[b->index].cost;
    return a_cost != b_cost ? a_cost < b_cost : a->number < b->number;
}

static double estimate(const Query *query, uint32_t node) {
    const iso_network *network = query->network;
    if (node < network->world_starts[query->goal_world] || node >= network->world_starts[query->goal_world + 1]) {
        return OTHER_WORLD_ESTIMATE;
    }
    return iso_squared_distance(network->positions[node], network->positions[query->goal]);
}

// Returns whether the goal is among the neighbours.
static bool expand(iso_best_first *search, const Query *query, uint32_t node) {
    const iso_network *network = query->network;
    Note *notes = search->notes;
    for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
        const uint32_t next = network->arcs[arc].to;
        const double cost = search->labels[node].cost + network->arcs[arc].cost;
        Note *note = &notes[next];
        if (!iso_best_reached(search, next)) {
            *note = (Note){.priority = estimate(query, next) + cost};
        } else if (note->closed) {
            continue;
        }
        search->labels[next].parent = node;
        search->labels[next].cost = cost;
        if (next == query->goal) {
            return true;
        }
        if (note->copies < MOST_COPIES) {
            note->copies++;
        }
        const iso_best_entry entry = {note->priority, next, next};
        iso_best_replace(search, iso_best_position(search, next), entry, by_priority_then_cost);
    }
    return false;
}

// A parent is closed before its child is, so only a self-loop can make the chain endless.
static bool chain_ends(const iso_best_first *search, uint32_t node) {
    while (node != ISO_NO_NODE && search->labels[node].parent != node) {
        node = search->labels[node].parent;
    }
    return node == ISO_NO_NODE;
}

static void route(const void *state, void *scratch, const iso_route_query *ends, iso_path *path) {
    const Trees *trees = state;
    const uint32_t start = find_nearest(trees, &ends->from);
    const Query query = {&trees->network, find_nearest(trees, &ends->to), ends->to.world};
    iso_clear_path(path);
    if (start == ISO_NO_NODE || query.goal == ISO_NO_NODE) {
        return;
    }
    iso_best_first *search = scratch;
    Note *notes = search->notes;
    notes[start] = (Note){.priority = estimate(&query, start), .copies = 1};
    iso_best_begin(search, (iso_best_entry){notes[start].priority, start, start});
    while (search->open_count > 0) {
        const uint32_t node = search->open[0].index;
        if (--notes[node].copies == 0) {
            iso_best_remove_first(search, by_priority_then_cost);
        }
        if (expand(search, &query, node)) {
            if (chain_ends(search, query.goal)) {
                iso_best_trace(search, query.goal, path);
            }
            return;
        }
        notes[node].closed = true;
    }
}

static iso_status prepare_route(const void *input, const iso_context *context, void **state) {
    return create_trees(input, true, context, state);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const Trees *trees = state;
    return iso_best_create_scratch(trees->network.node_count, sizeof(Note), context, scratch);
}

const iso_variant iso_route_skelerealms_variant = {
    .problem = "route",
    .name = "skelerealms",
    .contract = "skelerealms",
    .summary = "the nearly greedy search that Skelerealms ships, with its portals linked",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare_route,
    .release = iso_object_destroy,
    .create_scratch = create_scratch,
    .release_scratch = iso_object_destroy,
};
