// A variant of "route": the path between two positions, across worlds. Put your own search in place of this one, which
// is Dijkstra's with an unsorted open list.
//
// The contract "exact" wants any cheapest path between the two nearest nodes. Arcs may be one-way, free of cost or
// cheaper than their length.
#include <isobench/plugin.h>

#include <stdlib.h>

// There is no `prepare`, so the state is the network itself. Add one to build an index; the network is gone once that
// returns, so it must copy what queries need.

typedef struct Label {
    double cost;
    uint32_t parent;
    uint32_t points; // on the cheapest known path from the start; 0 if there is none yet
} Label;

// Each thread has its own, as queries run on several at once.
typedef struct Scratch {
    Label *labels;
    uint32_t *open;
} Scratch;

static void release_scratch(void *memory) {
    Scratch *scratch = memory;
    free(scratch->labels);
    free(scratch->open);
    free(scratch);
}

static iso_status create_scratch(const void *state, const iso_context *context, void **memory) {
    (void)context;
    const iso_network *network = state;
    Scratch *scratch = malloc(sizeof *scratch);
    if (scratch == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    scratch->labels = calloc(network->node_count + (size_t)1, sizeof *scratch->labels);
    scratch->open = calloc(network->node_count + (size_t)1, sizeof *scratch->open);
    if (scratch->labels == NULL || scratch->open == NULL) {
        release_scratch(scratch);
        return ISO_OUT_OF_MEMORY;
    }
    *memory = scratch;
    return ISO_OK;
}

// The least squared distance, with every step in float, and then the lowest number.
static uint32_t nearest_node(const iso_network *network, const iso_location *at) {
    if (at->world >= network->world_count) {
        return ISO_NO_NODE;
    }
    uint32_t nearest = ISO_NO_NODE;
    float least = 0;
    for (uint32_t node = network->world_starts[at->world]; node < network->world_starts[at->world + 1]; node++) {
        const float dx = network->positions[node].x - at->position.x;
        const float dy = network->positions[node].y - at->position.y;
        const float dz = network->positions[node].z - at->position.z;
        const float distance = (dx * dx + dy * dy) + dz * dz;
        if (nearest == ISO_NO_NODE || distance < least) {
            nearest = node;
            least = distance;
        }
    }
    return nearest;
}

static uint32_t take_cheapest(Scratch *scratch, uint32_t *open_count) {
    uint32_t cheapest = 0;
    for (uint32_t i = 1; i < *open_count; i++) {
        if (scratch->labels[scratch->open[i]].cost < scratch->labels[scratch->open[cheapest]].cost) {
            cheapest = i;
        }
    }
    const uint32_t node = scratch->open[cheapest];
    scratch->open[cheapest] = scratch->open[--*open_count];
    return node;
}

static void search(const iso_network *network, Scratch *scratch, uint32_t start, uint32_t goal) {
    Label *labels = scratch->labels;
    for (uint32_t node = 0; node < network->node_count; node++) {
        labels[node].points = 0;
    }
    labels[start] = (Label){0, ISO_NO_NODE, 1};
    scratch->open[0] = start;
    for (uint32_t open_count = 1; open_count > 0;) {
        const uint32_t node = take_cheapest(scratch, &open_count);
        if (node == goal) {
            return;
        }
        for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
            const uint32_t next = network->arcs[arc].to;
            const Label label = {labels[node].cost + network->arcs[arc].cost, node, labels[node].points + 1};
            if (labels[next].points == 0) {
                scratch->open[open_count++] = next;
                labels[next] = label;
            } else if (label.cost < labels[next].cost) {
                labels[next] = label;
            }
        }
    }
}

static void route(const void *state, void *memory, const iso_route_query *query, iso_path *path) {
    Scratch *scratch = memory;
    const uint32_t start = nearest_node(state, &query->from);
    const uint32_t goal = nearest_node(state, &query->to);
    path->length = 0;
    if (start == ISO_NO_NODE || goal == ISO_NO_NODE) {
        return;
    }
    search(state, scratch, start, goal);
    path->length = scratch->labels[goal].points;
    path->cost = scratch->labels[goal].cost;
    for (uint32_t node = goal, left = path->length; left > 0; node = scratch->labels[node].parent) {
        path->nodes[--left] = node;
    }
}

static const iso_route_calls calls = {.route = route};

static const iso_variant variants[] = {
    {.problem = "route",
     .name = "frozen",
     .contract = "exact",
     .calls = &calls,
     .create_scratch = create_scratch,
     .release_scratch = release_scratch},
};

ISO_PLUGIN(variants)
