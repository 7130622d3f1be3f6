// Ways to simplify a network and its queries. They cannot go round in a circle, because each lowers one of these
// without raising an earlier one: the nodes, the worlds, the arcs, the query ends that are on no node, the numbers that
// have a fraction, the sum of all magnitudes.
#include "harness/problems/inputs/network.h"

#include <math.h>

enum {
    MOST_NODES_TIDIED = 400
};

// Nodes and arcs keep their old numbers until the change is over. `graph` is the unchanged original.
typedef struct Edit {
    const Network *network;
    const iso_network *graph;
    iso_vec3 *positions;
    bool *removed;   // by node
    uint32_t *heirs; // by node: the one that absorbs it, itself if it absorbs another, or ISO_NO_NODE
    bool *merged;    // by world: it becomes part of the one before it
    iso_arc *arcs;   // one to ISO_NO_NODE or to a removed node is dropped
    iso_location *ends;
    size_t arc_count, end_count;
    bool changed;
} Edit;

static Network *build_network(const Edit *edit) {
    const iso_network *graph = edit->graph;
    char **names = edit->network->world_names;
    g_autoptr(NetworkBuilder) builder = network_builder_new();
    g_autofree uint32_t *numbers = try_allocate(graph->node_count, sizeof *numbers, NULL);
    bool ok = numbers != NULL;
    for (uint32_t world = 0; ok && world < graph->world_count; world++) {
        ok = edit->merged[world] || network_add_world(builder, names[world], NULL);
        for (uint32_t node = graph->world_starts[world]; ok && node < graph->world_starts[world + 1]; node++) {
            numbers[node] = network_builder_node_count(builder);
            ok = edit->removed[node] || network_add_node(builder, edit->positions[node], NULL);
        }
    }
    for (const iso_arc *arc = edit->arcs; ok && arc < edit->arcs + edit->arc_count; arc++) {
        if (arc->to != ISO_NO_NODE && !edit->removed[arc->from] && !edit->removed[arc->to]) {
            ok = network_add_arc(builder, numbers[arc->from], numbers[arc->to], arc->cost, NULL);
        }
    }
    return ok ? network_builder_finish(builder, NULL) : NULL;
}

// Each change is to the parts from `first` up to `end`, and sets `changed` if that did anything.

static void remove_nodes(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t node = first; node < end; node++) {
        edit->changed = edit->removed[node] = true;
    }
}

// Takes an arc that enters removed nodes on through them, or drops it if they lead nowhere.
static void extend_arc(const Edit *edit, iso_arc *arc, uint32_t most_steps) {
    const iso_network *graph = edit->graph;
    uint32_t previous = arc->from;
    for (uint32_t step = 0; step < most_steps && edit->removed[arc->to]; step++) {
        const iso_arc *onward = &graph->arcs[graph->arc_starts[arc->to]];
        const iso_arc *end = &graph->arcs[graph->arc_starts[arc->to + 1]];
        while (onward < end && (onward->to == previous || onward->to == onward->from)) {
            onward++;
        }
        if (onward == end) {
            break;
        }
        previous = arc->to;
        arc->to = onward->to;
        arc->cost += onward->cost;
    }
    if (arc->to == arc->from) {
        arc->to = ISO_NO_NODE;
    }
}

// Removes the nodes along a corridor and keeps the way through it.
static void bypass_nodes(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t degree = graph->arc_starts[node + 1] - graph->arc_starts[node];
        edit->removed[node] = degree == 1 || degree == 2;
        edit->changed |= edit->removed[node];
    }
    for (iso_arc *arc = edit->arcs; arc < edit->arcs + edit->arc_count; arc++) {
        if (!edit->removed[arc->from] && edit->removed[arc->to]) {
            extend_arc(edit, arc, end - first);
        }
    }
}

static uint32_t nearest_node(const iso_network *graph, const iso_location *location) {
    uint32_t nearest = ISO_NO_NODE;
    double least = INFINITY;
    for (uint32_t node = graph->world_starts[location->world]; node < graph->world_starts[location->world + 1];
         node++) {
        const double distance = network_distance(graph->positions[node], location->position);
        if (distance < least) {
            least = distance;
            nearest = node;
        }
    }
    return nearest;
}

// The node that a query end is on, or ISO_NO_NODE.
static uint32_t node_under(const iso_network *graph, const iso_location *location) {
    const uint32_t node = nearest_node(graph, location);
    return node != ISO_NO_NODE && network_distance(graph->positions[node], location->position) == 0 ? node
                                                                                                    : ISO_NO_NODE;
}

static void absorb(Edit *edit, uint32_t heir, uint32_t node) {
    edit->heirs[heir] = heir;
    edit->heirs[node] = heir;
    edit->changed = edit->removed[node] = true;
}

static uint32_t heir_of(const Edit *edit, uint32_t node) {
    return edit->removed[node] ? edit->heirs[node] : node;
}

// Hands the arcs and the query ends of absorbed nodes to their heirs.
static void hand_over(Edit *edit, bool stretch_costs) {
    const iso_vec3 *positions = edit->positions;
    const Network *network = edit->network;
    for (iso_arc *arc = edit->arcs; arc < edit->arcs + edit->arc_count; arc++) {
        const iso_arc old = *arc;
        arc->from = heir_of(edit, old.from);
        arc->to = heir_of(edit, old.to);
        const double length = network_distance(positions[old.from], positions[old.to]);
        if (arc->from == arc->to && old.from != old.to) {
            arc->to = ISO_NO_NODE;
        } else if (stretch_costs && length > 0 &&
                   network_world_of(network, old.from) == network_world_of(network, old.to)) {
            arc->cost *= network_distance(positions[arc->from], positions[arc->to]) / length;
        }
    }
    for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
        const uint32_t node = node_under(edit->graph, at);
        if (node != ISO_NO_NODE) {
            *at = network_location_of(network, heir_of(edit, node));
        }
    }
}

// Each node absorbs a neighbour in its world. That halves a large network and keeps its shape and the ratio of cost to
// length, where removing a range of nodes would cut the routes.
static void coarsen(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < end; node++) {
        const uint32_t world = network_world_of(edit->network, node);
        uint32_t partner = ISO_NO_NODE;
        double least = INFINITY;
        for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            const uint32_t next = graph->arcs[arc].to;
            const double length = network_distance(graph->positions[node], graph->positions[next]);
            if (next != node && edit->heirs[next] == ISO_NO_NODE && nav_world_has(graph, world, next) &&
                length < least) {
                partner = next;
                least = length;
            }
        }
        if (partner != ISO_NO_NODE && edit->heirs[node] == ISO_NO_NODE) {
            absorb(edit, node, partner);
        }
    }
    hand_over(edit, true);
}

// Makes one node of the two ends of an arc, at the place of the first.
static void collapse_arcs(Edit *edit, uint32_t first, uint32_t end) {
    for (const iso_arc *arc = edit->arcs + first; arc < edit->arcs + end; arc++) {
        if (arc->from != arc->to && edit->heirs[arc->from] == ISO_NO_NODE && edit->heirs[arc->to] == ISO_NO_NODE) {
            absorb(edit, arc->from, arc->to);
        }
    }
    hand_over(edit, false);
}

static void merge_worlds(Edit *edit, uint32_t first, uint32_t end) {
    first = MAX(first, 1);
    for (uint32_t world = first; world < end; world++) {
        edit->changed = edit->merged[world] = true;
    }
    for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
        at->world -= at->world >= first ? MIN(at->world + 1, end) - first : 0;
    }
}

// The arc and its twin change together, so that an edge stays an edge.
static iso_arc *twin_of(const Edit *edit, uint32_t index) {
    const iso_arc *arc = &edit->graph->arcs[index];
    const iso_arc *back = nav_find_arc(edit->graph, arc->to, arc->from);
    return &edit->arcs[back != NULL && back->cost == arc->cost ? back - edit->graph->arcs : index];
}

static void remove_arcs(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t arc = first; arc < end; arc++) {
        edit->arcs[arc].to = twin_of(edit, arc)->to = ISO_NO_NODE;
        edit->changed = true;
    }
}

static void change_costs(Edit *edit, uint32_t first, uint32_t end, double (*simplify)(double)) {
    for (uint32_t arc = first; arc < end; arc++) {
        const double cost = edit->graph->arcs[arc].cost;
        edit->arcs[arc].cost = twin_of(edit, arc)->cost = simplify(cost);
        edit->changed |= simplify(cost) != cost;
    }
}

static double one_unless_free(double cost) {
    return cost > 0 ? 1 : 0;
}

static double half_above_one(double cost) {
    return cost >= 2 ? floor(cost / 2) : cost;
}

static void move(Edit *edit, iso_vec3 *position, iso_vec3 to) {
    edit->changed |= network_distance(*position, to) > 0;
    *position = to;
}

static void move_ends_onto_nodes(Edit *edit, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        const uint32_t node = nearest_node(edit->graph, &edit->ends[i]);
        if (node != ISO_NO_NODE) {
            move(edit, &edit->ends[i].position, edit->positions[node]);
        }
    }
}

// The points are the nodes and then the query ends. An end that is on a node goes where that goes.
static void move_points(Edit *edit, uint32_t first, uint32_t end, iso_vec3 (*simplify)(iso_vec3)) {
    const iso_network *graph = edit->graph;
    for (uint32_t node = first; node < MIN(end, graph->node_count); node++) {
        move(edit, &edit->positions[node], simplify(edit->positions[node]));
    }
    for (uint32_t i = 0; i < edit->end_count; i++) {
        iso_vec3 *position = &edit->ends[i].position;
        const uint32_t node = node_under(graph, &edit->ends[i]);
        if (node != ISO_NO_NODE) {
            *position = edit->positions[node];
        } else if (graph->node_count + i >= first && graph->node_count + i < end) {
            move(edit, position, simplify(*position));
        }
    }
}

// Adding 0 turns -0 into 0.
static iso_vec3 rounded(iso_vec3 at) {
    return (iso_vec3){roundf(at.x) + 0, roundf(at.y) + 0, roundf(at.z) + 0};
}

static iso_vec3 halved(iso_vec3 at) {
    return (iso_vec3){truncf(at.x / 2) + 0, truncf(at.y / 2) + 0, truncf(at.z / 2) + 0};
}

static iso_vec3 flattened(iso_vec3 at) {
    return (iso_vec3){at.x, 0, at.z};
}

// The whole part of the coordinate nearest to 0, if all are on one side of it.
static float common_offset(float low, float high) {
    return truncf(low > 0 ? low : MIN(high, 0));
}

static void shift(Edit *edit, iso_vec3 *position, iso_vec3 offset) {
    move(edit, position, (iso_vec3){position->x - offset.x, position->y - offset.y, position->z - offset.z});
}

static void shift_worlds_to_origin(Edit *edit, uint32_t first, uint32_t end) {
    const iso_network *graph = edit->graph;
    for (uint32_t world = first; world < end; world++) {
        NavBounds box = nav_world_bounds(graph, world);
        for (const iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
            if (at->world == world) {
                nav_bounds_include(&box, at->position);
            }
        }
        const iso_vec3 offset = {common_offset(box.low.x, box.high.x), common_offset(box.low.y, box.high.y),
                                 common_offset(box.low.z, box.high.z)};
        for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
            shift(edit, &edit->positions[node], offset);
        }
        for (iso_location *at = edit->ends; at < edit->ends + edit->end_count; at++) {
            if (at->world == world) {
                shift(edit, &at->position, offset);
            }
        }
    }
}

typedef enum Parts {
    NODES,
    ARCS,
    WORLDS,
    ENDS,
    POINTS
} Parts;

// In the order of trying. Each has one of the three functions.
static const struct {
    Parts parts;
    bool tidies; // on a large network, that would use up the time that shrinking it needs
    void (*change)(Edit *edit, uint32_t first, uint32_t end);
    iso_vec3 (*point)(iso_vec3 at);
    double (*cost)(double cost);
} ways[] = {
    {NODES, false, .change = remove_nodes}, {ARCS, false, .change = remove_arcs},
    {NODES, false, .change = coarsen},      {NODES, false, .change = bypass_nodes},
    {WORLDS, true, .change = merge_worlds}, {ENDS, true, .change = move_ends_onto_nodes},
    {ARCS, true, .change = collapse_arcs},  {POINTS, true, .point = flattened},
    {POINTS, true, .point = rounded},       {WORLDS, true, .change = shift_worlds_to_origin},
    {ARCS, true, .cost = one_unless_free},  {ARCS, true, .cost = round},
    {POINTS, true, .point = halved},        {ARCS, true, .cost = half_above_one},
};

static size_t count_parts(const Workload *workload, unsigned way) {
    const iso_network *graph = nav_graph(workload);
    const size_t nodes = graph->node_count;
    const size_t ends = workload->queries.count * nav_ends(&workload->queries);
    const size_t parts[] = {nodes, graph->arc_starts[nodes], graph->world_count, ends, nodes + ends};
    return ways[way].tidies && nodes > MOST_NODES_TIDIED ? 0 : parts[ways[way].parts];
}

static void *try_copy(const void *items, size_t count, size_t size) {
    void *copy = try_allocate(count, size, NULL);
    return copy != NULL && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static Workload *reduce(const Workload *workload, unsigned way, size_t first, size_t count) {
    const iso_network *graph = nav_graph(workload);
    const size_t nodes = graph->node_count;
    g_autofree iso_vec3 *positions = try_copy(graph->positions, nodes, sizeof *positions);
    g_autofree bool *flags = try_allocate(nodes + graph->world_count, sizeof *flags, NULL);
    g_autofree uint32_t *heirs = try_allocate(nodes, sizeof *heirs, NULL);
    g_autofree iso_arc *arcs = try_copy(graph->arcs, graph->arc_starts[nodes], sizeof *arcs);
    if (positions == NULL || flags == NULL || heirs == NULL || arcs == NULL) {
        return NULL;
    }
    for (size_t node = 0; node < nodes; node++) {
        heirs[node] = ISO_NO_NODE;
    }
    g_autoptr(Workload) copy = workload_slice(workload, 0, workload->queries.count);
    Edit edit = {workload->input,
                 graph,
                 positions,
                 flags,
                 heirs,
                 flags + nodes,
                 arcs,
                 copy->queries.items,
                 graph->arc_starts[nodes],
                 copy->queries.count * nav_ends(&copy->queries),
                 false};
    if (ways[way].point != NULL) {
        move_points(&edit, (uint32_t)first, (uint32_t)(first + count), ways[way].point);
    } else if (ways[way].cost != NULL) {
        change_costs(&edit, (uint32_t)first, (uint32_t)(first + count), ways[way].cost);
    } else {
        ways[way].change(&edit, (uint32_t)first, (uint32_t)(first + count));
    }
    Network *network = edit.changed ? build_network(&edit) : NULL;
    return network != NULL ? workload_with_input(copy, network) : NULL;
}

const Reductions network_reductions = {G_N_ELEMENTS(ways), count_parts, reduce};
