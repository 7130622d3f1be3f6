// Makes the nodes and arcs of the worlds that come as navigation meshes and doors.
#include "datasets/common/number.h"
#include "datasets/networks/floor.h"
#include "datasets/networks/levels.h"

// The triangles in which a node lies: one for a middle or the end of a jump, and two for a shared side.
typedef struct Place {
    uint32_t triangles[2], count;
    bool is_end;
} Place;

static Place place_of(const iso_network *graph, uint32_t world, const Floor *floor, uint32_t node) {
    const uint32_t first = graph->world_starts[world];
    if (node - first < floor->regions->len) {
        return (Place){{node - first, node - first}, 1, false};
    }
    Place place = {0};
    for (uint32_t arc = graph->arc_starts[node]; arc < graph->arc_starts[node + 1]; arc++) {
        const uint32_t triangle = graph->arcs[arc].to - first;
        if (triangle < floor->regions->len) {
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
    for (size_t i = 0; i < floor->triangles.links->len; i++) {
        const MeshLink link = g_array_index(floor->triangles.links, MeshLink, i);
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
static void apply_costs(const iso_network *graph, uint32_t world, const Floor *floor) {
    const uint32_t *starts = &graph->world_starts[world];
    const uint32_t *regions = (uint32_t *)floor->regions->data;
    for (uint32_t i = graph->arc_starts[starts[0]]; i < graph->arc_starts[starts[1]]; i++) {
        iso_arc *arc = (iso_arc *)&graph->arcs[i];
        if (arc->to < starts[0] || arc->to >= starts[1]) {
            continue;
        }
        const Place from = place_of(graph, world, floor, arc->from);
        const Place to = place_of(graph, world, floor, arc->to);
        if (from.is_end && to.is_end) {
            arc->cost =
                arc->cost > 0 ? link_cost(floor, graph->positions[arc->from], graph->positions[arc->to], arc->cost) : 0;
            continue;
        }
        const size_t own = from.triangles[0] != to.triangles[0] && from.triangles[0] != to.triangles[1];
        const uint32_t region = regions[from.triangles[own]];
        const MeshTerms terms = g_array_index(floor->mesh->regions, MeshRegion, region).terms;
        arc->cost = arc->cost * terms.travel_cost + (regions[from.triangles[1 - own]] != region ? terms.enter_cost : 0);
    }
}

static void add_jumps(const GPtrArray *levels, const GPtrArray *floors, uint32_t world, GArray *doors, GArray *links) {
    const Level *level = levels->pdata[world];
    Floor *floor = floors->pdata[world];
    for (guint i = 0; i < level->doors->len; i++) {
        const Door *door = &g_array_index(level->doors, Door, i);
        const uint32_t far = (uint32_t)levels_find(levels, door->far.world);
        if (floor_has_door(floor, door->near.position) && floor_has_door(floors->pdata[far], door->far.position)) {
            g_array_append_vals(doors, &(iso_door){{world, door->near.position}, {far, door->far.position}}, 1);
        }
    }
    for (guint i = 0; i < floor->triangles.links->len; i++) {
        const MeshLink link = g_array_index(floor->triangles.links, MeshLink, i);
        g_array_append_vals(links, &(iso_door){{world, link.start}, {world, link.end}}, 1);
    }
}

bool levels_build(const GPtrArray *levels, uint32_t layers, Warnings *warnings, NetworkBuilder *builder,
                  GError **error) {
    const uint32_t count = levels->len;
    g_autoptr(GPtrArray) floors = g_ptr_array_new_with_free_func((GDestroyNotify)floor_free);
    g_autofree iso_navmesh *meshes = g_new(iso_navmesh, count);
    g_autofree const char **names = g_new(const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Level *level = levels->pdata[i];
        Floor *floor = floor_new(&level->mesh, layers);
        g_ptr_array_add(floors, floor);
        names[i] = level->name;
        meshes[i] = mesh_view(&floor->triangles);
        for (size_t link = 0; link < floor->loose_link_count; link++) {
            warnings_add(
                warnings, level->path, NULL,
                "a navigation link is left out: an end is farther from the mesh than the link connection radius");
        }
    }
    g_autoptr(GArray) doors = NEW_GARRAY(iso_door);
    g_autoptr(GArray) links = NEW_GARRAY(iso_door);
    for (uint32_t i = 0; i < count; i++) {
        add_jumps(levels, floors, i, doors, links);
    }
    const iso_context context = iso_default_context();
    const iso_navmesh_input input = {count, doors->len, meshes, (iso_door *)doors->data, ISO_DEFAULT_WELD_DISTANCE};
    iso_network graph = {0};
    const iso_status status =
        iso_navmesh_build_linked_network(&context, &input, (iso_door *)links->data, links->len, &graph);
    if (status != ISO_OK) {
        return status == ISO_TOO_LARGE
                   ? FAIL(error, "the meshes need more than the limit of %s nodes", format_count(ISO_MAX_NODES).text)
                   : FAIL(error, "%s", iso_status_text(status));
    }
    for (uint32_t i = 0; i < count; i++) {
        if (((Floor *)floors->pdata[i])->has_costs) {
            apply_costs(&graph, i, floors->pdata[i]);
        }
    }
    const bool ok = network_add_graph(builder, &graph, names, meshes, error);
    iso_navmesh_destroy_network(&context, &graph);
    return ok;
}
