#include "datasets/networks/mesh_worlds.h"

#include "datasets/common/number.h"
#include "datasets/networks/doors.h"
#include "datasets/networks/levels.h"

#include <float.h>

typedef struct Worlds {
    GHashTable *by_name, *networks;
    Warnings *warnings;
} Worlds;

static bool link_doors(const Worlds *worlds, const Level *world, Array *doors, GError **error) {
    for (size_t i = 0; i < world->doors.count; i++) {
        const Door *door = &ARRAY_AT(&world->doors, Door, i);
        g_autofree char *name = door_destination(door);
        const Level *far = name != NULL ? g_hash_table_lookup(worlds->by_name, name) : NULL;
        if (far != NULL) {
            const iso_door way = {{world->number, door->position}, {far->number, door_arrival(door, &far->doors)}};
            if (!array_append(doors, &way, 1, error)) {
                return false;
            }
        } else if (name != NULL) {
            const WarningKind kind =
                g_hash_table_contains(worlds->networks, name) ? WARN_DOOR_TO_NETWORK : WARN_DOOR_TO_UNKNOWN_WORLD;
            warnings_add_at(worlds->warnings, kind, door->node);
            warnings_name_world(worlds->warnings, kind, name);
        }
    }
    return true;
}

static bool check_status(iso_status status, GError **error) {
    return status == ISO_OK || (status == ISO_TOO_LARGE ? FAIL(error, "the meshes need more than the limit of %s nodes",
                                                               format_count(ISO_MAX_NODES).text)
                                                        : FAIL(error, "%s", iso_status_text(status)));
}

// Cuts the polygons into triangles, and bridges the gaps between regions.
static bool join_regions(const Mesh *mesh, iso_navmesh *joined, GError **error) {
    const iso_navmesh polygons = mesh_view(mesh);
    g_autofree uint32_t *regions = try_allocate(polygons.polygon_count, sizeof *regions, error);
    if (regions == NULL) {
        return false;
    }
    const MeshRegion *listed = mesh->regions.items;
    for (uint32_t polygon = 0, next = 0; polygon < polygons.polygon_count; polygon++) {
        next += next < mesh->regions.count && listed[next].first_polygon == polygon;
        const bool joins = mesh->regions.count > 1 && mesh->edge_margin > 0 && next > 0 && listed[next - 1].joins_edges;
        regions[polygon] = joins ? next : ISO_NO_REGION;
    }
    const iso_context context = iso_default_context();
    const float margin = CLAMP(mesh->edge_margin, 0, FLT_MAX);
    return polygons.polygon_count == 0 || check_status(iso_navmesh_join_regions(&context, &polygons, regions, margin,
                                                                                ISO_DEFAULT_WELD_DISTANCE, joined),
                                                       error);
}

static bool is_within_reach(const iso_walker *walker, iso_vec3 end, float radius) {
    return network_distance(iso_walker_project(walker, &(iso_location){0, end}).position, end) <= radius;
}

static bool add_links(const Level *world, const iso_navmesh *mesh, Array *links, Warnings *warnings, GError **error) {
    if (world->mesh.links.count == 0 || mesh->polygon_count == 0) {
        return true;
    }
    const iso_context context = iso_default_context();
    const iso_navmesh_input alone = {1, 0, mesh, NULL, ISO_DEFAULT_WELD_DISTANCE};
    iso_network graph;
    iso_walker *walker = NULL;
    bool ok = check_status(iso_navmesh_build_linked_network(&context, &alone, NULL, 0, &graph), error) &&
              check_status(iso_walker_create(&alone, &graph, &context, &walker), error);
    for (size_t i = 0; ok && i < world->mesh.links.count; i++) {
        const MeshLink link = ARRAY_AT(&world->mesh.links, MeshLink, i);
        const iso_location start = {world->number, link.start};
        const iso_location end = {world->number, link.end};
        if (is_within_reach(walker, link.start, world->mesh.link_radius) &&
            is_within_reach(walker, link.end, world->mesh.link_radius)) {
            ok = array_append(links, (const iso_door[]){{start, end}, {end, start}}, link.is_two_way ? 2 : 1, error);
        } else {
            warnings_add(warnings, WARN_LOOSE_LINK, "%s", world->path);
        }
    }
    iso_walker_destroy(walker);
    iso_navmesh_destroy_network(&context, &graph);
    return ok;
}

bool mesh_worlds_build(const GPtrArray *levels, GHashTable *networks, Warnings *warnings, NetworkBuilder *builder,
                       GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    const Worlds worlds = {by_name, networks, warnings};
    const uint32_t count = levels->len;
    g_autofree iso_navmesh *meshes = g_new0(iso_navmesh, count);
    g_autofree const char **names = g_new(const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        Level *world = g_ptr_array_index(levels, i);
        world->number = i;
        g_hash_table_insert(by_name, world->name, world);
        doors_sort(&world->doors);
        names[i] = world->name;
    }
    g_auto(Array) doors = ARRAY_OF(iso_door);
    g_auto(Array) links = ARRAY_OF(iso_door);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const Level *world = g_ptr_array_index(levels, i);
        ok = join_regions(&world->mesh, &meshes[i], error) && link_doors(&worlds, world, &doors, error) &&
             add_links(world, &meshes[i], &links, warnings, error);
    }
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {count, (uint32_t)doors.count, meshes, doors.items, ISO_DEFAULT_WELD_DISTANCE};
    iso_network graph = {0};
    ok = ok &&
         check_status(iso_navmesh_build_linked_network(&context, &input, links.items, (uint32_t)links.count, &graph),
                      error) &&
         network_add_graph(builder, &graph, names, meshes, error);
    iso_navmesh_destroy_network(&context, &graph);
    for (uint32_t i = 0; i < count; i++) {
        iso_navmesh_destroy(&context, &meshes[i]);
    }
    return ok;
}
