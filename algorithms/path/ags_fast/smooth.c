// The engine's smoothing, which asks about a whole line for each pixel of the path. Forwards, the lines fan out from
// one anchor and are mostly clear, so a cone of them is proved at once. Backwards, they mostly fail at one obstacle.
#include "path/ags_fast/ags_fast.h"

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
    return path_min(base + iso_lowest_bit(walls) - 1, limit);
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
    return path_max(base + iso_highest_bit(walls) + 1, limit);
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

void iso_ags_fast_smooth(iso_path_finder *finder, const path_region *region) {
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
