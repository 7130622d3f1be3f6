// Finds the nearest walkable pixel. Put your own search in place of the loops.
#include <isobench/plugin.h>

// Without a `prepare` function, the state is the mask. Several threads call this at once.
static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    const iso_mask *mask = state;
    // These two and iso_walkable_answer matter only under options such as --limits and --place.
    const iso_point start = iso_walkable_start(query);
    const iso_rect window = iso_walkable_window(mask, query);

    // Of equally near pixels, the lowest x wins, then the lowest y. A start may lie far outside the mask.
    int64_t best = INT64_MAX;
    for (int32_t x = window.left; x <= window.right; x++) {
        for (int32_t y = window.top; y <= window.bottom; y++) {
            const int64_t dx = x - start.x;
            const int64_t dy = y - start.y;
            if (mask->pixels[y * mask->width + x] != 0 && dx * dx + dy * dy < best) {
                best = dx * dx + dy * dy;
                *found = iso_walkable_answer(query, (iso_point){x, y});
            }
        }
    }
    return best != INT64_MAX;
}

static const iso_walkable_calls calls = {.nearest = nearest};

static const iso_variant variants[] = {
    {.problem = "walkable", .name = "frozen", .contract = "exact", .calls = &calls},
};

ISO_PLUGIN(variants)
