// route/skelerealms: the path search of Skelerealms at commit 293dfd0, defects included.
//
// It resembles A*, but squares its estimate, lets worse ways overwrite better ones and stops on first sight of the
// goal. It departs from the original so as to be of use and always end, in O(m log n): portals are linked, the open
// list holds at most two copies of a node, remaining ties go to the lowest node number, and a path that the original
// would follow round a self-loop for ever is no path. Unbounded, crossing a 15x15 grid to a portal takes 115 million
// removals; with one copy, some paths would change.
#include "nav/best_first.h"
#include "nav/geometry.h"
#include "nav/skelerealms/skelerealms.h"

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
    const iso_skelerealms *trees = state;
    const uint32_t start = iso_skelerealms_nearest(trees, &ends->from);
    const Query query = {&trees->network.graph, iso_skelerealms_nearest(trees, &ends->to), ends->to.world};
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

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    return iso_skelerealms_create(input, true, context, state);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    const iso_skelerealms *trees = state;
    return iso_best_create_scratch(trees->network.graph.node_count, sizeof(Note), context, scratch);
}

const iso_variant iso_route_skelerealms_variant = {
    .problem = "route",
    .name = "skelerealms",
    .contract = "skelerealms",
    .summary = "the nearly greedy search that Skelerealms ships, with its portals linked",
    .calls = &(const iso_route_calls){route},
    .prepare = prepare,
    .release = iso_skelerealms_free,
    .create_scratch = create_scratch,
    .release_scratch = iso_best_release_scratch,
};
