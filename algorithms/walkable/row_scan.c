// The full scan with its loops the other way round, so that it reads memory in order. It shows how much of the other
// variants' lead over full-scan is only that.
// Time grows with the area of the window; no memory.
#include "walkable/search.h"

bool iso_walkable_row_scan(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    pixel_search search = search_begin(mask, query);
    for (int32_t y = search.window.top; y <= search.window.bottom; y++) {
        const uint8_t *row = iso_mask_row(mask, y);
        for (int32_t x = search.window.left; x <= search.window.right; x++) {
            if (iso_area_is_walkable(mask->areas, row[x])) {
                search_offer(&search, x, y);
            }
        }
    }
    return search_end(&search, query, found);
}

ISO_DEFINE_SEARCH(row_scan, "row-scan", "exact", "every pixel, row by row");
