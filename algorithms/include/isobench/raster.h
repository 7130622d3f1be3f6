// Voronoi cells to a bitmap of cell ids.
//
// A bitmap is row-major int32. Under the exact contract, pixel (x, y) holds the cell with the least
//
//     dx * dx + dy * dy,  where dx = x - site.x * scale and dy = y - site.y * scale,
//
// every operation rounded to double by itself, and of equally near cells the one with the lowest id.
#ifndef ISOBENCH_RASTER_H
#define ISOBENCH_RASTER_H

#include "isobench/variant.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ISO_MAX_CELLS 5000000
#define ISO_MAX_BITMAP_PIXELS (INT64_C(1) << 31)
#define ISO_MAX_BITMAP_SIDE (1 << 24)

// Canvas units; y grows downwards.
typedef struct iso_vec2 {
    double x, y;
} iso_vec2;

// The cells of a map. A cell's id is its index. Sites and vertices are finite and may lie off the canvas.
// The exact contract reads only the canvas and the sites; for it the other arrays may be NULL.
typedef struct iso_diagram {
    double width, height; // of the canvas
    uint32_t cell_count;  // at least 1
    uint32_t vertex_count;
    const iso_vec2 *sites;
    const iso_vec2 *vertices;
    const uint32_t *ring_starts; // cell i has the vertices rings[ring_starts[i] .. ring_starts[i + 1])
    const uint32_t *rings;
    const uint32_t *neighbour_starts; // likewise into neighbours
    const uint32_t *neighbours;       // as the map lists them, which may be incomplete
} iso_diagram;

// Pixels. Either side may be 0.
typedef struct iso_bitmap_size {
    int32_t width, height;
} iso_bitmap_size;

typedef enum iso_size_rule {
    ISO_SIZE_TRUNCATED = 0, // of every contract but one
    ISO_SIZE_ROUNDED = 1,   // of "aabb-godot": to the nearest integer, halves upwards
} iso_size_rule;

// The bitmap of a canvas at `scale` pixels per canvas unit. ISO_INVALID_ARGUMENT unless the scale is above 0 and the
// canvas is not negative; ISO_TOO_LARGE past ISO_MAX_BITMAP_SIDE. Rows can be rendered past ISO_MAX_BITMAP_PIXELS.
static inline iso_status iso_measure_bitmap(const iso_diagram *diagram, double scale, iso_size_rule rule,
                                            iso_bitmap_size *size) {
    const double width = diagram->width * scale;
    const double height = diagram->height * scale;
    size->width = size->height = 0;
    if (!(scale > 0 && width >= 0 && height >= 0)) {
        return ISO_INVALID_ARGUMENT;
    }
    if (width > ISO_MAX_BITMAP_SIDE || height > ISO_MAX_BITMAP_SIDE) {
        return ISO_TOO_LARGE;
    }
    size->width = (int32_t)width;
    size->height = (int32_t)height;
    if (rule == ISO_SIZE_ROUNDED) {
        size->width += width - size->width >= 0.5 ? 1 : 0;
        size->height += height - size->height >= 0.5 ? 1 : 0;
    }
    return ISO_OK;
}

// The pixels with 0 <= x < width and first <= y < first + count, all within ISO_MAX_BITMAP_SIDE. A buffer for them has
// width * count entries, and pixel (x, y) is entry (y - first) * width + x.
typedef struct iso_rows {
    int32_t width;
    int32_t first, count;
} iso_rows;

// ---- Functions for games. Any number of threads may call them at once, with separate buffers. They return
// ISO_INVALID_ARGUMENT for a diagram without cells, a scale that is not above 0, or rows with a negative member, and
// ISO_TOO_LARGE past ISO_MAX_CELLS or ISO_MAX_BITMAP_SIDE. An infinite scale gives one or the other.

// Writes the exact bitmap, of the truncated size, with the context's threads. ISO_TOO_LARGE past
// ISO_MAX_BITMAP_PIXELS. `cells` needs no special alignment.
iso_status iso_scanline_render(const iso_diagram *diagram, double scale, const iso_context *context, int32_t *cells);

// Likewise for some rows, of any width. Each call reads all sites, so ask for many rows at a time.
iso_status iso_scanline_render_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                                    int32_t *cells);

// Rows of the "aabb" contract, defects included, for data that must match the published bounding-box method.
iso_status iso_aabb_render_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                                int32_t *cells);

// The exact bitmap, of the truncated size, as runs of equal ids in each row. Its memory grows with the scale, not with
// its square, and it may stand for more than ISO_MAX_BITMAP_PIXELS. It never changes, and keeps nothing of the diagram.
typedef struct iso_runs iso_runs;

iso_status iso_runs_create(const iso_diagram *diagram, double scale, const iso_context *context, iso_runs **runs);
// NULL is ignored.
void iso_runs_destroy(iso_runs *runs);
iso_bitmap_size iso_runs_size(const iso_runs *runs);
// The cell at a pixel, or -1 outside the bitmap.
int32_t iso_runs_cell_at(const iso_runs *runs, int32_t x, int32_t y);
// Expands rows that lie within the bitmap and have its width; ISO_INVALID_ARGUMENT for any others.
iso_status iso_runs_render_rows(const iso_runs *runs, iso_rows rows, const iso_context *context, int32_t *cells);

// ---- The "raster" problem, for variants and plug-ins.

// What iso_variant.prepare gets. The scale is one that iso_measure_bitmap accepts.
typedef struct iso_raster_input {
    iso_diagram diagram;
    double scale;
} iso_raster_input;

// What iso_variant.calls points to. A variant's contract decides the size rule of its bitmap.
typedef struct iso_raster_calls {
    // Writes every pixel of the rows, which are never empty, lie within the bitmap and have its width. The buffer
    // holds leftovers. It may use context->threads threads; `scratch` is the calling thread's, or NULL.
    iso_status (*render)(const void *state, void *scratch, iso_rows rows, const iso_context *context, int32_t *cells);
    // Optional, for a variant that needs no bitmap to find the cell of one pixel. The pixel lies within the bitmap.
    int32_t (*cell_at)(const void *state, int32_t x, int32_t y);
} iso_raster_calls;

extern const iso_variant iso_raster_nearest_site_variant;
extern const iso_variant iso_raster_scanline_variant;
extern const iso_variant iso_raster_scanline_runs_variant;
extern const iso_variant iso_raster_aabb_variant;
extern const iso_variant iso_raster_aabb_fast_variant;
extern const iso_variant iso_raster_aabb_godot_variant;
extern const iso_variant iso_raster_fill_variant;

#ifdef __cplusplus
}
#endif

#endif
