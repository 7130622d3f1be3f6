// Collects worlds, nodes and connections in any order, and sorts them into the arrays of an iso_network.
#include "datasets/networks/network.h"

#include "datasets/common/array.h"
#include "datasets/common/number.h"

#include <math.h>

typedef struct World {
    size_t name; // an offset into the builder's names
    uint32_t first_node, node_count;
    iso_navmesh mesh;
} World;

typedef struct Connection {
    uint32_t from;
    unsigned to : 31;
    unsigned both_ways : 1;
    double cost;
} Connection;

struct NetworkBuilder {
    Array names, worlds, positions, connections;
    size_t arc_count; // repeats included
    bool has_meshes;
};

NetworkBuilder *network_builder_new(void) {
    NetworkBuilder *builder = g_new(NetworkBuilder, 1);
    *builder = (NetworkBuilder){ARRAY_OF(char), ARRAY_OF(World), ARRAY_OF(iso_vec3), ARRAY_OF(Connection), 0, false};
    return builder;
}

void network_builder_free(NetworkBuilder *builder) {
    if (builder == NULL) {
        return;
    }
    for (size_t i = 0; i < builder->worlds.count; i++) {
        network_clear_mesh(&ARRAY_AT(&builder->worlds, World, i).mesh);
    }
    array_clear(&builder->names);
    array_clear(&builder->worlds);
    array_clear(&builder->positions);
    array_clear(&builder->connections);
    g_free(builder);
}

uint32_t network_builder_node_count(const NetworkBuilder *builder) {
    return (uint32_t)builder->positions.count;
}

bool network_add_world(NetworkBuilder *builder, const char *name, GError **error) {
    if (builder->worlds.count == ISO_MAX_NODES) {
        return FAIL(error, "more than the limit of %s worlds", format_count(ISO_MAX_NODES).text);
    }
    const World world = {builder->names.count, network_builder_node_count(builder), 0, {0}};
    return array_append(&builder->names, name, strlen(name) + 1, error) &&
           array_append(&builder->worlds, &world, 1, error);
}

bool network_add_node(NetworkBuilder *builder, iso_vec3 position, GError **error) {
    g_assert(builder->worlds.count > 0);
    if (builder->positions.count == ISO_MAX_NODES) {
        return FAIL(error, "more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
    }
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
        return FAIL(error, "a coordinate is beyond the range of a 32-bit float");
    }
    if (!array_append(&builder->positions, &position, 1, error)) {
        return false;
    }
    ARRAY_AT(&builder->worlds, World, builder->worlds.count - 1).node_count++;
    return true;
}

bool network_add_mesh(NetworkBuilder *builder, const iso_navmesh *mesh, GError **error) {
    const size_t count = mesh->polygon_count;
    if (count == 0) {
        return true;
    }
    iso_vec3 *vertices = try_allocate(mesh->vertex_count, sizeof *vertices, error);
    uint32_t *corners = vertices != NULL ? try_allocate(count, 3 * sizeof *corners, error) : NULL;
    uint32_t *starts = corners != NULL ? try_allocate(count + 1, sizeof *starts, error) : NULL;
    ARRAY_AT(&builder->worlds, World, builder->worlds.count - 1).mesh =
        (iso_navmesh){mesh->vertex_count, mesh->polygon_count, vertices, starts, corners};
    if (starts == NULL) {
        return false;
    }
    memcpy(vertices, mesh->vertices, mesh->vertex_count * sizeof *vertices);
    memcpy(corners, mesh->corners, count * 3 * sizeof *corners);
    for (uint32_t triangle = 0; triangle <= count; triangle++) {
        starts[triangle] = 3 * triangle;
    }
    builder->has_meshes = true;
    return true;
}

static bool add_connection(NetworkBuilder *builder, iso_arc arc, bool both_ways, GError **error) {
    const uint32_t count = network_builder_node_count(builder);
    if (arc.from >= count || arc.to >= count) {
        return FAIL(error, "there is no node %u: the network has %u, numbered from 0", MAX(arc.from, arc.to), count);
    }
    if (!isfinite(arc.cost)) {
        return FAIL(error, "the cost is not a finite number");
    }
    if (arc.cost < 0) {
        return FAIL(error, "the cost %s is negative", format_double(arc.cost).text);
    }
    builder->arc_count += both_ways ? 2 : 1;
    if (builder->arc_count >= UINT32_MAX) {
        return FAIL(error, "more than the limit of %s arcs", format_count(UINT32_MAX - 1).text);
    }
    const Connection connection = {arc.from, arc.to & INT32_MAX, both_ways, fabs(arc.cost)}; // -0 becomes 0
    return array_append(&builder->connections, &connection, 1, error);
}

bool network_add_arc(NetworkBuilder *builder, uint32_t from, uint32_t to, double cost, GError **error) {
    return add_connection(builder, (iso_arc){from, to, cost}, false, error);
}

bool network_add_edge(NetworkBuilder *builder, uint32_t a, uint32_t b, double cost, GError **error) {
    return add_connection(builder, (iso_arc){a, b, cost}, true, error);
}

bool network_add_graph(NetworkBuilder *builder, const iso_network *graph, const char *const *names,
                       const iso_navmesh *meshes, GError **error) {
    const uint32_t first = network_builder_node_count(builder);
    bool ok = true;
    for (uint32_t world = 0; ok && world < graph->world_count; world++) {
        ok = network_add_world(builder, names[world], error) &&
             (meshes == NULL || network_add_mesh(builder, &meshes[world], error));
        for (uint32_t node = graph->world_starts[world]; ok && node < graph->world_starts[world + 1]; node++) {
            ok = network_add_node(builder, graph->positions[node], error);
        }
    }
    for (uint32_t i = 0; ok && i < graph->arc_starts[graph->node_count]; i++) {
        const iso_arc arc = graph->arcs[i];
        ok = network_add_arc(builder, first + arc.from, first + arc.to, arc.cost, error);
    }
    return ok;
}

static int compare_worlds(const void *a, const void *b, void *names) {
    return strcmp((char *)names + ((const World *)a)->name, (char *)names + ((const World *)b)->name);
}

static bool sort_worlds(NetworkBuilder *builder, Network *network, GError **error) {
    const size_t count = builder->worlds.count;
    char **names = network->world_names = try_allocate((count + 1) * sizeof(char *) + builder->names.count, 1, error);
    if (names == NULL || count == 0) {
        return names != NULL;
    }
    char *text = memcpy(names + count + 1, builder->names.items, builder->names.count);
    qsort_r(builder->worlds.items, count, sizeof(World), compare_worlds, text);
    for (size_t i = 0; i < count; i++) {
        names[i] = text + ARRAY_AT(&builder->worlds, World, i).name;
        if (i > 0 && strcmp(names[i - 1], names[i]) == 0) {
            return FAIL(error, "two worlds are named \"%.200s\"", names[i]);
        }
    }
    return true;
}

// Fills `numbers` with the final number of each node as added.
static bool place_nodes(const NetworkBuilder *builder, iso_network *graph, uint32_t *numbers, GError **error) {
    uint32_t *starts = try_allocate((size_t)graph->world_count + 1, sizeof *starts, error);
    iso_vec3 *positions = starts != NULL ? try_allocate(graph->node_count, sizeof *positions, error) : NULL;
    graph->world_starts = starts;
    graph->positions = positions;
    if (positions == NULL) {
        return false;
    }
    for (uint32_t w = 0; w < graph->world_count; w++) {
        const World world = ARRAY_AT(&builder->worlds, World, w);
        for (uint32_t i = 0; i < world.node_count; i++) {
            numbers[world.first_node + i] = starts[w] + i;
            positions[starts[w] + i] = ARRAY_AT(&builder->positions, iso_vec3, world.first_node + i);
        }
        starts[w + 1] = starts[w] + world.node_count;
    }
    return true;
}

// A counting sort by origin, which keeps each node's arcs in the order of adding. `starts` has two spare entries.
static void sort_arcs(const NetworkBuilder *builder, const uint32_t *numbers, uint32_t *starts, iso_arc *arcs) {
    const Connection *connections = builder->connections.items;
    for (size_t i = 0; i < builder->connections.count; i++) {
        starts[numbers[connections[i].from] + 2]++;
        starts[numbers[connections[i].to] + 2] += connections[i].both_ways;
    }
    for (size_t node = 0; node < builder->positions.count; node++) {
        starts[node + 2] += starts[node + 1];
    }
    for (size_t i = 0; i < builder->connections.count; i++) {
        const uint32_t from = numbers[connections[i].from];
        const uint32_t to = numbers[connections[i].to];
        arcs[starts[from + 1]++] = (iso_arc){from, to, connections[i].cost};
        if (connections[i].both_ways) {
            arcs[starts[to + 1]++] = (iso_arc){to, from, connections[i].cost};
        }
    }
}

// A repeated arc keeps its first place and takes its last cost. `places` is scratch, an entry per node.
static void merge_repeats(uint32_t node_count, uint32_t *starts, iso_arc *arcs, uint32_t *places) {
    memset(places, 0xff, node_count * sizeof *places);
    uint32_t kept = 0;
    for (uint32_t node = 0; node < node_count; node++) {
        const uint32_t first = starts[node];
        starts[node] = kept;
        for (uint32_t i = first; i < starts[node + 1]; i++) {
            uint32_t *place = &places[arcs[i].to];
            if (*place < starts[node] || *place >= kept) {
                *place = kept++;
            }
            arcs[*place] = arcs[i];
        }
    }
    starts[node_count] = kept;
}

static bool place_arcs(const NetworkBuilder *builder, iso_network *graph, uint32_t *numbers, GError **error) {
    uint32_t *starts = try_allocate((size_t)graph->node_count + 2, sizeof *starts, error);
    iso_arc *arcs = starts != NULL ? try_allocate(builder->arc_count, sizeof *arcs, error) : NULL;
    graph->arc_starts = starts;
    graph->arcs = arcs;
    if (arcs == NULL) {
        return false;
    }
    sort_arcs(builder, numbers, starts, arcs);
    merge_repeats(graph->node_count, starts, arcs, numbers);
    return true;
}

// The arcs into the middle of a triangle show both its travel cost and its enter cost.
static bool has_costs(const Network *network, uint32_t world) {
    const iso_network *graph = &network->graph;
    const uint32_t *starts = &graph->world_starts[world];
    bool differs = false;
    for (uint32_t i = graph->arc_starts[starts[0]]; i < graph->arc_starts[starts[1]]; i++) {
        const iso_arc arc = graph->arcs[i];
        differs |=
            arc.to - starts[0] < network->meshes[world].polygon_count &&
            fabs(arc.cost - network_distance(graph->positions[arc.from], graph->positions[arc.to])) > 1e-6 * arc.cost;
    }
    return differs;
}

static bool place_meshes(NetworkBuilder *builder, Network *network, GError **error) {
    const uint32_t count = network->graph.world_count;
    if ((network->meshes = try_allocate(count, sizeof *network->meshes, error)) == NULL) {
        return false;
    }
    network->walk_sides = ISO_SHORTER_SIDES;
    for (uint32_t world = 0; world < count; world++) {
        network->meshes[world] = ARRAY_AT(&builder->worlds, World, world).mesh;
        network->walk_sides = has_costs(network, world) ? ISO_SAME_SIDES : network->walk_sides;
        ARRAY_AT(&builder->worlds, World, world).mesh = (iso_navmesh){0};
    }
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {count, 0, network->meshes, NULL, ISO_DEFAULT_WELD_DISTANCE};
    const iso_status status = iso_walker_create(&input, &network->graph, &context, &network->walker);
    if (status == ISO_INVALID_ARGUMENT) {
        return FAIL(error, "a world's points do not start with the middles of its mesh's triangles and shared sides");
    }
    return status == ISO_OK || FAIL(error, "%s", iso_status_text(status));
}

Network *network_builder_finish(NetworkBuilder *builder, GError **error) {
    g_autoptr(Network) network = g_new0(Network, 1);
    iso_network *graph = &network->graph;
    graph->world_count = (uint32_t)builder->worlds.count;
    graph->node_count = network_builder_node_count(builder);
    g_autofree uint32_t *numbers = try_allocate(graph->node_count, sizeof *numbers, error);
    if (numbers == NULL || !sort_worlds(builder, network, error) || !place_nodes(builder, graph, numbers, error) ||
        !place_arcs(builder, graph, numbers, error) ||
        (builder->has_meshes && !place_meshes(builder, network, error))) {
        return NULL;
    }
    return g_steal_pointer(&network);
}
