// What the searches share: the best pixel so far, and a little arithmetic.
#ifndef ISOBENCH_WALKABLE_SEARCH_H
#define ISOBENCH_WALKABLE_SEARCH_H

#include "common/allocate.h"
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

// As the code of Adventure Game Studio does, keeps the first of equally near pixels.
static inline void search_offer_if_nearer(pixel_search *search, int32_t x, int32_t y) {
    const iso_point pixel = {x, y};
    const int64_t d2 = iso_squared_distance(search->start, pixel);
    if (d2 < search->best_d2) {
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

// ---- How the ags362 contract reads the options

// Placement knows no edges, and a range reaches three times as far right and down as left and up.
static inline pixel_search ags362_begin(const iso_mask *mask, const iso_walkable_query *query) {
    const iso_point start = iso_walkable_start(query);
    iso_rect window = iso_mask_bounds(mask);
    if (query->bar_top && !(query->place && iso_mask_is_walkable(mask, start))) {
        window.top = ISO_BARRED_ROWS;
    }
    if (!query->place && query->limited) {
        window = iso_rect_intersect(window, query->limits);
    }
    if (!query->place && query->range > 0) {
        const int32_t range = least(query->range, 4 * ISO_MAX_START);
        const iso_point corner = {start.x - range / 2, start.y - range / 2};
        const iso_rect around = {corner.x, corner.y, corner.x + 2 * range - 1, corner.y + 2 * range - 1};
        window = iso_rect_intersect(window, around);
    }
    return (pixel_search){start, window, {0, 0}, NOTHING_FOUND};
}

static inline int32_t ags362_step(const iso_walkable_query *query) {
    return query->place ? 1 : clamp(query->step, 1, 4 * ISO_MAX_START);
}

// Defines the variant of iso_walkable_NAME, which needs no preparation.
#define ISO_DEFINE_SEARCH(NAME, TEXT, CONTRACT, SUMMARY)                                                              \
    static bool NAME##_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) { \
        (void)scratch;                                                                                                \
        return iso_walkable_##NAME(state, query, found);                                                              \
    }                                                                                                                 \
    const iso_variant iso_walkable_##NAME##_variant = {.problem = "walkable",                                         \
                                                       .name = (TEXT),                                                \
                                                       .contract = (CONTRACT),                                        \
                                                       .summary = (SUMMARY),                                          \
                                                       .calls =                                                       \
                                                           &(const iso_walkable_calls){.nearest = NAME##_nearest}}

#endif
