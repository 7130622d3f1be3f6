// The engine's search, with the same entries in the same heap. Its runs are on bits, and its probes are left out unless
// a tie is to be broken.
#include "path/ags_fast/ags_fast.h"
#include "path/nodes.h"

typedef struct ags_fast_search {
    iso_path_finder *finder;
    const path_region *region;
    iso_point goal;
    path_nodes nodes;
    size_t queued;
} ags_fast_search;

static bool ags_fast_begin(ags_fast_search *search, iso_point start) {
    const uint32_t first = path_node_at(search->finder, &search->nodes, start);
    if (first != 0) {
        search->nodes.array[first].cost = 0;
        ags_push(search->finder, &search->queued, (ags_entry){0, first});
    }
    return search->queued > 0;
}

static ISO_ALWAYS_INLINE void ags_fast_list_steps(const ags_fast_search *search, uint32_t index, path_steps *steps) {
    const iso_point pixel = path_node_pixel(&search->nodes, index);
    const iso_point parent = path_node_pixel(&search->nodes, search->nodes.array[index].parent);
    path_list_steps(path_plane_around(&search->region->rows, pixel), path_heading(parent, pixel), steps);
}

static ISO_ALWAYS_INLINE void ags_fast_offer(ags_fast_search *search, uint32_t parent, iso_point pixel, float length) {
    const float halves = (float)search->nodes.array[parent].cost + 2 * length;
    const uint32_t index = halves <= AGS_MOST_HALVES ? path_node_at(search->finder, &search->nodes, pixel) : 0;
    if (index != 0 && halves < (float)search->nodes.array[index].cost) {
        const float rounded = halves + 0.5F;
        search->nodes.array[index].parent = parent;
        search->nodes.array[index].cost = (int32_t)rounded;
        ags_push(search->finder, &search->queued, (ags_entry){halves + ags_distance(pixel, search->goal), index});
    }
}

// The pixel of a run, after its first, that is nearest to the goal.
static inline iso_point ags_fast_nearest(iso_point pixel, iso_point step, int32_t length, iso_point goal) {
    const int32_t along = path_clamp((goal.x - pixel.x) * step.x + (goal.y - pixel.y) * step.y, 1, length);
    return (iso_point){pixel.x + along * step.x, pixel.y + along * step.y};
}

// Returns how far the step went.
static ISO_ALWAYS_INLINE int32_t ags_fast_jump(ags_fast_search *search, uint32_t index, iso_point step) {
    const iso_point pixel = path_node_pixel(&search->nodes, index);
    if (step.x != 0 && step.y != 0) {
        ags_fast_offer(search, index, path_add(pixel, step), sqrtf(2));
        return 1;
    }
    const path_run run = path_region_run(search->region, pixel, step);
    if (path_same(ags_fast_nearest(pixel, step, run.length, search->goal), search->goal)) {
        ags_fast_offer(search, index, search->goal, ags_distance(pixel, search->goal));
    } else if (run.forced) {
        const iso_point next = {pixel.x + run.length * step.x, pixel.y + run.length * step.y};
        ags_fast_offer(search, index, next, ags_distance(pixel, next));
    }
    return run.length;
}

bool iso_ags_fast_find(iso_path_finder *finder, const path_region *region, iso_point start, iso_point goal) {
    ags_fast_search search = {.finder = finder, .region = region, .goal = goal};
    const path_nodes *nodes = &search.nodes;
    for (bool going = ags_fast_begin(&search, start); going; going = search.queued > 0) {
        uint32_t index = ags_pop(finder, &search.queued);
        if (path_same(path_node_pixel(nodes, index), goal)) {
            for (finder->pixels.count = 0; index != nodes->array[index].parent; index = nodes->array[index].parent) {
                iso_ags_append_run(finder, path_node_pixel(nodes, index),
                                   path_node_pixel(nodes, nodes->array[index].parent));
            }
            path_append(finder, &finder->pixels, start);
            iso_path_reverse(&finder->pixels);
            return !finder->out_of_memory;
        }
        path_steps steps;
        ags_fast_list_steps(&search, index, &steps);
        ags_sort_steps(&steps, path_node_pixel(nodes, index), goal);
        for (int32_t i = 0; i < steps.count; i++) {
            ags_fast_jump(&search, index, steps.step[i]);
        }
    }
    return false;
}

// The nearest pixel that a step meets, with its run or its probe; of equally near ones, the first.
static iso_point ags_fast_meet(const ags_fast_search *search, iso_point pixel, iso_point step, int32_t length) {
    if (step.x == 0 || step.y == 0) {
        return ags_fast_nearest(pixel, step, length, search->goal);
    }
    const iso_point next = path_add(pixel, step);
    const uint32_t around = path_plane_around(&search->region->rows, next);
    if ((search->goal.x - next.x) * step.x <= 0 || path_forces_turn(around, step) || !path_has(around, step.x, 0)) {
        return next;
    }
    const iso_point probe = {step.x, 0};
    return ags_fast_nearest(next, probe, path_region_run(search->region, next, probe).length, search->goal);
}

bool iso_ags_fast_break_tie(iso_path_finder *finder, const path_region *region, const iso_path_query *query,
                            iso_point *end) {
    ags_fast_search search = {.finder = finder, .region = region, .goal = query->to};
    const int64_t nearest = iso_squared_distance(region->end, query->to);
    for (bool going = ags_fast_begin(&search, query->from); going; going = search.queued > 0) {
        const uint32_t index = ags_pop(finder, &search.queued);
        const iso_point pixel = path_node_pixel(&search.nodes, index);
        path_steps steps;
        ags_fast_list_steps(&search, index, &steps);
        ags_sort_steps(&steps, pixel, query->to);
        for (int32_t i = 0; i < steps.count; i++) {
            *end = ags_fast_meet(&search, pixel, steps.step[i], ags_fast_jump(&search, index, steps.step[i]));
            if (iso_squared_distance(*end, query->to) == nearest) {
                return true;
            }
        }
    }
    return false;
}
