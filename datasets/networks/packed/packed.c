#include "datasets/networks/packed/packed.h"

#include "common/allocate.h"
#include "datasets/godot/binary_writer.h"
#include "datasets/godot/file.h"
#include "datasets/networks/packed/ways.h"
#include "nav/geometry.h"
#include "nav/navmesh/parts.h"

enum {
    FORMAT_VERSION = 1
};

#define SCRIPT "res://addons/isobench/iso_network.gd"

typedef struct Packing {
    Array arc_ends, arc_costs, tree;
    Array triangle_starts, box_starts, vertices, corners, boxes;
} Packing;

static void packing_clear(Packing *packing) {
    Array *arrays[] = {&packing->arc_ends,   &packing->arc_costs, &packing->tree,    &packing->triangle_starts,
                       &packing->box_starts, &packing->vertices,  &packing->corners, &packing->boxes};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        array_clear(arrays[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packing, packing_clear)

static bool pack_arcs(const iso_network *graph, Packing *packing, GError **error) {
    bool ok = true;
    for (uint32_t arc = 0; ok && arc < graph->arc_starts[graph->node_count]; arc++) {
        ok = array_append(&packing->arc_ends, &graph->arcs[arc].to, 1, error) &&
             array_append(&packing->arc_costs, &graph->arcs[arc].cost, 1, error);
    }
    return ok;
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

static bool pack_trees(const iso_network *graph, Packing *packing, GError **error) {
    bool ok = true;
    for (uint32_t node = 0; ok && node < graph->node_count; node++) {
        ok = array_append(&packing->tree, &node, 1, error);
    }
    for (const uint32_t *start = graph->world_starts; ok && *start < graph->node_count; start++) {
        plant_tree(graph->positions, &ARRAY_AT(&packing->tree, uint32_t, *start), start[1] - start[0]);
    }
    return ok;
}

// Box b encloses 2b and 2b + 1. The root is 1, and a leaf has a run of eight triangles.
static bool pack_boxes(const mesh_surface *surface, Array *boxes, GError **error) {
    size_t first_leaf = 1;
    while (8 * first_leaf < surface->triangle_count) {
        first_leaf *= 2;
    }
    iso_vec3 *bounds = array_extend(boxes, 4 * first_leaf, error);
    for (size_t i = 0; bounds != NULL && i < 4 * first_leaf; i++) {
        bounds[i] = i % 2 == 0 ? (iso_vec3){INFINITY, INFINITY, INFINITY} : (iso_vec3){-INFINITY, -INFINITY, -INFINITY};
    }
    for (uint32_t corner = 0; bounds != NULL && corner < 3 * surface->triangle_count; corner++) {
        const iso_vec3 v = surface->vertices[surface->corners[corner]];
        for (size_t box = first_leaf + corner / 24; box > 0; box /= 2) {
            iso_vec3 *b = &bounds[2 * box];
            b[0] = (iso_vec3){fminf(b[0].x, v.x), fminf(b[0].y, v.y), fminf(b[0].z, v.z)};
            b[1] = (iso_vec3){fmaxf(b[1].x, v.x), fmaxf(b[1].y, v.y), fmaxf(b[1].z, v.z)};
        }
    }
    return bounds != NULL;
}

static bool pack_mesh(const iso_navmesh *mesh, Packing *packing, GError **error) {
    const iso_allocator allocator = iso_default_context().allocator;
    const mesh_surface surface = iso_mesh_surface(&allocator, mesh, ISO_DEFAULT_WELD_DISTANCE);
    bool ok = surface.corners != NULL ? pack_boxes(&surface, &packing->boxes, error)
                                      : FAIL(error, "%s", iso_status_text(ISO_OUT_OF_MEMORY));
    for (uint32_t corner = 0; ok && corner < 3 * surface.triangle_count; corner++) {
        const uint32_t vertex = (uint32_t)packing->vertices.count + surface.corners[corner];
        ok = array_append(&packing->corners, &vertex, 1, error);
    }
    iso_release(&allocator, surface.corners);
    return ok && array_append(&packing->vertices, mesh->vertices, mesh->vertex_count, error);
}

static bool pack_meshes(const Network *network, Packing *packing, GError **error) {
    const uint32_t count = network->graph.world_count;
    bool ok = true;
    for (uint32_t world = 0; ok && world <= count; world++) {
        const bool has_mesh = world < count && network->meshes != NULL && network->meshes[world].polygon_count > 0;
        ok = array_append(&packing->triangle_starts, &(uint32_t){(uint32_t)(packing->corners.count / 3)}, 1, error) &&
             array_append(&packing->box_starts, &(uint32_t){(uint32_t)(packing->boxes.count / 2)}, 1, error) &&
             (!has_mesh || pack_mesh(&network->meshes[world], packing, error));
    }
    return ok;
}

// Each zone is a stretch of the trees.
static bool pack_ways(const iso_network *graph, const Packing *packing, Ways *ways, GError **error) {
    g_autofree uint8_t *zones = try_allocate(graph->node_count, 1, error);
    for (uint32_t place = 0; zones != NULL && place < graph->node_count; place++) {
        zones[ARRAY_AT(&packing->tree, uint32_t, place) >> 2] = (uint8_t)(UINT64_C(64) * place / graph->node_count);
    }
    return zones != NULL && ways_prepare(graph, zones, ways, error);
}

static GodotProperty property_of(const char *name, GodotType type, const Array *array) {
    return (GodotProperty){name, type, array->items, array->count};
}

// A .res file may well be the mesh that the network came from.
static bool may_replace(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return true;
    }
    g_autoptr(GodotFile) file = godot_file_read(path, NULL);
    return file != NULL && strstr(file->text, "script_class=\"IsoNetwork\"") != NULL;
}

bool packed_write(const Network *network, const char *path, GError **error) {
    if (!may_replace(path)) {
        return FAIL(error, "%s: this file is not a packed network, so it is not replaced", path);
    }
    const iso_network *graph = &network->graph;
    g_auto(Ways) ways = {0};
    g_auto(Packing) packing = {.arc_ends = ARRAY_OF(uint32_t),
                               .arc_costs = ARRAY_OF(double),
                               .tree = ARRAY_OF(uint32_t),
                               .triangle_starts = ARRAY_OF(uint32_t),
                               .box_starts = ARRAY_OF(uint32_t),
                               .vertices = ARRAY_OF(iso_vec3),
                               .corners = ARRAY_OF(uint32_t),
                               .boxes = ARRAY_OF(iso_vec3)};
    if (!pack_arcs(graph, &packing, error) || !pack_trees(graph, &packing, error) ||
        !pack_meshes(network, &packing, error) || !pack_ways(graph, &packing, &ways, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    const GodotProperty properties[] = {
        {"format", GODOT_INTEGER, &(int32_t){FORMAT_VERSION}, 1},
        {"world_names", GODOT_STRING_ARRAY, (const void *)network->world_names, graph->world_count},
        {"world_starts", GODOT_INT32_ARRAY, graph->world_starts, graph->world_count + (size_t)1},
        {"positions", GODOT_VECTOR3_ARRAY, graph->positions, graph->node_count},
        {"arc_starts", GODOT_INT32_ARRAY, graph->arc_starts, graph->node_count + (size_t)1},
        property_of("arc_ends", GODOT_INT32_ARRAY, &packing.arc_ends),
        property_of("arc_costs", GODOT_FLOAT64_ARRAY, &packing.arc_costs),
        property_of("tree", GODOT_INT32_ARRAY, &packing.tree),
        property_of("triangle_starts", GODOT_INT32_ARRAY, &packing.triangle_starts),
        property_of("vertices", GODOT_VECTOR3_ARRAY, &packing.vertices),
        property_of("corners", GODOT_INT32_ARRAY, &packing.corners),
        property_of("box_starts", GODOT_INT32_ARRAY, &packing.box_starts),
        property_of("boxes", GODOT_VECTOR3_ARRAY, &packing.boxes),
        {"way_starts", GODOT_INT32_ARRAY, ways.starts, ways.list_count + 1},
        {"way_ends", GODOT_INT32_ARRAY, ways.ends, ways.count},
        {"way_costs", GODOT_FLOAT64_ARRAY, ways.costs, ways.count},
        {"way_halves", GODOT_INT32_ARRAY, ways.halves, 2 * ways.count},
        {"core_places", GODOT_INT32_ARRAY, ways.core_places, graph->node_count},
        {"core_costs", GODOT_FLOAT64_ARRAY, ways.core_costs, ways.table_size},
        {"core_ways", GODOT_INT32_ARRAY, ways.core_ways, ways.table_size},
        {"entry_starts", GODOT_INT32_ARRAY, ways.entry_starts, ways.list_count + 1},
        property_of("entries", GODOT_INT32_ARRAY, &ways.entries),
        {"zones", GODOT_INT64_ARRAY, ways.zones, ways.list_count},
    };
    return godot_write_resource(path, SCRIPT, "IsoNetwork", properties, G_N_ELEMENTS(properties), error);
}
