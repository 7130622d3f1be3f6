// A raster variant for isobench: every pixel gets the id of the cell whose site is nearest.
// Put your own method in `render`. <isobench/raster.h> describes the input and the contract.
#include <isobench/plugin.h>

#include <math.h>

enum {
    TILE = 16
};

// Keep this formula as it is: one that is equal in algebra rounds differently, and that decides some pixels.
static double squared_distance(iso_vec2 site, double x, double y) {
    const double dx = x - site.x;
    const double dy = y - site.y;
    return dx * dx + dy * dy;
}

static iso_vec2 site_of(const iso_raster_input *map, uint32_t cell) {
    return (iso_vec2){map->diagram.sites[cell].x * map->scale, map->diagram.sites[cell].y * map->scale};
}

// Lists, by rising id, the cells that may own a pixel of the tile at (left, top), and counts them.
static uint32_t find_candidates(const iso_raster_input *map, int32_t left, int32_t top, uint32_t *candidates) {
    double least = INFINITY;
    for (uint32_t cell = 0; cell < map->diagram.cell_count; cell++) {
        const double distance = squared_distance(site_of(map, cell), left + TILE / 2.0, top + TILE / 2.0);
        least = distance < least ? distance : least;
    }
    // An owner is at most a tile's diagonal farther from the middle than the nearest site,
    // and (a + b)^2 <= 1.25a^2 + 5b^2.
    const double limit = 1.25 * least + 5 * 2 * TILE * TILE + 1;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < map->diagram.cell_count; cell++) {
        if (squared_distance(site_of(map, cell), left + TILE / 2.0, top + TILE / 2.0) <= limit) {
            candidates[count++] = cell;
        }
    }
    return count;
}

static int32_t nearest_cell(const iso_raster_input *map, const uint32_t *candidates, uint32_t count, int32_t x,
                            int32_t y) {
    uint32_t nearest = 0;
    double least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        const double distance = squared_distance(site_of(map, candidates[i]), x, y);
        if (distance < least) { // the lowest id wins a tie
            least = distance;
            nearest = candidates[i];
        }
    }
    return (int32_t)nearest;
}

// Without a `prepare` function, the state is the input. Memory from the context's allocator is measured.
static iso_status render(const void *state, void *scratch, iso_rows rows, const iso_context *context, int32_t *cells) {
    (void)scratch;
    const iso_raster_input *map = state;
    const iso_allocator *memory = &context->allocator;
    uint32_t *candidates =
        memory->allocate(memory->user, map->diagram.cell_count * sizeof *candidates, sizeof *candidates);
    if (candidates == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    const int32_t end = rows.first + rows.count;
    for (int32_t top = rows.first; top < end; top += TILE) {
        for (int32_t left = 0; left < rows.width; left += TILE) {
            const uint32_t count = find_candidates(map, left, top, candidates);
            for (int32_t y = top; y < top + TILE && y < end; y++) {
                int32_t *row = cells + (size_t)(y - rows.first) * (size_t)rows.width;
                for (int32_t x = left; x < left + TILE && x < rows.width; x++) {
                    row[x] = nearest_cell(map, candidates, count, x, y);
                }
            }
        }
    }
    memory->release(memory->user, candidates);
    return ISO_OK;
}

static const iso_raster_calls calls = {.render = render};

static const iso_variant variants[] = {
    {.problem = "raster", .name = "frozen", .contract = "exact", .calls = &calls},
};

ISO_PLUGIN(variants)
