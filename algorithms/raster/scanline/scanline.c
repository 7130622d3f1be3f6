// scanline: the exact bitmap from the sites alone, a run of pixels at a time.
//
// Along a row, the squared distance to each site is a parabola, and the row's runs are the pieces of their lower
// envelope (Felzenszwalb and Huttenlocher, 2012, here with sites off the grid). Cells are convex, so the envelope of
// one row tells which sites can matter above it and which below, and halving a band of rows leaves each row with
// little more than its own cells. Every test has a tolerance that exceeds all rounding; the few pixels that lie within
// it of an edge get the contract's own formula. The map's polygons and neighbour lists are never read.
//
// Time: pixels + n log n, and a logarithm per pixel at worst where cells are far thinner than a pixel. It keeps
// nothing, and borrows 6 bytes per site and about 150 per site of the bands at work.
//
// The parts start at trace.c. bands.c and halving.c find each row's sites, envelope.c its edges, and doubts.c the
// pixels that the edges leave open; expand.c writes the runs. dense.c takes maps with about a site a pixel. Where rows
// cross more cells than they have pixels, chain.c searches among them, or failing that thin_cells.c.
// docs/raster.md says why the result is exact.
#include "raster/scanline/dense.h"
#include "raster/scanline/expand.h"

typedef struct bitmap {
    iso_expander *expand;
    iso_rows rows;
    int32_t *cells;
} bitmap;

static bool write_row(void *user, int32_t y, const iso_row_runs *runs) {
    const bitmap *target = user;
    target->expand(runs, iso_row_of(target->cells, target->rows, y));
    return true;
}

iso_status iso_scanline_render_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                                    int32_t *cells) {
    const iso_status status = iso_check_rendering(diagram, scale, rows);
    if (status != ISO_OK) {
        return status;
    }
    if (iso_is_dense(diagram, scale, rows)) {
        return iso_render_densely(diagram, scale, rows, context, cells);
    }
    bitmap target = {iso_choose_expander(context->cpu, rows), rows, cells};
    return iso_trace_rows(diagram, scale, rows, context, (iso_row_sink){write_row, iso_finish_expanding, &target});
}

iso_status iso_scanline_render(const iso_diagram *diagram, double scale, const iso_context *context, int32_t *cells) {
    iso_bitmap_size size;
    const iso_status status = iso_measure_bitmap(diagram, scale, ISO_SIZE_TRUNCATED, &size);
    if (status != ISO_OK) {
        return status;
    }
    if ((int64_t)size.width * size.height > ISO_MAX_BITMAP_PIXELS) {
        return ISO_TOO_LARGE;
    }
    return iso_scanline_render_rows(diagram, scale, (iso_rows){size.width, 0, size.height}, context, cells);
}

static iso_status scanline_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                  int32_t *cells) {
    (void)scratch;
    const iso_raster_input *map = state;
    return iso_scanline_render_rows(&map->diagram, map->scale, rows, context, cells);
}

static const iso_raster_calls scanline_calls = {.render = scanline_render};

const iso_variant iso_raster_scanline_variant = {
    .problem = "raster",
    .name = "scanline",
    .contract = "exact",
    .summary = "runs of pixels from each row's envelope of sites, in bands",
    .calls = &scanline_calls,
};
