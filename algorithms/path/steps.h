// How a character moves: by steps to the eight neighbours, and along straight lines made of such steps.
#ifndef ISOBENCH_PATH_STEPS_H
#define ISOBENCH_PATH_STEPS_H

#include "common/pixel_bits.h"
#include "isobench/path.h"

// The costs of steps. Their ratio is the root of 2 to 18 digits, and sums of them compare without rounding.
#define PATH_STRAIGHT_COST INT64_C(1311738121)
#define PATH_DIAGONAL_COST INT64_C(1855077841)

static inline bool path_same(iso_point a, iso_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline iso_point path_add(iso_point pixel, iso_point step) {
    return (iso_point){pixel.x + step.x, pixel.y + step.y};
}

// The signs of `to` minus `from`.
static inline iso_point path_heading(iso_point from, iso_point to) {
    return (iso_point){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

// The order of the exact contract: by distance to the goal, then x, then y.
static inline bool path_is_better_end(iso_point pixel, iso_point end, iso_point goal) {
    const int64_t gain = iso_squared_distance(end, goal) - iso_squared_distance(pixel, goal);
    return gain > 0 || (gain == 0 && (pixel.x < end.x || (pixel.x == end.x && pixel.y < end.y)));
}

// Of a mask from iso_path_cut_out.
static inline bool path_is_walkable(const iso_mask *mask, int32_t x, int32_t y) {
    return (uint32_t)x < (uint32_t)mask->width && (uint32_t)y < (uint32_t)mask->height &&
           mask->pixels[(ptrdiff_t)y * mask->width + x] != 0;
}

// From a walkable pixel. A diagonal step needs one of the two pixels beside it.
static inline bool path_can_step(const iso_mask *mask, iso_point from, iso_point to) {
    return path_is_walkable(mask, to.x, to.y) &&
           (from.x == to.x || from.y == to.y || path_is_walkable(mask, to.x, from.y) ||
            path_is_walkable(mask, from.x, to.y));
}

// ---- Straight lines, in 65536ths of a pixel. They start on the mask, so the bias keeps what is shifted positive for
// as long as they stay beside it.

enum {
    PATH_UNIT = 65536,
};

typedef struct path_line {
    iso_point from, stride;
    int32_t steps;
} path_line;

static inline path_line path_line_between(iso_point from, iso_point to) {
    const int64_t dx = (int64_t)to.x - from.x;
    const int64_t dy = (int64_t)to.y - from.y;
    const int32_t steps = greatest(abs((int32_t)dx), abs((int32_t)dy));
    const int32_t divisor = greatest(steps, 1);
    return (path_line){from, {(int32_t)(dx * PATH_UNIT / divisor), (int32_t)(dy * PATH_UNIT / divisor)}, steps};
}

static inline int32_t path_advance(int32_t from, int32_t stride, int32_t steps) {
    const int64_t bias = ISO_MAX_MASK_SIDE;
    return (int32_t)((((from + bias) * PATH_UNIT + PATH_UNIT / 2 + (int64_t)stride * steps) >> 16) - bias);
}

static inline iso_point path_line_pixel(const path_line *line, int32_t step) {
    return (iso_point){path_advance(line->from.x, line->stride.x, step),
                       path_advance(line->from.y, line->stride.y, step)};
}

// ---- The steps that a search over jump points tries (Harabor and Grastien, 2011). `around` has a bit for each open
// pixel of the three by three, row after row.

static inline bool path_has(uint32_t around, int32_t dx, int32_t dy) {
    return (around >> (4 + 3 * dy + dx) & 1) != 0;
}

static inline bool path_allows(uint32_t around, int32_t dx, int32_t dy) {
    return path_has(around, dx, dy) && (path_has(around, dx, 0) || path_has(around, 0, dy));
}

// Whether a wall ends beside a pixel that was reached diagonally.
static inline bool path_forces_turn(uint32_t around, iso_point heading) {
    return (!path_has(around, -heading.x, 0) && path_has(around, -heading.x, heading.y)) ||
           (!path_has(around, 0, -heading.y) && path_has(around, heading.x, -heading.y));
}

typedef struct path_steps {
    iso_point step[9];
    int32_t count;
} path_steps;

static ISO_ALWAYS_INLINE void path_offer_step(path_steps *steps, uint32_t around, bool wanted, int32_t dx, int32_t dy) {
    if (wanted && path_allows(around, dx, dy)) {
        steps->step[steps->count++] = (iso_point){dx, dy};
    }
}

// The legal steps that no other path takes as cheaply, in the order of AGS. The start has a heading of (0, 0).
static ISO_ALWAYS_INLINE void path_list_steps(uint32_t around, iso_point heading, path_steps *steps) {
    const int32_t dx = heading.x;
    const int32_t dy = heading.y;
    steps->count = 0;
    if (dx != 0 && dy != 0) {
        path_offer_step(steps, around, true, 0, dy);
        path_offer_step(steps, around, true, dx, 0);
        path_offer_step(steps, around, true, dx, dy);
        path_offer_step(steps, around, !path_has(around, -dx, 0), -dx, dy);
        path_offer_step(steps, around, !path_has(around, 0, -dy), dx, -dy);
    } else if (dx != 0 || dy != 0) {
        const iso_point side = {dx == 0, dy == 0};
        path_offer_step(steps, around, true, dx, dy);
        path_offer_step(steps, around, !path_has(around, side.x, side.y), dx + side.x, dy + side.y);
        path_offer_step(steps, around, !path_has(around, -side.x, -side.y), dx - side.x, dy - side.y);
    } else {
        for (int32_t i = 0; i < 9; i++) {
            path_offer_step(steps, around, i != 4, i % 3 - 1, i / 3 - 1);
        }
    }
}

#endif
