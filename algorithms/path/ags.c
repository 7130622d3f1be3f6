// The path finder of Adventure Game Studio from 3.5.0, as built with libstdc++: a best-first search over jump points
// whose runs go pixel by pixel, then two passes of smoothing. A goal that cannot be reached costs a search of all that
// can, and then a second one to the nearest pixel met.
// Time grows with the area searched, and with the square of each leg's length. It keeps 8 bytes a pixel.
#include "path/region.h"

#include <math.h>

// ---- What decides the waypoints, whichever way the search runs: the arithmetic, and the order of ties.

enum {
    AGS_MOST_HALVES = 65535, // distances are stored as whole half pixels, in 16 bits
};

static inline float ags_distance(iso_point a, iso_point b) {
    return sqrtf((float)iso_squared_distance(a, b));
}

// The binary heap of libstdc++, move for move, as that orders equal keys. It lives in finder->queue.
typedef struct ags_entry {
    float key;
    uint32_t node;
} ags_entry;

static inline void ags_rise(ags_entry *heap, size_t hole, ags_entry entry) {
    for (; hole > 0 && heap[(hole - 1) / 2].key > entry.key; hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    heap[hole] = entry;
}

static inline void ags_push(iso_path_finder *finder, size_t *queued, ags_entry entry) {
    if (path_reserve(finder, &finder->queue, *queued + 1, sizeof entry)) {
        ags_rise(finder->queue.items, (*queued)++, entry);
    }
}

static inline uint32_t ags_pop(iso_path_finder *finder, size_t *queued) {
    ags_entry *heap = finder->queue.items;
    const uint32_t node = heap[0].node;
    const size_t count = --*queued;
    size_t hole = 0;
    for (size_t right = 2; right < count; right = 2 * hole + 2) {
        const size_t child = right - (heap[right].key > heap[right - 1].key);
        heap[hole] = heap[child];
        hole = child;
    }
    if (2 * hole + 2 == count) {
        heap[hole] = heap[count - 1];
        hole = count - 1;
    }
    ags_rise(heap, hole, heap[count]);
    return node;
}

// ---- Paths of single pixels, in finder->pixels.

// Appends the pixels of a straight or diagonal run, without its last.
static void ags_append_run(iso_path_finder *finder, iso_point from, iso_point to) {
    const iso_point step = path_heading(from, to);
    for (; !path_same(from, to); from = path_add(from, step)) {
        path_append(finder, &finder->pixels, from);
    }
}

// Appends the pixels of a line, without its first.
static void ags_append_line(iso_path_finder *finder, iso_point from, iso_point to) {
    const path_line line = path_line_between(from, to);
    for (int32_t step = 1; step <= line.steps; step++) {
        path_append(finder, &finder->pixels, path_line_pixel(&line, step));
    }
}

// Ends the path at its first pixel that is nearest to the goal.
static void ags_cut(iso_path_finder *finder, iso_point goal) {
    const size_t count = finder->pixels.count;
    int64_t nearest = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const int64_t distance = iso_squared_distance(path_array(&finder->pixels)[i], goal);
        if (distance < nearest) {
            nearest = distance;
            finder->pixels.count = i + 1;
        }
    }
}

// The answer where the line from the start to `end` is clear. The engine cuts that line too, and does not check the
// shorter one, which may have other pixels.
static void ags_go_straight(iso_path_finder *finder, const iso_path_query *query, iso_point end) {
    finder->pixels.count = 0;
    path_append(finder, &finder->pixels, query->from);
    ags_append_line(finder, query->from, end);
    ags_cut(finder, query->to);
    if (!finder->arena.failed) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, path_array(&finder->pixels)[finder->pixels.count - 1]);
    }
}

// Replaces the path with the lines between the waypoints. Returns each waypoint's place in it, or NULL without memory.
static const size_t *ags_retrace(iso_path_finder *finder) {
    if (finder->arena.failed || !path_reserve(finder, &finder->places, finder->waypoints.count, sizeof(size_t))) {
        return NULL;
    }
    const iso_point *waypoints = path_array(&finder->waypoints);
    size_t *places = finder->places.items;
    places[0] = 0;
    finder->pixels.count = 1;
    for (size_t i = 1; i < finder->waypoints.count; i++) {
        ags_append_line(finder, waypoints[i - 1], waypoints[i]);
        places[i] = finder->pixels.count - 1;
    }
    return finder->arena.failed ? NULL : places;
}

// Removes each waypoint that is the same as the one before it.
static void ags_drop_repeats(iso_path_finder *finder) {
    iso_point *waypoints = path_array(&finder->waypoints);
    size_t kept = 1;
    for (size_t i = 1; i < finder->waypoints.count; i++) {
        if (!path_same(waypoints[i], waypoints[kept - 1])) {
            waypoints[kept++] = waypoints[i];
        }
    }
    finder->waypoints.count = kept;
}

// ---- The search.

typedef struct ags_node {
    uint32_t parent;
    uint16_t halves;        // the distance from the start
    uint16_t search_number; // the node is unset in any other search
} ags_node;

typedef struct ags_search {
    iso_mask mask;
    iso_point goal, nearest;
    int64_t nearest_distance; // squared
} ags_search;

// The last pixel that a line from an open pixel reaches.
static iso_point ags_trail_end(const iso_mask *mask, iso_point from, iso_point to) {
    const path_line line = path_line_between(from, to);
    for (int32_t step = 1; step <= line.steps; step++) {
        const iso_point next = path_line_pixel(&line, step);
        if (!path_can_step(mask, from, next)) {
            break;
        }
        from = next;
    }
    return from;
}

static bool ags_is_clear(const iso_mask *mask, iso_point from, iso_point to) {
    return path_same(ags_trail_end(mask, from, to), to);
}

static inline void ags_meet(ags_search *search, iso_point pixel) {
    const int64_t distance = iso_squared_distance(pixel, search->goal);
    if (distance < search->nearest_distance) {
        search->nearest_distance = distance;
        search->nearest = pixel;
    }
}

static uint32_t ags_around(const iso_mask *mask, iso_point pixel) {
    uint32_t around = 0;
    for (int32_t i = 0; i < 9; i++) {
        around |= (uint32_t)path_is_walkable(mask, pixel.x + i % 3 - 1, pixel.y + i / 3 - 1) << i;
    }
    return around;
}

// Moves the pixel on, and returns whether it stopped at the goal or where a wall beside it ends.
static ISO_ALWAYS_INLINE bool ags_run(ags_search *search, iso_point *pixel, int32_t dx, int32_t dy) {
    const iso_mask *mask = &search->mask;
    for (int32_t x = pixel->x + dx, y = pixel->y + dy; path_is_walkable(mask, x, y); x += dx, y += dy) {
        *pixel = (iso_point){x, y};
        ags_meet(search, *pixel);
        if (path_same(*pixel, search->goal) ||
            (!path_is_walkable(mask, x + dy, y + dx) && path_is_walkable(mask, x + dy + dx, y + dx + dy)) ||
            (!path_is_walkable(mask, x - dy, y - dx) && path_is_walkable(mask, x - dy + dx, y - dx + dy))) {
            return true;
        }
    }
    return false;
}

// Moves the pixel to its successor, if there is one.
static bool ags_jump(ags_search *search, iso_point *pixel, iso_point step) {
    if (step.x == 0) {
        return ags_run(search, pixel, 0, step.y);
    }
    if (step.y == 0) {
        return ags_run(search, pixel, step.x, 0);
    }
    // The engine takes "no successor" for true, so a diagonal never jumps, and its probe only feeds the nearest pixel.
    *pixel = path_add(*pixel, step);
    ags_meet(search, *pixel);
    if (!path_same(*pixel, search->goal) && !path_forces_turn(ags_around(&search->mask, *pixel), step)) {
        iso_point probe = *pixel;
        ags_run(search, &probe, step.x, 0);
    }
    return true;
}

// Sorts by the distance from each neighbour to the goal; equal ones keep their order.
static void ags_sort_steps(path_steps *steps, iso_point pixel, iso_point goal) {
    float distances[8];
    for (int32_t i = 0; i < steps->count; i++) {
        const iso_point step = steps->step[i];
        const float distance = ags_distance(path_add(pixel, step), goal);
        int32_t place = i;
        for (; place > 0 && distance < distances[place - 1]; place--) {
            distances[place] = distances[place - 1];
            steps->step[place] = steps->step[place - 1];
        }
        distances[place] = distance;
        steps->step[place] = step;
    }
}

static uint32_t ags_index(const iso_mask *mask, iso_point pixel) {
    return (uint32_t)(pixel.y * mask->width + pixel.x);
}

static iso_point ags_pixel(const iso_mask *mask, uint32_t index) {
    return (iso_point){(int32_t)index % mask->width, (int32_t)index / mask->width};
}

static void ags_expand(iso_path_finder *finder, ags_search *search, uint32_t index, size_t *queued) {
    ags_node *nodes = finder->pixel_nodes.items;
    const iso_point pixel = ags_pixel(&search->mask, index);
    const iso_point heading = path_heading(ags_pixel(&search->mask, nodes[index].parent), pixel);
    path_steps steps;
    path_list_steps(ags_around(&search->mask, pixel), heading, &steps);
    ags_sort_steps(&steps, pixel, search->goal);
    for (int32_t i = 0; i < steps.count; i++) {
        iso_point next = pixel;
        if (!ags_jump(search, &next, steps.step[i])) {
            continue;
        }
        const float halves = (float)nodes[index].halves + 2 * ags_distance(pixel, next);
        const uint32_t successor = ags_index(&search->mask, next);
        ags_node *node = &nodes[successor];
        if ((node->search_number != finder->search_number || halves < (float)node->halves) &&
            halves <= AGS_MOST_HALVES) {
            *node = (ags_node){index, (uint16_t)floorf(halves + 0.5F), finder->search_number};
            ags_push(finder, queued, (ags_entry){halves + ags_distance(next, search->goal), successor});
        }
    }
}

// Returns whether it reached the goal, and then leaves the path in finder->pixels.
static bool ags_find(iso_path_finder *finder, ags_search *search, iso_point start, iso_point goal) {
    const iso_mask *mask = &search->mask;
    *search = (ags_search){*mask, goal, start, iso_squared_distance(start, goal)};
    if (!path_reserve(finder, &finder->pixel_nodes, (size_t)mask->width * (size_t)mask->height, sizeof(ags_node))) {
        return false;
    }
    if (++finder->search_number == 0) {
        memset(finder->pixel_nodes.items, 0, finder->pixel_nodes.bytes);
        finder->search_number = 1;
    }
    ags_node *nodes = finder->pixel_nodes.items;
    const uint32_t first = ags_index(mask, start);
    nodes[first] = (ags_node){first, 0, finder->search_number};
    size_t queued = 0;
    ags_push(finder, &queued, (ags_entry){0, first});
    while (queued > 0) {
        uint32_t index = ags_pop(finder, &queued);
        if (path_same(ags_pixel(mask, index), goal)) {
            for (finder->pixels.count = 0; index != first; index = nodes[index].parent) {
                ags_append_run(finder, ags_pixel(mask, index), ags_pixel(mask, nodes[index].parent));
            }
            path_append(finder, &finder->pixels, start);
            iso_path_reverse(&finder->pixels);
            return !finder->arena.failed;
        }
        ags_expand(finder, search, index, &queued);
    }
    return false;
}

static void ags_smooth(iso_path_finder *finder, const iso_mask *mask) {
    const iso_point *pixels = path_array(&finder->pixels);
    iso_point anchor = pixels[0];
    path_append(finder, &finder->waypoints, anchor);
    for (size_t i = 1; i < finder->pixels.count; i++) {
        if (!ags_is_clear(mask, anchor, pixels[i])) {
            anchor = pixels[i - 1];
            path_append(finder, &finder->waypoints, anchor);
        }
    }
    path_append(finder, &finder->waypoints, pixels[finder->pixels.count - 1]);

    const size_t *places = ags_retrace(finder);
    if (places == NULL) {
        return;
    }
    pixels = path_array(&finder->pixels);
    iso_point *waypoints = path_array(&finder->waypoints);
    for (size_t i = finder->waypoints.count - 2; i > 0; i--) {
        for (size_t place = places[i]; place-- > places[i - 1];) {
            if (ags_is_clear(mask, waypoints[i - 1], pixels[place]) &&
                ags_is_clear(mask, pixels[place], waypoints[i + 1])) {
                waypoints[i] = pixels[place];
            }
        }
        if (path_same(waypoints[i], waypoints[i - 1])) {
            waypoints[i] = waypoints[i + 1];
        }
    }
    ags_drop_repeats(finder);
}

// The whole of the engine's method.
static void ags_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    ags_search search = {.mask = iso_path_cut_out(finder, mask, query)};
    if (finder->arena.failed) {
        return;
    }
    if (ags_is_clear(&search.mask, query->from, query->to)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, query->to);
    } else if (ags_find(finder, &search, query->from, query->to)) {
        ags_smooth(finder, &search.mask);
    } else if (!path_same(search.nearest, query->from)) {
        const iso_point end = ags_trail_end(&search.mask, search.nearest, query->to);
        if (ags_is_clear(&search.mask, query->from, end)) {
            ags_go_straight(finder, query, end);
        } else if (ags_find(finder, &search, query->from, end)) {
            ags_cut(finder, query->to);
            ags_smooth(finder, &search.mask);
        }
    }
}

iso_status iso_path_ags(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                        iso_waypoints *walk) {
    return iso_path_answer(ags_walk, finder, mask, query, walk);
}

// ---- ags-fast: the very waypoints of `ags`, with less work.
// - The engine searches everything for a goal that it cannot reach, only to learn the nearest pixel. That search meets
//   every reachable pixel, so a flood over spans gives the same one. Only among equally near pixels does the order of
//   the search matter, and then it runs just until it meets the first.
// - Runs go 64 pixels at a time, and smoothing traces few of its lines.
// Time grows with the rows that the start can reach, and with the engine's nodes. It keeps 2 bits a pixel, and those.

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

// Leaves the engine's path to a pixel of the region in finder->pixels. With `met`, it instead finds the first pixel
// that the engine meets of those as near to the goal as region->end. Returns false if it ran out of memory, or of the
// distance that AGS can store.
static ISO_ALWAYS_INLINE bool ags_fast_find(iso_path_finder *finder, const path_region *region, iso_point start,
                                            iso_point goal, iso_point *met) {
    ags_fast_search search = {.finder = finder, .region = region, .nodes = {.store = &finder->nodes}, .goal = goal};
    const path_nodes *nodes = &search.nodes;
    const uint32_t first = path_node_at(finder, &search.nodes, start);
    if (first != 0) {
        nodes->array[first].cost = 0;
        ags_push(finder, &search.queued, (ags_entry){0, first});
    }
    while (search.queued > 0) {
        uint32_t index = ags_pop(finder, &search.queued);
        if (path_same(path_node_pixel(nodes, index), goal)) {
            for (finder->pixels.count = 0; index != first; index = nodes->array[index].parent) {
                ags_append_run(finder, path_node_pixel(nodes, index),
                               path_node_pixel(nodes, nodes->array[index].parent));
            }
            path_append(finder, &finder->pixels, start);
            iso_path_reverse(&finder->pixels);
            return !finder->arena.failed;
        }
        if (ags_fast_expand(&search, index, met)) {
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
    const size_t *places = finder->waypoints.count > 2 ? ags_retrace(finder) : NULL;
    if (places == NULL) {
        return;
    }
    iso_point *waypoints = path_array(&finder->waypoints);
    for (size_t i = finder->waypoints.count - 2; i > 0; i--) {
        const iso_point turn = ags_earliest_turn(&region->rows, path_array(&finder->pixels) + places[i - 1],
                                                 places[i] - places[i - 1], waypoints[i + 1]);
        waypoints[i] = path_same(turn, waypoints[i - 1]) ? waypoints[i + 1] : turn;
    }
    ags_drop_repeats(finder);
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
    if (tied && !(iso_path_add_columns(finder, mask, &region) &&
                  ags_fast_find(finder, &region, query->from, query->to, &end))) {
        return false;
    }
    iso_point obstacle = end;
    if (!path_same(end, query->to) && iso_path_plane_is_clear(&region.rows, query->from, end, &obstacle)) {
        if (3 * path_line_between(query->from, end).steps > AGS_MOST_HALVES) {
            return false;
        }
        if (tied) {
            ags_go_straight(finder, query, end);
        } else {
            path_append(finder, &finder->waypoints, query->from);
            path_append(finder, &finder->waypoints, end);
        }
        return true;
    }
    if (!(tied || iso_path_add_columns(finder, mask, &region)) ||
        !ags_fast_find(finder, &region, query->from, end, NULL)) {
        return false;
    }
    if (tied) {
        ags_cut(finder, query->to);
    }
    ags_fast_smooth(finder, &region);
    return true;
}

static void ags_fast_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    if (iso_path_is_clear(mask, query, query->from, query->to)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, query->to);
    } else if (!ags_fast_try(finder, mask, query) && !finder->arena.failed) {
        ags_walk(finder, mask, query);
    }
}

iso_status iso_path_ags_fast(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                             iso_waypoints *walk) {
    return iso_path_answer(ags_fast_walk, finder, mask, query, walk);
}
