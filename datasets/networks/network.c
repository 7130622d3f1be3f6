#include "datasets/networks/network.h"

#include "datasets/common/array.h"
#include "datasets/common/source.h"
#include "nav/navmesh/parts.h"

static void clear_mesh(const iso_navmesh *mesh) {
    g_free((void *)mesh->vertices);
    g_free((void *)mesh->polygon_starts);
    g_free((void *)mesh->corners);
}

void network_free(Network *network) {
    if (network == NULL) {
        return;
    }
    iso_walker_destroy(network->walker);
    for (uint32_t world = 0; network->meshes != NULL && world < network->graph.world_count; world++) {
        clear_mesh(&network->meshes[world]);
    }
    g_free(network->meshes);
    g_clear_pointer(&network->levels, g_ptr_array_unref);
    g_clear_pointer(&network->aliases, g_hash_table_unref);
    g_free((void *)network->graph.world_starts);
    g_free((void *)network->graph.positions);
    g_free((void *)network->graph.arc_starts);
    g_free((void *)network->graph.arcs);
    g_strfreev(network->world_names);
    g_free(network);
}

static int compare_with_name(const void *name, const void *entry) {
    return strcmp(name, *(char *const *)entry);
}

bool network_find_world(const Network *network, const char *name, uint32_t *world) {
    const char *alias = network->aliases != NULL ? g_hash_table_lookup(network->aliases, name) : NULL;
    for (const char *const *key = (const char *const[]){name, alias, NULL}; *key != NULL; key++) {
        char **found =
            bsearch(*key, network->world_names, network->graph.world_count, sizeof *found, compare_with_name);
        if (found != NULL) {
            *world = (uint32_t)(found - network->world_names);
            return true;
        }
    }
    return false;
}

uint32_t network_world_of(const Network *network, uint32_t node) {
    uint32_t low = 0;
    uint32_t high = network->graph.world_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (network->graph.world_starts[middle] <= node) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

iso_route_query network_move_ends(const Network *network, iso_route_query query) {
    if (network->walker != NULL) {
        query.from = iso_walker_node_under(network->walker, &query.from);
        query.to = iso_walker_node_under(network->walker, &query.to);
    }
    return query;
}

NumberText network_format_coordinate(const Network *network, iso_vec3 position, size_t axis) {
    const float value = axis == 0 ? position.x : axis == 1 ? position.y : position.z;
    return network->origin[axis] == 0 ? format_float(value) : format_double(network->origin[axis] + value);
}

double network_distance(iso_vec3 a, iso_vec3 b) {
    return mesh_distance(mesh_widen(a), mesh_widen(b));
}

static void cut_extension(char *name) {
    char *dot = strrchr(name, '.');
    if (dot != NULL && dot != name) {
        *dot = '\0';
    }
}

char *network_world_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (has_extension(name, ".gz")) {
        cut_extension(name);
    }
    cut_extension(name);
    return g_utf8_make_valid(name, -1);
}

typedef struct World {
    char *name;
    uint32_t first_node, node_count;
    iso_navmesh mesh;
} World;

typedef struct Connection {
    uint32_t from;
    unsigned to : 31;
    unsigned both_ways : 1;
    double cost;
} Connection;

// Collects worlds, nodes and connections in any order, to sort them into the arrays of an iso_network.
struct NetworkBuilder {
    GArray *worlds, *positions, *connections;
    size_t arc_count; // repeats included
    bool has_meshes;
};

NetworkBuilder *network_builder_new(void) {
    NetworkBuilder *builder = g_new(NetworkBuilder, 1);
    *builder = (NetworkBuilder){NEW_GARRAY(World), NEW_GARRAY(iso_vec3), NEW_GARRAY(Connection), 0, false};
    return builder;
}

void network_builder_free(NetworkBuilder *builder) {
    for (size_t i = 0; i < builder->worlds->len; i++) {
        g_free(g_array_index(builder->worlds, World, i).name);
        clear_mesh(&g_array_index(builder->worlds, World, i).mesh);
    }
    g_array_unref(builder->worlds);
    g_array_unref(builder->positions);
    g_array_unref(builder->connections);
    g_free(builder);
}

uint32_t network_builder_node_count(const NetworkBuilder *builder) {
    return builder->positions->len;
}

bool network_add_world(NetworkBuilder *builder, const char *name, GError **error) {
    if (builder->worlds->len == ISO_MAX_NODES) {
        return FAIL(error, "more than the limit of %s worlds", format_count(ISO_MAX_NODES).text);
    }
    const World world = {g_strdup(name), builder->positions->len, 0, {0}};
    g_array_append_val(builder->worlds, world);
    return true;
}

bool network_add_node(NetworkBuilder *builder, iso_vec3 position, GError **error) {
    g_assert(builder->worlds->len > 0);
    if (builder->positions->len == ISO_MAX_NODES) {
        return FAIL(error, "more than the limit of %s nodes", format_count(ISO_MAX_NODES).text);
    }
    if (!mesh_is_finite(position)) {
        return FAIL(error, "a coordinate is beyond the range of a 32-bit float");
    }
    g_array_append_val(builder->positions, position);
    g_array_index(builder->worlds, World, builder->worlds->len - 1).node_count++;
    return true;
}

void network_add_mesh(NetworkBuilder *builder, const iso_navmesh *mesh) {
    const size_t count = mesh->polygon_count;
    if (count == 0) {
        return;
    }
    uint32_t *starts = g_new(uint32_t, count + 1);
    for (uint32_t triangle = 0; triangle <= count; triangle++) {
        starts[triangle] = 3 * triangle;
    }
    g_array_index(builder->worlds, World, builder->worlds->len - 1).mesh = (iso_navmesh){
        mesh->vertex_count, mesh->polygon_count, g_memdup2(mesh->vertices, mesh->vertex_count * sizeof(iso_vec3)),
        starts, g_memdup2(mesh->corners, count * 3 * sizeof(uint32_t))};
    builder->has_meshes = true;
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
    g_array_append_val(builder->connections, connection);
    return true;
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
        ok = network_add_world(builder, names[world], error);
        if (ok && meshes != NULL) {
            network_add_mesh(builder, &meshes[world]);
        }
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

static int compare_worlds(const void *a, const void *b) {
    return strcmp(((const World *)a)->name, ((const World *)b)->name);
}

static bool sort_worlds(GArray *worlds, Network *network, GError **error) {
    char **names = network->world_names = g_new0(char *, worlds->len + 1);
    g_array_sort(worlds, compare_worlds);
    for (size_t i = 0; i < worlds->len; i++) {
        names[i] = g_steal_pointer(&g_array_index(worlds, World, i).name);
        if (i > 0 && strcmp(names[i - 1], names[i]) == 0) {
            return FAIL(error, "two worlds are named \"%.200s\"", names[i]);
        }
    }
    return true;
}

// Fills `numbers` with the final number of each node as added.
static void place_nodes(const NetworkBuilder *builder, iso_network *graph, uint32_t *numbers) {
    uint32_t *starts = g_new0(uint32_t, graph->world_count + 1);
    iso_vec3 *positions = g_new0(iso_vec3, MAX(graph->node_count, 1));
    graph->world_starts = starts;
    graph->positions = positions;
    for (uint32_t w = 0; w < graph->world_count; w++) {
        const World world = g_array_index(builder->worlds, World, w);
        for (uint32_t i = 0; i < world.node_count; i++) {
            numbers[world.first_node + i] = starts[w] + i;
            positions[starts[w] + i] = g_array_index(builder->positions, iso_vec3, world.first_node + i);
        }
        starts[w + 1] = starts[w] + world.node_count;
    }
}

// A counting sort by origin, which keeps each node's arcs in the order of adding. `starts` has two spare entries.
static void sort_arcs(const NetworkBuilder *builder, const uint32_t *numbers, uint32_t *starts, iso_arc *arcs) {
    const Connection *connections = (const void *)builder->connections->data;
    for (size_t i = 0; i < builder->connections->len; i++) {
        starts[numbers[connections[i].from] + 2]++;
        starts[numbers[connections[i].to] + 2] += connections[i].both_ways;
    }
    for (size_t node = 0; node < builder->positions->len; node++) {
        starts[node + 2] += starts[node + 1];
    }
    for (size_t i = 0; i < builder->connections->len; i++) {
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
    network->meshes = g_new0(iso_navmesh, count);
    network->walk_sides = ISO_SHORTER_SIDES;
    for (uint32_t world = 0; world < count; world++) {
        network->meshes[world] = g_array_index(builder->worlds, World, world).mesh;
        network->walk_sides = has_costs(network, world) ? ISO_SAME_SIDES : network->walk_sides;
        g_array_index(builder->worlds, World, world).mesh = (iso_navmesh){0};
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
    graph->world_count = builder->worlds->len;
    graph->node_count = network_builder_node_count(builder);
    if (!sort_worlds(builder->worlds, network, error)) {
        return NULL;
    }
    g_autofree uint32_t *numbers = g_new0(uint32_t, graph->node_count + 1);
    uint32_t *starts = g_new0(uint32_t, graph->node_count + 2);
    iso_arc *arcs = g_new0(iso_arc, MAX(builder->arc_count, 1));
    graph->arc_starts = starts;
    graph->arcs = arcs;
    place_nodes(builder, graph, numbers);
    sort_arcs(builder, numbers, starts, arcs);
    merge_repeats(graph->node_count, starts, arcs, numbers);
    return !builder->has_meshes || place_meshes(builder, network, error) ? g_steal_pointer(&network) : NULL;
}
