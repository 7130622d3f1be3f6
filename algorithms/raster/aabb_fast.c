// aabb-fast: the very bitmap of aabb, holes and last writers included. Vectors square each candidate's distances to the
// columns and rows of a tile, and add and compare them in the contract's arithmetic. Each thread goes through the cells
// in order for a band of rows, so every pixel still sees its writers in that order. It borrows 16 bytes a cell and 8 a
// vertex.
#include "common/allocate.h"
#include "common/vector.h"
#include "raster/pixels.h"

enum {
    GATHERED = 32, // candidates that the vector code takes; real maps list up to 20 neighbours
    TILE_ROWS = 8,
    TILE_COLUMNS = 8,
    PREFETCHED_BYTES = 128, // along a row, where the next cells usually lie
    BANDS_PER_THREAD = 4,
};

typedef struct canvas {
    const iso_diagram *diagram;
    double scale;
    iso_rows rows;
    int32_t *cells;
} canvas;

// One candidate at a time over a stretch of a row, which compilers can vectorise.
static void fill_box_portable(const canvas *target, uint32_t cell, iso_cell_box box) {
    enum {
        STRETCH = 64
    };
    const iso_diagram *diagram = target->diagram;
    for (int32_t y = box.top; y < box.bottom; y++) {
        for (int32_t left = box.left; left < box.right; left += STRETCH) {
            const int32_t count = box.right - left < STRETCH ? box.right - left : STRETCH;
            int32_t *pixels = iso_row_of(target->cells, target->rows, y) + left;
            double least[STRETCH];
            iso_vec2 site = iso_scaled(diagram->sites[cell], target->scale);
            for (int32_t i = 0; i < count; i++) {
                least[i] = iso_site_distance(site, left + i, y);
                pixels[i] = (int32_t)cell;
            }
            for (uint32_t k = diagram->neighbour_starts[cell]; k < diagram->neighbour_starts[cell + 1]; k++) {
                const int32_t neighbour = (int32_t)diagram->neighbours[k];
                site = iso_scaled(diagram->sites[neighbour], target->scale);
                for (int32_t i = 0; i < count; i++) {
                    const double distance = iso_site_distance(site, left + i, y);
                    pixels[i] = distance < least[i] ? neighbour : pixels[i];
                    least[i] = iso_lesser(distance, least[i]);
                }
            }
        }
    }
}

#ifdef ISO_128
// How much farther than the cell's own site a neighbour is at least, on one axis, from the squares at both ends of a
// tile. The factor exceeds all rounding, and makes the difference concave, so that it is least at an end.
static inline double least_lead(double first, double last, double own_first, double own_last) {
    return iso_lesser(first - own_first * (1 + 0x1p-40), last - own_last * (1 + 0x1p-40));
}
#endif

#define ISO_KERNELS "raster/aabb_fast_vectors.h"
#include "common/each_width.h"

// A vertex, rounded and clipped.
typedef struct corner {
    int32_t x, y;
} corner;

// Rounding each vertex once, in their order, leaves the rings less to fetch and only integers to compare.
static corner round_vertex(const canvas *target, uint32_t vertex) {
    const iso_rows rows = target->rows;
    const iso_vec2 at = iso_scaled(target->diagram->vertices[vertex], target->scale);
    // Adding 2^52 rounds to a whole number, halves to even.
    return (corner){(int32_t)(iso_clamped(at.x, 0, rows.width) + 0x1p52 - 0x1p52),
                    (int32_t)(iso_clamped(at.y, rows.first, rows.first + rows.count) + 0x1p52 - 0x1p52)};
}

static iso_cell_box box_of_ring(const uint32_t *rings, uint32_t first, uint32_t end, const corner *corners) {
    iso_cell_box box = {INT32_MAX, INT32_MAX, 0, 0};
    for (uint32_t k = first; k < end; k++) {
        const corner at = corners[rings[k]];
        box.left = at.x < box.left ? at.x : box.left;
        box.top = at.y < box.top ? at.y : box.top;
        box.right = at.x > box.right ? at.x : box.right;
        box.bottom = at.y > box.bottom ? at.y : box.bottom;
    }
    return box;
}

static void fill_band(const canvas *target, const iso_cell_box *boxes, iso_rows band, iso_cpu cpu) {
    memset(iso_row_of(target->cells, target->rows, band.first), 0, iso_pixel_count(band) * sizeof(int32_t));
    const int32_t end = band.first + band.count;
    for (uint32_t cell = 0; cell < target->diagram->cell_count; cell++) {
        iso_cell_box box = boxes[cell];
        box.top = box.top > band.first ? box.top : band.first;
        box.bottom = box.bottom < end ? box.bottom : end;
        if (box.top < box.bottom && box.left < box.right) {
            ISO_FOR_CPU(cpu, fill_box)(target, cell, box);
        }
    }
}

iso_status iso_aabb_render_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                                int32_t *cells) {
    if (diagram->ring_starts == NULL || diagram->neighbour_starts == NULL) {
        return ISO_INVALID_ARGUMENT;
    }
    const iso_status status = iso_check_rendering(diagram, scale, rows);
    if (status != ISO_OK || iso_pixel_count(rows) == 0) {
        return status;
    }
    const size_t box_bytes = diagram->cell_count * sizeof(iso_cell_box);
    iso_cell_box *boxes = iso_allocate(&context->allocator, box_bytes + diagram->vertex_count * sizeof(corner), 1);
    if (boxes == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    corner *corners = (corner *)(boxes + diagram->cell_count);
    const canvas target = {diagram, scale, rows, cells};
    const int32_t threads = iso_threads_for(context, iso_pixel_count(rows) * 16 + (size_t)diagram->cell_count * 64);
    const int32_t bands = threads > 1 ? BANDS_PER_THREAD * threads : 1;
    ISO_OMP(parallel num_threads(threads))
    {
        ISO_OMP(for)
        for (int64_t vertex = 0; vertex < diagram->vertex_count; vertex++) {
            corners[vertex] = round_vertex(&target, (uint32_t)vertex);
        }
        ISO_OMP(for)
        for (int64_t cell = 0; cell < diagram->cell_count; cell++) {
            boxes[cell] =
                box_of_ring(diagram->rings, diagram->ring_starts[cell], diagram->ring_starts[cell + 1], corners);
        }
        ISO_OMP(for schedule(dynamic) nowait)
        for (int32_t band = 0; band < bands; band++) {
            fill_band(&target, boxes, iso_band_of(rows, band, bands), context->cpu);
        }
    }
    iso_release(&context->allocator, boxes);
    return ISO_OK;
}

static iso_status aabb_fast_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                                   int32_t *cells) {
    (void)scratch;
    const iso_raster_input *map = state;
    return iso_aabb_render_rows(&map->diagram, map->scale, rows, context, cells);
}

const iso_variant iso_raster_aabb_fast_variant = {
    .problem = "raster",
    .name = "aabb-fast",
    .contract = "aabb",
    .summary = "the bitmap of aabb, eight pixels at a time and in bands",
    .calls = &(const iso_raster_calls){.render = aabb_fast_render},
};
