// Right for queries without options, which it ignores.
#include "isobench/plugin.h"

static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    const iso_mask *mask = state;
    int64_t best = INT64_MAX;
    for (iso_point pixel = {0, 0}; pixel.x < mask->width; pixel.x++) {
        for (pixel.y = 0; pixel.y < mask->height; pixel.y++) {
            const int64_t distance = iso_squared_distance(pixel, query->start);
            if (iso_mask_is_walkable(mask, pixel) && distance < best) {
                best = distance;
                *found = pixel;
            }
        }
    }
    return best != INT64_MAX;
}

static const iso_walkable_calls calls = {.nearest = nearest};
static const iso_variant variants[] = {
    {.problem = "walkable", .name = "no-options", .contract = "exact", .calls = &calls},
};
ISO_PLUGIN(variants)
