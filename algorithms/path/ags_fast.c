// The very waypoints of `ags`, with less work.
// - The engine searches everything for a goal that it cannot reach, only to learn the nearest pixel. That search meets
//   every reachable pixel, so a flood over spans gives the same one. Only among equally near pixels does the order of
//   the search matter, and then it runs just until it meets the first.
// - Runs go 64 pixels at a time, and smoothing traces few of its lines.
// Time grows with the rows that the start can reach, and with the engine's nodes. It keeps 2 bits a pixel, and those.
#include "path/ags.h"
#include "path/region.h"

// ---- The engine's search, with the same entries in the same heap. Its runs are on bits, and its probes are left out
// unless a tie is to be broken.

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
    const int32_t along = clamp((goal.x - pixel.x) * step.x + (goal.y - pixel.y) * step.y, 1, length);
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

// Leaves the engine's path to a pixel of the region in finder->pixels. Like the next, it returns false if it ran out of
// memory, or of the distance that AGS can store.
static bool ags_fast_find(iso_path_finder *finder, const path_region *region, iso_point start, iso_point goal) {
    ags_fast_search search = {.finder = finder, .region = region, .nodes = {.store = &finder->nodes}, .goal = goal};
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

// Of the pixels as near to the goal as region->end, finds the one that the engine meets first.
static bool ags_fast_break_tie(iso_path_finder *finder, const path_region *region, const iso_path_query *query,
                               iso_point *end) {
    ags_fast_search search = {
        .finder = finder, .region = region, .nodes = {.store = &finder->nodes}, .goal = query->to};
    for (bool going = ags_fast_begin(&search, query->from); going; going = search.queued > 0) {
        if (ags_fast_expand(&search, ags_pop(finder, &search.queued), end)) {
            return true;
        }
    }
    return false;
}

// ---- The engine's smoothing, which asks about a whole line for each pixel of the path. Forwards, the lines fan out
// from one anchor and are mostly clear, so a cone of them is proved at once. Backwards, they mostly fail at one
// obstacle.

// The lines from the anchor along one axis whose strides across it are from `low` to `high`. They are clear for
// `steps`.
typedef struct ags_cone {
    int32_t low, high, steps;
} ags_cone;

// The last open pixel from an open one towards the limit, going up or down a line.
static inline int32_t ags_reach_up(const path_plane *plane, int32_t line, int32_t from, int32_t limit) {
    const uint64_t *word = path_word(plane, line, from);
    int32_t base = from - path_bit(from);
    uint64_t walls = ~*word & UINT64_MAX << path_bit(from);
    for (; walls == 0; walls = ~*(word += plane->next_word)) {
        base += 64;
        if (base > limit) {
            return limit;
        }
    }
    return least(base + iso_lowest_bit(walls) - 1, limit);
}

static inline int32_t ags_reach_down(const path_plane *plane, int32_t line, int32_t from, int32_t limit) {
    const uint64_t *word = path_word(plane, line, from);
    int32_t base = from - path_bit(from);
    uint64_t walls = ~*word & UINT64_MAX >> (63 - path_bit(from));
    for (; walls == 0; walls = ~*(word -= plane->next_word)) {
        if (base <= limit) {
            return limit;
        }
        base -= 64;
    }
    return greatest(base + iso_highest_bit(walls) + 1, limit);
}

// The least stride that gets this many pixels across in so many steps.
static int32_t ags_least_stride(int32_t across, int32_t steps) {
    const int64_t needed = (int64_t)across * PATH_UNIT - PATH_UNIT / 2;
    return (int32_t)(needed / steps + (needed % steps > 0));
}

// At each new step the cone narrows to the open pixels beside this line's. Its other lines cannot slip between two
// pixels that touch diagonally, as this line would then have to.
static bool ags_cone_is_clear(const path_region *region, ags_cone cones[4], iso_point anchor, iso_point to) {
    const path_line line = path_line_between(anchor, to);
    const bool flat = abs(line.stride.x) == PATH_UNIT;
    const path_plane *plane = flat ? &region->columns : &region->rows;
    const int32_t sign = (flat ? line.stride.x : line.stride.y) / PATH_UNIT;
    const int32_t stride = flat ? line.stride.y : line.stride.x;
    const int32_t first_line = flat ? anchor.x : anchor.y;
    const int32_t from = flat ? anchor.y : anchor.x;
    ags_cone *cone = &cones[2 * flat + (sign > 0)];
    if (cone->steps == 0 || stride < cone->low || stride > cone->high) {
        *cone = (ags_cone){-PATH_UNIT, PATH_UNIT, 0};
    }
    for (int32_t step = cone->steps + 1; step <= line.steps; cone->steps = step++) {
        const int32_t at = first_line + sign * step;
        const int32_t before = path_advance(from, stride, step - 1);
        const int32_t place = path_advance(from, stride, step);
        if (!path_plane_has(plane, at, place) ||
            !(path_plane_has(plane, at, before) || path_plane_has(plane, at - sign, place))) {
            return false;
        }
        const int32_t low = path_advance(from, cone->low, step);
        const int32_t high = path_advance(from, cone->high, step);
        const int32_t lowest_open = ags_reach_down(plane, at, place, low);
        const int32_t highest_open = ags_reach_up(plane, at, place, high);
        if (lowest_open > low) {
            cone->low = ags_least_stride(lowest_open - from, step);
        }
        if (highest_open < high) {
            cone->high = ags_least_stride(highest_open + 1 - from, step) - 1;
        }
    }
    return true;
}

static void ags_fast_smooth_forwards(iso_path_finder *finder, const path_region *region) {
    const iso_point *pixels = path_array(&finder->pixels);
    for (size_t i = 1; i <= finder->pixels.count;) {
        const iso_point anchor = pixels[i - 1];
        path_append(finder, &finder->waypoints, anchor);
        ags_cone cones[4] = {{0}};
        do {
            i++;
        } while (i < finder->pixels.count && ags_cone_is_clear(region, cones, anchor, pixels[i]));
    }
}

// The first of these pixels that has clear lines from the first of them and to `next`. The last is taken on trust.
static iso_point ags_earliest_turn(const path_plane *rows, const iso_point *pixels, size_t last, iso_point next) {
    iso_point obstacles[2] = {pixels[last], pixels[last]};
    size_t suspect = 1; // the line that failed last
    for (size_t i = 0; i < last; i++) {
        const iso_point ends[3] = {pixels[0], pixels[i], next};
        if (iso_path_plane_is_clear(rows, ends[suspect], ends[suspect + 1], &obstacles[suspect])) {
            suspect = 1 - suspect;
            if (iso_path_plane_is_clear(rows, ends[suspect], ends[suspect + 1], &obstacles[suspect])) {
                return pixels[i];
            }
        }
    }
    return pixels[last];
}

// From finder->pixels to finder->waypoints.
static void ags_fast_smooth(iso_path_finder *finder, const path_region *region) {
    ags_fast_smooth_forwards(finder, region);
    const size_t *places = finder->waypoints.count > 2 ? iso_ags_retrace(finder) : NULL;
    if (places == NULL) {
        return;
    }
    iso_point *waypoints = path_array(&finder->waypoints);
    for (size_t i = finder->waypoints.count - 2; i > 0; i--) {
        const iso_point turn = ags_earliest_turn(&region->rows, path_array(&finder->pixels) + places[i - 1],
                                                 places[i] - places[i - 1], waypoints[i + 1]);
        waypoints[i] = path_same(turn, waypoints[i - 1]) ? waypoints[i + 1] : turn;
    }
    iso_ags_drop_repeats(finder);
}

// ---- The walk.

// Returns false where the engine's limit on distance may have a say.
static bool ags_fast_try(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    if (!iso_path_explore(finder, mask, query, iso_mask_bounds(mask), &region)) {
        return false;
    }
    if (iso_squared_distance(query->from, query->to) == iso_squared_distance(region.end, query->to)) {
        return true;
    }
    iso_point end = region.end;
    const bool tied = region.end_is_tied;
    if (tied && !(iso_path_add_columns(finder, mask, &region) && ags_fast_break_tie(finder, &region, query, &end))) {
        return false;
    }
    iso_point obstacle = end;
    if (!path_same(end, query->to) && iso_path_plane_is_clear(&region.rows, query->from, end, &obstacle)) {
        if (3 * path_line_between(query->from, end).steps > AGS_MOST_HALVES) {
            return false;
        }
        if (tied) {
            iso_ags_go_straight(finder, query, end);
        } else {
            path_append(finder, &finder->waypoints, query->from);
            path_append(finder, &finder->waypoints, end);
        }
        return true;
    }
    if (!(tied || iso_path_add_columns(finder, mask, &region)) || !ags_fast_find(finder, &region, query->from, end)) {
        return false;
    }
    if (tied) {
        iso_ags_cut(finder, query->to);
    }
    ags_fast_smooth(finder, &region);
    return true;
}

static void ags_fast_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    if (iso_path_is_clear(mask, query, query->from, query->to)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, query->to);
    } else if (!ags_fast_try(finder, mask, query) && !finder->out_of_memory) {
        iso_ags_walk(finder, mask, query);
    }
}

iso_status iso_path_ags_fast(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                             iso_waypoints *walk) {
    return iso_path_answer(ags_fast_walk, finder, mask, query, walk);
}
