// Makes the plan of a mesh in linear time, and follows lines on it.
#include "nav/navmesh/plan.h"
#include "nav/network.h"

#include <float.h>

static uint32_t apex_vertex(const mesh_surface *surface, uint32_t side) {
    return surface->corners[mesh_previous_corner(side)];
}

static uint8_t ways_into(const mesh_plan *plan, uint32_t triangle) {
    const double area = mesh_flat_area(&plan->tree.surface, triangle);
    return (uint8_t)(iso_mesh_repeats(&plan->tree.surface, plan->twins, triangle) ? 0 : (area >= 0) + 2 * (area <= 0));
}

// The gate of a twin for one who leaves through gate `out`, or ISO_NO_NODE if its triangle folds back.
static uint32_t gate_beyond(const mesh_plan *plan, uint32_t out, uint32_t twin) {
    const uint32_t *vertices = plan->tree.surface.corners;
    const uint32_t way = (vertices[twin] == vertices[plan_side_of(plan, out)]) != (out >= plan->side_count);
    return plan->ways[twin / 3] >> way & 1 ? twin + way * plan->side_count : ISO_NO_NODE;
}

uint32_t iso_plan_fork(const mesh_plan *plan, iso_shortest_scratch *scratch, uint32_t fork, uint32_t *gates) {
    const uint32_t side = plan_side_of(plan, fork - PLAN_FORK);
    uint32_t count = 0;
    for (uint32_t twin = plan->twins[side]; twin != side; twin = plan->twins[twin]) {
        const uint32_t beyond = gate_beyond(plan, fork - PLAN_FORK, twin);
        const bool is_free = count == 0 && plan->ways[twin / 3] != 3;
        if (beyond != ISO_NO_NODE && (is_free || scratch->forks_left > 1)) {
            scratch->forks_left -= !is_free;
            gates[count++] = beyond;
        }
    }
    return count;
}

static bool is_one_slope(const mesh_surface *surface, uint32_t side, uint32_t twin) {
    const mesh_point a = mesh_corner(surface, side);
    const mesh_point b = mesh_corner(surface, mesh_next_corner(side));
    const mesh_point near = mesh_corner(surface, mesh_previous_corner(side));
    const mesh_point far = mesh_corner(surface, mesh_previous_corner(twin));
    const bool is_level = a.y == b.y && a.y == near.y && a.y == far.y;
    const mesh_point normal = mesh_normal(a, b, near);
    return is_level || (normal.y != 0 && mesh_normal(a, b, far).y != 0 && mesh_dot(normal, mesh_minus(far, a)) == 0);
}

static void lay_gate(mesh_plan *plan, uint32_t in) {
    const mesh_surface *surface = &plan->tree.surface;
    const uint32_t side = plan_side_of(plan, in);
    uint32_t others = 0;
    uint32_t other = side;
    for (uint32_t twin = plan->twins[side]; twin != side && others < 2; twin = plan->twins[twin]) {
        others += plan->ways[twin / 3] != 0;
        other = plan->ways[twin / 3] != 0 ? twin : other;
    }
    const uint32_t way_back = others == 0 ? ISO_NO_NODE : others == 1 ? gate_beyond(plan, in, other) : PLAN_FORK + in;
    plan->has_folds |= others > 1 || (others == 1 && (way_back == ISO_NO_NODE || plan->ways[side / 3] == 3));
    const uint32_t way = in >= plan->side_count;
    plan->gates[mesh_next_corner(in)].exits[way] = way_back;
    plan->gates[mesh_previous_corner(in)].exits[1 - way] = way_back;
    plan_gate *made = &plan->gates[in];
    made->x = surface->vertices[apex_vertex(surface, side)].x;
    made->z = surface->vertices[apex_vertex(surface, side)].z;
    made->corner = ISO_NO_NODE;
    made->bends = others > 1 || (others == 1 && !is_one_slope(surface, side, other));
}

// Joins triangles into islands, and their corners into fans, across each shared side.
static void join_neighbours(mesh_plan *plan, uint32_t *fan_sets) {
    const uint32_t *vertices = plan->tree.surface.corners;
    for (uint32_t side = 0; side < plan->side_count; side++) {
        fan_sets[side] = plan->fans[side] = side;
        plan->islands[side / 3] = side / 3;
    }
    for (uint32_t side = 0; side < plan->side_count; side++) {
        uint32_t twin = plan->twins[side];
        while (plan->ways[side / 3] != 0 && plan->ways[twin / 3] == 0) {
            twin = plan->twins[twin];
        }
        for (uint32_t end = 0; plan->ways[side / 3] != 0 && twin < side && end < 2; end++) {
            const uint32_t here = end == 0 ? side : mesh_next_corner(side);
            const uint32_t there = vertices[twin] == vertices[here] ? twin : mesh_next_corner(twin);
            iso_join_sets(plan->islands, side / 3, twin / 3);
            if (iso_join_sets(fan_sets, here, there)) {
                const uint32_t next = plan->fans[here];
                plan->fans[here] = plan->fans[there];
                plan->fans[there] = next;
            }
        }
    }
    for (uint32_t triangle = 0; triangle < plan->side_count / 3; triangle++) {
        plan->islands[triangle] = plan->islands[plan->islands[triangle]];
    }
}

// From a corner of a triangle with area to the next corner on its left (0) or its right (1), as seen from inside it.
static flat_point spoke(const mesh_plan *plan, uint32_t corner, uint32_t hand) {
    const mesh_surface *surface = &plan->tree.surface;
    const bool is_next = (plan->ways[corner / 3] & 1) == hand;
    return flat_minus(mesh_flat_corner(surface, is_next ? mesh_next_corner(corner) : mesh_previous_corner(corner)),
                      mesh_flat_corner(surface, corner));
}

// Whether a walk may turn at a fan. It cannot if that is at most half a turn, or one whole turn without a wall.
static bool describe_corner(const mesh_plan *plan, const bool *near_forks, uint32_t fan, plan_corner *corner) {
    const iso_vec3 position = plan->tree.surface.vertices[plan->tree.surface.corners[fan]];
    *corner = (plan_corner){.at = flat_from_above(position), .height = position.y, .fan = fan, .is_free = true};
    flat_point walls[2] = {spoke(plan, fan, 1), {0, 0}};
    uint32_t wall_count = 0;
    uint32_t part = fan;
    do {
        const uint32_t *exits = plan->gates[plan_gate_facing(plan, part)].exits;
        for (uint32_t hand = 0; hand < 2; hand++) {
            if (plan->ways[part / 3] == 3 || near_forks[part / 3]) {
                return true;
            }
            // The gate faces the other way, so its left exit is on the right.
            walls[hand] = exits[hand] == ISO_NO_NODE ? spoke(plan, part, 1 - hand) : walls[hand];
            wall_count += exits[hand] == ISO_NO_NODE;
        }
        part = plan->fans[part];
    } while (part != fan);
    // Each half turn from the first wall either ends on a spoke or lies inside a triangle.
    uint32_t half_turns = 0;
    do {
        const double right = flat_cross(walls[0], spoke(plan, part, 1));
        const double left = flat_cross(walls[0], spoke(plan, part, 0));
        half_turns += right != 0 && right * left <= 0;
        part = plan->fans[part];
    } while (part != fan);
    if (wall_count > 2 || half_turns > 1) {
        return wall_count > 0 || half_turns > 2;
    }
    corner->walls[0] = walls[0];
    corner->walls[1] = walls[1];
    corner->is_free = false;
    return flat_cross(walls[0], walls[1]) < 0;
}

static void mark_triangle(void *marks, uint32_t triangle) {
    ((bool *)marks)[triangle] = true;
}

// A walk from a ramp to the floor beneath it turns back just past their fork, at any vertex that is near enough.
static void mark_near_forks(const mesh_plan *plan, bool *near_forks) {
    for (uint32_t corner = 0; corner < plan->side_count; corner++) {
        const uint32_t beyond = plan->ways[corner / 3] != 0 ? plan_way_back(plan, plan_gate_facing(plan, corner)) : 0;
        if (beyond >= PLAN_FORK && beyond != ISO_NO_NODE) {
            const mesh_point a = mesh_corner(&plan->tree.surface, mesh_next_corner(corner));
            const mesh_point b = mesh_corner(&plan->tree.surface, mesh_previous_corner(corner));
            iso_mesh_visit_near(&plan->tree, (mesh_point){a.x, -INFINITY, a.z}, (mesh_point){b.x, INFINITY, b.z},
                                mesh_distance(a, b) / 2, mark_triangle, near_forks);
        }
    }
}

static void find_corners(iso_arena *arena, mesh_plan *plan, const uint32_t *fan_sets, const bool *near_forks) {
    iso_list corners = {0};
    for (uint32_t fan = 0; fan < plan->side_count; fan++) {
        plan_corner corner;
        if (plan->ways[fan / 3] == 0 || fan_sets[fan] != fan || !describe_corner(plan, near_forks, fan, &corner)) {
            continue;
        }
        uint32_t part = fan;
        do {
            plan->gates[plan_gate_facing(plan, part)].corner = (uint32_t)corners.count;
            if (plan->ways[part / 3] == 3) {
                plan->gates[plan_gate_facing(plan, part) + plan->side_count].corner = (uint32_t)corners.count;
            }
            part = plan->fans[part];
        } while (part != fan);
        iso_list_append(arena, &corners, &corner, sizeof corner);
    }
    plan->corners = corners.items;
    plan->corner_count = (uint32_t)corners.count;
}

static void make_plan(iso_arena *arena, const iso_navmesh *mesh, float weld_distance, mesh_plan *plan) {
    mesh_surface surface = iso_mesh_surface(arena, mesh, weld_distance);
    surface.vertices = iso_arena_copy(arena, mesh->vertices, mesh->vertex_count, sizeof(iso_vec3));
    if (arena->failed) {
        return;
    }
    const uint32_t count = surface.triangle_count;
    *plan = (mesh_plan){iso_mesh_tree(arena, &surface), weld_distance, .side_count = 3 * count};
    plan->twins = iso_mesh_ring_sides(arena, &surface);
    plan->ways = iso_arena_array(arena, count, sizeof *plan->ways);
    plan->bears = iso_arena_array(arena, count, sizeof *plan->bears);
    plan->islands = iso_arena_array(arena, count, sizeof *plan->islands);
    plan->fans = iso_arena_array(arena, count, 3 * sizeof *plan->fans);
    plan->gates = iso_arena_array(arena, count, 6 * sizeof *plan->gates);
    uint32_t *fan_sets = iso_arena_array(arena, count, 3 * sizeof *fan_sets);
    bool *near_forks = iso_arena_zeroed(arena, count, sizeof *near_forks);
    if (arena->failed) {
        return;
    }
    for (uint32_t triangle = 0; triangle < count; triangle++) {
        plan->ways[triangle] = ways_into(plan, triangle);
        plan->bears[triangle] = plan->ways[triangle] != 0 && iso_mesh_bears(&surface, triangle);
    }
    for (uint32_t in = 0; in < 2 * plan->side_count; in++) {
        if (plan->ways[plan_side_of(plan, in) / 3] >> (in >= plan->side_count) & 1) {
            lay_gate(plan, in);
        }
    }
    join_neighbours(plan, fan_sets);
    mark_near_forks(plan, near_forks);
    find_corners(arena, plan, fan_sets, near_forks);
    iso_arena_release(arena, fan_sets);
    iso_arena_release(arena, near_forks);
}

static uint32_t most_of(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

iso_status iso_plan_worlds(const iso_navmesh_input *input, iso_shortest *shortest) {
    const iso_status status = shortest != NULL ? iso_mesh_check(input) : ISO_OUT_OF_MEMORY;
    if (status != ISO_OK) {
        return status;
    }
    shortest->world_count = input->world_count;
    shortest->plans = iso_arena_zeroed(&shortest->arena, input->world_count, sizeof(mesh_plan));
    for (uint32_t world = 0; !shortest->arena.failed && world < input->world_count; world++) {
        const iso_navmesh *mesh = &input->meshes[world];
        mesh_plan *plan = &shortest->plans[world];
        if (mesh->polygon_count > 0) {
            make_plan(&shortest->arena, mesh, input->weld_distance, plan);
        }
        shortest->most_vertices = most_of(shortest->most_vertices, mesh->vertex_count);
        shortest->most_sides = most_of(shortest->most_sides, plan->side_count);
        shortest->most_corners = most_of(shortest->most_corners, plan->corner_count);
    }
    return shortest->arena.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}

// The cone from an eye in or on a triangle out through one of its gates. Returns 0 if it is empty.
static uint32_t look_out(const mesh_plan *plan, flat_point eye, uint32_t out, plan_cone *cone) {
    const uint32_t side = plan_side_of(plan, out);
    const flat_point ends[2] = {flat_minus(mesh_flat_corner(&plan->tree.surface, side), eye),
                                flat_minus(mesh_flat_corner(&plan->tree.surface, mesh_next_corner(side)), eye)};
    *cone = (plan_cone){ends[out == side], ends[out != side], plan_way_back(plan, out), 0};
    const double width = flat_cross(cone->right, cone->left);
    if (width == 0 && flat_dot(ends[0], ends[1]) < 0) {
        *cone = (plan_cone){.gate = cone->gate};
        return 1;
    }
    return width > 0;
}

uint32_t iso_plan_look_around(const mesh_plan *plan, const mesh_spot *spot, plan_cone *stack) {
    uint32_t count = 0;
    for (uint32_t corner = 3 * spot->triangle; corner < 3 * spot->triangle + 3; corner++) {
        count += look_out(plan, spot->at, plan_gate_facing(plan, corner), stack + count);
    }
    return count;
}

uint32_t iso_plan_look_inside(const mesh_plan *plan, flat_point eye, uint32_t gate, plan_cone *stack) {
    uint32_t count = 0;
    for (uint32_t out = mesh_next_corner(gate); out != gate; out = mesh_next_corner(out)) {
        const uint32_t added = look_out(plan, eye, out, stack + count);
        stack[count].bends = 1;
        count += added;
    }
    return count;
}

uint32_t iso_plan_look_across(const mesh_plan *plan, uint32_t corner, const plan_cone *wedge, plan_cone *stack) {
    const flat_point eye = mesh_flat_corner(&plan->tree.surface, corner);
    const uint32_t out = plan_gate_facing(plan, corner);
    const uint32_t count = look_out(plan, eye, out, stack);
    if (wedge == NULL) {
        return count + (plan->ways[corner / 3] == 3 ? look_out(plan, eye, out + plan->side_count, stack + count) : 0);
    }
    const bool holds_left = plan_cone_holds(wedge, stack->left);
    const bool holds_right = plan_cone_holds(wedge, stack->right);
    if (!holds_left && !plan_cone_holds(stack, wedge->left)) {
        return 0;
    }
    stack->left = holds_left ? stack->left : wedge->left;
    stack->right = holds_right ? stack->right : wedge->right;
    return flat_cross(stack->right, stack->left) > 0;
}

// Upright triangles can lead a line back to a fork that it has passed.
typedef struct passed_fork {
    uint32_t fork;
    const struct passed_fork *before;
} passed_fork;

// A vertex is left of the line if its cross product reaches `least`.
static bool trace_from_gate(const mesh_plan *plan, iso_shortest_scratch *scratch, uint32_t gate, const plan_eye *eye,
                            flat_point direction, double least, const passed_fork *passed) {
    const uint32_t point_count = scratch->point_count;
    while (gate < PLAN_FORK) {
        const plan_gate *entered = &plan->gates[gate];
        const uint32_t side = plan_side_of(plan, gate);
        if (entered->bends) {
            plan_add_point(scratch, mesh_passage(&plan->tree.surface, side, eye->at, direction));
        }
        if (eye->corner != ISO_NO_NODE ? entered->corner == eye->corner : side - 3 * eye->triangle < 3) {
            return true;
        }
        gate =
            entered->exits[flat_cross(direction, (flat_point){entered->x - eye->at.x, entered->z - eye->at.y}) < least];
    }
    for (const passed_fork *earlier = passed; earlier != NULL && gate != ISO_NO_NODE; earlier = earlier->before) {
        gate = earlier->fork == gate ? ISO_NO_NODE : gate;
    }
    uint32_t gates[PLAN_MOST_FORKS];
    for (uint32_t i = gate != ISO_NO_NODE ? iso_plan_fork(plan, scratch, gate, gates) : 0; i-- > 0;) {
        if (trace_from_gate(plan, scratch, gates[i], eye, direction, least, &(passed_fork){gate, passed})) {
            return true;
        }
    }
    scratch->point_count = point_count;
    return false;
}

bool iso_plan_trace(const mesh_plan *plan, iso_shortest_scratch *scratch, flat_point from, uint32_t sight,
                    const plan_eye *eye) {
    scratch->forks_left = PLAN_MOST_FORKS;
    const flat_point direction = flat_minus(from, eye->at);
    // A line to a point straight above would circle a vertex.
    return sight == ISO_NO_NODE ||
           (flat_dot(direction, direction) > 0 && trace_from_gate(plan, scratch, plan_way_back(plan, sight / 2), eye,
                                                                  direction, sight % 2 ? 0 : DBL_MIN, NULL));
}

uint32_t iso_plan_first_sight(const mesh_plan *plan, const mesh_spot *from, bool grazes_left, flat_point eye) {
    // By which apexes are left of the line, the side that it leaves by.
    static const uint8_t outs[8] = {0, 2, 0, 0, 1, 2, 1, 0};
    const flat_point direction = flat_minus(from->at, eye);
    const uint32_t first = plan_gate_facing(plan, 3 * from->triangle + 2);
    uint32_t lefts = first < plan->side_count ? 0 : 7;
    for (uint32_t i = 0; i < 3; i++) {
        const flat_point apex = {plan->gates[first + i].x, plan->gates[first + i].z};
        lefts ^= (uint32_t)(flat_cross(direction, flat_minus(apex, eye)) >= (grazes_left ? 0 : DBL_MIN)) << i;
    }
    return 2 * (first + outs[lefts]) + grazes_left;
}
