// What the searches share: the best pixel so far, and a little arithmetic.
#ifndef ISOBENCH_WALKABLE_SEARCH_H
#define ISOBENCH_WALKABLE_SEARCH_H

#include "common/pixel_bits.h"

#include <math.h>

// Beyond every squared distance, yet its root fits 32 bits with room to add a coordinate.
#define NOTHING_FOUND (INT64_C(1) << 40)

// All in mask coordinates.
typedef struct pixel_search {
    iso_point start;
    iso_rect window;
    iso_point best;
    int64_t best_d2; // its squared distance, or NOTHING_FOUND
} pixel_search;

static inline int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t greatest(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static inline int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return least(greatest(value, low), high);
}

static inline int32_t parts_for(int32_t length, int32_t part) {
    return (length + part - 1) / part;
}

static inline int64_t square(int32_t value) {
    return (int64_t)value * value;
}

// Exact, as the values are far below 2^52.
static inline int32_t floor_root(int64_t value) {
    return (int32_t)sqrt((double)value);
}

static inline iso_point nearest_in_rect(iso_rect rect, iso_point point) {
    return (iso_point){clamp(point.x, rect.left, rect.right), clamp(point.y, rect.top, rect.bottom)};
}

// The radius of the square around one point that passes through the other.
static inline int32_t ring_between(iso_point a, iso_point b) {
    return greatest(greatest(a.x - b.x, b.x - a.x), greatest(a.y - b.y, b.y - a.y));
}

// The largest square around the centre that still meets the rectangle.
static inline int32_t last_ring(iso_rect rect, iso_point centre) {
    return greatest(greatest(centre.x - rect.left, rect.right - centre.x),
                    greatest(centre.y - rect.top, rect.bottom - centre.y));
}

static inline bool comes_before(iso_point a, iso_point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static inline pixel_search search_begin(const iso_mask *mask, const iso_walkable_query *query) {
    return (pixel_search){iso_walkable_start(query), iso_walkable_window(mask, query), {0, 0}, NOTHING_FOUND};
}

// Keeps the pixel if it is the best so far by the exact contract.
static inline void search_offer(pixel_search *search, int32_t x, int32_t y) {
    const iso_point pixel = {x, y};
    const int64_t d2 = iso_squared_distance(search->start, pixel);
    if (d2 < search->best_d2 || (d2 == search->best_d2 && comes_before(pixel, search->best))) {
        search->best = pixel;
        search->best_d2 = d2;
    }
}

static inline bool search_end(const pixel_search *search, const iso_walkable_query *query, iso_point *found) {
    if (search->best_d2 == NOTHING_FOUND) {
        return false;
    }
    *found = iso_walkable_answer(query, search->best);
    return true;
}

#endif
