// The reference of the ags362 contract, which is the search of Adventure Game Studio from 3.6.2: square rings
// outwards, each walked by columns. An inner column is sampled at its clipped top and one diameter below that, so a
// ring that the top of the window cuts loses its bottom row.
// Time grows with the square of the distance to the answer; no memory.
#include "walkable/search.h"

// `plain` is a constant that says that only area 0 is blocked.
static ISO_ALWAYS_INLINE void walk_ring(const iso_mask *mask, bool plain, pixel_search *search, int32_t radius,
                                        int32_t step) {
    const iso_point start = search->start;
    const iso_rect whole = {start.x - radius, start.y - radius, start.x + radius, start.y + radius};
    const iso_rect ring = iso_rect_intersect(whole, search->window);
    for (int32_t x = ring.left; x <= ring.right; x += step) {
        const int32_t stride = x == ring.left || x == ring.right ? step : 2 * radius;
        for (int32_t y = ring.top; y <= ring.bottom; y += stride) {
            const uint8_t area = iso_mask_row(mask, y)[x];
            if (plain ? area != 0 : iso_area_set_has(mask->areas, area)) {
                search_offer_if_nearer(search, x, y);
            }
        }
    }
}

static ISO_ALWAYS_INLINE bool walk_rings(const iso_mask *mask, bool plain, const iso_walkable_query *query,
                                         iso_point *found) {
    pixel_search search = ags362_begin(mask, query);
    if (iso_rect_is_empty(search.window)) {
        return false;
    }
    if (iso_rect_contains(search.window, search.start) && iso_mask_is_walkable(mask, search.start)) {
        *found = query->start;
        return true;
    }
    // Rings short of the window are empty, and those that enclose it are all clipped to the same pixels. Leaving out
    // the former, and all but one of the latter, changes no answer and keeps far starts cheap.
    const int32_t step = ags362_step(query);
    const int32_t gap = ring_between(search.start, nearest_in_rect(search.window, search.start));
    const int32_t first = 1 + greatest(gap - 1, 0) / step * step;
    const int32_t last = last_ring(search.window, search.start);
    int32_t reach = last;
    for (int32_t radius = first; radius <= reach && radius <= last + step; radius += step) {
        walk_ring(mask, plain, &search, radius, step);
        if (search.best_d2 != NOTHING_FOUND) {
            reach = floor_root(search.best_d2);
        }
    }
    return search_end(&search, query, found);
}

bool iso_walkable_ags362(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    return unusual_areas(mask) == NULL ? walk_rings(mask, true, query, found) : walk_rings(mask, false, query, found);
}

ISO_DEFINE_SEARCH(ags362, "ags362", "ags362", "growing square rings, as in AGS from 3.6.2");
