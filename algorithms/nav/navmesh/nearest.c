// Finds the triangles at a position, in a tree that has eight boxes to a node, which compilers test as vectors.
#include "nav/navmesh/parts.h"

#include "nav/geometry.h"
#include "nav/kd_points.h"

#include <float.h>

enum {
    BOX_LANES = 8
};

struct iso_mesh_boxes {
    float low[3][BOX_LANES], high[3][BOX_LANES];
    uint32_t below[BOX_LANES]; // a node, or in a leaf a triangle; ISO_NO_NODE under an empty box
};

static void enclose_in_lane(iso_mesh_boxes *boxes, uint32_t lane, uint32_t axis, float low, float high) {
    boxes->low[axis][lane] = low < boxes->low[axis][lane] ? low : boxes->low[axis][lane];
    boxes->high[axis][lane] = high > boxes->high[axis][lane] ? high : boxes->high[axis][lane];
}

// Each box of the new node gets `run` triangles.
static uint32_t add_mesh_boxes(const mesh_tree *tree, uint32_t *node_count, iso_kd_point *middles, uint32_t count,
                               uint32_t run) {
    const mesh_surface *surface = &tree->surface;
    const uint32_t node = (*node_count)++;
    iso_mesh_boxes *boxes = &tree->boxes[node];
    if (run > 1) {
        iso_kd_split_into_runs(middles, count, run);
    }
    for (uint32_t lane = 0, first = 0; lane < BOX_LANES; lane++, first += run) {
        const uint32_t size = first >= count ? 0 : count - first < run ? count - first : run;
        uint32_t below = ISO_NO_NODE;
        if (size > 0) {
            below = run == 1 ? middles[first].node
                             : add_mesh_boxes(tree, node_count, middles + first, size, run / BOX_LANES);
        }
        boxes->below[lane] = below;
        for (uint32_t axis = 0; axis < 3; axis++) {
            boxes->low[axis][lane] = INFINITY;
            boxes->high[axis][lane] = -INFINITY;
            for (uint32_t i = 0; size > 0 && run == 1 && i < 3; i++) {
                const float at = iso_coordinate(surface->vertices[surface->corners[3 * below + i]], axis);
                enclose_in_lane(boxes, lane, axis, at, at);
            }
            for (uint32_t i = 0; size > 0 && run > 1 && i < BOX_LANES; i++) {
                const iso_mesh_boxes *inner = &tree->boxes[below];
                enclose_in_lane(boxes, lane, axis, inner->low[axis][i], inner->high[axis][i]);
            }
        }
    }
    return node;
}

static double lesser(double a, double b) {
    return b < a ? b : a;
}

static mesh_point least_point(mesh_point a, mesh_point b) {
    return (mesh_point){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static mesh_point greatest_point(mesh_point a, mesh_point b) {
    return (mesh_point){-lesser(-a.x, -b.x), -lesser(-a.y, -b.y), -lesser(-a.z, -b.z)};
}

mesh_tree iso_mesh_tree(iso_arena *arena, const mesh_surface *surface) {
    const uint32_t count = surface->triangle_count;
    mesh_tree tree = {*surface, NULL, 0, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        tree.low = least_point(tree.low, mesh_corner(surface, corner));
        tree.high = greatest_point(tree.high, mesh_corner(surface, corner));
    }
    uint32_t run = 1;
    for (; run * BOX_LANES < count; run *= BOX_LANES) {
        tree.depth++;
    }
    iso_kd_point *middles = iso_arena_array(arena, count, sizeof *middles);
    tree.boxes = iso_arena_array(arena, count / (BOX_LANES - 1) + tree.depth + 1, sizeof *tree.boxes);
    if (tree.boxes != NULL) {
        for (uint32_t triangle = 0; triangle < count; triangle++) {
            const iso_vec3 middle = mesh_middle(surface, 3 * triangle, 3);
            middles[triangle] = (iso_kd_point){{middle.x, middle.y, middle.z}, triangle};
        }
        add_mesh_boxes(&tree, &(uint32_t){0}, middles, count, run);
    }
    iso_arena_release(arena, middles);
    return tree;
}

// Visits the triangles under a node at this depth whose boxes overlap the one from `low` to `high`.
static void visit_boxes(const mesh_tree *tree, const iso_mesh_boxes *boxes, uint32_t depth, const iso_vec3 *low,
                        const iso_vec3 *high, void (*visit)(void *user, uint32_t triangle), void *user) {
    static const uint32_t lane_bits[BOX_LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint32_t lanes = 0;
    ISO_UNROLL(1)
    for (uint32_t i = 0; i < BOX_LANES; i++) {
        const bool overlaps = (boxes->low[0][i] <= high->x) & (boxes->high[0][i] >= low->x) &
                              (boxes->low[1][i] <= high->y) & (boxes->high[1][i] >= low->y) &
                              (boxes->low[2][i] <= high->z) & (boxes->high[2][i] >= low->z);
        lanes |= lane_bits[i] & (0U - overlaps);
    }
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t below = boxes->below[iso_lowest_bit(lanes)];
        if (depth == tree->depth) {
            visit(user, below);
        } else {
            visit_boxes(tree, &tree->boxes[below], depth + 1, low, high, visit, user);
        }
    }
}

// Within the mesh's bounds, and so within the range of floats, which no empty box overlaps.
static iso_vec3 within_bounds(const mesh_tree *tree, mesh_point point) {
    return mesh_narrow(least_point(greatest_point(point, tree->low), tree->high));
}

void iso_mesh_visit_near(const mesh_tree *tree, mesh_point a, mesh_point b, double distance,
                         void (*visit)(void *user, uint32_t triangle), void *user) {
    const mesh_point margin = {distance, distance, distance};
    const iso_vec3 low = within_bounds(tree, mesh_minus(least_point(a, b), margin));
    const iso_vec3 high = within_bounds(tree, mesh_along(greatest_point(a, b), 1, margin));
    visit_boxes(tree, tree->boxes, 0, &low, &high, visit, user);
}

typedef struct mesh_search {
    const mesh_tree *tree;
    const bool *bears; // the triangles that count; NULL for all
    iso_vec3 target;
    double weld_distance;
    mesh_point best;
    double best_distance; // squared
    uint32_t best_triangle;
} mesh_search;

static void consider_mesh_point(mesh_search *nearest, uint32_t triangle, mesh_point point) {
    const double distance = mesh_squared_distance(point, mesh_widen(nearest->target));
    if (distance < nearest->best_distance ||
        (distance == nearest->best_distance && triangle < nearest->best_triangle)) {
        nearest->best = point;
        nearest->best_distance = distance;
        nearest->best_triangle = triangle;
    }
}

static void search_triangle(mesh_search *nearest, uint32_t triangle) {
    if (nearest->bears != NULL && !nearest->bears[triangle]) {
        return;
    }
    const mesh_surface *surface = &nearest->tree->surface;
    const mesh_point target = mesh_widen(nearest->target);
    const mesh_point corners[3] = {mesh_corner(surface, 3 * triangle), mesh_corner(surface, 3 * triangle + 1),
                                   mesh_corner(surface, 3 * triangle + 2)};
    for (size_t i = 0; i < 3; i++) {
        const mesh_point a = corners[i];
        const mesh_point b = corners[(i + 1) % 3];
        consider_mesh_point(nearest, triangle, mesh_between(a, b, mesh_clamp(mesh_share(a, b, target))));
    }
    const mesh_point normal = mesh_normal(corners[0], corners[1], corners[2]);
    if (mesh_dot(normal, normal) > 0 && mesh_covers(corners, normal, target)) {
        const double height = mesh_dot(mesh_minus(target, corners[0]), normal) / mesh_dot(normal, normal);
        // Rounding must not take the point out of the mesh's bounds, and so perhaps out of the range of floats.
        const mesh_point foot = mesh_along(target, -height, normal);
        consider_mesh_point(nearest, triangle,
                            least_point(greatest_point(foot, nearest->tree->low), nearest->tree->high));
    }
}

// Nearest box first. The boxes' distances are floats, hence the margin.
static void search_boxes(mesh_search *nearest, const iso_mesh_boxes *boxes, uint32_t depth) {
    const float target[3] = {nearest->target.x, nearest->target.y, nearest->target.z};
    float distances[BOX_LANES] = {0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        ISO_UNROLL(1)
        for (uint32_t i = 0; i < BOX_LANES; i++) {
            const float raised = target[axis] > boxes->low[axis][i] ? target[axis] : boxes->low[axis][i];
            const float gap = (raised < boxes->high[axis][i] ? raised : boxes->high[axis][i]) - target[axis];
            distances[i] += gap * gap;
        }
    }
    for (uint32_t done = 0; done < (1U << BOX_LANES) - 1;) {
        uint32_t lane = (uint32_t)iso_lowest_bit(~done);
        for (uint32_t i = 0; i < BOX_LANES; i++) {
            lane = distances[i] < distances[lane] ? i : lane;
        }
        if (lesser(distances[lane], FLT_MAX) > nearest->best_distance * 1.00001 + FLT_MIN) {
            return;
        }
        done |= 1U << lane;
        distances[lane] = INFINITY;
        if (boxes->below[lane] == ISO_NO_NODE) {
            continue;
        }
        if (depth == nearest->tree->depth) {
            search_triangle(nearest, boxes->below[lane]);
        } else {
            search_boxes(nearest, &nearest->tree->boxes[boxes->below[lane]], depth + 1);
        }
    }
}

uint32_t iso_mesh_project(const mesh_tree *tree, iso_vec3 *point) {
    mesh_search nearest = {.tree = tree, .target = *point, .best_distance = INFINITY};
    search_boxes(&nearest, tree->boxes, 0);
    *point = mesh_narrow(nearest.best);
    return nearest.best_triangle;
}

double iso_mesh_distance(const mesh_tree *tree, uint32_t triangle, iso_vec3 point) {
    mesh_search nearest = {.tree = tree, .target = point, .best_distance = INFINITY};
    search_triangle(&nearest, triangle);
    return sqrt(nearest.best_distance);
}

bool iso_mesh_bears(const mesh_surface *surface, uint32_t triangle) {
    double longest = 0; // both squared
    double farthest = 0;
    for (uint32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
        const flat_point at = mesh_flat_corner(surface, corner);
        const flat_point side = flat_minus(mesh_flat_corner(surface, mesh_next_corner(corner)), at);
        longest = -lesser(-longest, -flat_dot(side, side));
        farthest = -lesser(-farthest, -flat_dot(at, at));
    }
    return fabs(mesh_flat_area(surface, triangle)) > 2e-7 * sqrt(longest * farthest);
}

// What each corner weighs in a point, times twice the area from above. None is negative if the point is inside.
static ISO_ALWAYS_INLINE double weigh_corners(const mesh_surface *surface, uint32_t triangle, flat_point at,
                                              double weights[3]) {
    const flat_point a = flat_minus(mesh_flat_corner(surface, 3 * triangle), at);
    const flat_point b = flat_minus(mesh_flat_corner(surface, 3 * triangle + 1), at);
    const flat_point c = flat_minus(mesh_flat_corner(surface, 3 * triangle + 2), at);
    const double area = flat_cross(flat_minus(b, a), flat_minus(c, a));
    const double sign = copysign(1, area);
    weights[0] = sign * flat_cross(b, c);
    weights[1] = sign * flat_cross(c, a);
    weights[2] = sign * flat_cross(a, b);
    return sign * area;
}

static void try_standing(void *user, uint32_t triangle) {
    mesh_search *search = user;
    const mesh_surface *surface = &search->tree->surface;
    double weights[3];
    const double area = weigh_corners(surface, triangle, flat_from_above(search->target), weights);
    double height = 0;
    for (uint32_t i = 0; i < 3; i++) {
        height += weights[i] * (mesh_corner(surface, 3 * triangle + i).y - search->target.y);
    }
    const bool stands = (lesser(weights[0], lesser(weights[1], weights[2])) >= 0) & search->bears[triangle] &
                        (fabs(height) <= search->weld_distance * area) & (triangle < search->best_triangle);
    search->best_triangle = stands ? triangle : search->best_triangle;
}

static flat_point strictly_inside(const mesh_surface *surface, uint32_t triangle, flat_point at) {
    // Uneven, so that a point that was moved is in line with no two vertices.
    static const double least[3] = {1.0471975e-8, 1.4142135e-8, 1.7724538e-8};
    double weights[3];
    const double area = weigh_corners(surface, triangle, at, weights);
    if (lesser(weights[0], lesser(weights[1], weights[2])) > least[0] * area) {
        return at;
    }
    flat_point sum = {0, 0};
    double total = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const flat_point corner = mesh_flat_corner(surface, 3 * triangle + i);
        const double weight = (weights[i] > 0 ? weights[i] : 0) + least[i] * area;
        sum = (flat_point){sum.x + weight * corner.x, sum.y + weight * corner.y};
        total += weight;
    }
    return (flat_point){sum.x / total, sum.y / total};
}

mesh_spot iso_mesh_stand(const mesh_tree *tree, const bool *bears, double weld_distance, iso_vec3 position) {
    mesh_search search = {tree, bears, position, weld_distance, mesh_widen(position), INFINITY, ISO_NO_NODE};
    const uint32_t tries = tree->boxes == NULL ? tree->surface.triangle_count : 0;
    if (tree->boxes != NULL) {
        const iso_vec3 low = {position.x, (float)-lesser(weld_distance - position.y, FLT_MAX), position.z};
        const iso_vec3 high = {position.x, (float)lesser(position.y + weld_distance, FLT_MAX), position.z};
        visit_boxes(tree, tree->boxes, 0, &low, &high, try_standing, &search);
    }
    for (uint32_t triangle = 0; triangle < tries; triangle++) {
        try_standing(&search, triangle);
    }
    if (search.best_triangle == ISO_NO_NODE) {
        if (tree->boxes != NULL) {
            search_boxes(&search, tree->boxes, 0);
        }
        for (uint32_t triangle = 0; triangle < tries; triangle++) {
            search_triangle(&search, triangle);
        }
    }
    mesh_spot spot = {search.best_triangle, mesh_narrow(search.best), {0, 0}};
    if (spot.triangle != ISO_NO_NODE) {
        spot.at = strictly_inside(&tree->surface, spot.triangle, flat_from_above(spot.position));
    }
    return spot;
}
