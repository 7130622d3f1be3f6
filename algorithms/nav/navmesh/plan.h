// A mesh as seen from above, which is what iso_shortest keeps of a world, and the sweep that finds what a point sees.
#ifndef ISOBENCH_NAV_NAVMESH_PLAN_H
#define ISOBENCH_NAV_NAVMESH_PLAN_H

#include "nav/navmesh/parts.h"
#include "nav/node_heap.h"

#include <string.h>

// A gate is the way into a triangle by one side. Gate s has the side's first corner on its left, and gate s + the count
// of sides has it on its right. Only a triangle without area, such as an upright step, can be entered in both ways.
typedef struct plan_gate {
    float x, z;        // of the apex, the vertex that lies ahead
    uint32_t exits[2]; // to the left and the right of the apex: a gate, PLAN_FORK + the gate back in, or ISO_NO_NODE
    uint32_t corner;   // at the apex, or ISO_NO_NODE
    uint32_t bends;    // 1 if the slope changes at the side
} plan_gate;

// Marks a side that more than two triangles share.
#define PLAN_FORK 0x80000000U

enum {
    // That one sweep follows. Only a mesh whose layers part and meet at every side has more, and exponentially many.
    PLAN_MOST_FORKS = 256
};

// A vertex at which a shortest walk may turn, with the fan of triangles that hang together around it. The fan turns
// left from one wall to the other, by more than half a turn. A walk comes and goes in the two wedges in which a line
// only touches the corner: wedge 0 begins at the first wall, and wedge 1 ends at the last. Wedges are numbered
// 2 * corner + 0 or 1. A corner of any other shape is free: it has no walls, and its wedge 0 is the whole fan.
typedef struct plan_corner {
    flat_point at, walls[2];
    float height;
    uint32_t fan; // one of its triangles' corners
    bool is_free;
} plan_corner;

typedef struct corner_window corner_window;
typedef struct hub_label hub_label;

// A straight line between two corners.
typedef struct hub_leg {
    uint32_t wedge; // by which a walk goes on from the far one
    uint32_t sight; // from the far one, beside labels; without labels, from the near one
} hub_leg;

// See hubs.c. Windows are listed by triangle. Labels and legs are listed by the wedge in which their walks leave.
typedef struct hub_index {
    uint32_t *window_starts, *label_starts, *leg_starts;
    corner_window *windows;
    hub_label *labels; // in the order of their hubs; NULL if they did not fit
    hub_leg *legs;     // NULL if there is no index
} hub_index;

typedef struct mesh_plan {
    mesh_tree tree;
    double weld_distance;
    uint32_t *twins;   // by side, from iso_mesh_ring_sides
    uint8_t *ways;     // by triangle: bit 0 or 1 for the gates of either kind that it has; none if it is left out
    bool *bears;       // by triangle
    uint32_t *islands; // by triangle
    uint32_t *fans;    // by corner of a triangle: a ring of those in its fan
    plan_gate *gates;
    plan_corner *corners;
    uint32_t side_count, corner_count;
    bool has_folds; // or forks, or triangles without area
    hub_index index;
} mesh_plan;

struct iso_shortest {
    iso_arena arena;
    uint32_t world_count, most_vertices, most_sides, most_corners;
    mesh_plan *plans; // by world; zero for one without polygons
};

// The directions between two rays from an eye, which pass a gate. If the eye is on the gate, both are 0.
typedef struct plan_cone {
    flat_point left, right;
    uint32_t gate;
    uint32_t bends; // 1 if the slope has changed since the eye
} plan_cone;

// A sight says how to follow a straight line back to the eye: it is twice the last gate, plus 1 if vertices on the line
// count as left of it. ISO_NO_NODE stands for a line on which the slope does not change.
typedef struct plan_step {
    double length;
    uint32_t previous; // a corner, or ISO_NO_NODE for the eye
    uint32_t sight;
} plan_step;

typedef struct plan_waiting_cone {
    plan_cone cone;
    uint32_t eye; // or the next free one
} plan_waiting_cone;

// A corner that an end of a walk sees.
typedef struct plan_view {
    float length, least; // to the corner, and a bound on any walk that turns there
    uint32_t wedge;      // by which a walk goes on
    uint8_t end;
    bool bends;
} plan_view;

struct iso_shortest_scratch {
    iso_arena arena;
    plan_cone *stack;
    uint32_t forks_left;
    iso_vec3 *points; // of the walk
    uint32_t point_count, point_capacity;
    // For a search. The heap holds the corners, the goal and the waiting cones.
    iso_node_heap heap;
    plan_step *steps;
    uint32_t *reached;
    plan_waiting_cone *waiting;
    // For an index.
    plan_view *views;
    uint64_t *hubs; // two for each hub: the least length from either end, packed with its view
};

// Fills in an object that is otherwise zero, and may be NULL, without an index. The caller finishes it.
iso_status iso_plan_worlds(const iso_navmesh_input *input, iso_shortest *shortest);

// Lists the gates beyond a fork while the scratch has forks left, and then only one, which has area. Returns the count.
uint32_t iso_plan_fork(const mesh_plan *plan, iso_shortest_scratch *scratch, uint32_t fork, uint32_t *gates);

// Puts what an end of a walk sees first on the stack, and returns the count.
uint32_t iso_plan_look_around(const mesh_plan *plan, const mesh_spot *spot, plan_cone *stack);

// The same for a corner of a triangle, within the wedge of a cone, unless that is NULL.
uint32_t iso_plan_look_across(const mesh_plan *plan, uint32_t corner, const plan_cone *wedge, plan_cone *stack);

// The same for the far sides of a triangle on whose gate the eye lies.
uint32_t iso_plan_look_inside(const mesh_plan *plan, flat_point eye, uint32_t gate, plan_cone *stack);

// What a line is followed back to: a corner, or a point in a triangle. The other is ISO_NO_NODE.
typedef struct plan_eye {
    flat_point at;
    uint32_t corner, triangle;
} plan_eye;

// Adds the points at which the slope changes on the line to an eye. False, with none added, if there is no such line.
bool iso_plan_trace(const mesh_plan *plan, iso_shortest_scratch *scratch, flat_point from, uint32_t sight,
                    const plan_eye *eye);

// The sight of the line from a spot to an eye outside its triangle.
uint32_t iso_plan_first_sight(const mesh_plan *plan, const mesh_spot *from, bool grazes_left, flat_point eye);

// The walk, in the scratch and with all its points.
iso_line iso_plan_walk(const mesh_plan *plan, iso_shortest_scratch *scratch, iso_vec3 from, iso_vec3 to);

// For variants: an iso_shortest without an index.
iso_status iso_walk_prepare_plans(const void *input, const iso_context *context, void **state);

// Of a world that exists.
const mesh_plan *iso_walker_plan(const iso_walker *walker, uint32_t world);

// Gives the plan an index in the arena, if that takes at most so many bytes.
void iso_plan_index(mesh_plan *plan, iso_arena *kept, iso_shortest_scratch *scratch, size_t bytes_a_triangle);

// Adds the walk between two spots that do not see each other. False if it finds none.
bool iso_plan_look_up(const mesh_plan *plan, iso_shortest_scratch *scratch, const mesh_spot ends[2]);

// These compare as their lengths do, which are not negative.
static inline uint64_t plan_pack(float length, uint32_t number) {
    uint32_t bits;
    memcpy(&bits, &length, sizeof bits);
    return (uint64_t)bits << 32 | number;
}

static inline float plan_packed_length(uint64_t packed) {
    const uint32_t bits = (uint32_t)(packed >> 32);
    float length;
    memcpy(&length, &bits, sizeof length);
    return length;
}

static inline uint32_t plan_side_of(const mesh_plan *plan, uint32_t gate) {
    return gate < plan->side_count ? gate : gate - plan->side_count;
}

// A gate of the triangle that has this corner for its apex.
static inline uint32_t plan_gate_facing(const mesh_plan *plan, uint32_t corner) {
    return mesh_next_corner(corner) + (plan->ways[corner / 3] & 1 ? 0 : plan->side_count);
}

static inline uint32_t plan_corner_at(const mesh_plan *plan, uint32_t corner) {
    return plan->gates[plan_gate_facing(plan, corner)].corner;
}

// The exit through a gate's own side.
static inline uint32_t plan_way_back(const mesh_plan *plan, uint32_t gate) {
    return plan->gates[mesh_next_corner(gate)].exits[gate >= plan->side_count];
}

// Of a corner, or for ISO_NO_NODE of a spot.
static inline plan_eye plan_eye_of(const mesh_plan *plan, uint32_t corner, const mesh_spot *spot) {
    return corner != ISO_NO_NODE ? (plan_eye){plan->corners[corner].at, corner, ISO_NO_NODE}
                                 : (plan_eye){spot->at, ISO_NO_NODE, spot->triangle};
}

static inline iso_vec3 plan_corner_position(const plan_corner *corner) {
    return (iso_vec3){(float)corner->at.x, corner->height, (float)corner->at.y};
}

// The wedge by which a walk from a point that the corner sees goes on, or ISO_NO_NODE if none turns there.
static inline uint32_t plan_onward_wedge(const mesh_plan *plan, uint32_t corner, flat_point from) {
    const plan_corner *c = &plan->corners[corner];
    const double first = flat_cross(c->walls[0], flat_minus(from, c->at));
    const double last = flat_cross(c->walls[1], flat_minus(from, c->at));
    return first * last < 0 ? ISO_NO_NODE : 2 * corner + (first + last > 0);
}

static inline plan_cone plan_wedge(const mesh_plan *plan, uint32_t wedge) {
    const flat_point *walls = plan->corners[wedge / 2].walls;
    return wedge % 2 == 0 ? (plan_cone){.left = {-walls[1].x, -walls[1].y}, .right = walls[0]}
                          : (plan_cone){.left = walls[1], .right = {-walls[0].x, -walls[0].y}};
}

static inline void plan_add_point(iso_shortest_scratch *scratch, iso_vec3 point) {
    scratch->points[scratch->point_count] = point;
    scratch->point_count += scratch->point_count + 1 < scratch->point_capacity;
}

static inline bool plan_cone_holds(const plan_cone *cone, flat_point direction) {
    const double left = flat_cross(direction, cone->left);
    const double right = flat_cross(cone->right, direction);
    return (left >= 0) & (right >= 0);
}

static inline uint32_t plan_sight(const plan_cone *cone, flat_point direction) {
    return cone->bends ? 2 * cone->gate + (flat_cross(direction, cone->left) == 0) : ISO_NO_NODE;
}

// What a sweep tells its user. Only `see` is needed.
typedef struct plan_watcher {
    void (*see)(void *user, uint32_t corner, uint32_t sight);
    void (*enter)(void *user, const plan_cone *cone);
    bool (*keep)(void *user, const plan_cone *cone); // takes a cone that has just split off, to sweep it later
} plan_watcher;

// Follows the cones on the stack through the triangles, and splits them at each vertex (Bungiu and others, 2014). A
// cone of no width ends, as a walk that grazes walls on both sides touches their corners.
static ISO_ALWAYS_INLINE void plan_sweep(const mesh_plan *plan, iso_shortest_scratch *scratch, flat_point eye,
                                         uint32_t count, plan_watcher watcher, void *user) {
    plan_cone *stack = scratch->stack;
    while (count > 0) {
        plan_cone cone = stack[--count];
        while (cone.gate < PLAN_FORK) {
            const plan_gate *entered = &plan->gates[cone.gate];
            const flat_point apex = {entered->x - eye.x, entered->z - eye.y};
            const double left = flat_cross(apex, cone.left);
            const double right = flat_cross(cone.right, apex);
            cone.bends |= entered->bends;
            if (watcher.enter != NULL) {
                watcher.enter(user, &cone);
            }
            if ((left < 0) | (right < 0)) {
                cone.gate = entered->exits[left < 0];
                continue;
            }
            if (entered->corner != ISO_NO_NODE) {
                watcher.see(user, entered->corner, plan_sight(&cone, apex));
            }
            if (!ISO_LIKELY((left > 0) & (right > 0))) {
                count += left == right ? iso_plan_look_inside(plan, eye, cone.gate, stack + count) : 0;
                cone.gate = left == right ? ISO_NO_NODE : entered->exits[left == 0];
                continue;
            }
            stack[count] = (plan_cone){cone.left, apex, entered->exits[0], cone.bends};
            count += entered->exits[0] != ISO_NO_NODE && (watcher.keep == NULL || !watcher.keep(user, &stack[count]));
            cone.left = apex;
            cone.gate = entered->exits[1];
            if (watcher.keep != NULL && cone.gate != ISO_NO_NODE && watcher.keep(user, &cone)) {
                cone.gate = ISO_NO_NODE;
            }
        }
        if (cone.gate != ISO_NO_NODE) {
            uint32_t gates[PLAN_MOST_FORKS];
            for (uint32_t i = iso_plan_fork(plan, scratch, cone.gate, gates); i-- > 0;) {
                stack[count++] = (plan_cone){cone.left, cone.right, gates[i], 1};
            }
        }
    }
}

// Sees the corners of a triangle, but for one.
static ISO_ALWAYS_INLINE void plan_see_triangle(const mesh_plan *plan, uint32_t triangle, uint32_t but,
                                                plan_watcher watcher, void *user) {
    for (uint32_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
        if (i != but && plan_corner_at(plan, i) != ISO_NO_NODE) {
            watcher.see(user, plan_corner_at(plan, i), ISO_NO_NODE);
        }
    }
}

// Sweeps a wedge of a corner, or all its fan if it is free. It also sees its neighbours outside the wedge.
static ISO_ALWAYS_INLINE void plan_sweep_corner(const mesh_plan *plan, iso_shortest_scratch *scratch, uint32_t corner,
                                                const plan_cone *wedge, plan_watcher watcher, void *user) {
    const plan_corner *eye = &plan->corners[corner];
    scratch->forks_left = PLAN_MOST_FORKS;
    uint32_t part = eye->fan;
    do {
        plan_see_triangle(plan, part / 3, part, watcher, user);
        const uint32_t count = iso_plan_look_across(plan, part, eye->is_free ? NULL : wedge, scratch->stack);
        plan_sweep(plan, scratch, eye->at, count, watcher, user);
        part = plan->fans[part];
    } while (part != eye->fan);
}

#endif
