#include "datasets/networks/survey.h"

#include "nav/route_graph.h"

// The next arc of a node, if it is also the way back of the next arc at its other end.
static const iso_arc *ready_edge(const iso_network *graph, const uint32_t *next, uint32_t node) {
    if (next[node] == graph->arc_starts[node + 1]) {
        return NULL;
    }
    const iso_arc *arc = &graph->arcs[next[node]];
    if (next[arc->to] == graph->arc_starts[arc->to + 1]) {
        return NULL;
    }
    const iso_arc *back = &graph->arcs[next[arc->to]];
    return back->to == node && back->cost == arc->cost ? arc : NULL;
}

uint32_t *visit_ordered_edges(const iso_network *graph, EdgeVisitor visit, void *user) {
    const uint32_t count = graph->node_count;
    g_autofree uint32_t *stack = g_new(uint32_t, count);
    g_autofree bool *at_rest = g_new0(bool, count);
    uint32_t *next = g_new0(uint32_t, count + 1);
    for (uint32_t node = 0; node < count; node++) {
        next[node] = graph->arc_starts[node];
        stack[count - 1 - node] = node;
    }
    for (uint32_t height = count; height > 0;) {
        const uint32_t node = stack[--height];
        for (const iso_arc *arc; (arc = ready_edge(graph, next, node)) != NULL;) {
            visit(arc, user);
            next[node]++;
            next[arc->to] += arc->to != node;
            if (at_rest[arc->to]) {
                at_rest[arc->to] = false;
                stack[height++] = arc->to;
            }
        }
        at_rest[node] = true;
    }
    return next;
}

uint32_t *find_reverse_arcs(const iso_network *graph) {
    const uint32_t arc_count = graph->arc_starts[graph->node_count];
    g_autofree uint32_t *incoming = g_new(uint32_t, graph->node_count + 1);
    g_autofree uint32_t *arc_to = g_new0(uint32_t, graph->node_count);
    uint32_t *reverse = g_new0(uint32_t, arc_count + 1);
    // At first `reverse` chains the arcs that end at one node.
    memset(incoming, 0xff, graph->node_count * sizeof *incoming);
    for (uint32_t arc = 0; arc < arc_count; arc++) {
        reverse[arc] = incoming[graph->arcs[arc].to];
        incoming[graph->arcs[arc].to] = arc;
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
            arc_to[graph->arcs[arc].to] = arc;
        }
        for (uint32_t arc = incoming[node], later = 0; arc != NO_ARC; arc = later) {
            const uint32_t origin = graph->arcs[arc].from;
            const iso_arc *back = &graph->arcs[arc_to[origin]];
            later = reverse[arc];
            reverse[arc] = back->from == node && back->to == origin ? arc_to[origin] : NO_ARC;
        }
    }
    return reverse;
}

static char *describe_node(const Network *network, uint32_t node) {
    const iso_vec3 at = network->graph.positions[node];
    return g_strdup_printf("node %u (%g, %g, %g) of \"%.200s\"", node, at.x, at.y, at.z,
                           network->world_names[network_world_of(network, node)]);
}

void warnings_add_arc(Warnings *warnings, const Network *network, const iso_arc *arc, const char *text) {
    Warning *warning = warnings_add(warnings, NULL, NULL, text);
    if (warning->place == NULL) {
        g_autofree char *from = describe_node(network, arc->from);
        g_autofree char *to = arc->to != arc->from ? describe_node(network, arc->to) : NULL;
        warning->place = g_strjoin(" to ", from, to, NULL);
    }
}

static bool is_in_world(const iso_network *graph, uint32_t world, uint32_t node) {
    return node >= graph->world_starts[world] && node < graph->world_starts[world + 1];
}

// Godot saves six digits of costs and coordinates, so an honest cost can seem a little short.
static bool is_below_length(const iso_network *graph, const iso_arc *arc) {
    const iso_vec3 from = graph->positions[arc->from];
    const double length = network_distance(from, graph->positions[arc->to]);
    return arc->cost < length - 1e-5 * (length + network_distance(from, (iso_vec3){0, 0, 0}));
}

static void survey_arc(const Network *network, uint32_t world, const iso_arc *arc, const iso_arc *back,
                       NetworkSurvey *survey, Warnings *warnings) {
    if (!arc_stands_for_pair(arc, back)) {
        return;
    }
    survey->edges++;
    survey->one_way += back == NULL;
    if (!is_in_world(&network->graph, world, arc->to)) {
        survey->portals++;
    } else if (arc->from == arc->to) {
        warnings_add_arc(warnings, network, arc, "a self-loop, on which the search of Skelerealms can hang");
    } else if (is_below_length(&network->graph, arc)) {
        warnings_add_arc(warnings, network, arc,
                         "a cost is below its edge's length, so A* can miss the shortest route");
    }
}

// Marks the nodes that stand for a world: those with an edge inside it, or all if it has no edges. To arrive at a
// portal that leads no further is not to reach the world.
static void mark_inhabited(const iso_network *graph, uint32_t world, bool *inhabited) {
    const uint32_t first = graph->world_starts[world];
    const uint32_t end = graph->world_starts[world + 1];
    bool has_edges = false;
    for (uint32_t i = graph->arc_starts[first]; i < graph->arc_starts[end]; i++) {
        if (is_in_world(graph, world, graph->arcs[i].to)) {
            inhabited[graph->arcs[i].from] = inhabited[graph->arcs[i].to] = has_edges = true;
        }
    }
    if (!has_edges) {
        memset(inhabited + first, true, end - first);
    }
}

static void spread_from(const iso_network *graph, uint32_t world, const bool *inhabited, bool *reached,
                        uint32_t *queue) {
    uint32_t count = 0;
    for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
        if (inhabited[node]) {
            reached[queue[count++] = node] = true;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t arc = graph->arc_starts[queue[i]]; arc < graph->arc_starts[queue[i] + 1]; arc++) {
            if (!reached[graph->arcs[arc].to]) {
                reached[queue[count++] = graph->arcs[arc].to] = true;
            }
        }
    }
}

static void find_unreachable_worlds(const Network *network, uint32_t *queue, Warnings *warnings) {
    const iso_network *graph = &network->graph;
    const uint32_t *starts = graph->world_starts;
    g_autofree bool *inhabited = g_new0(bool, graph->node_count + 1);
    g_autofree bool *reached = g_new0(bool, graph->node_count + 1);
    uint32_t largest = 0;
    for (uint32_t world = 0; world < graph->world_count; world++) {
        mark_inhabited(graph, world, inhabited);
        largest = network_size_of(network, world) > network_size_of(network, largest) ? world : largest;
    }
    spread_from(graph, largest, inhabited, reached, queue);
    for (uint32_t world = 0; world < graph->world_count; world++) {
        bool is_reached = world == largest;
        for (uint32_t node = starts[world]; node < starts[world + 1]; node++) {
            is_reached |= reached[node] && inhabited[node];
        }
        if (!is_reached) {
            g_autofree char *place = g_strdup_printf("the largest world, \"%.200s\"", network->world_names[largest]);
            warnings_add(warnings, place, network->world_names[world], "a world is unreachable from here");
        }
    }
}

NetworkSurvey network_survey(const Network *network, Warnings *warnings) {
    const iso_network *graph = &network->graph;
    g_autofree uint32_t *scratch = g_new0(uint32_t, graph->node_count + 1);
    g_autofree uint32_t *reverse = find_reverse_arcs(graph);
    NetworkSurvey survey = {.islands = iso_find_islands(graph, scratch)};
    for (uint32_t world = 0, arc = 0; world < graph->world_count; world++) {
        for (; arc < graph->arc_starts[graph->world_starts[world + 1]]; arc++) {
            const iso_arc *back = reverse[arc] != NO_ARC ? &graph->arcs[reverse[arc]] : NULL;
            survey_arc(network, world, &graph->arcs[arc], back, &survey, warnings);
        }
    }
    if (graph->world_count > 1) {
        find_unreachable_worlds(network, scratch, warnings);
    }
    return survey;
}
