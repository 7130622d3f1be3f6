// Bridges the gaps between regions with triangles, so that nothing later needs to know of regions. A side that is
// bridged in part is cut at the ends of the bridge, and its triangle becomes a fan about its middle.
#include "nav/navmesh/parts.h"

#include "common/allocate.h"

#define NO_CUT UINT32_MAX

// A point of a side. Each bridged side has a list of them, in order, from its first corner to its second.
typedef struct side_cut {
    double share;
    uint32_t vertex, next;
} side_cut;

// The stretches of two sides that face each other, each as the cuts at its ends. The first ends face each other.
typedef struct seam {
    uint32_t cuts[2][2];
} seam;

typedef struct seam_maker {
    mesh_tree tree;
    double margin, weld_distance;
    uint32_t *regions;    // by side; ISO_NO_REGION for one that is shared
    uint32_t *first_cuts; // by side
    uint32_t side;        // for which partners are being sought
    mesh_list cuts, seams, vertices, corners;
} seam_maker;

static side_cut *cut_at(const seam_maker *maker, uint32_t cut) {
    return (side_cut *)maker->cuts.items + cut;
}

static mesh_point seam_vertex(const seam_maker *maker, uint32_t vertex) {
    return mesh_widen(((const iso_vec3 *)maker->vertices.items)[vertex]);
}

static uint32_t add_seam_vertex(seam_maker *maker, mesh_point point) {
    const iso_vec3 vertex = mesh_narrow(point);
    iso_mesh_append(&maker->vertices, &vertex);
    return maker->vertices.count - 1;
}

static bool seams_failed(const seam_maker *maker) {
    return maker->cuts.failed || maker->seams.failed || maker->vertices.failed || maker->corners.failed;
}

// Finds or makes the cut at this share of a side. Its number means nothing after a failure.
static uint32_t cut_side(seam_maker *maker, uint32_t side, double share) {
    const mesh_surface *surface = &maker->tree.surface;
    const uint32_t end = mesh_next_corner(side);
    if (maker->first_cuts[side] == NO_CUT) {
        maker->first_cuts[side] = maker->cuts.count;
        iso_mesh_append(&maker->cuts, &(side_cut){0, surface->corners[side], maker->cuts.count + 1});
        iso_mesh_append(&maker->cuts, &(side_cut){1, surface->corners[end], NO_CUT});
    }
    if (seams_failed(maker)) {
        return 0;
    }
    const double slack = maker->weld_distance / mesh_distance(mesh_corner(surface, side), mesh_corner(surface, end));
    uint32_t before = maker->first_cuts[side];
    for (uint32_t cut = before; cut != NO_CUT && cut_at(maker, cut)->share <= share + slack;
         cut = cut_at(maker, cut)->next) {
        if (cut_at(maker, cut)->share >= share - slack) {
            return cut;
        }
        before = cut;
    }
    const uint32_t vertex =
        add_seam_vertex(maker, mesh_between(mesh_corner(surface, side), mesh_corner(surface, end), share));
    const side_cut made = {share, vertex, cut_at(maker, before)->next};
    cut_at(maker, before)->next = maker->cuts.count;
    iso_mesh_append(&maker->cuts, &made);
    return maker->cuts.count - 1;
}

static void try_seam(seam_maker *maker, uint32_t side, uint32_t other) {
    const mesh_surface *surface = &maker->tree.surface;
    const mesh_point a[2] = {mesh_corner(surface, side), mesh_corner(surface, mesh_next_corner(side))};
    const mesh_point b[2] = {mesh_corner(surface, other), mesh_corner(surface, mesh_next_corner(other))};
    const double shadows[2] = {mesh_share(a[0], a[1], b[0]), mesh_share(a[0], a[1], b[1])};
    const double shares[2] = {mesh_clamp(shadows[0]), mesh_clamp(shadows[1])};
    if (fabs(shares[1] - shares[0]) * mesh_distance(a[0], a[1]) <= 2 * maker->weld_distance) {
        return;
    }
    double other_shares[2];
    for (size_t end = 0; end < 2; end++) {
        other_shares[end] = mesh_clamp((shares[end] - shadows[0]) / (shadows[1] - shadows[0]));
        if (mesh_distance(mesh_between(a[0], a[1], shares[end]), mesh_between(b[0], b[1], other_shares[end])) >
            maker->margin) {
            return;
        }
    }
    seam found;
    for (size_t end = 0; end < 2; end++) {
        found.cuts[0][end] = cut_side(maker, side, shares[end]);
        found.cuts[1][end] = cut_side(maker, other, other_shares[end]);
    }
    iso_mesh_append(&maker->seams, &found);
}

static void try_seams_with(void *user, uint32_t triangle) {
    seam_maker *maker = user;
    for (uint32_t other = 3 * triangle; other < 3 * triangle + 3; other++) {
        if (maker->regions[other] != ISO_NO_REGION && maker->regions[other] > maker->regions[maker->side]) {
            try_seam(maker, maker->side, other);
        }
    }
}

static void add_seam_triangle(seam_maker *maker, uint32_t a, uint32_t b, uint32_t c) {
    iso_mesh_append(&maker->corners, &a);
    iso_mesh_append(&maker->corners, &b);
    iso_mesh_append(&maker->corners, &c);
}

// A triangle from each piece between two cuts to the tip. Where there is no gap, it would have no area.
static void add_fan(seam_maker *maker, uint32_t first, uint32_t last, uint32_t tip) {
    const bool is_forward = cut_at(maker, first)->share < cut_at(maker, last)->share;
    const uint32_t end = is_forward ? last : first;
    for (uint32_t cut = is_forward ? first : last; cut != end; cut = cut_at(maker, cut)->next) {
        const uint32_t a = cut_at(maker, cut)->vertex;
        const uint32_t b = cut_at(maker, cut_at(maker, cut)->next)->vertex;
        if (mesh_distance(seam_vertex(maker, a), seam_vertex(maker, tip)) > maker->weld_distance &&
            mesh_distance(seam_vertex(maker, b), seam_vertex(maker, tip)) > maker->weld_distance) {
            add_seam_triangle(maker, a, b, tip);
        }
    }
}

static bool is_cut_inside(const seam_maker *maker, uint32_t side) {
    const uint32_t first = maker->first_cuts[side];
    return first != NO_CUT && cut_at(maker, first)->next != first + 1;
}

static void add_cut_triangle(seam_maker *maker, uint32_t first_side) {
    const mesh_surface *surface = &maker->tree.surface;
    const uint32_t *corners = &surface->corners[first_side];
    if (!is_cut_inside(maker, first_side) && !is_cut_inside(maker, first_side + 1) &&
        !is_cut_inside(maker, first_side + 2)) {
        add_seam_triangle(maker, corners[0], corners[1], corners[2]);
        return;
    }
    const uint32_t middle = add_seam_vertex(maker, mesh_widen(mesh_middle(surface, first_side, 3)));
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t from = corners[i];
        const uint32_t first = maker->first_cuts[first_side + i];
        for (uint32_t cut = first != NO_CUT ? cut_at(maker, first)->next : NO_CUT; cut != NO_CUT && cut != first + 1;
             cut = cut_at(maker, cut)->next) {
            add_seam_triangle(maker, from, cut_at(maker, cut)->vertex, middle);
            from = cut_at(maker, cut)->vertex;
        }
        add_seam_triangle(maker, from, corners[(i + 1) % 3], middle);
    }
}

static void label_free_sides(seam_maker *maker, const iso_navmesh *mesh, const uint32_t *regions,
                             const uint32_t *firsts) {
    for (uint32_t polygon = 0, side = 0; polygon < mesh->polygon_count; polygon++) {
        const uint32_t end = side + 3 * (mesh->polygon_starts[polygon + 1] - mesh->polygon_starts[polygon] - 2);
        for (; side < end; side++) {
            maker->first_cuts[side] = NO_CUT;
            maker->regions[side] = maker->regions[firsts[side]] =
                firsts[side] == side ? regions[polygon] : ISO_NO_REGION;
        }
    }
}

static void make_seams(seam_maker *maker, const iso_navmesh *mesh) {
    const mesh_surface *surface = &maker->tree.surface;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        iso_mesh_append(&maker->vertices, &mesh->vertices[vertex]);
    }
    for (maker->side = 0; maker->side < 3 * surface->triangle_count; maker->side++) {
        if (maker->regions[maker->side] != ISO_NO_REGION) {
            iso_mesh_visit_near(&maker->tree, mesh_corner(surface, maker->side),
                                mesh_corner(surface, mesh_next_corner(maker->side)), maker->margin, try_seams_with,
                                maker);
        }
    }
    for (uint32_t triangle = 0; triangle < surface->triangle_count && !seams_failed(maker); triangle++) {
        add_cut_triangle(maker, 3 * triangle);
    }
    for (uint32_t i = 0; i < maker->seams.count && !seams_failed(maker); i++) {
        const seam bridge = ((const seam *)maker->seams.items)[i];
        add_fan(maker, bridge.cuts[0][0], bridge.cuts[0][1], cut_at(maker, bridge.cuts[1][0])->vertex);
        add_fan(maker, bridge.cuts[1][0], bridge.cuts[1][1], cut_at(maker, bridge.cuts[0][1])->vertex);
    }
}

iso_status iso_navmesh_join_regions(const iso_context *context, const iso_navmesh *mesh, const uint32_t *regions,
                                    float margin, float weld_distance, iso_navmesh *joined) {
    *joined = (iso_navmesh){0};
    const iso_status status =
        isfinite(margin) && margin >= 0 ? iso_mesh_check(mesh, weld_distance) : ISO_INVALID_ARGUMENT;
    if (status != ISO_OK) {
        return status;
    }
    const iso_allocator *allocator = &context->allocator;
    seam_maker maker = {.margin = margin,
                        .weld_distance = weld_distance,
                        .cuts = MESH_LIST_OF(side_cut, allocator),
                        .seams = MESH_LIST_OF(seam, allocator),
                        .vertices = MESH_LIST_OF(iso_vec3, allocator),
                        .corners = MESH_LIST_OF(uint32_t, allocator)};
    const mesh_surface surface = iso_mesh_surface(allocator, mesh, weld_distance);
    uint32_t *firsts = NULL;
    uint32_t *starts = NULL;
    if (surface.corners != NULL && (firsts = iso_mesh_match_sides(allocator, &surface)) != NULL &&
        (maker.regions = iso_allocate(allocator, surface.triangle_count, 3 * sizeof(uint32_t))) != NULL &&
        (maker.first_cuts = iso_allocate(allocator, surface.triangle_count, 3 * sizeof(uint32_t))) != NULL &&
        (maker.tree = iso_mesh_tree(allocator, &surface, false)).boxes != NULL) {
        label_free_sides(&maker, mesh, regions, firsts);
        make_seams(&maker, mesh);
        starts = seams_failed(&maker) ? NULL : iso_allocate(allocator, maker.corners.count / 3 + 1, sizeof *starts);
    }
    void *const scratch[] = {surface.corners,  firsts,           maker.regions,    maker.first_cuts,
                             maker.tree.boxes, maker.cuts.items, maker.seams.items};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++) {
        iso_release(allocator, scratch[i]);
    }
    *joined =
        (iso_navmesh){maker.vertices.count, maker.corners.count / 3, maker.vertices.items, starts, maker.corners.items};
    if (starts == NULL) {
        iso_navmesh_destroy(context, joined);
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i <= joined->polygon_count; i++) {
        starts[i] = 3 * i;
    }
    return ISO_OK;
}

void iso_navmesh_destroy(const iso_context *context, iso_navmesh *joined) {
    iso_release(&context->allocator, (void *)joined->vertices);
    iso_release(&context->allocator, (void *)joined->polygon_starts);
    iso_release(&context->allocator, (void *)joined->corners);
    *joined = (iso_navmesh){0};
}
