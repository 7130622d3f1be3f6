#include "datasets/networks/survey.h"

#include "datasets/networks/edges.h"

static char *describe_node(const Network *network, uint32_t node) {
    const iso_vec3 at = network->graph.positions[node];
    return g_strdup_printf("node %u (%g, %g, %g) of \"%.200s\"", node, at.x, at.y, at.z,
                           network->world_names[network_world_of(network, node)]);
}

void warnings_add_arc(Warnings *warnings, WarningKind kind, const Network *network, const iso_arc *arc) {
    if (warnings->counts[kind]++ == 0) {
        g_autofree char *from = describe_node(network, arc->from);
        g_autofree char *to = arc->to != arc->from ? describe_node(network, arc->to) : NULL;
        warnings->first_places[kind] = g_strjoin(" to ", from, to, NULL);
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
        warnings_add_arc(warnings, WARN_SELF_LOOP, network, arc);
    } else if (is_below_length(&network->graph, arc)) {
        warnings_add_arc(warnings, WARN_COST_BELOW_LENGTH, network, arc);
    }
}

static bool survey_arcs(const Network *network, NetworkSurvey *survey, Warnings *warnings, GError **error) {
    const iso_network *graph = &network->graph;
    g_autofree uint32_t *reverse = find_reverse_arcs(graph, error);
    for (uint32_t world = 0, arc = 0; reverse != NULL && world < graph->world_count; world++) {
        for (; arc < graph->arc_starts[graph->world_starts[world + 1]]; arc++) {
            const iso_arc *back = reverse[arc] != NO_ARC ? &graph->arcs[reverse[arc]] : NULL;
            survey_arc(network, world, &graph->arcs[arc], back, survey, warnings);
        }
    }
    return reverse != NULL;
}

static uint32_t find_root(uint32_t *parents, uint32_t node) {
    while (parents[node] != node) {
        node = parents[node] = parents[parents[node]];
    }
    return node;
}

uint32_t network_find_islands(const iso_network *graph, uint32_t *roots) {
    for (uint32_t node = 0; node < graph->node_count; node++) {
        roots[node] = node;
    }
    uint32_t islands = graph->node_count;
    for (uint32_t arc = 0; arc < graph->arc_starts[graph->node_count]; arc++) {
        const uint32_t a = find_root(roots, graph->arcs[arc].from);
        const uint32_t b = find_root(roots, graph->arcs[arc].to);
        roots[MAX(a, b)] = MIN(a, b);
        islands -= a != b;
    }
    for (uint32_t node = 0; node < graph->node_count; node++) {
        roots[node] = roots[roots[node]];
    }
    return islands;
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

static bool find_unreachable_worlds(const Network *network, uint32_t *queue, Warnings *warnings, GError **error) {
    const iso_network *graph = &network->graph;
    const uint32_t *starts = graph->world_starts;
    g_autofree bool *inhabited = try_allocate(graph->node_count, 2 * sizeof(bool), error);
    if (inhabited == NULL) {
        return false;
    }
    bool *reached = inhabited + graph->node_count;
    uint32_t largest = 0;
    for (uint32_t world = 0; world < graph->world_count; world++) {
        mark_inhabited(graph, world, inhabited);
        largest = starts[world + 1] - starts[world] > starts[largest + 1] - starts[largest] ? world : largest;
    }
    spread_from(graph, largest, inhabited, reached, queue);
    for (uint32_t world = 0; world < graph->world_count; world++) {
        bool is_reached = world == largest;
        for (uint32_t node = starts[world]; node < starts[world + 1]; node++) {
            is_reached |= reached[node] && inhabited[node];
        }
        if (!is_reached) {
            warnings_add(warnings, WARN_UNREACHABLE_WORLD, "the largest world, \"%.200s\"",
                         network->world_names[largest]);
            warnings_name_world(warnings, WARN_UNREACHABLE_WORLD, network->world_names[world]);
        }
    }
    return true;
}

bool network_survey(const Network *network, NetworkSurvey *survey, Warnings *warnings, GError **error) {
    *survey = (NetworkSurvey){0};
    g_autofree uint32_t *scratch = try_allocate(network->graph.node_count, sizeof *scratch, error);
    if (scratch == NULL || !survey_arcs(network, survey, warnings, error)) {
        return false;
    }
    survey->islands = network_find_islands(&network->graph, scratch);
    return network->graph.world_count < 2 || find_unreachable_worlds(network, scratch, warnings, error);
}
