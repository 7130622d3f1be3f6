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

// Each thread has its own scratch, as queries run on several at once: a label for each node, and then the open list.
static iso_status create_scratch(const void *state, const iso_context *context, void **scratch) {
    (void)context;
    const iso_network *network = state;
    *scratch = calloc(network->node_count + (size_t)1, sizeof(Label) + sizeof(uint32_t));
    return *scratch != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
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

static uint32_t take_cheapest(const Label *labels, uint32_t *open, uint32_t *open_count) {
    uint32_t cheapest = 0;
    for (uint32_t i = 1; i < *open_count; i++) {
        if (labels[open[i]].cost < labels[open[cheapest]].cost) {
            cheapest = i;
        }
    }
    const uint32_t node = open[cheapest];
    open[cheapest] = open[--*open_count];
    return node;
}

static void search(const iso_network *network, Label *labels, uint32_t start, uint32_t goal) {
    uint32_t *open = (uint32_t *)(labels + network->node_count);
    for (uint32_t node = 0; node < network->node_count; node++) {
        labels[node].points = 0;
    }
    labels[start] = (Label){0, ISO_NO_NODE, 1};
    open[0] = start;
    for (uint32_t open_count = 1; open_count > 0;) {
        const uint32_t node = take_cheapest(labels, open, &open_count);
        if (node == goal) {
            return;
        }
        for (uint32_t arc = network->arc_starts[node]; arc < network->arc_starts[node + 1]; arc++) {
            const uint32_t next = network->arcs[arc].to;
            const Label label = {labels[node].cost + network->arcs[arc].cost, node, labels[node].points + 1};
            if (labels[next].points == 0) {
                open[open_count++] = next;
                labels[next] = label;
            } else if (label.cost < labels[next].cost) {
                labels[next] = label;
            }
        }
    }
}

static void route(const void *state, void *scratch, const iso_route_query *query, iso_path *path) {
    Label *labels = scratch;
    const uint32_t start = nearest_node(state, &query->from);
    const uint32_t goal = nearest_node(state, &query->to);
    path->length = 0;
    if (start == ISO_NO_NODE || goal == ISO_NO_NODE) {
        return;
    }
    search(state, labels, start, goal);
    path->length = labels[goal].points;
    path->cost = labels[goal].cost;
    for (uint32_t node = goal, left = path->length; left > 0; node = labels[node].parent) {
        path->nodes[--left] = node;
    }
}

static const iso_route_calls calls = {.route = route};

static const iso_variant variants[] = {
    {.problem = "route",
     .name = "@NAME@",
     .contract = "exact",
     .calls = &calls,
     .create_scratch = create_scratch,
     .release_scratch = free},
};

ISO_PLUGIN(variants)
