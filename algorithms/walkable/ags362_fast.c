// The answers of ags362 from a tile index. At step 1 its rings see every pixel but those of one wedge: below the start,
// strictly between the diagonals and strictly between the window's sides, from the depth at which rings are cut by the
// window's top. So its answer is the nearest pixel outside that wedge, with ties going to the inner ring.
// Costs are those of the tile index. Larger steps have no such form, and walk the rings.
#include "walkable/ags362.h"
#include "walkable/tile_index/tiles.h"

bool iso_tile_index_nearest_ags362(const iso_tile_index *index, const iso_walkable_query *query, iso_point *found) {
    if (ags362_step(query) > 1) {
        return iso_walkable_ags362(&index->mask, query, found);
    }
    tile_search search = {.pixels = ags362_begin(&index->mask, query), .inner_ring_wins = true};
    if (iso_rect_is_empty(search.pixels.window)) {
        return false;
    }
    const int32_t top = search.pixels.window.top;
    search.first_hidden_row = greatest(2 * search.pixels.start.y - top, top) + 1;
    iso_tile_search(index, &search);
    return search_end(&search.pixels, query, found);
}

static bool ags362_fast_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_tile_index_nearest_ags362(state, query, found);
}

const iso_variant iso_walkable_ags362_fast_variant = {
    .problem = "walkable",
    .name = "ags362-fast",
    .contract = "ags362",
    .summary = "the answers of ags362, defects included, from a tile index",
    .calls = &(const iso_walkable_calls){.nearest = ags362_fast_nearest, .update = iso_tile_update},
    .prepare = iso_tile_prepare,
    .release = iso_tile_release,
};
