// Makes the nodes and arcs of the worlds that come as navigation meshes and doors.
//
// Godot merges two sides whose ends fall into the same cells of its map, and then connects free sides of different
// regions within the edge connection margin. The library knows only sides with equal ends. So merged ends are moved
// together, gaps get triangles as bridges, and equal sides that Godot keeps apart are cut in different places. A
// triangle with a cut side becomes a fan about its middle.
#include "common/allocate.h"
#include "datasets/networks/levels.h"
#include "nav/navmesh/parts.h"
#include "nav/network.h"

#define NONE UINT32_MAX
#define WELD ((double)ISO_DEFAULT_WELD_DISTANCE)

// What can be walked on in one world: its polygons on some layers as triangles, joined wherever Godot 4.6 joins them.
typedef struct Floor {
    const Mesh *mesh;
    uint32_t layers;
    Mesh triangles;  // its links lead one way: the mesh's own that Godot uses, and joins that no triangle can stand for
    GArray *regions; // by triangle; all 0 if the mesh has none
    bool has_costs, has_other_layers;
    mesh_tree whole, own; // of the mesh and of the floor, once they are needed
    iso_arena pool;
} Floor;

// Of a polygon. It has the number of the corner at which it starts.
typedef struct Side {
    iso_vec3 ends[2];
    uint32_t vertices[2];
    uint64_t cells[2]; // of its ends, the lower first
    uint32_t polygon, region;
    uint32_t partner;     // with which it is merged; itself if it is free, and NONE if two others came first
    uint32_t in_triangle; // its number among the triangles' sides; NONE if it is on other layers
} Side;

// A point of a triangle's side. Each side that is cut has a list of them, from its first corner to its second.
typedef struct Cut {
    double share;
    uint32_t vertex, next;
} Cut;

// The stretches of two sides that face each other, each as the cuts at its ends. The first ends face each other.
typedef struct Bridge {
    uint32_t cuts[2][2];
    uint32_t region;
} Bridge;

typedef struct Joiner {
    Floor *floor;
    Side *sides;
    uint32_t side_count;
    uint32_t *parents;              // by vertex: one that stands for it
    GArray *cuts, *bridges, *steps; // a step is a connection without a bridge
    uint32_t *pieces;               // unites the polygons that triangles join
    GHashTable *neighbours;         // the pairs of regions that they do
    mesh_surface surface;
    uint32_t *first_cuts, *origins; // by side of a triangle; the latter has the polygon's side, or NONE for a diagonal
} Joiner;

typedef struct Step {
    const Side *from, *to;
    iso_vec3 middle;
} Step;

// Returns the item's index.
static uint32_t add(GArray *array, const void *item) {
    return g_array_append_vals(array, item, 1)->len - 1;
}

static Cut *cut_at(const Joiner *joiner, uint32_t cut) {
    return &g_array_index(joiner->cuts, Cut, cut);
}

static MeshRegion region_at(const Floor *floor, uint32_t region) {
    return floor->mesh->regions->len > 0 ? g_array_index(floor->mesh->regions, MeshRegion, region)
                                         : (MeshRegion){.terms = {UINT32_MAX, 1, 0}};
}

static bool is_on_layers(const Floor *floor, uint32_t region) {
    return (region_at(floor, region).terms.layers & floor->layers) != 0;
}

// In floats, and with as few bits as Godot keeps.
static uint64_t cell_of(const MeshMap *map, iso_vec3 point) {
    const float width = map->cell_size * map->merge_scale;
    const float places[] = {point.x / width, point.y / (map->cell_height * map->merge_scale), point.z / width};
    uint64_t cell = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        const uint32_t place = fabsf(places[axis]) < 0x1p31F ? (uint32_t)(int32_t)floorf(places[axis]) : 0;
        cell = cell << 21 | (place & 0x1fffff);
    }
    return cell;
}

static void list_sides(const Joiner *joiner) {
    const Mesh *mesh = joiner->floor->mesh;
    const iso_navmesh view = mesh_view(mesh);
    for (uint32_t polygon = 0, region = 0; polygon < view.polygon_count; polygon++) {
        while (region + 1 < mesh->regions->len && region_at(joiner->floor, region + 1).first_polygon <= polygon) {
            region++;
        }
        joiner->pieces[polygon] = polygon;
        const uint32_t *starts = &view.polygon_starts[polygon];
        for (uint32_t corner = starts[0]; corner < starts[1]; corner++) {
            const uint32_t a = view.corners[corner];
            const uint32_t b = view.corners[corner + 1 < starts[1] ? corner + 1 : starts[0]];
            const uint64_t p = cell_of(&mesh->map, view.vertices[a]);
            const uint64_t q = cell_of(&mesh->map, view.vertices[b]);
            joiner->sides[corner] = (Side){
                {view.vertices[a], view.vertices[b]}, {a, b}, {MIN(p, q), MAX(p, q)}, polygon, region, corner, NONE};
        }
    }
}

static guint hash_cells(const void *side) {
    return (guint)span_hash((Span){(const char *)((const Side *)side)->cells, 2 * sizeof(uint64_t)}, 0);
}

static gboolean has_same_cells(const void *a, const void *b) {
    return memcmp(((const Side *)a)->cells, ((const Side *)b)->cells, 2 * sizeof(uint64_t)) == 0;
}

// Of the free sides in the same cells, the first two merge. Godot does this within each region, and then among all.
static void merge_sides(const Joiner *joiner, bool is_by_region) {
    g_autoptr(GHashTable) firsts = g_hash_table_new(hash_cells, has_same_cells);
    for (uint32_t i = 0; i < joiner->side_count; i++) {
        Side *side = &joiner->sides[i];
        if (side->partner != i) {
            continue;
        }
        Side *first = g_hash_table_lookup(firsts, side);
        if (first == NULL || (is_by_region && first->region != side->region)) {
            g_hash_table_add(firsts, side);
        } else if (first->partner == first - joiner->sides) {
            side->partner = first->partner;
            first->partner = i;
        } else {
            side->partner = NONE;
        }
    }
}

// NULL unless the side is merged with an earlier one, and both are on the floor's layers.
static const Side *earlier_partner(const Joiner *joiner, const Side *side) {
    const Side *other = side->partner < side - joiner->sides ? &joiner->sides[side->partner] : NULL;
    return other != NULL && is_on_layers(joiner->floor, side->region) && is_on_layers(joiner->floor, other->region)
               ? other
               : NULL;
}

static void move_merged_ends(const Joiner *joiner) {
    const MeshMap *map = &joiner->floor->mesh->map;
    for (const Side *side = joiner->sides; side < joiner->sides + joiner->side_count; side++) {
        const Side *other = earlier_partner(joiner, side);
        if (other != NULL && other->polygon != side->polygon) {
            const bool is_opposite = cell_of(map, side->ends[0]) == cell_of(map, other->ends[1]);
            iso_join_sets(joiner->parents, side->vertices[0], other->vertices[is_opposite]);
            iso_join_sets(joiner->parents, side->vertices[1], other->vertices[!is_opposite]);
        }
    }
}

// Finds the sides of one polygon among those of its triangles.
static void trace_sides(const Joiner *joiner, uint32_t first, uint32_t count, uint32_t triangle) {
    for (uint32_t side = 3 * triangle; side < 3 * (triangle + count - 2); side++) {
        const uint32_t from = joiner->surface.corners[side];
        const uint32_t to = joiner->surface.corners[mesh_next_corner(side)];
        joiner->first_cuts[side] = joiner->origins[side] = NONE;
        for (uint32_t i = first; i < first + count && joiner->origins[side] == NONE; i++) {
            Side *own = &joiner->sides[i];
            if (own->in_triangle == NONE && iso_set_of(joiner->parents, own->vertices[0]) == from &&
                iso_set_of(joiner->parents, own->vertices[1]) == to) {
                own->in_triangle = side;
                joiner->origins[side] = i;
            }
        }
    }
}

// Cuts the polygons on the floor's layers into triangles. Returns the region of each triangle.
static const uint32_t *triangulate(Joiner *joiner) {
    iso_arena *pool = &joiner->floor->pool;
    const iso_navmesh whole = mesh_view(joiner->floor->mesh);
    g_autofree uint32_t *starts = g_new0(uint32_t, whole.polygon_count + 1);
    g_autofree uint32_t *corners = g_new(uint32_t, joiner->side_count);
    g_autofree uint32_t *first_sides = g_new0(uint32_t, whole.polygon_count);
    iso_navmesh kept = {whole.vertex_count, 0, whole.vertices, starts, corners};
    for (uint32_t i = 0, count = 0; i < joiner->side_count; i++) {
        const Side *side = &joiner->sides[i];
        if (is_on_layers(joiner->floor, side->region)) {
            if (i == whole.polygon_starts[side->polygon]) {
                first_sides[kept.polygon_count++] = i;
            }
            corners[count++] = iso_set_of(joiner->parents, side->vertices[0]);
            starts[kept.polygon_count] = count;
        }
    }
    joiner->surface = iso_mesh_surface(pool, &kept, ISO_DEFAULT_WELD_DISTANCE);
    joiner->first_cuts = iso_arena_array(pool, joiner->surface.triangle_count, 3 * sizeof(uint32_t));
    joiner->origins = iso_arena_array(pool, joiner->surface.triangle_count, 3 * sizeof(uint32_t));
    uint32_t *regions = iso_arena_array(pool, joiner->surface.triangle_count, sizeof(uint32_t));
    for (uint32_t i = 0; i < kept.polygon_count; i++) {
        trace_sides(joiner, first_sides[i], starts[i + 1] - starts[i], starts[i] - 2 * i);
        for (uint32_t triangle = starts[i] - 2 * i; triangle < starts[i + 1] - 2 * (i + 1); triangle++) {
            regions[triangle] = joiner->sides[first_sides[i]].region;
        }
    }
    return regions;
}

static mesh_point vertex_at(const Joiner *joiner, uint32_t vertex) {
    return mesh_widen(g_array_index(joiner->floor->triangles.vertices, iso_vec3, vertex));
}

static uint32_t add_vertex(Joiner *joiner, mesh_point point) {
    const iso_vec3 vertex = mesh_narrow(point);
    return add(joiner->floor->triangles.vertices, &vertex);
}

// Finds or makes the cut at this share of a triangle's side.
static uint32_t cut_side(Joiner *joiner, uint32_t side, double share) {
    const uint32_t ends[] = {joiner->surface.corners[side], joiner->surface.corners[mesh_next_corner(side)]};
    if (joiner->first_cuts[side] == NONE) {
        joiner->first_cuts[side] = add(joiner->cuts, &(Cut){0, ends[0], joiner->cuts->len + 1});
        add(joiner->cuts, &(Cut){1, ends[1], NONE});
    }
    const double slack = WELD / mesh_distance(vertex_at(joiner, ends[0]), vertex_at(joiner, ends[1]));
    uint32_t before = joiner->first_cuts[side];
    for (uint32_t cut = before; cut != NONE && cut_at(joiner, cut)->share <= share + slack;
         cut = cut_at(joiner, cut)->next) {
        if (cut_at(joiner, cut)->share >= share - slack) {
            return cut;
        }
        before = cut;
    }
    const mesh_point point = mesh_between(vertex_at(joiner, ends[0]), vertex_at(joiner, ends[1]), share);
    const uint32_t made = add(joiner->cuts, &(Cut){share, add_vertex(joiner, point), cut_at(joiner, before)->next});
    cut_at(joiner, before)->next = made;
    return made;
}

// Fails if the two sides of triangles face each other only at a point.
static bool add_bridge(Joiner *joiner, uint32_t side, uint32_t other, uint32_t region) {
    const mesh_surface *surface = &joiner->surface;
    const mesh_point a[2] = {mesh_corner(surface, side), mesh_corner(surface, mesh_next_corner(side))};
    const double shadows[2] = {mesh_share(a[0], a[1], mesh_corner(surface, other)),
                               mesh_share(a[0], a[1], mesh_corner(surface, mesh_next_corner(other)))};
    const double shares[2] = {mesh_clamp(shadows[0]), mesh_clamp(shadows[1])};
    if (fabs(shares[1] - shares[0]) * mesh_distance(a[0], a[1]) <= 4 * WELD) {
        return false;
    }
    Bridge bridge = {.region = region};
    for (size_t end = 0; end < 2; end++) {
        bridge.cuts[0][end] = cut_side(joiner, side, shares[end]);
        bridge.cuts[1][end] =
            cut_side(joiner, other, mesh_clamp((shares[end] - shadows[0]) / (shadows[1] - shadows[0])));
    }
    add(joiner->bridges, &bridge);
    return true;
}

static iso_vec3 along(iso_vec3 from, iso_vec3 to, float share) {
    return (iso_vec3){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share,
                      from.z + (to.z - from.z) * share};
}

// Of b - a and c - a.
static float dot_from(iso_vec3 a, iso_vec3 b, iso_vec3 c) {
    return (b.x - a.x) * (c.x - a.x) + (b.y - a.y) * (c.y - a.y) + (b.z - a.z) * (c.z - a.z);
}

// Whether Godot leads from one free side to the other, and where. It takes them to run in opposite directions, so it
// may lead only one way if they do not. It also leads across a corner at which two sides in a line touch.
static bool connects(const Side *from, const Side *to, float margin, iso_vec3 *middle) {
    const iso_vec3 *own = from->ends;
    const float length = dot_from(own[0], own[1], own[1]);
    const float shadows[] = {dot_from(own[0], own[1], to->ends[0]) / length,
                             dot_from(own[0], own[1], to->ends[1]) / length};
    bool is_near = length > 0 && fmaxf(shadows[0], shadows[1]) >= 0 && fminf(shadows[0], shadows[1]) <= 1;
    iso_vec3 near[2] = {own[0], own[0]};
    for (size_t end = 0; is_near && end < 2; end++) {
        const float share = CLAMP(shadows[end], 0, 1);
        const float far_share = ((end == 0 ? 1.0F : 0.0F) - shadows[0]) / (shadows[1] - shadows[0]);
        const iso_vec3 far = share == shadows[end] ? to->ends[end] : along(to->ends[0], to->ends[1], far_share);
        near[end] = along(own[0], own[1], share);
        is_near = dot_from(near[end], far, far) <= margin * margin;
    }
    *middle = along(near[0], near[1], 0.5F);
    return is_near;
}

// The point of a triangle's side that is nearest to `point`, moved just far enough for no other triangle to claim it.
static iso_vec3 just_inside(const mesh_tree *tree, uint32_t side, iso_vec3 point) {
    const mesh_point a = mesh_corner(&tree->surface, side);
    const mesh_point b = mesh_corner(&tree->surface, mesh_next_corner(side));
    const mesh_point on = mesh_between(a, b, mesh_clamp(mesh_share(a, b, mesh_widen(point))));
    const mesh_point middle = mesh_widen(mesh_middle(&tree->surface, side, 3));
    double share = 4 * WELD / mesh_distance(on, middle);
    iso_vec3 inside;
    do {
        share = fmin(1, 2 * share);
        inside = mesh_narrow(mesh_between(on, middle, share));
    } while (iso_mesh_project(tree, &inside) != side / 3 && share < 1);
    return inside;
}

static void *region_pair(const Side *a, const Side *b) {
    return GSIZE_TO_POINTER((size_t)((uint64_t)MIN(a->region, b->region) << 32 | MAX(a->region, b->region)));
}

static void note_join(const Joiner *joiner, const Side *a, const Side *b) {
    iso_join_sets(joiner->pieces, a->polygon, b->polygon);
    g_hash_table_add(joiner->neighbours, region_pair(a, b));
}

static void connect_pair(Joiner *joiner, const Side *a, const Side *b) {
    const float margin = joiner->floor->mesh->map.edge_margin;
    Step there = {.from = a, .to = b};
    Step back = {.from = b, .to = a};
    const bool leads_there = connects(a, b, margin, &there.middle);
    const bool leads_back = connects(b, a, margin, &back.middle);
    if (leads_there && leads_back && add_bridge(joiner, a->in_triangle, b->in_triangle, a->region)) {
        note_join(joiner, a, b);
    } else {
        g_array_append_vals(joiner->steps, &there, leads_there);
        g_array_append_vals(joiner->steps, &back, leads_back);
    }
}

// A step becomes a short link, unless the two regions are joined anyway.
static void link_steps(const Joiner *joiner) {
    const mesh_tree tree = iso_mesh_tree(&joiner->floor->pool, &joiner->surface);
    for (guint i = 0; i < joiner->steps->len; i++) {
        const Step step = g_array_index(joiner->steps, Step, i);
        if (iso_set_of(joiner->pieces, step.from->polygon) != iso_set_of(joiner->pieces, step.to->polygon) ||
            !g_hash_table_contains(joiner->neighbours, region_pair(step.from, step.to))) {
            add(joiner->floor->triangles.links, &(MeshLink){just_inside(&tree, step.from->in_triangle, step.middle),
                                                            just_inside(&tree, step.to->in_triangle, step.middle),
                                                            region_at(joiner->floor, step.to->region).terms, false});
        }
    }
}

static float left_end(const Side *side) {
    return MIN(side->ends[0].x, side->ends[1].x);
}

static int compare_by_left_end(const void *first, const void *second) {
    const float a = left_end(*(Side *const *)first);
    const float b = left_end(*(Side *const *)second);
    return (a > b) - (a < b);
}

static void connect_free_sides(Joiner *joiner) {
    g_autoptr(GPtrArray) free_sides = g_ptr_array_new();
    for (uint32_t i = 0; i < joiner->side_count; i++) {
        Side *side = &joiner->sides[i];
        const Side *other = earlier_partner(joiner, side);
        if (side->in_triangle != NONE && side->partner == i && region_at(joiner->floor, side->region).joins_edges) {
            g_ptr_array_add(free_sides, side);
        } else if (other != NULL && side->in_triangle != NONE && other->in_triangle != NONE) {
            note_join(joiner, side, other);
        }
    }
    g_ptr_array_sort(free_sides, compare_by_left_end);
    Side **list = (Side **)free_sides->pdata;
    for (guint i = 0; i < free_sides->len; i++) {
        const float reach = MAX(list[i]->ends[0].x, list[i]->ends[1].x) + 2 * joiner->floor->mesh->map.edge_margin;
        for (guint k = i + 1; k < free_sides->len && left_end(list[k]) <= reach; k++) {
            if (list[k]->region != list[i]->region) {
                connect_pair(joiner, MIN(list[i], list[k]), MAX(list[i], list[k]));
            }
        }
    }
    link_steps(joiner);
}

// The same for two sides of triangles if Godot has merged them. NONE for a diagonal.
static uint32_t pair_of(const Joiner *joiner, uint32_t side) {
    const uint32_t origin = joiner->origins[side];
    return origin != NONE ? MIN(origin, joiner->sides[origin].partner) : NONE;
}

// Of equal sides, each pair but the first is cut at a share of its own.
static void keep_sides_apart(Joiner *joiner) {
    const uint32_t *firsts = iso_mesh_match_sides(&joiner->floor->pool, &joiner->surface);
    for (uint32_t side = 0; side < 3 * joiner->surface.triangle_count; side++) {
        const uint32_t first = firsts[side];
        // A bridge between equal sides has no triangles, so they must stay equal.
        const uint32_t loser = joiner->first_cuts[side] == NONE && pair_of(joiner, side) != NONE ? side : first;
        const uint32_t pair = pair_of(joiner, loser);
        if (pair_of(joiner, side) != pair_of(joiner, first) && pair != NONE && joiner->first_cuts[loser] == NONE &&
            side / 3 != first / 3) {
            const double share = 0.25 + 0.5 * fmod(pair * 0.6180339887, 1);
            const bool rises = joiner->surface.corners[loser] < joiner->surface.corners[mesh_next_corner(loser)];
            cut_side(joiner, loser, rises ? share : 1 - share);
        }
    }
}

static void add_triangle(Joiner *joiner, const uint32_t corners[3], uint32_t region) {
    g_array_append_vals(joiner->floor->triangles.corners, corners, 3);
    add(joiner->floor->triangles.polygon_starts, &joiner->floor->triangles.corners->len);
    add(joiner->floor->regions, &region);
}

// A triangle from each piece between two cuts to the tip. Where there is no gap, it would have no area.
static void add_fan(Joiner *joiner, uint32_t first, uint32_t last, uint32_t tip, uint32_t region) {
    const bool is_forward = cut_at(joiner, first)->share < cut_at(joiner, last)->share;
    const uint32_t end = is_forward ? last : first;
    for (uint32_t cut = is_forward ? first : last; cut != end; cut = cut_at(joiner, cut)->next) {
        const uint32_t corners[] = {cut_at(joiner, cut)->vertex, cut_at(joiner, cut_at(joiner, cut)->next)->vertex,
                                    tip};
        if (mesh_distance(vertex_at(joiner, corners[0]), vertex_at(joiner, tip)) > WELD &&
            mesh_distance(vertex_at(joiner, corners[1]), vertex_at(joiner, tip)) > WELD) {
            add_triangle(joiner, corners, region);
        }
    }
}

static void add_cut_triangle(Joiner *joiner, uint32_t first_side, uint32_t region) {
    const uint32_t *firsts = &joiner->first_cuts[first_side];
    bool is_cut = false;
    for (size_t i = 0; i < 3; i++) {
        is_cut |= firsts[i] != NONE && cut_at(joiner, firsts[i])->next != firsts[i] + 1;
    }
    if (!is_cut) {
        add_triangle(joiner, &joiner->surface.corners[first_side], region);
        return;
    }
    const uint32_t middle = add_vertex(joiner, mesh_widen(mesh_middle(&joiner->surface, first_side, 3)));
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t first = cut_side(joiner, first_side + i, 0);
        add_fan(joiner, first, first + 1, middle, region);
    }
}

static void lay_triangles(Joiner *joiner, const uint32_t *regions) {
    for (uint32_t triangle = 0; triangle < joiner->surface.triangle_count; triangle++) {
        add_cut_triangle(joiner, 3 * triangle, regions[triangle]);
    }
    for (guint i = 0; i < joiner->bridges->len; i++) {
        const Bridge bridge = g_array_index(joiner->bridges, Bridge, i);
        add_fan(joiner, bridge.cuts[0][0], bridge.cuts[0][1], cut_at(joiner, bridge.cuts[1][0])->vertex, bridge.region);
        add_fan(joiner, bridge.cuts[1][0], bridge.cuts[1][1], cut_at(joiner, bridge.cuts[0][1])->vertex, bridge.region);
    }
}

// An OBJ file has no regions, and only its equal sides are shared.
static void join(Floor *floor) {
    const iso_navmesh view = mesh_view(floor->mesh);
    const uint32_t side_count = floor->mesh->corners->len;
    g_autofree Side *sides = g_new0(Side, side_count);
    g_autofree uint32_t *pieces = g_new(uint32_t, view.polygon_count);
    g_autoptr(GArray) cuts = NEW_GARRAY(Cut);
    g_autoptr(GArray) bridges = NEW_GARRAY(Bridge);
    g_autoptr(GArray) steps = NEW_GARRAY(Step);
    g_autoptr(GHashTable) neighbours = g_hash_table_new(NULL, NULL);
    // Vertices in one place move as one.
    uint32_t *parents = iso_mesh_weld(&floor->pool, view.vertices, view.vertex_count, ISO_DEFAULT_WELD_DISTANCE);
    Joiner joiner = {floor, sides, side_count, parents, cuts, bridges, steps, pieces, .neighbours = neighbours};
    list_sides(&joiner);
    if (floor->mesh->regions->len > 0) {
        merge_sides(&joiner, true);
        merge_sides(&joiner, false);
        move_merged_ends(&joiner);
    }
    const uint32_t *regions = triangulate(&joiner);
    if (floor->mesh->regions->len > 1) {
        connect_free_sides(&joiner);
    }
    if (floor->mesh->regions->len > 0) {
        keep_sides_apart(&joiner);
    }
    lay_triangles(&joiner, regions);
}

// Moves a point onto the whole mesh or onto the floor, which has polygons, and returns the triangle there.
static uint32_t project(Floor *floor, mesh_tree *tree, iso_vec3 *point) {
    if (tree->boxes == NULL) {
        const iso_navmesh mesh = mesh_view(tree == &floor->whole ? floor->mesh : &floor->triangles);
        const mesh_surface surface = iso_mesh_surface(&floor->pool, &mesh, 0);
        *tree = iso_mesh_tree(&floor->pool, &surface);
    }
    return iso_mesh_project(tree, point);
}

// False for a door that stands on other layers: one that is farther from the floor than from the whole mesh, by more
// than the link radius.
static bool floor_has_door(Floor *floor, iso_vec3 position) {
    if (!floor->has_other_layers || floor->regions->len == 0) {
        return !floor->has_other_layers;
    }
    iso_vec3 nearest[] = {position, position};
    project(floor, &floor->own, &nearest[0]);
    project(floor, &floor->whole, &nearest[1]);
    return network_distance(nearest[0], position) <=
           network_distance(nearest[1], position) + floor->mesh->map.link_radius;
}

// Moves a point to the nearest polygon, whatever its layers, and returns the terms of its region.
static MeshTerms attach(Floor *floor, iso_vec3 *point) {
    const uint32_t triangle = project(floor, &floor->whole, point);
    uint32_t low = 0;
    for (uint32_t high = floor->mesh->regions->len; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint32_t polygon = region_at(floor, middle).first_polygon;
        *(mesh_view(floor->mesh).polygon_starts[polygon] - 2 * polygon <= triangle ? &low : &high) = middle;
    }
    return region_at(floor, low).terms;
}

// Fails if an end is too far from the mesh.
static bool add_link(Floor *floor, MeshLink link) {
    iso_vec3 ends[] = {link.start, link.end};
    const MeshTerms under[] = {attach(floor, &ends[0]), attach(floor, &ends[1])};
    const bool is_loose = fmax(network_distance(ends[0], link.start), network_distance(ends[1], link.end)) >=
                          floor->mesh->map.link_radius;
    const bool is_used = !is_loose && (link.terms.layers & floor->layers) && (under[0].layers & floor->layers) &&
                         (under[1].layers & floor->layers);
    for (size_t way = 0; is_used && way <= link.is_two_way; way++) {
        MeshLink one_way = {ends[way], ends[1 - way], link.terms, false};
        one_way.terms.enter_cost += under[1 - way].enter_cost;
        add(floor->triangles.links, &one_way);
        floor->has_costs |= link.terms.travel_cost != 1 || link.terms.enter_cost != 0;
    }
    return !is_loose;
}

static Floor *floor_new(const Level *level, uint32_t layers, Warnings *warnings) {
    const Mesh *mesh = &level->mesh;
    Floor *floor = g_new(Floor, 1);
    *floor = (Floor){mesh, layers, mesh_new(), NEW_GARRAY(uint32_t), .pool.allocator = pool_new()};
    g_array_append_vals(floor->triangles.vertices, mesh->vertices->data, mesh->vertices->len);
    if (mesh->corners->len == 0) {
        return floor;
    }
    for (uint32_t i = 0; i < mesh->regions->len; i++) {
        const MeshTerms terms = region_at(floor, i).terms;
        floor->has_other_layers |= !is_on_layers(floor, i);
        floor->has_costs |= is_on_layers(floor, i) && (terms.travel_cost != 1 || terms.enter_cost != 0);
    }
    join(floor);
    for (guint i = 0; i < mesh->links->len; i++) {
        if (!add_link(floor, g_array_index(mesh->links, MeshLink, i))) {
            warnings_add(
                warnings, level->path, NULL,
                "a navigation link is left out: an end is farther from the mesh than the link connection radius");
        }
    }
    return floor;
}

static void floor_free(Floor *floor) {
    mesh_clear(&floor->triangles);
    g_array_unref(floor->regions);
    pool_clear(&floor->pool.allocator);
    g_free(floor);
}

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
        const MeshTerms terms = region_at(floor, region).terms;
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
        Floor *floor = floor_new(level, layers, warnings);
        g_ptr_array_add(floors, floor);
        names[i] = level->name;
        meshes[i] = mesh_view(&floor->triangles);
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
