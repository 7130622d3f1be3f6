// Godot merges two sides whose ends fall into the same cells of its map, and then connects free sides of different
// regions within the edge connection margin. The library knows only sides with equal ends. So merged ends are moved
// together, gaps get triangles as bridges, and equal sides that Godot keeps apart are cut in different places. A
// triangle with a cut side becomes a fan about its middle.
#include "datasets/networks/floor.h"

#include "common/allocate.h"
#include "datasets/common/number.h"
#include "datasets/networks/network.h"
#include "nav/navmesh/parts.h"

#define NONE UINT32_MAX
#define WELD ((double)ISO_DEFAULT_WELD_DISTANCE)

// Of a polygon. It has the number of the corner at which it starts.
typedef struct Side {
    iso_vec3 ends[2];
    uint32_t vertices[2];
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
    const Mesh *mesh;
    uint32_t layers;
    Floor *floor;
    Array sides, cuts, bridges;
    mesh_surface surface;
    uint32_t *first_cuts, *origins; // by side of a triangle; the latter has the polygon's side, or NONE for a diagonal
    GError *error;                  // it sticks, so that a run of additions needs one check
} Joiner;

bool floor_check(iso_status status, GError **error) {
    return status == ISO_OK || (status == ISO_TOO_LARGE ? FAIL(error, "the meshes need more than the limit of %s nodes",
                                                               format_count(ISO_MAX_NODES).text)
                                                        : FAIL(error, "%s", iso_status_text(status)));
}

void floor_clear(Floor *floor) {
    Array *arrays[] = {&floor->vertices, &floor->corners, &floor->starts, &floor->regions, &floor->links};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) {
        array_clear(arrays[i]);
    }
}

iso_navmesh floor_view(const Floor *floor) {
    return (iso_navmesh){(uint32_t)floor->vertices.count, (uint32_t)MAX(floor->starts.count, 1) - 1,
                         floor->vertices.items, floor->starts.items, floor->corners.items};
}

// Returns the item's index.
static uint32_t add(Joiner *joiner, Array *array, const void *item) {
    if (joiner->error == NULL) {
        array_append(array, item, 1, &joiner->error);
    }
    return (uint32_t)array->count - 1;
}

static bool note_memory(Joiner *joiner, const void *memory) {
    return joiner->error == NULL && floor_check(memory != NULL ? ISO_OK : ISO_OUT_OF_MEMORY, &joiner->error);
}

static Side *side_at(const Joiner *joiner, size_t side) {
    return &ARRAY_AT(&joiner->sides, Side, side);
}

static Cut *cut_at(const Joiner *joiner, uint32_t cut) {
    return &ARRAY_AT(&joiner->cuts, Cut, cut);
}

static MeshRegion region_at(const Mesh *mesh, uint32_t region) {
    return mesh->regions.count > 0 ? ARRAY_AT(&mesh->regions, MeshRegion, region)
                                   : (MeshRegion){.terms = {UINT32_MAX, 1, 0}};
}

static bool is_on_layers(const Joiner *joiner, uint32_t region) {
    return (region_at(joiner->mesh, region).terms.layers & joiner->layers) != 0;
}

static void list_sides(Joiner *joiner) {
    const iso_navmesh view = mesh_view(joiner->mesh);
    for (uint32_t polygon = 0, region = 0; polygon < view.polygon_count; polygon++) {
        while (region + 1 < joiner->mesh->regions.count &&
               region_at(joiner->mesh, region + 1).first_polygon <= polygon) {
            region++;
        }
        const uint32_t *starts = &view.polygon_starts[polygon];
        for (uint32_t corner = starts[0]; corner < starts[1]; corner++) {
            const uint32_t a = view.corners[corner];
            const uint32_t b = view.corners[corner + 1 < starts[1] ? corner + 1 : starts[0]];
            add(joiner, &joiner->sides,
                &(Side){{view.vertices[a], view.vertices[b]}, {a, b}, polygon, region, corner, NONE});
        }
    }
}

typedef struct SideKey {
    uint64_t cells[2];
    uint32_t side;
} SideKey;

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

static int compare_keys(const void *first, const void *second) {
    const SideKey *a = first;
    const SideKey *b = second;
    const int order = memcmp(a->cells, b->cells, sizeof a->cells);
    return order != 0 ? order : (a->side > b->side) - (a->side < b->side);
}

// Of sides in the same cells, the first two of each region merge, and then the first two that were alone in theirs.
static void merge_run(const Joiner *joiner, const SideKey *run, size_t count) {
    uint32_t first_alone = NONE;
    for (size_t first = 0, end = 0; first < count; first = end) {
        Side *side = side_at(joiner, run[first].side);
        for (; end < count && side_at(joiner, run[end].side)->region == side->region; end++) {
            side_at(joiner, run[end].side)->partner = NONE;
        }
        const bool is_alone = end - first == 1;
        first_alone = is_alone && first_alone == NONE ? run[first].side : first_alone;
        const uint32_t other = is_alone ? first_alone : run[first + 1].side;
        if (side_at(joiner, other)->partner == NONE || side_at(joiner, other)->partner == other) {
            side->partner = other;
            side_at(joiner, other)->partner = run[first].side;
        }
    }
}

static void merge_sides(Joiner *joiner) {
    const size_t count = joiner->sides.count;
    g_autofree SideKey *keys = try_allocate(count, sizeof *keys, &joiner->error);
    if (keys == NULL) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t a = cell_of(&joiner->mesh->map, side_at(joiner, i)->ends[0]);
        const uint64_t b = cell_of(&joiner->mesh->map, side_at(joiner, i)->ends[1]);
        keys[i] = (SideKey){{MIN(a, b), MAX(a, b)}, i};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && memcmp(keys[end].cells, keys[first].cells, sizeof keys->cells) == 0) {
            end++;
        }
        merge_run(joiner, keys + first, end - first);
    }
}

static uint32_t find_root(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    const uint32_t roots[] = {find_root(parents, a), find_root(parents, b)};
    parents[MAX(roots[0], roots[1])] = MIN(roots[0], roots[1]);
}

// Vertices in one place move as one, so the parents start as the library's weld.
static void move_merged_ends(const Joiner *joiner, uint32_t *parents) {
    for (uint32_t i = 0; i < joiner->sides.count; i++) {
        const Side *side = side_at(joiner, i);
        const Side *other = side->partner < i ? side_at(joiner, side->partner) : NULL;
        if (other != NULL && other->polygon != side->polygon && is_on_layers(joiner, side->region) &&
            is_on_layers(joiner, other->region)) {
            const MeshMap *map = &joiner->mesh->map;
            const bool is_opposite = cell_of(map, side->ends[0]) == cell_of(map, other->ends[1]);
            unite(parents, side->vertices[0], other->vertices[is_opposite]);
            unite(parents, side->vertices[1], other->vertices[!is_opposite]);
        }
    }
}

// Finds the sides of one polygon among those of its triangles.
static void trace_sides(const Joiner *joiner, uint32_t *parents, uint32_t first, uint32_t count, uint32_t triangle) {
    for (uint32_t side = 3 * triangle; side < 3 * (triangle + count - 2); side++) {
        const uint32_t from = joiner->surface.corners[side];
        const uint32_t to = joiner->surface.corners[mesh_next_corner(side)];
        joiner->first_cuts[side] = joiner->origins[side] = NONE;
        for (uint32_t i = first; i < first + count && joiner->origins[side] == NONE; i++) {
            Side *own = side_at(joiner, i);
            if (own->in_triangle == NONE && find_root(parents, own->vertices[0]) == from &&
                find_root(parents, own->vertices[1]) == to) {
                own->in_triangle = side;
                joiner->origins[side] = i;
            }
        }
    }
}

// `regions` gets an entry for each triangle.
static void triangulate(Joiner *joiner, uint32_t *parents, Array *regions) {
    const iso_navmesh whole = mesh_view(joiner->mesh);
    g_auto(Array) starts = ARRAY_OF(uint32_t);
    g_auto(Array) corners = ARRAY_OF(uint32_t);
    g_auto(Array) polygons = ARRAY_OF(uint32_t);
    for (uint32_t i = 0; i < joiner->sides.count; i++) {
        const Side *side = side_at(joiner, i);
        if (is_on_layers(joiner, side->region)) {
            const uint32_t corner = add(joiner, &corners, &(uint32_t){find_root(parents, side->vertices[0])});
            if (i == whole.polygon_starts[side->polygon]) {
                add(joiner, &starts, &corner);
                add(joiner, &polygons, &side->polygon);
            } else if (i > whole.polygon_starts[side->polygon] + 1) {
                add(joiner, regions, &side->region);
            }
        }
    }
    add(joiner, &starts, &(uint32_t){(uint32_t)corners.count});
    if (joiner->error != NULL) {
        return;
    }
    const iso_allocator allocator = iso_default_context().allocator;
    const iso_navmesh kept = {whole.vertex_count, (uint32_t)polygons.count, whole.vertices, starts.items,
                              corners.items};
    joiner->surface = iso_mesh_surface(&allocator, &kept, ISO_DEFAULT_WELD_DISTANCE);
    if (!note_memory(joiner, joiner->surface.corners) ||
        (joiner->first_cuts = try_allocate(regions->count, 6 * sizeof(uint32_t), &joiner->error)) == NULL) {
        return;
    }
    joiner->origins = joiner->first_cuts + 3 * regions->count;
    for (uint32_t i = 0; i < kept.polygon_count; i++) {
        const uint32_t *own = &whole.polygon_starts[ARRAY_AT(&polygons, uint32_t, i)];
        trace_sides(joiner, parents, own[0], own[1] - own[0], kept.polygon_starts[i] - 2 * i);
    }
}

static mesh_point vertex_at(const Joiner *joiner, uint32_t vertex) {
    return mesh_widen(ARRAY_AT(&joiner->floor->vertices, iso_vec3, vertex));
}

static uint32_t add_vertex(Joiner *joiner, mesh_point point) {
    const iso_vec3 vertex = mesh_narrow(point);
    return add(joiner, &joiner->floor->vertices, &vertex);
}

// Finds or makes the cut at this share of a triangle's side. Its number means nothing after an error.
static uint32_t cut_side(Joiner *joiner, uint32_t side, double share) {
    const uint32_t ends[] = {joiner->surface.corners[side], joiner->surface.corners[mesh_next_corner(side)]};
    if (joiner->first_cuts[side] == NONE) {
        joiner->first_cuts[side] = add(joiner, &joiner->cuts, &(Cut){0, ends[0], (uint32_t)joiner->cuts.count + 1});
        add(joiner, &joiner->cuts, &(Cut){1, ends[1], NONE});
    }
    if (joiner->error != NULL) {
        return 0;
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
    const uint32_t made =
        add(joiner, &joiner->cuts, &(Cut){share, add_vertex(joiner, point), cut_at(joiner, before)->next});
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
    add(joiner, &joiner->bridges, &bridge);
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

// Of a mesh that has polygons. Its boxes are NULL after an error.
static mesh_tree plant_tree(iso_navmesh mesh, GError **error) {
    const iso_allocator allocator = iso_default_context().allocator;
    mesh_tree tree = {.surface = iso_mesh_surface(&allocator, &mesh, 0)};
    if (tree.surface.corners != NULL) {
        const mesh_surface surface = tree.surface;
        tree = iso_mesh_tree(&allocator, &surface);
        tree.surface = surface;
    }
    floor_check(tree.boxes != NULL ? ISO_OK : ISO_OUT_OF_MEMORY, error);
    return tree;
}

static void clear_tree(mesh_tree *tree) {
    const iso_allocator allocator = iso_default_context().allocator;
    iso_release(&allocator, tree->surface.corners);
    iso_release(&allocator, tree->boxes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mesh_tree, clear_tree)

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

typedef struct Step {
    uint32_t from, to; // sides
    iso_vec3 middle;
} Step;

static void *region_pair(const Side *a, const Side *b) {
    return GSIZE_TO_POINTER((size_t)((uint64_t)MIN(a->region, b->region) << 32 | MAX(a->region, b->region)));
}

// `pieces` unites the polygons that triangles join, and `neighbours` has the pairs of regions that they do.
static void note_join(const Side *a, const Side *b, uint32_t *pieces, GHashTable *neighbours) {
    unite(pieces, a->polygon, b->polygon);
    if (a->region != b->region) {
        g_hash_table_add(neighbours, region_pair(a, b));
    }
}

static int compare_by_left_end(const void *a, const void *b, void *joiner) {
    const iso_vec3 *p = side_at(joiner, *(const uint32_t *)a)->ends;
    const iso_vec3 *q = side_at(joiner, *(const uint32_t *)b)->ends;
    return (MIN(p[0].x, p[1].x) > MIN(q[0].x, q[1].x)) - (MIN(p[0].x, p[1].x) < MIN(q[0].x, q[1].x));
}

// Returns whether the sides got a bridge.
static bool connect_pair(Joiner *joiner, uint32_t a, uint32_t b, Array *steps) {
    Step ways[] = {{.from = a, .to = b}, {.from = b, .to = a}};
    bool leads[2];
    for (size_t i = 0; i < 2; i++) {
        leads[i] = connects(side_at(joiner, ways[i].from), side_at(joiner, ways[i].to), joiner->mesh->map.edge_margin,
                            &ways[i].middle);
    }
    const Side *side = side_at(joiner, a);
    if (leads[0] && leads[1] && add_bridge(joiner, side->in_triangle, side_at(joiner, b)->in_triangle, side->region)) {
        return true;
    }
    for (size_t i = 0; i < 2; i++) {
        if (leads[i]) {
            add(joiner, steps, &ways[i]);
        }
    }
    return false;
}

// A connection without a bridge becomes a short link, unless the two regions are joined anyway.
static void add_steps(Joiner *joiner, const Array *steps, uint32_t *pieces, GHashTable *neighbours) {
    const iso_allocator allocator = iso_default_context().allocator;
    const mesh_tree tree = iso_mesh_tree(&allocator, &joiner->surface);
    note_memory(joiner, tree.boxes);
    for (size_t i = 0; i < steps->count && joiner->error == NULL; i++) {
        const Step step = ARRAY_AT(steps, Step, i);
        const Side *from = side_at(joiner, step.from);
        const Side *to = side_at(joiner, step.to);
        if (find_root(pieces, from->polygon) != find_root(pieces, to->polygon) ||
            !g_hash_table_contains(neighbours, region_pair(from, to))) {
            add(joiner, &joiner->floor->links,
                &(MeshLink){just_inside(&tree, from->in_triangle, step.middle),
                            just_inside(&tree, to->in_triangle, step.middle), region_at(joiner->mesh, to->region).terms,
                            false});
        }
    }
    iso_release(&allocator, tree.boxes);
}

static void connect_free_sides(Joiner *joiner) {
    g_autoptr(GHashTable) neighbours = g_hash_table_new(NULL, NULL);
    g_auto(Array) pieces = ARRAY_OF(uint32_t);
    g_auto(Array) free_sides = ARRAY_OF(uint32_t);
    g_auto(Array) steps = ARRAY_OF(Step);
    for (uint32_t polygon = 0; polygon < mesh_view(joiner->mesh).polygon_count; polygon++) {
        add(joiner, &pieces, &polygon);
    }
    for (uint32_t i = 0; joiner->error == NULL && i < joiner->sides.count; i++) {
        const Side *side = side_at(joiner, i);
        if (side->in_triangle != NONE && side->partner == i && region_at(joiner->mesh, side->region).joins_edges) {
            add(joiner, &free_sides, &i);
        } else if (side->in_triangle != NONE && side->partner < i &&
                   side_at(joiner, side->partner)->in_triangle != NONE) {
            note_join(side, side_at(joiner, side->partner), pieces.items, neighbours);
        }
    }
    uint32_t *list = free_sides.items;
    if (list == NULL || joiner->error != NULL) {
        return;
    }
    qsort_r(list, free_sides.count, sizeof *list, compare_by_left_end, joiner);
    for (size_t i = 0; i < free_sides.count; i++) {
        const Side *side = side_at(joiner, list[i]);
        const float reach = MAX(side->ends[0].x, side->ends[1].x) + 2 * joiner->mesh->map.edge_margin;
        for (size_t k = i + 1; k < free_sides.count && joiner->error == NULL; k++) {
            const Side *other = side_at(joiner, list[k]);
            if (MIN(other->ends[0].x, other->ends[1].x) > reach) {
                break;
            }
            if (other->region != side->region &&
                connect_pair(joiner, MIN(list[i], list[k]), MAX(list[i], list[k]), &steps)) {
                note_join(side, other, pieces.items, neighbours);
            }
        }
    }
    add_steps(joiner, &steps, pieces.items, neighbours);
}

// The same for two sides of triangles if Godot has merged them. NONE for a diagonal.
static uint32_t pair_of(const Joiner *joiner, uint32_t side) {
    const uint32_t origin = joiner->origins[side];
    return origin != NONE ? MIN(origin, side_at(joiner, origin)->partner) : NONE;
}

// Of equal sides, each pair but the first is cut at a share of its own.
static void keep_sides_apart(Joiner *joiner) {
    const iso_allocator allocator = iso_default_context().allocator;
    uint32_t *firsts = iso_mesh_match_sides(&allocator, &joiner->surface);
    note_memory(joiner, firsts);
    for (uint32_t side = 0; firsts != NULL && side < 3 * joiner->surface.triangle_count; side++) {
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
    iso_release(&allocator, firsts);
}

static void add_triangle(Joiner *joiner, const uint32_t corners[3], uint32_t region) {
    for (size_t i = 0; i < 3; i++) {
        add(joiner, &joiner->floor->corners, &corners[i]);
    }
    add(joiner, &joiner->floor->starts, &(uint32_t){(uint32_t)joiner->floor->corners.count});
    add(joiner, &joiner->floor->regions, &region);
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
        if (joiner->error == NULL) {
            add_fan(joiner, first, first + 1, middle, region);
        }
    }
}

static void lay_triangles(Joiner *joiner, const Array *regions) {
    add(joiner, &joiner->floor->starts, &(uint32_t){0});
    for (uint32_t triangle = 0; triangle < regions->count && joiner->error == NULL; triangle++) {
        add_cut_triangle(joiner, 3 * triangle, ARRAY_AT(regions, uint32_t, triangle));
    }
    for (size_t i = 0; i < joiner->bridges.count && joiner->error == NULL; i++) {
        const Bridge bridge = ARRAY_AT(&joiner->bridges, Bridge, i);
        add_fan(joiner, bridge.cuts[0][0], bridge.cuts[0][1], cut_at(joiner, bridge.cuts[1][0])->vertex, bridge.region);
        add_fan(joiner, bridge.cuts[1][0], bridge.cuts[1][1], cut_at(joiner, bridge.cuts[0][1])->vertex, bridge.region);
    }
}

bool floor_has_door(const Floor *floor, const Mesh *mesh, iso_vec3 position, bool *is_on, GError **error) {
    const iso_navmesh meshes[] = {floor_view(floor), mesh_view(mesh)};
    double distances[] = {INFINITY, 0};
    for (size_t i = 0; i < 2 && meshes[0].polygon_count > 0; i++) {
        g_auto(mesh_tree) tree = plant_tree(meshes[i], error);
        if (tree.boxes == NULL) {
            return false;
        }
        iso_vec3 nearest = position;
        iso_mesh_project(&tree, &nearest);
        distances[i] = network_distance(nearest, position);
    }
    *is_on = distances[0] <= distances[1] + mesh->map.link_radius;
    return true;
}

static uint32_t region_of_triangle(const Mesh *mesh, uint32_t triangle) {
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)mesh->regions.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint32_t polygon = region_at(mesh, middle).first_polygon;
        *(ARRAY_AT(&mesh->polygon_starts, uint32_t, polygon) - 2 * polygon <= triangle ? &low : &high) = middle;
    }
    return low;
}

// Each end goes to the nearest polygon within the radius, whatever its layers.
static void attach_links(Joiner *joiner) {
    const Mesh *mesh = joiner->mesh;
    g_auto(mesh_tree) tree = plant_tree(mesh_view(mesh), &joiner->error);
    for (size_t i = 0; tree.boxes != NULL && i < mesh->links.count; i++) {
        const MeshLink link = ARRAY_AT(&mesh->links, MeshLink, i);
        iso_vec3 ends[] = {link.start, link.end};
        const uint32_t regions[] = {region_of_triangle(mesh, iso_mesh_project(&tree, &ends[0])),
                                    region_of_triangle(mesh, iso_mesh_project(&tree, &ends[1]))};
        const bool is_loose =
            fmax(network_distance(ends[0], link.start), network_distance(ends[1], link.end)) >= mesh->map.link_radius;
        joiner->floor->loose_link_count += is_loose;
        const bool is_used = !is_loose && (link.terms.layers & joiner->layers) != 0 &&
                             is_on_layers(joiner, regions[0]) && is_on_layers(joiner, regions[1]);
        for (size_t way = 0; is_used && way <= link.is_two_way; way++) {
            MeshLink one_way = {ends[way], ends[1 - way], link.terms, false};
            one_way.terms.enter_cost += region_at(mesh, regions[1 - way]).terms.enter_cost;
            add(joiner, &joiner->floor->links, &one_way);
        }
    }
}

// An OBJ file has no regions, and only its equal sides are shared.
static void join(Joiner *joiner, uint32_t *parents) {
    const Mesh *mesh = joiner->mesh;
    g_auto(Array) regions = ARRAY_OF(uint32_t);
    list_sides(joiner);
    if (joiner->error == NULL && mesh->regions.count > 0) {
        merge_sides(joiner);
        move_merged_ends(joiner, parents);
    }
    triangulate(joiner, parents, &regions);
    if (joiner->error == NULL && mesh->regions.count > 1) {
        connect_free_sides(joiner);
    }
    if (joiner->error == NULL && mesh->regions.count > 0) {
        keep_sides_apart(joiner);
    }
    lay_triangles(joiner, &regions);
    if (joiner->error == NULL && mesh->links.count > 0) {
        attach_links(joiner);
    }
}

bool floor_build(const Mesh *mesh, uint32_t layers, Floor *floor, GError **error) {
    *floor =
        (Floor){ARRAY_OF(iso_vec3), ARRAY_OF(uint32_t), ARRAY_OF(uint32_t), ARRAY_OF(uint32_t), ARRAY_OF(MeshLink), 0};
    const iso_navmesh view = mesh_view(mesh);
    if (view.polygon_count == 0) {
        return true;
    }
    if (!floor_check(iso_mesh_check(&view, ISO_DEFAULT_WELD_DISTANCE), error) ||
        !array_append(&floor->vertices, view.vertices, view.vertex_count, error)) {
        return false;
    }
    const iso_allocator allocator = iso_default_context().allocator;
    Joiner joiner = {mesh, layers, floor, ARRAY_OF(Side), ARRAY_OF(Cut), ARRAY_OF(Bridge), .error = NULL};
    uint32_t *parents = iso_mesh_weld(&allocator, view.vertices, view.vertex_count, ISO_DEFAULT_WELD_DISTANCE);
    if (note_memory(&joiner, parents)) {
        join(&joiner, parents);
    }
    const bool ok = joiner.error == NULL || FAIL(error, "%s", joiner.error->message);
    iso_release(&allocator, parents);
    iso_release(&allocator, joiner.surface.corners);
    g_free(joiner.first_cuts);
    array_clear(&joiner.sides);
    array_clear(&joiner.cuts);
    array_clear(&joiner.bridges);
    g_clear_error(&joiner.error);
    return ok;
}
