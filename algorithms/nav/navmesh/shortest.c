// The shortest walk on a mesh, as seen from above. It is a straight line, or turns only at corners. Without an index,
// this is interval search (Cui, Harabor and Grastien, 2017): A* over the corners and the cones that they see. Where the
// room for waiting cones runs out, a cone is swept at once, so that the memory is bounded. The plan takes about 300
// bytes a triangle, and a query's time grows with the area that it searches. See hubs.c for the index.
#include "nav/navmesh/plan.h"

static uint32_t count_waiting_cones(uint32_t corner_count) {
    return 64 + corner_count / 2;
}

// It runs from the walk's end, so that the steps lead forwards.
typedef struct interval_search {
    const mesh_plan *plan;
    iso_shortest_scratch *scratch;
    const mesh_spot *goal; // its node follows the corners, and the waiting cones follow that
    uint32_t eye;
    flat_point eye_at;
    double eye_length, least; // the length to the eye, and the estimate of what is being swept
    uint32_t reached_count, waiting_count, first_free;
} interval_search;

static bool take_step(interval_search *search, uint32_t node, flat_point at, uint32_t sight) {
    plan_step *step = &search->scratch->steps[node];
    const double length = search->eye_length + flat_distance(search->eye_at, at);
    // The margin keeps rounding from opening a corner again.
    if (!(length < step->length * (1 - 1e-13))) {
        return false;
    }
    search->scratch->reached[search->reached_count] = node;
    search->reached_count += step->length == INFINITY;
    *step = (plan_step){length, search->eye, sight};
    return true;
}

static void reach_corner(void *user, uint32_t corner, uint32_t sight) {
    interval_search *search = user;
    const flat_point at = search->plan->corners[corner].at;
    if (take_step(search, corner, at, sight) &&
        plan_onward_wedge(search->plan, corner, search->eye_at) != ISO_NO_NODE) {
        iso_node_heap_offer(&search->scratch->heap, corner,
                            search->scratch->steps[corner].length + flat_distance(at, search->goal->at));
    }
}

static void reach_goal(interval_search *search, uint32_t sight) {
    const uint32_t node = search->plan->corner_count;
    if (take_step(search, node, search->goal->at, sight)) {
        iso_node_heap_offer(&search->scratch->heap, node, search->scratch->steps[node].length);
    }
}

static ISO_ALWAYS_INLINE void look_for_goal(void *user, const plan_cone *cone) {
    interval_search *search = user;
    if (plan_side_of(search->plan, cone->gate) - 3 * search->goal->triangle < 3) {
        const flat_point direction = flat_minus(search->goal->at, search->eye_at);
        if (plan_cone_holds(cone, direction)) {
            reach_goal(search, plan_sight(cone, direction));
        }
    }
}

// The least length from the eye through a cone's part of its gate to the goal, if nothing else is in the way.
static double estimate_through(const interval_search *search, const plan_cone *cone) {
    const plan_gate *one = &search->plan->gates[mesh_next_corner(cone->gate)];
    const plan_gate *other = &search->plan->gates[mesh_previous_corner(cone->gate)];
    const flat_point normal = {(double)one->z - other->z, (double)other->x - one->x};
    const double depth = flat_dot(normal, flat_minus((flat_point){one->x, one->z}, search->eye_at));
    flat_point goal = flat_minus(search->goal->at, search->eye_at);
    const double short_of = depth - flat_dot(normal, goal);
    if (short_of * depth > 0) { // the goal is on the eye's side: aim at its mirror image
        const double factor = 2 * short_of / flat_dot(normal, normal);
        goal = (flat_point){goal.x + factor * normal.x, goal.y + factor * normal.y};
    }
    const bool is_left = flat_cross(goal, cone->left) < 0;
    const flat_point ray = is_left ? cone->left : cone->right;
    const double reach = is_left || flat_cross(cone->right, goal) < 0 ? depth / flat_dot(normal, ray) : 0;
    const flat_point turn = {reach * ray.x, reach * ray.y};
    return sqrt(flat_dot(turn, turn)) + flat_distance(turn, goal);
}

static bool keep_cone(void *user, const plan_cone *cone) {
    interval_search *search = user;
    iso_shortest_scratch *scratch = search->scratch;
    if (cone->gate >= PLAN_FORK) {
        return false;
    }
    const double estimate = search->eye_length + estimate_through(search, cone);
    uint32_t slot = search->first_free;
    // A ray that runs along its gate gives no finite estimate.
    if (!(estimate > search->least * (1 + 1e-9) && estimate < INFINITY) ||
        (slot == ISO_NO_NODE && search->waiting_count == count_waiting_cones(search->plan->corner_count))) {
        return false;
    }
    if (slot == ISO_NO_NODE) {
        slot = search->waiting_count++;
    } else {
        search->first_free = scratch->waiting[slot].eye;
    }
    scratch->waiting[slot] = (plan_waiting_cone){*cone, search->eye};
    iso_node_heap_offer(&scratch->heap, search->plan->corner_count + 1 + slot, estimate);
    return true;
}

static void move_eye(interval_search *search, uint32_t eye, const mesh_spot *origin) {
    search->eye = eye;
    search->eye_at = plan_eye_of(search->plan, eye, origin).at;
    search->eye_length = eye != ISO_NO_NODE ? search->scratch->steps[eye].length : 0;
}

// With an index that has only legs, a corner need not look for the others. Whether it sees the goal takes one line.
static void follow_legs(interval_search *search, uint32_t wedge, const plan_cone *cone) {
    const mesh_plan *plan = search->plan;
    const bool is_free = plan->corners[search->eye].is_free;
    for (uint32_t i = plan->index.leg_starts[wedge]; i < plan->index.leg_starts[wedge + 1]; i++) {
        const hub_leg leg = plan->index.legs[i];
        if (is_free | plan_cone_holds(cone, flat_minus(plan->corners[leg.wedge / 2].at, search->eye_at))) {
            reach_corner(search, leg.wedge / 2, leg.sight);
        }
    }
    const plan_eye eye = plan_eye_of(plan, search->eye, NULL);
    const uint32_t point_count = search->scratch->point_count;
    if (is_free || plan_cone_holds(cone, flat_minus(search->goal->at, eye.at))) {
        const uint32_t sight = iso_plan_first_sight(plan, search->goal, false, eye.at);
        if (iso_plan_trace(plan, search->scratch, search->goal->at, sight, &eye)) {
            reach_goal(search, sight);
        }
        search->scratch->point_count = point_count;
    }
}

// Sweeps what the corner hides from the point before it. If that is nothing, the walk runs on along a wall.
static void turn_corner(interval_search *search, flat_point before, plan_watcher watcher) {
    const mesh_plan *plan = search->plan;
    const uint32_t onward = plan_onward_wedge(plan, search->eye, before);
    if (onward == ISO_NO_NODE) {
        return;
    }
    const plan_cone whole = plan_wedge(plan, onward);
    plan_cone hidden = whole;
    *(onward % 2 == 0 ? &hidden.left : &hidden.right) = flat_minus(search->eye_at, before);
    for (uint32_t i = 0; i < 3; i++) {
        if (plan_corner_at(plan, 3 * search->goal->triangle + i) == search->eye) {
            reach_goal(search, ISO_NO_NODE);
        }
    }
    const plan_cone *cone = flat_cross(hidden.right, hidden.left) > 0 ? &hidden : &whole;
    if (plan->index.legs != NULL && plan->index.labels == NULL) {
        follow_legs(search, onward, cone);
    } else {
        plan_sweep_corner(plan, search->scratch, search->eye, cone, watcher, search);
    }
}

static bool search_intervals(const mesh_plan *plan, iso_shortest_scratch *scratch, const mesh_spot ends[2]) {
    const plan_watcher watcher = {reach_corner, look_for_goal, keep_cone};
    const mesh_spot *origin = &ends[1];
    const uint32_t goal = plan->corner_count;
    interval_search search = {.plan = plan, .scratch = scratch, .goal = &ends[0], .first_free = ISO_NO_NODE};
    move_eye(&search, ISO_NO_NODE, origin);
    plan_see_triangle(plan, origin->triangle, ISO_NO_NODE, watcher, &search);
    scratch->forks_left = PLAN_MOST_FORKS;
    for (uint32_t count = iso_plan_look_around(plan, origin, scratch->stack), node = 0; node != goal;) {
        plan_sweep(plan, scratch, search.eye_at, count, watcher, &search);
        search.least = scratch->heap.keys[0];
        node = scratch->heap.size > 0 ? iso_node_heap_pop(&scratch->heap) : goal;
        count = node > goal;
        if (node > goal) {
            plan_waiting_cone *waiting = &scratch->waiting[node - goal - 1];
            move_eye(&search, waiting->eye, origin);
            scratch->stack[0] = waiting->cone;
            waiting->eye = search.first_free;
            search.first_free = node - goal - 1;
        } else if (node < goal) {
            move_eye(&search, node, origin);
            turn_corner(&search, plan_eye_of(plan, scratch->steps[node].previous, origin).at, watcher);
        }
    }
    const bool arrives = scratch->steps[goal].length < INFINITY;
    flat_point at = ends[0].at;
    for (uint32_t node = goal; arrives && node != ISO_NO_NODE; node = scratch->steps[node].previous) {
        const plan_step *step = &scratch->steps[node];
        const plan_eye next = plan_eye_of(plan, step->previous, origin);
        if (node != goal) {
            plan_add_point(scratch, plan_corner_position(&plan->corners[node]));
        }
        iso_plan_trace(plan, scratch, at, step->sight, &next);
        at = next.at;
    }
    iso_node_heap_clear(&scratch->heap);
    while (search.reached_count > 0) {
        scratch->steps[scratch->reached[--search.reached_count]].length = INFINITY;
    }
    return arrives;
}

iso_line iso_plan_walk(const mesh_plan *plan, iso_shortest_scratch *scratch, iso_vec3 from, iso_vec3 to) {
    const mesh_spot ends[2] = {iso_mesh_stand(&plan->tree, plan->bears, plan->weld_distance, from),
                               iso_mesh_stand(&plan->tree, plan->bears, plan->weld_distance, to)};
    scratch->point_count = 0;
    if (ends[0].triangle != ISO_NO_NODE && plan->islands[ends[0].triangle] == plan->islands[ends[1].triangle]) {
        const plan_eye goal = plan_eye_of(plan, ISO_NO_NODE, &ends[1]);
        plan_add_point(scratch, ends[0].position);
        // The index finds nothing if lengths overflow its floats.
        const bool arrives =
            ends[0].triangle == ends[1].triangle ||
            iso_plan_trace(plan, scratch, ends[0].at, iso_plan_first_sight(plan, &ends[0], false, goal.at), &goal) ||
            (plan->index.labels != NULL && iso_plan_look_up(plan, scratch, ends)) ||
            search_intervals(plan, scratch, ends);
        plan_add_point(scratch, ends[1].position);
        scratch->point_count = arrives ? scratch->point_count : 0;
    }
    return (iso_line){scratch->points, scratch->point_count, scratch->point_count};
}

void iso_shortest_walk(const iso_shortest *shortest, iso_shortest_scratch *scratch, const iso_route_query *query,
                       iso_line *line) {
    iso_line whole = {0};
    if (query->from.world == query->to.world && query->from.world < shortest->world_count) {
        whole = iso_plan_walk(&shortest->plans[query->from.world], scratch, query->from.position, query->to.position);
    }
    iso_mesh_write_line(whole.points, whole.count, line);
}

static double line_length(const iso_line *line, double climb) {
    double length = 0;
    for (uint32_t i = 1; i < line->count && i < line->capacity; i++) {
        mesh_point leg = mesh_minus(mesh_widen(line->points[i]), mesh_widen(line->points[i - 1]));
        leg.y *= climb;
        length += sqrt(mesh_dot(leg, leg));
    }
    return length;
}

double iso_line_length(const iso_line *line) {
    return line_length(line, 1);
}

double iso_line_length_from_above(const iso_line *line) {
    return line_length(line, 0);
}

iso_status iso_shortest_create_scratch(const iso_shortest *shortest, const iso_context *context,
                                       iso_shortest_scratch **scratch) {
    iso_shortest_scratch *made = *scratch = iso_object_create(context, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    iso_arena *arena = &made->arena;
    const uint32_t nodes = shortest->most_corners + 1;
    const uint32_t cones = count_waiting_cones(shortest->most_corners);
    made->point_capacity = shortest->most_sides / 3 * 4 + 1;
    // On the way to any cone, a vertex splits off at most one other.
    made->stack = iso_arena_array(arena, (size_t)shortest->most_vertices + 2 * PLAN_MOST_FORKS, sizeof *made->stack);
    made->points = iso_arena_array(arena, made->point_capacity, sizeof *made->points);
    made->heap = iso_node_heap_create(arena, nodes + cones);
    made->steps = iso_arena_array(arena, nodes, sizeof *made->steps);
    made->reached = iso_arena_array(arena, nodes + 1, sizeof *made->reached);
    made->waiting = iso_arena_array(arena, cones, sizeof *made->waiting);
    made->views = iso_arena_array(arena, 4 * (size_t)nodes + 8, sizeof *made->views);
    made->hubs = iso_arena_array(arena, nodes, 2 * sizeof *made->hubs);
    for (uint32_t node = 0; !arena->failed && node < nodes; node++) {
        made->steps[node].length = INFINITY;
        made->hubs[2 * (size_t)node] = made->hubs[2 * (size_t)node + 1] = plan_pack(INFINITY, 0);
    }
    iso_status status = ISO_OK;
    *scratch = iso_object_finish(made, &status);
    return status;
}

void iso_shortest_destroy_scratch(iso_shortest_scratch *scratch) {
    iso_object_destroy(scratch);
}

iso_status iso_shortest_create(const iso_navmesh_input *input, size_t index_bytes, const iso_context *context,
                               iso_shortest **shortest) {
    iso_shortest *made = iso_object_create(context, sizeof *made);
    iso_status status = iso_plan_worlds(input, made);
    if (status == ISO_OK && index_bytes > 0) {
        iso_shortest_scratch *scratch;
        status = iso_shortest_create_scratch(made, context, &scratch);
        for (uint32_t world = 0; status == ISO_OK && !made->arena.failed && world < made->world_count; world++) {
            iso_plan_index(&made->plans[world], &made->arena, scratch, index_bytes);
        }
        iso_shortest_destroy_scratch(scratch);
    }
    *shortest = iso_object_finish(made, &status);
    return status;
}

void iso_shortest_destroy(iso_shortest *shortest) {
    iso_object_destroy(shortest);
}

static iso_status prepare_walks(const void *input, size_t index_bytes, const iso_context *context, void **state) {
    iso_shortest *shortest;
    const iso_status status = iso_shortest_create(input, index_bytes, context, &shortest);
    *state = shortest;
    return status;
}

iso_status iso_walk_prepare_plans(const void *input, const iso_context *context, void **state) {
    return prepare_walks(input, 0, context, state);
}

static iso_status prepare_shortest(const void *input, const iso_context *context, void **state) {
    return prepare_walks(input, ISO_DEFAULT_INDEX_BYTES, context, state);
}

static iso_status create_shortest_scratch(const void *state, const iso_context *context, void **scratch) {
    iso_shortest_scratch *typed;
    const iso_status status = iso_shortest_create_scratch(state, context, &typed);
    *scratch = typed;
    return status;
}

static void walk_shortest(const void *state, void *scratch, const iso_route_query *query, iso_line *line) {
    iso_shortest_walk(state, scratch, query, line);
}

static const iso_walk_calls shortest_calls = {.walk = walk_shortest};

const iso_variant iso_walk_interval_variant = {
    .problem = "walk",
    .name = "interval",
    .contract = "exact",
    .summary = "Interval search, with next to no preparation",
    .calls = &shortest_calls,
    .prepare = iso_walk_prepare_plans,
    .release = iso_object_destroy,
    .create_scratch = create_shortest_scratch,
    .release_scratch = iso_object_destroy,
};

const iso_variant iso_walk_shortest_variant = {
    .problem = "walk",
    .name = "shortest",
    .contract = "exact",
    .summary = "Hub labels on the corners that see each other",
    .calls = &shortest_calls,
    .prepare = prepare_shortest,
    .release = iso_object_destroy,
    .create_scratch = create_shortest_scratch,
    .release_scratch = iso_object_destroy,
};
