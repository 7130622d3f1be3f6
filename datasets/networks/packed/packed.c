#include "datasets/networks/packed/packed.h"

#include "datasets/godot/binary_writer.h"
#include "datasets/godot/file.h"
#include "datasets/networks/packed/ways.h"
#include "nav/geometry.h"

static const char *const scripts[] = {"res://addons/isobench/iso_network.gd", "res://addons/isobench/iso_world.gd"};

// The properties of one object, whose arrays grow by name. A failure sticks, so that a run of additions needs one
// check.
typedef struct Packer {
    GodotProperty properties[32];
    Array arrays[32];
    size_t count;
    GError **error;
} Packer;

static void packer_free(Packer *packer) {
    for (size_t i = 0; i < packer->count; i++) {
        array_clear(&packer->arrays[i]);
    }
    g_free(packer);
}

static Packer *packer_new(GPtrArray *packers, GError **error) {
    Packer *packer = g_new0(Packer, 1);
    packer->error = error;
    g_ptr_array_add(packers, packer);
    return packer;
}

// Returns how many items the property then has.
static uint32_t put(Packer *packer, const char *name, GodotType type, const void *items, size_t count) {
    size_t i = 0;
    while (i < packer->count && !g_str_equal(packer->properties[i].name, name)) {
        i++;
    }
    Array *array = &packer->arrays[i];
    packer->count = MAX(packer->count, i + 1);
    array->item_size = type == GODOT_VECTOR3_ARRAY   ? sizeof(iso_vec3)
                       : type == GODOT_STRING_ARRAY  ? sizeof(char *)
                       : type >= GODOT_VECTOR2_ARRAY ? 8
                                                     : 4;
    if (*packer->error == NULL && count > 0) {
        array_append(array, items, count, packer->error);
    }
    packer->properties[i] = (GodotProperty){name, type, array->items, array->count};
    return (uint32_t)array->count;
}

static void put_int(Packer *packer, const char *name, size_t value) {
    put(packer, name, GODOT_INT32_ARRAY, &(uint32_t){(uint32_t)value}, 1);
}

typedef struct Split {
    const iso_vec3 *positions;
    uint32_t axis;
} Split;

static int compare_along_axis(const void *a, const void *b, void *user) {
    const Split *split = user;
    const uint32_t nodes[] = {*(const uint32_t *)a, *(const uint32_t *)b};
    const float first = iso_coordinate(split->positions[nodes[0]], split->axis);
    const float second = iso_coordinate(split->positions[nodes[1]], split->axis);
    return first != second ? (first > second) - (first < second) : (nodes[0] > nodes[1]) - (nodes[0] < nodes[1]);
}

static uint32_t widest_axis(const iso_vec3 *positions, const uint32_t *nodes, uint32_t count) {
    uint32_t widest = 0;
    double greatest = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            low = fmin(low, iso_coordinate(positions[nodes[i]], axis));
            high = fmax(high, iso_coordinate(positions[nodes[i]], axis));
        }
        widest = high - low > greatest ? axis : widest;
        greatest = fmax(greatest, high - low);
    }
    return widest;
}

static void plant_tree(const iso_vec3 *positions, uint32_t *nodes, uint32_t count) {
    if (count > 0) {
        Split split = {positions, widest_axis(positions, nodes, count)};
        qsort_r(nodes, count, sizeof *nodes, compare_along_axis, &split);
        const uint32_t middle = count / 2;
        nodes[middle] = nodes[middle] << 2 | split.axis;
        plant_tree(positions, nodes, middle);
        plant_tree(positions, nodes + middle + 1, count - middle - 1);
    }
}

// Each zone is a stretch of the trees.
static void pack_nodes(const iso_network *graph, Packer *packer) {
    g_autofree uint32_t *tree = try_allocate(graph->node_count, sizeof *tree + 1, packer->error);
    if (tree == NULL) {
        return;
    }
    uint8_t *zones = (uint8_t *)(tree + graph->node_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        tree[node] = node;
    }
    for (const uint32_t *start = graph->world_starts; *start < graph->node_count; start++) {
        plant_tree(graph->positions, tree + *start, start[1] - start[0]);
    }
    for (uint32_t place = 0; place < graph->node_count; place++) {
        zones[tree[place] >> 2] = (uint8_t)(UINT64_C(64) * place / graph->node_count);
    }
    g_auto(Ways) ways = {0};
    if (!ways_prepare(graph, zones, &ways, packer->error)) {
        return;
    }
    for (uint32_t arc = 0; arc < graph->arc_starts[graph->node_count]; arc++) {
        put_int(packer, "arc_ends", graph->arcs[arc].to);
        put(packer, "arc_costs", GODOT_FLOAT64_ARRAY, &graph->arcs[arc].cost, 1);
    }
    put(packer, "world_starts", GODOT_INT32_ARRAY, graph->world_starts, graph->world_count + (size_t)1);
    put(packer, "positions", GODOT_VECTOR3_ARRAY, graph->positions, graph->node_count);
    put(packer, "arc_starts", GODOT_INT32_ARRAY, graph->arc_starts, graph->node_count + (size_t)1);
    put(packer, "tree", GODOT_INT32_ARRAY, tree, graph->node_count);
    put(packer, "way_starts", GODOT_INT32_ARRAY, ways.starts, ways.list_count + 1);
    put(packer, "way_ends", GODOT_INT32_ARRAY, ways.ends, ways.count);
    put(packer, "way_costs", GODOT_FLOAT64_ARRAY, ways.costs, ways.count);
    put(packer, "way_halves", GODOT_INT32_ARRAY, ways.halves, 2 * ways.count);
    put(packer, "core_places", GODOT_INT32_ARRAY, ways.core_places, graph->node_count);
    put(packer, "core_costs", GODOT_FLOAT64_ARRAY, ways.core_costs, ways.table_size);
    put(packer, "core_ways", GODOT_INT32_ARRAY, ways.core_ways, ways.table_size);
    put(packer, "entry_starts", GODOT_INT32_ARRAY, ways.entry_starts, ways.list_count + 1);
    put(packer, "entries", GODOT_INT32_ARRAY, ways.entries.items, ways.entries.count);
    put(packer, "zones", GODOT_INT64_ARRAY, ways.zones, ways.list_count);
}

static void pack_regions(iso_navmesh mesh, const MeshRegion *regions, size_t count, Packer *packer) {
    put(packer, "vertices", GODOT_VECTOR3_ARRAY, mesh.vertices, mesh.vertex_count);
    put(packer, "corner_starts", GODOT_INT32_ARRAY, mesh.polygon_starts, mesh.polygon_count + (size_t)1);
    for (size_t i = 0; i < count; i++) {
        const MeshRegion region = regions[i];
        put_int(packer, "vertex_starts", i > 0 ? region.first_vertex : 0);
        put_int(packer, "polygon_starts", region.first_polygon);
        put_int(packer, "region_layers", region.terms.layers);
        put_int(packer, "region_joins", region.joins_edges);
        put(packer, "region_costs", GODOT_VECTOR2_ARRAY, (float[]){region.terms.travel_cost, region.terms.enter_cost},
            1);
        const uint32_t end = mesh.polygon_starts[i + 1 < count ? regions[i + 1].first_polygon : mesh.polygon_count];
        for (uint32_t corner = mesh.polygon_starts[region.first_polygon]; corner < end; corner++) {
            put_int(packer, "corners", mesh.corners[corner] - (i > 0 ? region.first_vertex : 0));
        }
    }
    put_int(packer, "vertex_starts", mesh.vertex_count);
    put_int(packer, "polygon_starts", mesh.polygon_count);
}

// The engine gets Godot's regions as they were, so that it walks as it does in the scene. An OBJ file's polygons may be
// concave, so it gets their triangles, and cells in which only equal corners merge.
static void pack_world(const Mesh *mesh, const iso_navmesh *triangles, Packer *packer) {
    const bool has_regions = mesh->regions.count > 0;
    const MeshMap map = has_regions ? mesh->map : (MeshMap){false, 0.01F, 0.01F, 0.01F, 0, 1};
    put(packer, "is_2d", GODOT_BOOL, &(int32_t){map.is_flat}, 1);
    put(packer, "cell_size", GODOT_FLOAT, &map.cell_size, 1);
    put(packer, "cell_height", GODOT_FLOAT, &map.cell_height, 1);
    put(packer, "merge_scale", GODOT_FLOAT, &map.merge_scale, 1);
    put(packer, "edge_margin", GODOT_FLOAT, &map.edge_margin, 1);
    put(packer, "link_radius", GODOT_FLOAT, &map.link_radius, 1);
    if (has_regions) {
        pack_regions(mesh_view(mesh), mesh->regions.items, mesh->regions.count, packer);
    } else if (triangles->polygon_count > 0) {
        pack_regions(*triangles, &(MeshRegion){.terms = {UINT32_MAX, 1, 0}}, 1, packer);
    }
    for (size_t i = 0; i < mesh->links.count; i++) {
        const MeshLink link = ARRAY_AT(&mesh->links, MeshLink, i);
        put_int(packer, "link_layers", link.terms.layers);
        put_int(packer, "link_two_way", link.is_two_way);
        put(packer, "link_costs", GODOT_VECTOR2_ARRAY, (float[]){link.terms.travel_cost, link.terms.enter_cost}, 1);
        put(packer, "link_ends", GODOT_VECTOR3_ARRAY, (iso_vec3[]){link.start, link.end}, 2);
    }
}

static void pack_doors(const Network *network, uint32_t world, const Level *level, Packer *packer) {
    for (size_t i = 0; i < level->exits.count; i++) {
        const LevelExit *way = &ARRAY_AT(&level->exits, LevelExit, i);
        uint32_t far = 0;
        if (network_find_world(network, way->far_world, &far)) {
            put(packer, "door_worlds", GODOT_INT32_ARRAY, (uint32_t[]){world, far}, 2);
            put(packer, "door_positions", GODOT_VECTOR3_ARRAY, way->positions, 2);
            put(packer, "door_names", GODOT_STRING_ARRAY, (const void *)way->names, 2);
        }
    }
}

// A world that is no level has only its nodes, and any triangles.
static void pack_worlds(const Network *network, GPtrArray *packers, Packer *main) {
    guint next = 0; // the levels are in the order of the worlds
    uint32_t corner_count = 0;
    for (uint32_t world = 0; world < network->graph.world_count; world++) {
        const Level *level =
            network->levels != NULL && next < network->levels->len ? network->levels->pdata[next] : NULL;
        const iso_navmesh mesh = network->meshes != NULL ? network->meshes[world] : (iso_navmesh){0};
        const bool is_level = level != NULL && g_str_equal(level->name, network->world_names[world]);
        put(main, "worlds", GODOT_OBJECT_ARRAY, &(int32_t){is_level ? (int32_t)next++ : -1}, 1);
        put_int(main, "triangle_starts", corner_count / 3);
        if (is_level) {
            pack_world(&level->mesh, &mesh, packer_new(packers, main->error));
            pack_doors(network, world, level, main);
            continue;
        }
        const uint32_t first =
            put(main, "vertices", GODOT_VECTOR3_ARRAY, mesh.vertices, mesh.vertex_count) - mesh.vertex_count;
        for (uint32_t corner = 0; corner < 3 * mesh.polygon_count; corner++, corner_count++) {
            put_int(main, "corners", first + mesh.corners[corner]);
        }
    }
    put_int(main, "triangle_starts", corner_count / 3);
}

// A .res file may well be the mesh that the network came from.
static bool may_replace(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return true;
    }
    g_autoptr(GodotFile) file = godot_file_read(path, NULL);
    return file != NULL && packed_is_network(file);
}

bool packed_write(const Network *network, const char *path, GError **error) {
    if (!may_replace(path)) {
        return FAIL(error, "%s: this file is not a packed network, so it is not replaced", path);
    }
    g_autoptr(GError) fault = NULL;
    g_autoptr(GPtrArray) packers = g_ptr_array_new_with_free_func((GDestroyNotify)packer_free);
    Packer *main = packer_new(packers, &fault);
    pack_nodes(&network->graph, main);
    put(main, "format", GODOT_INTEGER, &(int32_t){PACKED_FORMAT}, 1);
    put(main, "world_names", GODOT_STRING_ARRAY, (const void *)network->world_names, network->graph.world_count);
    pack_worlds(network, packers, main);
    if (fault != NULL) {
        return FAIL(error, "%s: %s", path, fault->message);
    }
    g_autofree GodotObject *objects = g_new(GodotObject, packers->len);
    for (guint i = 0; i < packers->len; i++) {
        const Packer *packer = g_ptr_array_index(packers, (i + 1) % packers->len);
        objects[i] = (GodotObject){packer->properties, packer->count};
    }
    return godot_write_resource(path, scripts, "IsoNetwork", objects, packers->len, error);
}
