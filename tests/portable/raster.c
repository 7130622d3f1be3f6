#include "check.h"

enum {
    SIDE = 24, // cells
    CELLS = SIDE * SIDE,
    MAPS = 4,
    MOST_PIXELS = 250 * 250,
};

static iso_vec2 sites[CELLS], vertices[4 * CELLS];
static uint32_t starts[CELLS + 1], rings[4 * CELLS], neighbours[4 * CELLS];

// Sites in a grid of squares: jittered, at decimal places that tie all but for rounding, on one line, or far away.
// A fused multiply-add changes the second map's pixels.
static iso_diagram draw_map(uint32_t number) {
    Random random = {number};
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        const uint32_t row = cell / SIDE;
        const iso_vec2 corner = {cell % SIDE * 10.0, row * 10.0};
        const double x =
            corner.x + (number == 1 ? random_below(&random, 100) / 10.0 : random_below(&random, 640) / 64.0);
        const double y = corner.y + (number == 1 ? x - corner.x : random_below(&random, 640) / 64.0);
        sites[cell] = number == 2 ? (iso_vec2){x, x} : number == 3 ? (iso_vec2){x * 1024, 1e9} : (iso_vec2){x, y};
        const uint32_t beside[4] = {1, SIDE, CELLS - 1, CELLS - SIDE};
        for (uint32_t k = 0; k < 4; k++) {
            vertices[4 * cell + k] = (iso_vec2){corner.x + (k == 1 || k == 2 ? 10 : 0), corner.y + (k >= 2 ? 10 : 0)};
            rings[4 * cell + k] = 4 * cell + k;
            neighbours[4 * cell + k] = (cell + beside[k]) % CELLS;
        }
        starts[cell + 1] = 4 * cell + 4;
    }
    return (iso_diagram){SIDE * 10.0, SIDE * 10.0, CELLS, 4 * CELLS, sites,
                         vertices,    starts,      rings, starts,    neighbours};
}

static uint64_t digest_bitmaps(const iso_variant *variant) {
    static const double scales[] = {0.05, 0.1, 1};
    static int32_t cells[MOST_PIXELS];
    const iso_context context = threaded_context();
    const iso_raster_calls *calls = variant->calls;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < MAPS * COUNT(scales); i++) {
        iso_raster_input map = {draw_map(i % MAPS), scales[i / MAPS]};
        iso_bitmap_size size;
        CHECK(iso_measure_bitmap(&map.diagram, map.scale, ISO_SIZE_TRUNCATED, &size) == ISO_OK);
        const Instance instance = instance_begin(variant, &map);
        const iso_rows rows = {size.width, 0, size.height};
        CHECK(calls->render(instance.state, instance.scratch, rows, &context, cells) == ISO_OK);
        digest_bytes(&digest, cells, (size_t)size.width * (size_t)size.height * sizeof *cells);
        instance_end(instance);
    }
    return digest;
}

static void check_map(void) {
    static int32_t states[CELLS];
    const iso_diagram diagram = draw_map(0);
    const iso_map_data data = {.values = {[ISO_MAP_STATE] = states}};
    const iso_context context = threaded_context();
    iso_map *map = NULL;
    CHECK(iso_map_create(&diagram, &data, 1, &context, &map) == ISO_OK);
    CHECK(iso_map_set(map, iso_map_cell_at(map, 100, 50), ISO_MAP_STATE, 300) == ISO_OK);
    CHECK(iso_map_get_at(map, 100, 50, ISO_MAP_STATE) == 300 && iso_map_get_at(map, 0, 0, ISO_MAP_STATE) == 0);
    iso_map_destroy(map);
}

int main(void) {
    const iso_variant *const variants[] = {
        &iso_raster_nearest_site_variant, &iso_raster_scanline_variant,  &iso_raster_scanline_runs_variant,
        &iso_raster_aabb_variant,         &iso_raster_aabb_fast_variant, &iso_raster_aabb_godot_variant,
    };
    check_variants(variants, COUNT(variants), digest_bitmaps);
    check_map();
    return 0;
}
