// Square rings outwards from the start, until a ring lies wholly beyond the best pixel. This is the idea of Adventure
// Game Studio 3.6.2, with every side of a ring clipped by itself and with the exact order of ties.
// Time grows with the square of the distance to the answer; no memory.
#include "walkable/search.h"

enum {
    STRIP_RINGS = 32
};

static void scan_row(const iso_mask *mask, pixel_search *search, int32_t y, int32_t left, int32_t right) {
    const uint8_t *row = iso_mask_row(mask, y);
    for (int32_t x = left; x <= right; x++) {
        if (iso_area_is_walkable(mask->areas, row[x])) {
            search_offer(search, x, y);
        }
    }
}

static void scan_column(const iso_mask *mask, pixel_search *search, int32_t x, int32_t top, int32_t bottom) {
    const ptrdiff_t pitch = iso_mask_pitch(mask);
    for (int32_t y = top; y <= bottom; y++) {
        if (iso_area_is_walkable(mask->areas, mask->pixels[y * pitch + x])) {
            search_offer(search, x, y);
        }
    }
}

// Once rings overhang the window at the top and the bottom, they are short columns, each a few cache lines. So many
// are taken at once, by rows. Likewise for the short rows of a tall strip, which spares the work between rings.
static void scan_strip(const iso_mask *mask, pixel_search *search, int32_t radius) {
    const iso_point start = search->start;
    const int32_t outer = radius + STRIP_RINGS - 1;
    const iso_rect sides[] = {{start.x - outer, start.y - outer, start.x + outer, start.y - radius},
                              {start.x - outer, start.y + radius, start.x + outer, start.y + outer},
                              {start.x - outer, start.y - radius, start.x - radius, start.y + radius},
                              {start.x + radius, start.y - radius, start.x + outer, start.y + radius}};
    for (size_t i = 0; i < sizeof sides / sizeof *sides; i++) {
        const iso_rect seen = iso_rect_intersect(sides[i], search->window);
        for (int32_t y = seen.top; y <= seen.bottom && seen.left <= seen.right; y++) {
            scan_row(mask, search, y, seen.left, seen.right);
        }
    }
}

static void scan_ring(const iso_mask *mask, pixel_search *search, int32_t radius) {
    const iso_point start = search->start;
    const iso_rect ring = {start.x - radius, start.y - radius, start.x + radius, start.y + radius};
    const iso_rect seen = iso_rect_intersect(ring, search->window);
    if (seen.top == ring.top) {
        scan_row(mask, search, ring.top, seen.left, seen.right);
    }
    if (seen.bottom == ring.bottom) {
        scan_row(mask, search, ring.bottom, seen.left, seen.right);
    }
    if (seen.left == ring.left) {
        scan_column(mask, search, ring.left, seen.top, seen.bottom);
    }
    if (seen.right == ring.right) {
        scan_column(mask, search, ring.right, seen.top, seen.bottom);
    }
}

bool iso_walkable_spiral(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    pixel_search search = search_begin(mask, query);
    if (iso_rect_is_empty(search.window)) {
        return false;
    }
    const int32_t first = ring_between(search.start, nearest_in_rect(search.window, search.start));
    const int32_t last = last_ring(search.window, search.start);
    const iso_rect window = search.window;
    const int32_t last_across = least(greatest(search.start.x - window.left, window.right - search.start.x),
                                      greatest(search.start.y - window.top, window.bottom - search.start.y));
    int32_t radius = first;
    for (; radius <= last_across && square(radius) <= search.best_d2; radius++) {
        scan_ring(mask, &search, radius);
    }
    for (; radius <= last && square(radius) <= search.best_d2; radius += STRIP_RINGS) {
        scan_strip(mask, &search, radius);
    }
    return search_end(&search, query, found);
}

ISO_DEFINE_SEARCH(spiral, "spiral", "exact", "square rings outwards, in a shrinking range");
