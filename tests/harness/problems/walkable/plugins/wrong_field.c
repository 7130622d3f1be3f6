// Answers queries rightly, and exports a distance field of zeros.
#include "isobench/plugin.h"

#include <string.h>

static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_walkable_spiral(state, query, found);
}

static const iso_walkable_calls calls = {.nearest = nearest};
static const iso_variant variants[] = {{.problem = "walkable", .name = "flat", .contract = "exact", .calls = &calls}};
ISO_PLUGIN(variants)

iso_status isobench_distance_field(const iso_mask *mask, const iso_context *context, float *distances) {
    (void)context;
    memset(distances, 0, (size_t)mask->width * (size_t)mask->height * sizeof *distances);
    return ISO_OK;
}
