// The geometry behind isobench/navmesh.h.
#ifndef ISOBENCH_NAV_NAVMESH_PARTS_H
#define ISOBENCH_NAV_NAVMESH_PARTS_H

#include "common/allocate.h"
#include "isobench/navmesh.h"

#include <math.h>

typedef struct mesh_point {
    double x, y, z;
} mesh_point;

static inline mesh_point mesh_widen(iso_vec3 v) {
    return (mesh_point){v.x, v.y, v.z};
}

static inline iso_vec3 mesh_narrow(mesh_point p) {
    return (iso_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline mesh_point mesh_minus(mesh_point a, mesh_point b) {
    return (mesh_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

// a + factor * b
static inline mesh_point mesh_along(mesh_point a, double factor, mesh_point b) {
    return (mesh_point){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline double mesh_dot(mesh_point a, mesh_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double mesh_squared_distance(mesh_point a, mesh_point b) {
    return mesh_dot(mesh_minus(a, b), mesh_minus(a, b));
}

static inline double mesh_distance(mesh_point a, mesh_point b) {
    return sqrt(mesh_squared_distance(a, b));
}

static inline mesh_point mesh_between(mesh_point a, mesh_point b, double share) {
    return mesh_along(a, share, mesh_minus(b, a));
}

// Where p lies along the line through a and b: 0 at a and 1 at b. It is 0 if they are one point.
static inline double mesh_share(mesh_point a, mesh_point b, mesh_point p) {
    const double length = mesh_squared_distance(a, b);
    return length > 0 ? mesh_dot(mesh_minus(p, a), mesh_minus(b, a)) / length : 0;
}

static inline double mesh_clamp(double share) {
    return share < 0 ? 0 : share > 1 ? 1 : share;
}

static inline bool mesh_is_finite(iso_vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

// Perpendicular to the triangle, and twice as long as its area.
static inline mesh_point mesh_normal(mesh_point a, mesh_point b, mesh_point c) {
    const mesh_point u = mesh_minus(b, a);
    const mesh_point v = mesh_minus(c, a);
    return (mesh_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

// Whether p is in or on a triangle that turns about `normal`, when looking along that.
static inline bool mesh_covers(const mesh_point corners[3], mesh_point normal, mesh_point p) {
    return mesh_dot(mesh_normal(corners[0], corners[1], p), normal) >= 0 &&
           mesh_dot(mesh_normal(corners[1], corners[2], p), normal) >= 0 &&
           mesh_dot(mesh_normal(corners[2], corners[0], p), normal) >= 0;
}

// A point or a direction in a plane: from above, or where triangles are unfolded.
typedef struct flat_point {
    double x, y;
} flat_point;

static inline flat_point flat_from_above(iso_vec3 v) {
    return (flat_point){v.x, v.z};
}

static inline flat_point flat_minus(flat_point a, flat_point b) {
    return (flat_point){a.x - b.x, a.y - b.y};
}

static inline double flat_dot(flat_point a, flat_point b) {
    return a.x * b.x + a.y * b.y;
}

// Positive if b points to the left of a. For differences of floats, rounding may give 0 but never the wrong sign.
static inline double flat_cross(flat_point a, flat_point b) {
    return a.x * b.y - a.y * b.x;
}

static inline double flat_distance(flat_point a, flat_point b) {
    return sqrt(flat_dot(flat_minus(a, b), flat_minus(a, b)));
}

// A world's mesh as triangles. Side s runs from corner s to the next corner of triangle s / 3.
typedef struct mesh_surface {
    const iso_vec3 *vertices;
    uint32_t triangle_count;
    uint32_t *corners; // three for each triangle; equal positions have equal numbers
} mesh_surface;

static inline mesh_point mesh_corner(const mesh_surface *surface, uint32_t corner) {
    return mesh_widen(surface->vertices[surface->corners[corner]]);
}

static inline uint32_t mesh_next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t mesh_previous_corner(uint32_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

static inline flat_point mesh_flat_corner(const mesh_surface *surface, uint32_t corner) {
    return flat_from_above(surface->vertices[surface->corners[corner]]);
}

// Twice the area from above, which is positive if the corners turn left.
static inline double mesh_flat_area(const mesh_surface *surface, uint32_t triangle) {
    const flat_point a = mesh_flat_corner(surface, 3 * triangle);
    return flat_cross(flat_minus(mesh_flat_corner(surface, 3 * triangle + 1), a),
                      flat_minus(mesh_flat_corner(surface, 3 * triangle + 2), a));
}

// Where the line from `eye` in a direction crosses a side, as seen from above. If it runs along the side, at the eye.
static inline iso_vec3 mesh_passage(const mesh_surface *surface, uint32_t side, flat_point eye, flat_point direction) {
    const uint32_t end = mesh_next_corner(side);
    const flat_point ends[2] = {flat_minus(mesh_flat_corner(surface, side), eye),
                                flat_minus(mesh_flat_corner(surface, end), eye)};
    double a = flat_cross(direction, ends[0]);
    double b = flat_cross(direction, ends[1]);
    if (a == b) {
        a = flat_dot(ends[0], flat_minus(ends[0], ends[1]));
        b = flat_dot(ends[1], flat_minus(ends[0], ends[1]));
    }
    const double share = a != b ? mesh_clamp(a / (a - b)) : 0;
    return mesh_narrow(mesh_between(mesh_corner(surface, side), mesh_corner(surface, end), share));
}

// Of a triangle (3 corners) or a side (2).
static inline iso_vec3 mesh_middle(const mesh_surface *surface, uint32_t corner, uint32_t count) {
    mesh_point sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++, corner = mesh_next_corner(corner)) {
        sum = mesh_along(sum, 1, mesh_corner(surface, corner));
    }
    return mesh_narrow((mesh_point){sum.x / count, sum.y / count, sum.z / count});
}

static inline uint32_t mesh_count_triangles(const iso_navmesh *mesh) {
    const uint32_t count = mesh->polygon_count;
    return count > 0 ? mesh->polygon_starts[count] - mesh->polygon_starts[0] - 2 * count : 0;
}

// Of all but the doors.
iso_status iso_mesh_check(const iso_navmesh_input *input);

// For each point, the first one within `distance` that stands for itself, which may be this one. NULL without memory.
uint32_t *iso_mesh_weld(iso_arena *arena, const iso_vec3 *points, uint32_t count, float distance);

// Welds and triangulates a mesh that has passed iso_mesh_check. The corners are NULL without memory.
mesh_surface iso_mesh_surface(iso_arena *arena, const iso_navmesh *mesh, float weld_distance);

// For each side, the first one between the same two vertices, which may be this one. NULL without memory.
uint32_t *iso_mesh_match_sides(iso_arena *arena, const mesh_surface *surface);

// For each side, the next in a ring of all sides between the same two vertices. The ring leads down to the first of
// them, and from that to the last. NULL without memory.
uint32_t *iso_mesh_ring_sides(iso_arena *arena, const mesh_surface *surface);

// Whether a triangle repeats a vertex or an earlier triangle, and so joins nothing new.
bool iso_mesh_repeats(const mesh_surface *surface, const uint32_t *twins, uint32_t triangle);

typedef struct iso_mesh_boxes iso_mesh_boxes;

// Boxes around a surface's triangles.
typedef struct mesh_tree {
    mesh_surface surface;
    iso_mesh_boxes *boxes; // the root is the first
    uint32_t depth;        // of the leaves
    mesh_point low, high;
} mesh_tree;

// Borrows the surface's arrays. The boxes are NULL without memory.
mesh_tree iso_mesh_tree(iso_arena *arena, const mesh_surface *surface);

// Moves a point to the nearest point of a surface that is not empty, and returns the triangle in which that lies.
uint32_t iso_mesh_project(const mesh_tree *tree, iso_vec3 *point);

// From a point to a triangle.
double iso_mesh_distance(const mesh_tree *tree, uint32_t triangle, iso_vec3 point);

// An end of a walk.
typedef struct mesh_spot {
    uint32_t triangle; // ISO_NO_NODE if there is none to stand on
    iso_vec3 position;
    flat_point at; // the same from above, but strictly inside the triangle, so that no side needs a rule of its own
} mesh_spot;

// Whether a triangle has an area from above that is more than the rounding of its vertices.
bool iso_mesh_bears(const mesh_surface *surface, uint32_t triangle);

// Where a walk from or to a position ends, as isobench/navmesh.h says, among the triangles that `bears` marks. A tree
// without boxes tries them all.
mesh_spot iso_mesh_stand(const mesh_tree *tree, const bool *bears, double weld_distance, iso_vec3 position);

// Visits every triangle that comes within `distance` of the line from a to b, and some more.
void iso_mesh_visit_near(const mesh_tree *tree, mesh_point a, mesh_point b, double distance,
                         void (*visit)(void *user, uint32_t triangle), void *user);

static inline void mesh_add_point(iso_arena *arena, iso_list *points, iso_vec3 point) {
    iso_list_append(arena, points, &point, sizeof point);
}

// Appends the shortest line that leaves one triangle after another by these sides: its ends, and a point on each side.
void iso_mesh_pull_taut(iso_arena *arena, const mesh_surface *surface, const iso_list *sides, iso_vec3 from,
                        iso_vec3 to, iso_list *points);

// Writes a walk's points without those that lie on the line between their neighbours.
void iso_mesh_write_line(const iso_vec3 *points, uint32_t count, iso_line *line);

#endif
