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
    const Workload *workload;
    const iso_network *graph;
    iso_vec3 *positions;
    bool *removed;   // by node
    uint32_t *heirs; // by node: the one that absorbs it, itself if it absorbs another, or ISO_NO_NODE
    bool *merged;    // by world: it becomes part of the one before it
    iso_arc *arcs;   // one to ISO_NO_NODE or to a removed node is dropped
    Array queries;
    iso_location *ends;
    size_t arc_count, end_count;
    bool changed;
} Edit;

// Changes the parts from `first` up to `end`, and sets `changed` if that did anything.
typedef void (*Change)(Edit *edit, uint32_t first, uint32_t end);

static void *try_copy(const void *items, size_t count, size_t size) {
    void *copy = try_allocate(count, size, NULL);
    return copy != NULL && count > 0 ? memcpy(copy, items, count * size) : copy;
}

static void edit_clear(Edit *edit) {
    g_free(edit->positions);
    g_free(edit->removed);
    g_free(edit->heirs);
    g_free(edit->merged);
    g_free(edit->arcs);
    array_clear(&edit->queries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edit, edit_clear)

static bool edit_begin(Edit *edit, const Workload *workload) {
    const iso_network *graph = nav_graph(workload);
    const Array *queries = &workload->queries;
    *edit = (Edit){.workload = workload,
                   .graph = graph,
                   .positions = try_copy(graph->positions, graph->node_count, sizeof(iso_vec3)),
                   .removed = try_allocate(graph->node_count, sizeof(bool), NULL),
                   .heirs = try_allocate(graph->node_count, sizeof(uint32_t), NULL),
                   .merged = try_allocate(graph->world_count, sizeof(bool), NULL),
                   .arcs = try_copy(graph->arcs, graph->arc_starts[graph->node_count], sizeof(iso_arc)),
                   .ends = try_copy(queries->items, queries->count, queries->item_size),
                   .arc_count = graph->arc_starts[graph->node_count],
                   .end_count = queries->count * nav_ends(queries)};
    edit->queries = (Array){edit->ends, queries->count, queries->count, queries->item_size};
    for (uint32_t node = 0; edit->heirs != NULL && node < graph->node_count; node++) {
        edit->heirs[node] = ISO_NO_NODE;
    }
    return edit->positions != NULL && edit->heirs != NULL && edit->removed != NULL && edit->merged != NULL &&
           edit->arcs != NULL && edit->ends != NULL;
}

static Network *build_network(const Edit *edit) {
    const iso_network *graph = edit->graph;
    char **names = ((const Network *)edit->workload->input)->world_names;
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

// NULL if nothing changed or memory ran out.
static Workload *edit_workload(const Workload *workload, size_t first, size_t count, Change change) {
    g_auto(Edit) edit = {0};
    if (!edit_begin(&edit, workload)) {
        return NULL;
    }
    change(&edit, (uint32_t)first, (uint32_t)(first + count));
    Network *network = edit.changed ? build_network(&edit) : NULL;
    if (network == NULL) {
        return NULL;
    }
    const Array queries = edit.queries;
    edit.queries.items = NULL;
    return workload_new(workload->problem, network, workload->scale, queries);
}

static size_t count_nodes(const Workload *workload) {
    return nav_graph(workload)->node_count;
}

static size_t count_worlds(const Workload *workload) {
    return nav_graph(workload)->world_count;
}

static size_t count_arcs(const Workload *workload) {
    return nav_graph(workload)->arc_starts[count_nodes(workload)];
}

static size_t count_ends(const Workload *workload) {
    return workload->queries.count * nav_ends(&workload->queries);
}

static size_t count_points(const Workload *workload) {
    return count_nodes(workload) + count_ends(workload);
}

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
    const Network *network = edit->workload->input;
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
        const uint32_t world = network_world_of(edit->workload->input, node);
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

static void reset_costs(Edit *edit, uint32_t first, uint32_t end) {
    change_costs(edit, first, end, one_unless_free);
}

static void round_costs(Edit *edit, uint32_t first, uint32_t end) {
    change_costs(edit, first, end, round);
}

static void halve_costs(Edit *edit, uint32_t first, uint32_t end) {
    change_costs(edit, first, end, half_above_one);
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

static void round_points(Edit *edit, uint32_t first, uint32_t end) {
    move_points(edit, first, end, rounded);
}

static void halve_points(Edit *edit, uint32_t first, uint32_t end) {
    move_points(edit, first, end, halved);
}

static void flatten_points(Edit *edit, uint32_t first, uint32_t end) {
    move_points(edit, first, end, flattened);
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

// In the order of trying: what counts the parts, the change, and the most nodes at which it is tried. Tidying a large
// network would use up the time that shrinking it needs.
#define EACH_REDUCTION(DO)                                      \
    DO(count_nodes, remove_nodes, ISO_MAX_NODES)                \
    DO(count_arcs, remove_arcs, ISO_MAX_NODES)                  \
    DO(count_nodes, coarsen, ISO_MAX_NODES)                     \
    DO(count_nodes, bypass_nodes, ISO_MAX_NODES)                \
    DO(count_worlds, merge_worlds, MOST_NODES_TIDIED)           \
    DO(count_ends, move_ends_onto_nodes, MOST_NODES_TIDIED)     \
    DO(count_arcs, collapse_arcs, MOST_NODES_TIDIED)            \
    DO(count_points, flatten_points, MOST_NODES_TIDIED)         \
    DO(count_points, round_points, MOST_NODES_TIDIED)           \
    DO(count_worlds, shift_worlds_to_origin, MOST_NODES_TIDIED) \
    DO(count_arcs, reset_costs, MOST_NODES_TIDIED)              \
    DO(count_arcs, round_costs, MOST_NODES_TIDIED)              \
    DO(count_points, halve_points, MOST_NODES_TIDIED)           \
    DO(count_arcs, halve_costs, MOST_NODES_TIDIED)

#define DEFINE_REDUCTION(count_parts, change, most_nodes)                                   \
    static size_t parts_to_##change(const Workload *workload) {                             \
        return count_nodes(workload) <= (most_nodes) ? count_parts(workload) : 0;           \
    }                                                                                       \
    static Workload *apply_##change(const Workload *workload, size_t first, size_t count) { \
        return edit_workload(workload, first, count, change);                               \
    }
#define TABLE_ROW(count_parts, change, most_nodes) {parts_to_##change, apply_##change},

EACH_REDUCTION(DEFINE_REDUCTION)

const Reduction network_reductions[] = {EACH_REDUCTION(TABLE_ROW){NULL, NULL}};
