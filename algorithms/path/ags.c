// The path finder of Adventure Game Studio from 3.5.0, as built with libstdc++: a best-first search over jump points
// whose runs go pixel by pixel, then two passes of smoothing. A goal that cannot be reached costs a search of all that
// can, and then a second one to the nearest pixel met.
// Time grows with the area searched, and with the square of each leg's length. It keeps 8 bytes a pixel.
#include "path/ags.h"

#include <string.h>

// ---- Paths of single pixels.

void iso_ags_append_run(iso_path_finder *finder, iso_point from, iso_point to) {
    const iso_point step = path_heading(from, to);
    for (; !path_same(from, to); from = path_add(from, step)) {
        path_append(finder, &finder->pixels, from);
    }
}

void iso_ags_append_line(iso_path_finder *finder, iso_point from, iso_point to) {
    const path_line line = path_line_between(from, to);
    for (int32_t step = 1; step <= line.steps; step++) {
        path_append(finder, &finder->pixels, path_line_pixel(&line, step));
    }
}

void iso_ags_cut(iso_path_finder *finder, iso_point goal) {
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

void iso_ags_go_straight(iso_path_finder *finder, const iso_path_query *query, iso_point end) {
    finder->pixels.count = 0;
    path_append(finder, &finder->pixels, query->from);
    iso_ags_append_line(finder, query->from, end);
    iso_ags_cut(finder, query->to);
    if (!finder->out_of_memory) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, path_array(&finder->pixels)[finder->pixels.count - 1]);
    }
}

const size_t *iso_ags_retrace(iso_path_finder *finder) {
    if (finder->out_of_memory || !path_reserve(finder, &finder->places, finder->waypoints.count, sizeof(size_t))) {
        return NULL;
    }
    const iso_point *waypoints = path_array(&finder->waypoints);
    size_t *places = finder->places.data;
    places[0] = 0;
    finder->pixels.count = 1;
    for (size_t i = 1; i < finder->waypoints.count; i++) {
        iso_ags_append_line(finder, waypoints[i - 1], waypoints[i]);
        places[i] = finder->pixels.count - 1;
    }
    return finder->out_of_memory ? NULL : places;
}

void iso_ags_drop_repeats(iso_path_finder *finder) {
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
    ags_node *nodes = finder->pixel_nodes.data;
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
        memset(finder->pixel_nodes.data, 0, finder->pixel_nodes.bytes);
        finder->search_number = 1;
    }
    ags_node *nodes = finder->pixel_nodes.data;
    const uint32_t first = ags_index(mask, start);
    nodes[first] = (ags_node){first, 0, finder->search_number};
    size_t queued = 0;
    ags_push(finder, &queued, (ags_entry){0, first});
    while (queued > 0) {
        uint32_t index = ags_pop(finder, &queued);
        if (path_same(ags_pixel(mask, index), goal)) {
            for (finder->pixels.count = 0; index != first; index = nodes[index].parent) {
                iso_ags_append_run(finder, ags_pixel(mask, index), ags_pixel(mask, nodes[index].parent));
            }
            path_append(finder, &finder->pixels, start);
            iso_path_reverse(&finder->pixels);
            return !finder->out_of_memory;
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

    const size_t *places = iso_ags_retrace(finder);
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
    iso_ags_drop_repeats(finder);
}

void iso_ags_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    ags_search search = {.mask = iso_path_cut_out(finder, mask, query)};
    if (finder->out_of_memory) {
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
            iso_ags_go_straight(finder, query, end);
        } else if (ags_find(finder, &search, query->from, end)) {
            iso_ags_cut(finder, query->to);
            ags_smooth(finder, &search.mask);
        }
    }
}

iso_status iso_path_ags(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                        iso_waypoints *walk) {
    return iso_path_answer(iso_ags_walk, finder, mask, query, walk);
}
