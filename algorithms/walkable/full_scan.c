// The reference of the exact contract: look at every pixel. Columns are the outer loop, as they were in Adventure
// Game Studio's own full scan, so the first of several equally near pixels is the one that the contract wants.
// Time grows with the area of the window; no memory.
#include "walkable/search.h"

bool iso_walkable_full_scan(const iso_mask *mask, const iso_walkable_query *query, iso_point *found) {
    pixel_search search = search_begin(mask, query);
    for (int32_t x = search.window.left; x <= search.window.right; x++) {
        for (int32_t y = search.window.top; y <= search.window.bottom; y++) {
            if (iso_area_is_walkable(mask->areas, iso_mask_row(mask, y)[x])) {
                search_offer_if_nearer(&search, x, y);
            }
        }
    }
    return search_end(&search, query, found);
}

ISO_DEFINE_SEARCH(full_scan, "full-scan", "exact", "every pixel, column by column");
