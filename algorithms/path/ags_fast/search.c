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

typedef struct ags_move {
    iso_point step;
    ags_entry entry;
    float order;
} ags_move;

static bool ags_fast_begin(ags_fast_search *search, iso_point start) {
    const uint32_t first = path_node_at(search->finder, &search->nodes, start);
    if (first != 0) {
        search->nodes.array[first].cost = 0;
        ags_push(search->finder, &search->queued, (ags_entry){0, first});
    }
    return search->queued > 0;
}

// Returns the successor's node if this is a better way to it, and else 0.
static ISO_ALWAYS_INLINE uint32_t ags_fast_improve(ags_fast_search *search, uint32_t parent, iso_point pixel,
                                                   float halves) {
    const uint32_t index = halves <= AGS_MOST_HALVES ? path_node_at(search->finder, &search->nodes, pixel) : 0;
    if (index == 0 || halves >= (float)search->nodes.array[index].cost) {
        return 0;
    }
    const float rounded = halves + 0.5F;
    search->nodes.array[index].parent = parent;
    search->nodes.array[index].cost = (int32_t)rounded;
    return index;
}

// The pixel of a run, after its first, that is nearest to the goal.
static inline iso_point ags_fast_nearest(iso_point pixel, iso_point step, int32_t length, iso_point goal) {
    const int32_t along = path_clamp((goal.x - pixel.x) * step.x + (goal.y - pixel.y) * step.y, 1, length);
    return (iso_point){pixel.x + along * step.x, pixel.y + along * step.y};
}

// The nearest pixel that a diagonal step meets, with its probe.
static iso_point ags_fast_probe(const ags_fast_search *search, iso_point pixel, iso_point step) {
    const uint32_t around = path_plane_around(&search->region->rows, pixel);
    if ((search->goal.x - pixel.x) * step.x <= 0 || path_forces_turn(around, step) || !path_has(around, step.x, 0)) {
        return pixel;
    }
    const iso_point probe = {step.x, 0};
    return ags_fast_nearest(pixel, probe, path_region_run(search->region, pixel, probe).length, search->goal);
}

// The engine takes steps by their distance to the goal. That matters only among those that queue something, mostly one.
static ISO_ALWAYS_INLINE void ags_fast_queue(ags_fast_search *search, iso_point pixel, ags_move *moves, int32_t count) {
    for (int32_t i = 0; count > 1 && i < count; i++) {
        ags_move move = moves[i];
        move.order = ags_distance(path_add(pixel, move.step), search->goal);
        int32_t place = i;
        for (; place > 0 && move.order < moves[place - 1].order; place--) {
            moves[place] = moves[place - 1];
        }
        moves[place] = move;
    }
    for (int32_t i = 0; i < count; i++) {
        ags_push(search->finder, &search->queued, moves[i].entry);
    }
}

// With `met`, it also looks for pixels as near to the goal as the region's end, and returns whether it met one.
static ISO_ALWAYS_INLINE bool ags_fast_expand(ags_fast_search *search, uint32_t index, iso_point *met) {
    const iso_point goal = search->goal;
    const path_node node = search->nodes.array[index];
    const iso_point pixel = {node.x, node.y};
    const iso_point heading = path_heading(path_node_pixel(&search->nodes, node.parent), pixel);
    path_steps steps;
    path_list_steps(path_plane_around(&search->region->rows, pixel), heading, &steps);
    ags_move moves[8];
    int32_t count = 0;
    float met_order = INFINITY;
    for (int32_t i = 0; i < steps.count; i++) {
        const iso_point step = steps.step[i];
        const bool diagonal = step.x != 0 && step.y != 0;
        const path_run run = diagonal ? (path_run){1, true, false} : path_region_run(search->region, pixel, step);
        iso_point nearest = ags_fast_nearest(pixel, step, run.length, goal);
        const bool arrives = path_same(nearest, goal);
        if (arrives || run.forced) {
            const iso_point next =
                arrives ? goal : (iso_point){pixel.x + run.length * step.x, pixel.y + run.length * step.y};
            const float halves =
                (float)node.cost + 2 * (diagonal ? sqrtf(2) : (float)abs(next.x - pixel.x + next.y - pixel.y));
            const uint32_t successor = ags_fast_improve(search, index, next, halves);
            if (successor != 0) {
                moves[count++] = (ags_move){step, {halves + ags_distance(next, goal), successor}, 0};
            }
        }
        if (met != NULL) {
            nearest = diagonal ? ags_fast_probe(search, nearest, step) : nearest;
            if (iso_squared_distance(nearest, goal) == iso_squared_distance(search->region->end, goal) &&
                ags_distance(path_add(pixel, step), goal) < met_order) {
                met_order = ags_distance(path_add(pixel, step), goal);
                *met = nearest;
            }
        }
    }
    ags_fast_queue(search, pixel, moves, count);
    return met_order < INFINITY;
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
        ags_fast_expand(&search, index, NULL);
    }
    return false;
}

bool iso_ags_fast_break_tie(iso_path_finder *finder, const path_region *region, const iso_path_query *query,
                            iso_point *end) {
    ags_fast_search search = {.finder = finder, .region = region, .goal = query->to};
    for (bool going = ags_fast_begin(&search, query->from); going; going = search.queued > 0) {
        if (ags_fast_expand(&search, ags_pop(finder, &search.queued), end)) {
            return true;
        }
    }
    return false;
}
