#include "harness/problems/inputs/network.h"

#include "datasets/common/number.h"
#include "datasets/networks/load.h"

#include <math.h>

enum {
    MOST_NODES_LISTED = 12,
    MOST_ARCS_LISTED = 40,
    MOST_WORLDS_LISTED = 4,
};

enum {
    BLOCK_COUNTS,
    BLOCK_WORLD_STARTS,
    BLOCK_POSITIONS,
    BLOCK_ARC_STARTS,
    BLOCK_ARCS,
    BLOCK_COUNT
};

static void *load(const Problem *problem, const char *path, double scale, GError **error) {
    (void)scale;
    return network_load_with(path, (LoadOptions){.layers = problem_flag(problem, "layers")}, error);
}

static void *generate(const Problem *problem, const SuiteInput *entry, uint64_t seed, GError **error) {
    (void)problem;
    const NetworkRecipe *recipe = entry->recipe;
    return network_generate(recipe->nodes, recipe->interiors, seed, error);
}

static void free_input(void *input) {
    network_free(input);
}

static uint64_t input_size(const void *input) {
    return ((const Network *)input)->graph.node_count;
}

static const char *plural(uint32_t count) {
    return count == 1 ? "" : "s";
}

static char *describe_input(const void *input) {
    const iso_network *graph = &((const Network *)input)->graph;
    const uint32_t arcs = graph->arc_starts[graph->node_count];
    return g_strdup_printf("%s node%s and %s arc%s in %s world%s", format_count(graph->node_count).text,
                           plural(graph->node_count), format_count(arcs).text, plural(arcs),
                           format_count(graph->world_count).text, plural(graph->world_count));
}

// The queries' ends are on nodes by now, so the meshes are of no use to a command or a counterexample.
static void write_input(const Workload *workload, FILE *stream) {
    Network bare = *(const Network *)workload->input;
    bare.meshes = NULL;
    network_write_json(&bare, stream);
}

static size_t pack(const void *input, Block blocks[MAX_BLOCKS]) {
    const iso_network *graph = &((const Network *)input)->graph;
    blocks[BLOCK_COUNTS] = (Block){graph, sizeof *graph};
    blocks[BLOCK_WORLD_STARTS] = (Block){graph->world_starts, (graph->world_count + (size_t)1) * sizeof(uint32_t)};
    blocks[BLOCK_POSITIONS] = (Block){graph->positions, graph->node_count * sizeof(iso_vec3)};
    blocks[BLOCK_ARC_STARTS] = (Block){graph->arc_starts, (graph->node_count + (size_t)1) * sizeof(uint32_t)};
    blocks[BLOCK_ARCS] = (Block){graph->arcs, graph->arc_starts[graph->node_count] * sizeof(iso_arc)};
    return BLOCK_COUNT;
}

static void *unpack(const Block *blocks) {
    iso_network *view = g_memdup2(blocks[BLOCK_COUNTS].bytes, sizeof *view);
    view->world_starts = blocks[BLOCK_WORLD_STARTS].bytes;
    view->positions = blocks[BLOCK_POSITIONS].bytes;
    view->arc_starts = blocks[BLOCK_ARC_STARTS].bytes;
    view->arcs = blocks[BLOCK_ARCS].bytes;
    return view;
}

static void append_world(GString *text, const Network *network, uint32_t world) {
    const uint32_t *starts = network->graph.world_starts;
    g_string_append_printf(text, "world \"%s\"%s\n", network->world_names[world],
                           starts[world] == starts[world + 1] ? " has no nodes" : ", with its nodes by number:");
    for (uint32_t node = starts[world]; node < starts[world + 1]; node++) {
        g_autofree char *position = describe_position(network, network->graph.positions[node]);
        g_string_append_printf(text, "  %u: %s\n", node, position);
    }
}

static void append_arcs(GString *text, const iso_network *graph) {
    for (const iso_arc *arc = graph->arcs; arc < graph->arcs + graph->arc_starts[graph->node_count]; arc++) {
        const iso_arc *back = nav_find_arc(graph, arc->to, arc->from);
        const bool is_edge = back != NULL && back->cost == arc->cost;
        if (!is_edge || arc->from <= arc->to) {
            g_string_append_printf(text, "%u %s %u costs %s\n", arc->from, is_edge ? "<->" : "->", arc->to,
                                   format_double(arc->cost).text);
        }
    }
}

static void sketch(const Workload *workload, const Marks *marks, GString *text) {
    (void)marks;
    const void *input = workload->input;
    const iso_network *graph = &((const Network *)input)->graph;
    if (graph->node_count > MOST_NODES_LISTED || graph->world_count > MOST_WORLDS_LISTED ||
        graph->arc_starts[graph->node_count] > MOST_ARCS_LISTED) {
        g_autofree char *summary = describe_input(input);
        g_string_append_printf(text, "%s: too many to list\n", summary);
        return;
    }
    for (uint32_t world = 0; world < graph->world_count; world++) {
        append_world(text, input, world);
    }
    append_arcs(text, graph);
}

const SuiteInput network_suite[] = {
    {"network-5k", "network", EFFORT_QUICK | EFFORT_NORMAL | EFFORT_FULL, 1, true, NULL, &(NetworkRecipe){5000, 8}},
    {"network-30k", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){30000, 40}},
    {"network-250k", "network", EFFORT_NORMAL | EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){250000, 200}},
    {"network-2m", "network", EFFORT_FULL, 1, false, NULL, &(NetworkRecipe){2000000, 1000}},
    {.name = NULL},
};

static const Flag flags[] = {{"layers", "MASK", LAYERS_HELP, FLAG_FOR_ALL}, {0}};

const InputKind network_kind = {
    .flags = flags,
    .size_unit = "node",
    .file = "input.json",
    .sketch = sketch,
    .load = load,
    .generate = generate,
    .release = free_input,
    .pack = pack,
    .unpack = unpack,
    .size = input_size,
    .describe = describe_input,
    .write = write_input,
};

const iso_arc *nav_find_arc(const iso_network *graph, uint32_t from, uint32_t to) {
    for (uint32_t arc = graph->arc_starts[from]; arc < graph->arc_starts[from + 1]; arc++) {
        if (graph->arcs[arc].to == to) {
            return &graph->arcs[arc];
        }
    }
    return NULL;
}

void nav_bounds_include(NavBounds *bounds, iso_vec3 position) {
    const iso_vec3 low = bounds->low;
    const iso_vec3 high = bounds->high;
    bounds->low = (iso_vec3){MIN(low.x, position.x), MIN(low.y, position.y), MIN(low.z, position.z)};
    bounds->high = (iso_vec3){MAX(high.x, position.x), MAX(high.y, position.y), MAX(high.z, position.z)};
}

NavBounds nav_world_bounds(const iso_network *graph, uint32_t world) {
    NavBounds bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t node = graph->world_starts[world]; node < graph->world_starts[world + 1]; node++) {
        nav_bounds_include(&bounds, graph->positions[node]);
    }
    return bounds;
}
