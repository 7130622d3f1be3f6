#include "datasets/networks/packed/packed.h"

#include "nav/kd_points.h"

static const char *const scripts[] = {"res://addons/isobench/iso_network.gd", "res://addons/isobench/iso_world.gd"};

// The root of a k-d tree is its middle entry.
static void pack_tree(iso_kd_point *points, uint32_t count, GodotObject *resource) {
    if (count > 0) {
        const uint32_t middle = count / 2;
        const uint32_t axis = iso_kd_split(points, count, middle);
        pack_tree(points, middle, resource);
        godot_put_int(resource, "tree", points[middle].node << 2 | axis);
        pack_tree(points + middle + 1, count - middle - 1, resource);
    }
}

static void pack_nodes(const iso_network *graph, GodotObject *resource) {
    g_autofree iso_kd_point *points = g_new(iso_kd_point, graph->node_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        const iso_vec3 at = graph->positions[node];
        points[node] = (iso_kd_point){{at.x, at.y, at.z}, node};
    }
    for (const uint32_t *start = graph->world_starts; *start < graph->node_count; start++) {
        pack_tree(points + *start, start[1] - start[0], resource);
    }
    for (uint32_t arc = 0; arc < graph->arc_starts[graph->node_count]; arc++) {
        godot_put_int(resource, "arc_ends", graph->arcs[arc].to);
        godot_put(resource, "arc_costs", GODOT_FLOAT64_ARRAY, &graph->arcs[arc].cost, 1);
    }
    godot_put(resource, "world_starts", GODOT_INT32_ARRAY, graph->world_starts, graph->world_count + (size_t)1);
    godot_put(resource, "positions", GODOT_VECTOR3_ARRAY, graph->positions, graph->node_count);
    godot_put(resource, "arc_starts", GODOT_INT32_ARRAY, graph->arc_starts, graph->node_count + (size_t)1);
}

static void pack_regions(iso_navmesh mesh, const MeshRegion *regions, size_t count, GodotObject *world) {
    godot_put(world, "vertices", GODOT_VECTOR3_ARRAY, mesh.vertices, mesh.vertex_count);
    godot_put(world, "corner_starts", GODOT_INT32_ARRAY, mesh.polygon_starts, mesh.polygon_count + (size_t)1);
    for (size_t i = 0; i < count; i++) {
        const MeshRegion region = regions[i];
        godot_put_int(world, "vertex_starts", i > 0 ? region.first_vertex : 0);
        godot_put_int(world, "polygon_starts", region.first_polygon);
        godot_put_int(world, "region_layers", region.terms.layers);
        godot_put_int(world, "region_joins", region.joins_edges);
        godot_put(world, "region_costs", GODOT_VECTOR2_ARRAY,
                  (float[]){region.terms.travel_cost, region.terms.enter_cost}, 1);
        const uint32_t end = mesh.polygon_starts[i + 1 < count ? regions[i + 1].first_polygon : mesh.polygon_count];
        for (uint32_t corner = mesh.polygon_starts[region.first_polygon]; corner < end; corner++) {
            godot_put_int(world, "corners", mesh.corners[corner] - (i > 0 ? region.first_vertex : 0));
        }
    }
    godot_put_int(world, "vertex_starts", mesh.vertex_count);
    godot_put_int(world, "polygon_starts", mesh.polygon_count);
}

// The engine gets Godot's regions as they were, so that it walks as it does in the scene. An OBJ file's polygons may be
// concave, so it gets their triangles, and cells in which only equal corners merge.
static void pack_world(const Mesh *mesh, const iso_navmesh *triangles, GodotObject *world) {
    const bool has_regions = mesh->regions->len > 0;
    const MeshMap map = has_regions ? mesh->map : (MeshMap){false, 0.01F, 0.01F, 0.01F, 0, 1};
    godot_put(world, "is_2d", GODOT_BOOL, &(int32_t){map.is_flat}, 1);
    godot_put(world, "cell_size", GODOT_FLOAT, &map.cell_size, 1);
    godot_put(world, "cell_height", GODOT_FLOAT, &map.cell_height, 1);
    godot_put(world, "merge_scale", GODOT_FLOAT, &map.merge_scale, 1);
    godot_put(world, "edge_margin", GODOT_FLOAT, &map.edge_margin, 1);
    godot_put(world, "link_radius", GODOT_FLOAT, &map.link_radius, 1);
    if (has_regions) {
        pack_regions(mesh_view(mesh), (MeshRegion *)mesh->regions->data, mesh->regions->len, world);
    } else if (triangles->polygon_count > 0) {
        pack_regions(*triangles, &(MeshRegion){.terms = {UINT32_MAX, 1, 0}}, 1, world);
    }
    for (size_t i = 0; i < mesh->links->len; i++) {
        const MeshLink link = g_array_index(mesh->links, MeshLink, i);
        godot_put_int(world, "link_layers", link.terms.layers);
        godot_put_int(world, "link_two_way", link.is_two_way);
        godot_put(world, "link_costs", GODOT_VECTOR2_ARRAY, (float[]){link.terms.travel_cost, link.terms.enter_cost},
                  1);
        godot_put(world, "link_ends", GODOT_VECTOR3_ARRAY, (iso_vec3[]){link.start, link.end}, 2);
    }
}

static void pack_doors(const Network *network, uint32_t world, const Level *level, GodotObject *resource) {
    for (guint i = 0; i < level->doors->len; i++) {
        const Door *door = &g_array_index(level->doors, Door, i);
        uint32_t far = 0;
        network_find_world(network, door->far.world, &far);
        godot_put(resource, "door_worlds", GODOT_INT32_ARRAY, (uint32_t[]){world, far}, 2);
        godot_put(resource, "door_positions", GODOT_VECTOR3_ARRAY,
                  (iso_vec3[]){door->near.position, door->far.position}, 2);
        godot_put(resource, "door_names", GODOT_STRING_ARRAY, (const char *[]){door->near.name, door->far.name}, 2);
    }
}

// A world that is no level has only its nodes, and any triangles.
static void pack_worlds(const Network *network, GPtrArray *objects, GodotObject *resource) {
    uint32_t corner_count = 0;
    for (uint32_t world = 0; world < network->graph.world_count; world++) {
        const int32_t level = network->levels != NULL ? levels_find(network->levels, network->world_names[world]) : -1;
        const iso_navmesh mesh = network->meshes != NULL ? network->meshes[world] : (iso_navmesh){0};
        godot_put(resource, "worlds", GODOT_OBJECT_ARRAY, &level, 1);
        godot_put_int(resource, "triangle_starts", corner_count / 3);
        if (level >= 0) {
            g_ptr_array_insert(objects, level, godot_object_new());
            pack_world(&((Level *)network->levels->pdata[level])->mesh, &mesh, objects->pdata[level]);
            pack_doors(network, world, network->levels->pdata[level], resource);
            continue;
        }
        const uint32_t first =
            godot_put(resource, "vertices", GODOT_VECTOR3_ARRAY, mesh.vertices, mesh.vertex_count) - mesh.vertex_count;
        for (uint32_t corner = 0; corner < 3 * mesh.polygon_count; corner++, corner_count++) {
            godot_put_int(resource, "corners", first + mesh.corners[corner]);
        }
    }
    godot_put_int(resource, "triangle_starts", corner_count / 3);
}

bool packed_write(const Network *network, const char *path, GError **error) {
    // A .res file may well be the mesh that the network came from.
    const bool exists = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    g_autoptr(GodotFile) file = exists ? godot_file_read(path, NULL) : NULL;
    if (exists && (file == NULL || !packed_is_network(file))) {
        return FAIL(error, "%s: this file is not a packed network, so it is not replaced", path);
    }
    g_autoptr(GPtrArray) objects = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GodotObject *resource = godot_object_new();
    g_ptr_array_add(objects, resource);
    if (!pack_hierarchy(&network->graph, resource, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    godot_put(resource, "format", GODOT_INTEGER, &(int32_t){PACKED_FORMAT}, 1);
    godot_put(resource, "world_names", GODOT_STRING_ARRAY, (const void *)network->world_names,
              network->graph.world_count);
    pack_nodes(&network->graph, resource);
    pack_worlds(network, objects, resource);
    return godot_write_resource(path, scripts, "IsoNetwork", objects, error);
}
