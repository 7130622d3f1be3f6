#include "datasets/networks/packed/packed.h"

#include "nav/kd_points.h"
#include "nav/labels/labels.h"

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
        const iso_navmesh mesh = network_mesh_of(network, world);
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

// The library's hierarchy and labels, laid out for few steps of an interpreter. A way is an arc or a shortcut. The
// library goes by ranks, and the add-on by lists: one for each node, and a second one if the ways back differ.

// In bytes. The table of the core saves most of a search, and is about a quarter of the file.
enum {
    TABLE_PER_NODE = 45,
    MOST_TABLE = 40 << 20,
    BUDGET_PER_NODE = 500,
    LEAST_BUDGET = 1 << 24,
};

typedef struct Packer {
    const iso_labels *labels;
    GodotObject *resource;
    uint32_t *starts;   // of ways, by list
    uint32_t core_size; // 0 if the library has no table, or not every node's entries; the core is then searched too
} Packer;

// The way from one rank to another, which exists. A node's ways are in the order of its links.
static uint32_t find_way(const Packer *packer, uint32_t side, uint32_t rank, uint32_t end) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    const uint32_t list = side % iso_side_count(hierarchy) * hierarchy->node_count + hierarchy->nodes[rank];
    return packer->starts[list] + iso_find_link(links, rank, end) - links->ranges[rank].first_link;
}

static void pack_ways(const Packer *packer, uint32_t side, uint32_t node) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const iso_hierarchy_side *links = &hierarchy->sides[side];
    const uint32_t rank = hierarchy->ranks[node];
    for (uint32_t link = links->ranges[rank].first_link; link < links->ranges[rank + 1].first_link; link++) {
        const uint32_t end = links->links[link].node;
        const uint32_t shortcut = iso_shortcut_of(links, rank, link);
        uint32_t halves[] = {~hierarchy->nodes[end], ~node};
        if (shortcut != ISO_NO_SHORTCUT) {
            const uint32_t via = hierarchy->ranks[hierarchy->shortcuts[shortcut].via];
            halves[0] = 2 * find_way(packer, 1 - side, via, rank);
            halves[1] = 2 * find_way(packer, side, via, end);
        }
        godot_put_int(packer->resource, "way_ends", hierarchy->nodes[end]);
        godot_put(packer->resource, "way_costs", GODOT_FLOAT64_ARRAY, &(double){iso_link_cost(&links->links[link])}, 1);
        godot_put(packer->resource, "way_halves", GODOT_INT32_ARRAY, halves, 2);
    }
}

static void pack_table(const Packer *packer) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const size_t size = packer->core_size;
    for (uint32_t node = 0; node < hierarchy->node_count; node++) {
        const uint32_t place = hierarchy->ranks[node] - hierarchy->core_start;
        godot_put_int(packer->resource, "core_places", place < size ? (int64_t)place : -1);
    }
    godot_put(packer->resource, "core_costs", GODOT_FLOAT64_ARRAY, hierarchy->core_costs, size * size);
    const iso_hierarchy_side *in = &hierarchy->sides[ISO_IN];
    for (size_t cell = 0; cell < size * size; cell++) {
        uint32_t way = 0;
        if (cell / size != cell % size && isfinite(hierarchy->core_costs[cell])) {
            const uint32_t end = hierarchy->core_start + (uint32_t)(cell % size);
            const uint32_t before = in->links[in->ranges[end].first_link + hierarchy->core_last_links[cell]].node;
            way = find_way(packer, ISO_OUT, before, end);
        }
        godot_put_int(packer->resource, "core_ways", way);
    }
}

// Each entry is the way by which it is reached, and its place among the entries at the end of that way.
static uint32_t pack_entries(const Packer *packer, uint32_t side, uint32_t rank) {
    const iso_hierarchy *hierarchy = &packer->labels->hierarchy;
    const iso_label_set *set = &packer->labels->sets[ISO_ENTRIES][side];
    const iso_link *links = &hierarchy->sides[side].links[hierarchy->sides[side].ranges[rank].first_link];
    const uint32_t count = packer->core_size > 0 ? set->labels[rank].count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t key = set->keys[set->labels[rank].first + i];
        const uint32_t way = key % (1 << ISO_SLOT_BITS);
        uint32_t place = 0;
        while (rank < hierarchy->core_start &&
               iso_hub_of(set->keys[set->labels[links[way].node].first + place]) != iso_hub_of(key)) {
            place++;
        }
        godot_put_int(packer->resource, "entries", place << 16 | way);
    }
    return count;
}

// A zone is a run of the library's regions.
static void pack_zones(const Packer *packer, const iso_regions *regions) {
    uint64_t zones = packer->core_size > 0 ? 0 : UINT64_MAX;
    for (size_t region = 0; region < 64 * ISO_REGION_WORDS; region++) {
        zones |= (regions->words[region / 64] >> region % 64 & 1) << region / ISO_REGION_WORDS;
    }
    godot_put(packer->resource, "zones", GODOT_INT64_ARRAY, &zones, 1);
}

// Puts the properties that IsoRouter needs.
static bool pack_hierarchy(const iso_network *graph, GodotObject *resource, GError **error) {
    const iso_context context = iso_default_context();
    const uint32_t nodes = graph->node_count;
    iso_labels *labels = NULL;
    const iso_status status =
        iso_labels_create_with_table(graph, LEAST_BUDGET + (double)BUDGET_PER_NODE * nodes,
                                     fmin((double)TABLE_PER_NODE * nodes, MOST_TABLE), &context, &labels);
    if (status != ISO_OK) {
        return FAIL(error, "%s", iso_status_text(status));
    }
    const iso_hierarchy *hierarchy = &labels->hierarchy;
    const uint32_t lists = iso_side_count(hierarchy) * nodes;
    g_autofree uint32_t *starts = g_new0(uint32_t, lists + 1);
    Packer packer = {labels, resource, starts, iso_core_size(hierarchy)};
    for (uint32_t list = 0; list < lists; list++) {
        const uint32_t rank = hierarchy->ranks[list % nodes];
        const iso_link_range *range = &hierarchy->sides[list / nodes].ranges[rank];
        starts[list + 1] = starts[list] + range[1].first_link - range->first_link;
        packer.core_size *= labels->sets[ISO_ENTRIES][list / nodes].labels[rank].is_kept;
    }
    godot_put(resource, "way_starts", GODOT_INT32_ARRAY, starts, lists + 1);
    godot_put_int(resource, "entry_starts", 0);
    for (uint32_t list = 0, entry_count = 0; list < lists; list++) {
        pack_ways(&packer, list / nodes, list % nodes);
        entry_count += pack_entries(&packer, list / nodes, hierarchy->ranks[list % nodes]);
        godot_put_int(resource, "entry_starts", entry_count);
        pack_zones(&packer, &labels->regions[list / nodes][list % nodes]);
    }
    pack_table(&packer);
    iso_labels_destroy(labels);
    return true;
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
