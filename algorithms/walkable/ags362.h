// How the ags362 contract reads a query's options.
#ifndef ISOBENCH_WALKABLE_AGS362_H
#define ISOBENCH_WALKABLE_AGS362_H

#include "walkable/search.h"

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

#endif
