// The nearest point of a mesh. Bakers write triangles region by region, so a tree of boxes over runs of them prunes
// well without any sorting.
#include "nav/navmesh/parts.h"

#include "common/allocate.h"

enum {
    TRIANGLES_PER_LEAF = 8
};

typedef struct mesh_search {
    const mesh_tree *tree;
    mesh_point target, best;
    double best_distance; // squared
    uint32_t best_triangle;
} mesh_search;

static mesh_point least_point(mesh_point a, mesh_point b) {
    return (mesh_point){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static mesh_point greatest_point(mesh_point a, mesh_point b) {
    return (mesh_point){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

static void enclose_mesh_box(mesh_box *outer, mesh_box inner) {
    *outer = (mesh_box){least_point(outer->low, inner.low), greatest_point(outer->high, inner.high)};
}

mesh_tree iso_mesh_tree(const iso_allocator *allocator, const mesh_surface *surface) {
    mesh_tree tree = {.surface = *surface, .first_leaf = 1};
    while (tree.first_leaf * TRIANGLES_PER_LEAF < surface->triangle_count) {
        tree.first_leaf *= 2;
    }
    tree.boxes = iso_allocate(allocator, 2 * (size_t)tree.first_leaf, sizeof *tree.boxes);
    if (tree.boxes == NULL) {
        return tree;
    }
    for (uint32_t b = 0; b < 2 * tree.first_leaf; b++) {
        tree.boxes[b] = (mesh_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    }
    for (uint32_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        const mesh_point point = mesh_corner(surface, corner);
        enclose_mesh_box(&tree.boxes[tree.first_leaf + corner / 3 / TRIANGLES_PER_LEAF], (mesh_box){point, point});
    }
    for (uint32_t b = 2 * tree.first_leaf - 1; b > 1; b--) {
        enclose_mesh_box(&tree.boxes[b / 2], tree.boxes[b]);
    }
    return tree;
}

// Squared, and infinite for an empty box.
static double mesh_box_distance(const mesh_search *nearest, uint32_t b) {
    const mesh_box *bounds = &nearest->tree->boxes[b];
    return mesh_squared_distance(nearest->target,
                                 least_point(greatest_point(nearest->target, bounds->low), bounds->high));
}

static void consider_mesh_point(mesh_search *nearest, uint32_t triangle, mesh_point point) {
    const double distance = mesh_squared_distance(point, nearest->target);
    if (distance < nearest->best_distance ||
        (distance == nearest->best_distance && triangle < nearest->best_triangle)) {
        nearest->best = point;
        nearest->best_distance = distance;
        nearest->best_triangle = triangle;
    }
}

static void search_triangle(mesh_search *nearest, uint32_t triangle) {
    const mesh_tree *tree = nearest->tree;
    const mesh_point corners[3] = {mesh_corner(&tree->surface, 3 * triangle),
                                   mesh_corner(&tree->surface, 3 * triangle + 1),
                                   mesh_corner(&tree->surface, 3 * triangle + 2)};
    for (size_t i = 0; i < 3; i++) {
        const mesh_point a = corners[i];
        const mesh_point b = corners[(i + 1) % 3];
        consider_mesh_point(nearest, triangle, mesh_between(a, b, mesh_clamp(mesh_share(a, b, nearest->target))));
    }
    const mesh_point normal = mesh_normal(corners[0], corners[1], corners[2]);
    if (mesh_dot(normal, normal) > 0 && mesh_covers(corners, normal, nearest->target)) {
        const double height = mesh_dot(mesh_minus(nearest->target, corners[0]), normal) / mesh_dot(normal, normal);
        // Rounding must not take the point out of the mesh's bounds, and so perhaps out of the range of floats.
        const mesh_point foot = mesh_along(nearest->target, -height, normal);
        consider_mesh_point(nearest, triangle,
                            least_point(greatest_point(foot, tree->boxes[1].low), tree->boxes[1].high));
    }
}

static void search_mesh_box(mesh_search *nearest, uint32_t b) {
    const mesh_tree *tree = nearest->tree;
    if (mesh_box_distance(nearest, b) > nearest->best_distance) {
        return;
    }
    if (b < tree->first_leaf) {
        const uint32_t nearer = 2 * b + (mesh_box_distance(nearest, 2 * b + 1) < mesh_box_distance(nearest, 2 * b));
        search_mesh_box(nearest, nearer);
        search_mesh_box(nearest, nearer ^ 1);
        return;
    }
    const uint32_t first = (b - tree->first_leaf) * TRIANGLES_PER_LEAF;
    for (uint32_t t = first; t < first + TRIANGLES_PER_LEAF && t < tree->surface.triangle_count; t++) {
        search_triangle(nearest, t);
    }
}

uint32_t iso_mesh_project(const mesh_tree *tree, iso_vec3 *point) {
    mesh_search nearest = {.tree = tree, .target = mesh_widen(*point), .best_distance = INFINITY};
    search_mesh_box(&nearest, 1);
    *point = mesh_narrow(nearest.best);
    return nearest.best_triangle;
}

static void visit_overlap(const mesh_tree *tree, uint32_t b, const mesh_box *range,
                          void (*visit)(void *user, uint32_t triangle), void *user) {
    const mesh_point low = greatest_point(range->low, tree->boxes[b].low);
    const mesh_point high = least_point(range->high, tree->boxes[b].high);
    if (low.x > high.x || low.y > high.y || low.z > high.z) {
        return;
    }
    if (b < tree->first_leaf) {
        visit_overlap(tree, 2 * b, range, visit, user);
        visit_overlap(tree, 2 * b + 1, range, visit, user);
        return;
    }
    const uint32_t first = (b - tree->first_leaf) * TRIANGLES_PER_LEAF;
    for (uint32_t t = first; t < first + TRIANGLES_PER_LEAF && t < tree->surface.triangle_count; t++) {
        visit(user, t);
    }
}

void iso_mesh_visit_near(const mesh_tree *tree, mesh_point a, mesh_point b, double distance,
                         void (*visit)(void *user, uint32_t triangle), void *user) {
    const mesh_point margin = {distance, distance, distance};
    const mesh_box range = {mesh_minus(least_point(a, b), margin), mesh_along(greatest_point(a, b), 1, margin)};
    visit_overlap(tree, 1, &range, visit, user);
}
