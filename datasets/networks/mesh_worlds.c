#include "datasets/networks/mesh_worlds.h"

#include "datasets/common/number.h"
#include "datasets/networks/doors.h"
#include "datasets/networks/levels.h"

typedef struct Worlds {
    GHashTable *by_name, *networks;
    Warnings *warnings;
} Worlds;

static bool link_doors(const Worlds *worlds, const Level *world, Array *links, GError **error) {
    for (size_t i = 0; i < world->doors.count; i++) {
        const Door *door = &ARRAY_AT(&world->doors, Door, i);
        g_autofree char *name = door_destination(door);
        const Level *far = name != NULL ? g_hash_table_lookup(worlds->by_name, name) : NULL;
        if (far != NULL) {
            const iso_door link = {{world->number, door->position}, {far->number, door_arrival(door, &far->doors)}};
            if (!array_append(links, &link, 1, error)) {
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

static bool add_network(NetworkBuilder *builder, const iso_navmesh_input *input, const char *const *names,
                        GError **error) {
    const iso_context context = iso_default_context();
    iso_network graph;
    const iso_status status = iso_navmesh_build_network(&context, input, &graph);
    if (status != ISO_OK) {
        return status == ISO_TOO_LARGE
                   ? FAIL(error, "the meshes need more than the limit of %s nodes", format_count(ISO_MAX_NODES).text)
                   : FAIL(error, "%s", iso_status_text(status));
    }
    const bool ok = network_add_graph(builder, &graph, names, error);
    iso_navmesh_destroy_network(&context, &graph);
    return ok;
}

bool mesh_worlds_build(const GPtrArray *levels, GHashTable *networks, Warnings *warnings, NetworkBuilder *builder,
                       GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    const Worlds worlds = {by_name, networks, warnings};
    const uint32_t count = levels->len;
    g_autofree iso_navmesh *meshes = g_new(iso_navmesh, count);
    g_autofree const char **names = g_new(const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        Level *world = g_ptr_array_index(levels, i);
        world->number = i;
        g_hash_table_insert(by_name, world->name, world);
        doors_sort(&world->doors);
        meshes[i] = mesh_view(&world->mesh);
        names[i] = world->name;
    }
    g_auto(Array) links = ARRAY_OF(iso_door);
    for (uint32_t i = 0; i < count; i++) {
        if (!link_doors(&worlds, g_ptr_array_index(levels, i), &links, error)) {
            return false;
        }
    }
    const iso_navmesh_input input = {count, (uint32_t)links.count, meshes, links.items, ISO_DEFAULT_WELD_DISTANCE};
    return add_network(builder, &input, names, error);
}
