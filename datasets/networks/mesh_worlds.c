#include "datasets/networks/mesh_worlds.h"

#include "datasets/networks/doors.h"
#include "datasets/networks/floor.h"
#include "datasets/networks/levels.h"

#include <math.h>

typedef struct Worlds {
    GHashTable *by_name, *networks;
    GHashTable *marked; // from a door's name to the worlds that have one, each as often as it has
    Warnings *warnings;
    uint32_t layers;
    Floor *floors;
    Array doors, links; // of iso_door
} Worlds;

static void list_marked_doors(const Worlds *worlds, const Level *world) {
    for (size_t i = 0; i < world->doors.count; i++) {
        const Door *door = &ARRAY_AT(&world->doors, Door, i);
        if (door->is_marked) {
            if (!g_hash_table_contains(worlds->marked, door->name)) {
                g_hash_table_insert(worlds->marked, (void *)door->name, g_ptr_array_new());
            }
            g_ptr_array_add(g_hash_table_lookup(worlds->marked, door->name), (void *)world);
        }
    }
}

// NULL, with a warning, if the door leads to no world.
static const Level *far_world(const Worlds *worlds, const Level *world, const Door *door) {
    if (door->is_marked) {
        const GPtrArray *pair = g_hash_table_lookup(worlds->marked, door->name);
        if (pair->len == 2 && pair->pdata[0] != pair->pdata[1]) {
            return pair->pdata[pair->pdata[0] == world];
        }
        warnings_add_at(worlds->warnings, WARN_UNPAIRED_DOOR, door->node);
        warnings_name_world(worlds->warnings, WARN_UNPAIRED_DOOR, door->name);
        return NULL;
    }
    g_autofree char *name = door_side_world(&door->far);
    const Level *far = name != NULL ? g_hash_table_lookup(worlds->by_name, name) : NULL;
    if (far == NULL && name != NULL) {
        const WarningKind kind =
            g_hash_table_contains(worlds->networks, name) ? WARN_DOOR_TO_NETWORK : WARN_DOOR_TO_UNKNOWN_WORLD;
        warnings_add_at(worlds->warnings, kind, door->node);
        warnings_name_world(worlds->warnings, kind, name);
    }
    return far;
}

static bool pair_doors(const Worlds *worlds, Level *world, GError **error) {
    for (size_t i = 0; i < world->doors.count; i++) {
        const Door *door = &ARRAY_AT(&world->doors, Door, i);
        const Level *far = far_world(worlds, world, door);
        if (far != NULL) {
            const Door arrival = door_arrival(door, &far->doors);
            const LevelExit way = {
                {door->name, arrival.name}, {door->position, arrival.position}, g_intern_string(far->name)};
            if (!array_append(&world->exits, &way, 1, error)) {
                return false;
            }
        }
    }
    return true;
}

// Clears *is_on if the door stands on other layers.
static bool check_door(const Worlds *worlds, const Level *world, iso_vec3 position, bool *is_on, GError **error) {
    bool has_other_layers = false;
    for (size_t i = 0; i < world->mesh.regions.count; i++) {
        has_other_layers |= (ARRAY_AT(&world->mesh.regions, MeshRegion, i).terms.layers & worlds->layers) == 0;
    }
    return !has_other_layers || !*is_on ||
           floor_has_door(&worlds->floors[world->number], &world->mesh, position, is_on, error);
}

static bool add_jumps(Worlds *worlds, const Level *world, GError **error) {
    bool ok = true;
    for (size_t i = 0; ok && i < world->exits.count; i++) {
        const LevelExit way = ARRAY_AT(&world->exits, LevelExit, i);
        const Level *far = g_hash_table_lookup(worlds->by_name, way.far_world);
        bool is_on = far != NULL;
        ok = far == NULL ||
             (check_door(worlds, world, way.positions[0], &is_on, error) &&
              check_door(worlds, far, way.positions[1], &is_on, error) &&
              (!is_on || array_append(&worlds->doors,
                                      &(iso_door){{world->number, way.positions[0]}, {far->number, way.positions[1]}},
                                      1, error)));
    }
    const Floor *floor = &worlds->floors[world->number];
    for (size_t i = 0; ok && i < floor->links.count; i++) {
        const MeshLink link = ARRAY_AT(&floor->links, MeshLink, i);
        ok =
            array_append(&worlds->links, &(iso_door){{world->number, link.start}, {world->number, link.end}}, 1, error);
    }
    for (size_t i = 0; i < floor->loose_link_count; i++) {
        warnings_add(worlds->warnings, WARN_LOOSE_LINK, "%s", world->path);
    }
    return ok;
}

// The triangles in which a node lies: one for a middle or the end of a jump, and two for a shared side.
typedef struct Place {
    uint32_t triangles[2], count;
    bool is_end;
} Place;

static Place place_of(const iso_network *graph, uint32_t world, const Floor *floor, uint32_t node) {
    const uint32_t first = graph->world_starts[world];
    if (node - first < floor->regions.count) {
        return (Place){{node - first, node - first}, 1, false};
    }
    Place place = {0};
    for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
        const uint32_t triangle = graph->arcs[arc].to - first;
        if (triangle < floor->regions.count) {
            place.triangles[0] = place.count++ == 0 ? triangle : place.triangles[0];
            place.triangles[1] = triangle;
        }
    }
    place.is_end = place.count < 2;
    return place;
}

// Of the links whose ends are nearest to the arc's, the cheapest.
static double link_cost(const Floor *floor, iso_vec3 from, iso_vec3 to, double length) {
    double least_gap = INFINITY;
    double cost = length;
    for (size_t i = 0; i < floor->links.count; i++) {
        const MeshLink link = ARRAY_AT(&floor->links, MeshLink, i);
        const double gap = network_distance(link.start, from) + network_distance(link.end, to);
        const double own = length * link.terms.travel_cost + link.terms.enter_cost;
        if (gap < least_gap || (gap == least_gap && own < cost)) {
            least_gap = gap;
            cost = own;
        }
    }
    return cost;
}

// The library gives each arc its length. A region's enter cost is paid on leaving a side that it shares with another.
static void apply_costs(const iso_network *graph, const Level *world, const Floor *floor) {
    const uint32_t *starts = &graph->world_starts[world->number];
    const uint32_t *regions = floor->regions.items;
    for (uint32_t i = graph->arc_starts[starts[0]]; i < graph->arc_starts[starts[1]]; i++) {
        iso_arc *arc = (iso_arc *)&graph->arcs[i];
        if (arc->to < starts[0] || arc->to >= starts[1]) {
            continue;
        }
        const Place from = place_of(graph, world->number, floor, arc->from);
        const Place to = place_of(graph, world->number, floor, arc->to);
        if (from.is_end && to.is_end) {
            arc->cost =
                arc->cost > 0 ? link_cost(floor, graph->positions[arc->from], graph->positions[arc->to], arc->cost) : 0;
            continue;
        }
        const size_t own = from.triangles[0] != to.triangles[0] && from.triangles[0] != to.triangles[1];
        const uint32_t region = regions[from.triangles[own]];
        const MeshTerms terms = ARRAY_AT(&world->mesh.regions, MeshRegion, region).terms;
        arc->cost = arc->cost * terms.travel_cost + (regions[from.triangles[1 - own]] != region ? terms.enter_cost : 0);
    }
}

static bool build(Worlds *worlds, const GPtrArray *levels, NetworkBuilder *builder, GError **error) {
    const uint32_t count = levels->len;
    Level **list = (Level **)levels->pdata;
    g_autofree iso_navmesh *meshes = g_new0(iso_navmesh, count);
    g_autofree const char **names = g_new(const char *, count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        list[i]->number = i;
        names[i] = list[i]->name;
        g_hash_table_insert(worlds->by_name, list[i]->name, list[i]);
        doors_sort(&list[i]->doors);
        list_marked_doors(worlds, list[i]);
        ok = floor_build(&list[i]->mesh, worlds->layers, &worlds->floors[i], error);
        meshes[i] = floor_view(&worlds->floors[i]);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = pair_doors(worlds, list[i], error) && add_jumps(worlds, list[i], error);
    }
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {count, (uint32_t)worlds->doors.count, meshes, worlds->doors.items,
                                     ISO_DEFAULT_WELD_DISTANCE};
    iso_network graph = {0};
    ok = ok && floor_check(iso_navmesh_build_linked_network(&context, &input, worlds->links.items,
                                                            (uint32_t)worlds->links.count, &graph),
                           error);
    for (uint32_t i = 0; ok && i < count; i++) {
        if (meshes[i].polygon_count > 0 && mesh_has_costs(&list[i]->mesh)) {
            apply_costs(&graph, list[i], &worlds->floors[i]);
        }
    }
    ok = ok && network_add_graph(builder, &graph, names, meshes, error);
    iso_navmesh_destroy_network(&context, &graph);
    return ok;
}

bool mesh_worlds_build(const GPtrArray *levels, GHashTable *networks, uint32_t layers, Warnings *warnings,
                       NetworkBuilder *builder, GError **error) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) marked = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autofree Floor *floors = g_new0(Floor, levels->len);
    Worlds worlds = {by_name, networks, marked, warnings, layers, floors, ARRAY_OF(iso_door), ARRAY_OF(iso_door)};
    const bool ok = build(&worlds, levels, builder, error);
    for (guint i = 0; i < levels->len; i++) {
        floor_clear(&floors[i]);
    }
    array_clear(&worlds.doors);
    array_clear(&worlds.links);
    return ok;
}
