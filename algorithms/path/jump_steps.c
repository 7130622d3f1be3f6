// A shortest path by steps: A* over jump points, with runs on bits and no nodes where a diagonal only turns (Harabor
// and Grastien, "Improving Jump Point Search", 2014). So the way from a parent is diagonal first, and then straight.
// Time grows with the rows that the start can reach, and with the jump points. It keeps 2 bits a pixel.
#include "path/jump.h"

// A diagonal goes back to the queue once it has led this far astray, rather than scan a room that may never matter.
#define JUMP_PATIENCE (16 * PATH_STRAIGHT_COST)

static inline int64_t jump_cost(iso_point a, iso_point b) {
    const int32_t dx = abs(a.x - b.x);
    const int32_t dy = abs(a.y - b.y);
    return least(dx, dy) * PATH_DIAGONAL_COST + abs(dx - dy) * PATH_STRAIGHT_COST;
}

// The heading with which the way from one node reaches the next.
static iso_point jump_arrival(iso_point from, iso_point to) {
    const iso_point heading = path_heading(from, to);
    const int32_t wider = abs(to.x - from.x) - abs(to.y - from.y);
    return (iso_point){wider >= 0 ? heading.x : 0, wider <= 0 ? heading.y : 0};
}

static void jump_offer(jump_search *search, uint32_t parent, iso_point pixel) {
    const int64_t cost = search->nodes.array[parent].cost + jump_cost(path_node_pixel(&search->nodes, parent), pixel);
    const uint32_t index = jump_improve(search, parent, pixel, cost);
    if (index != 0) {
        jump_push(search, (jump_entry){cost + jump_cost(pixel, search->region->end), index, 0});
    }
}

static ISO_ALWAYS_INLINE void jump_straight(jump_search *search, uint32_t parent, iso_point pixel, iso_point step) {
    const iso_point end = search->region->end;
    const path_run run = path_region_run(search->region, pixel, step);
    const int32_t along = (end.x - pixel.x) * step.x + (end.y - pixel.y) * step.y;
    if ((step.x == 0 ? pixel.x == end.x : pixel.y == end.y) && along > 0 && along <= run.length) {
        jump_offer(search, parent, end);
    } else if (!run.dead_end) {
        jump_offer(search, parent, (iso_point){pixel.x + run.length * step.x, pixel.y + run.length * step.y});
    }
}

static void jump_diagonally(jump_search *search, uint32_t parent, iso_point pixel, iso_point step) {
    const iso_point end = search->region->end;
    int64_t allowed = jump_cost(pixel, end) + JUMP_PATIENCE;
    for (uint32_t around = UINT32_MAX; path_allows(around, step.x, step.y);) {
        pixel = path_add(pixel, step);
        allowed -= PATH_DIAGONAL_COST;
        around = path_plane_around(&search->region->rows, pixel);
        if (path_same(pixel, end) || path_forces_turn(around, step) || jump_cost(pixel, end) > allowed) {
            jump_offer(search, parent, pixel);
            return;
        }
        if (path_has(around, step.x, 0)) {
            jump_straight(search, parent, pixel, (iso_point){step.x, 0});
        }
        if (path_has(around, 0, step.y)) {
            jump_straight(search, parent, pixel, (iso_point){0, step.y});
        }
    }
}

// Lengthens the last leg instead, if the pixel is straight ahead.
static void jump_add_turn(iso_path_finder *finder, iso_point pixel) {
    iso_point *turns = path_array(&finder->waypoints);
    const size_t count = finder->waypoints.count;
    if (count >= 2 &&
        path_same(path_heading(turns[count - 2], turns[count - 1]), path_heading(turns[count - 1], pixel))) {
        turns[count - 1] = pixel;
    } else if (count >= 1 && !path_same(turns[count - 1], pixel)) {
        path_append(finder, &finder->waypoints, pixel);
    }
}

static void jump_list_turns(iso_path_finder *finder, const path_nodes *nodes, uint32_t index) {
    path_append(finder, &finder->waypoints, path_node_pixel(nodes, index));
    for (; index != nodes->array[index].parent; index = nodes->array[index].parent) {
        const iso_point pixel = path_node_pixel(nodes, index);
        const iso_point parent = path_node_pixel(nodes, nodes->array[index].parent);
        const iso_point heading = path_heading(parent, pixel);
        const int32_t diagonal = least(abs(pixel.x - parent.x), abs(pixel.y - parent.y));
        jump_add_turn(finder, (iso_point){parent.x + diagonal * heading.x, parent.y + diagonal * heading.y});
        jump_add_turn(finder, parent);
    }
    iso_path_reverse(&finder->waypoints);
}

static void jump_expand(jump_search *search, uint32_t index) {
    const iso_point pixel = path_node_pixel(&search->nodes, index);
    const iso_point parent = path_node_pixel(&search->nodes, search->nodes.array[index].parent);
    path_steps steps;
    path_list_steps(path_plane_around(&search->region->rows, pixel), jump_arrival(parent, pixel), &steps);
    for (int32_t i = 0; i < steps.count; i++) {
        if (steps.step[i].x != 0 && steps.step[i].y != 0) {
            jump_diagonally(search, index, pixel, steps.step[i]);
        } else {
            jump_straight(search, index, pixel, steps.step[i]);
        }
    }
}

static void jump_walk_by_steps(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    if (!iso_path_explore(finder, mask, query, iso_mask_bounds(mask), &region) ||
        !iso_path_add_columns(finder, mask, &region)) {
        return;
    }
    jump_search search = {.finder = finder, .region = &region, .nodes = {.store = &finder->nodes}};
    const uint32_t first = jump_improve(&search, 0, query->from, 0);
    jump_push(&search, (jump_entry){jump_cost(query->from, region.end), first, 0});
    while (search.queued > 0 && !finder->arena.failed) {
        const jump_entry entry = jump_pop(&search);
        const iso_point pixel = path_node_pixel(&search.nodes, entry.node);
        if (path_same(pixel, region.end)) {
            jump_list_turns(finder, &search.nodes, entry.node);
            return;
        }
        if (entry.estimate == search.nodes.array[entry.node].cost + jump_cost(pixel, region.end)) {
            jump_expand(&search, entry.node);
        }
    }
}

iso_status iso_path_jump_steps(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                               iso_waypoints *walk) {
    return iso_path_answer(jump_walk_by_steps, finder, mask, query, walk);
}
