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
// bands.c finds each row's sites, envelope.c its runs, and this file writes them. dense.c takes maps with about a site
// a pixel. Where rows cross more cells than they have pixels, chain.c searches among them, or failing that
// thin_cells.c.
//
// A site is ruled out only if it is far outside, shares its place with a lower id, loses by the tolerance all along a
// row and so in all rows beyond, or loses by it on one side of an edge.
#include "raster/scanline/scanline.h"

#include <string.h>

enum {
    LINE_PIXELS = 16, // in a cache line
    RUN_START = 8,
    RUN_STRETCH = 512, // pixels at a time: few enough to drain to memory while the next are made
};

// Run k is not later than the run of pixel x.
static void expand_singly(const iso_row_runs *runs, ptrdiff_t k, ptrdiff_t x, ptrdiff_t end, int32_t *row) {
    for (; x < end; x++) {
        while (runs->ends[k] <= x) {
            k++;
        }
        row[x] = runs->cells[k];
    }
}

// Each run stores whole blocks, mostly one, and the next run overwrites the excess.
static void expand_row_portable(const iso_row_runs *runs, int32_t *row, bool streaming) {
    (void)streaming;
    const int32_t *cells = runs->cells;
    const int32_t *ends = runs->ends;
    const ptrdiff_t width = ends[runs->count - 1];
    ptrdiff_t k = 0;
    ptrdiff_t x = 0;
    for (; ends[k] + LINE_PIXELS <= width; k++) {
        const int32_t cell = cells[k];
        const ptrdiff_t end = ends[k];
        do {
            for (ptrdiff_t i = 0; i < LINE_PIXELS; i++) {
                row[x + i] = cell;
            }
            x += LINE_PIXELS;
        } while (x < end);
        x = end;
    }
    expand_singly(runs, k, x, width, row);
}

#define ISO_KERNELS "raster/scanline/expand_vectors.h"
#include "common/each_width.h"

void iso_expand_row(const iso_row_runs *runs, int32_t y, iso_rows rows, iso_cpu cpu, int32_t *cells) {
    ISO_FOR_CPU(cpu, expand_row)(runs, iso_row_of(cells, rows, y), iso_outgrows_caches(rows));
}

typedef struct bitmap {
    iso_cpu cpu;
    iso_rows rows;
    int32_t *cells;
} bitmap;

static bool write_row(void *user, int32_t y, const iso_row_runs *runs) {
    const bitmap *target = user;
    iso_expand_row(runs, y, target->rows, target->cpu, target->cells);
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
    bitmap target = {context->cpu, rows, cells};
    return iso_trace_rows(diagram, scale, rows, context, (iso_row_sink){write_row, &target});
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

const iso_variant iso_raster_scanline_variant = {
    .problem = "raster",
    .name = "scanline",
    .contract = "exact",
    .summary = "runs of pixels from each row's envelope of sites, in bands",
    .calls = &(const iso_raster_calls){.render = scanline_render},
};
