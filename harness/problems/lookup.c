// The problem `lookup`: the cell of one pixel of a map, or -1 if its bitmap is empty. Like path.c, it uses only what a
// user's own problem can.
#include "isobench/problem.h"
#include "isobench/raster.h"

#include <stdlib.h>

struct lookup {
    int32_t x, y;
    bool is_empty;
};

static iso_bitmap_size size_of(const iso_raster_input *map) {
    iso_bitmap_size size = {0, 0};
    iso_measure_bitmap(&map->diagram, map->scale, ISO_SIZE_TRUNCATED, &size);
    return size;
}

ISO_PROBLEM(lookup, pixel, draw, .summary = "the cell of one pixel of a map", .reads = ISO_READS_MAP,
            .element = ISO_INT32S) {
    const iso_bitmap_size size = size_of(iso_draw_input(draw));
    pixel->is_empty = size.width == 0 || size.height == 0;
    pixel->x = (int32_t)iso_draw_int(draw, "x", 0, pixel->is_empty ? 0 : size.width - 1);
    pixel->y = (int32_t)iso_draw_int(draw, "y", 0, pixel->is_empty ? 0 : size.height - 1);
}

#define RASTER_VARIANT(called, ...)                                                                  \
    static iso_status prepare_##called(const void *map, const iso_context *context, void **state) {  \
        return iso_raster_##called##_variant.prepare(map, context, state);                           \
    }                                                                                                \
    static void release_##called(void *state) {                                                      \
        iso_raster_##called##_variant.release(state);                                                \
    }                                                                                                \
    ISO_PREPARED_VARIANT(lookup, called, state, scratch, pixel, output, .prepare = prepare_##called, \
                         .release = release_##called, __VA_ARGS__) {                                 \
        const iso_raster_calls *calls = iso_raster_##called##_variant.calls;                         \
        const int32_t cell = pixel->is_empty ? -1 : calls->cell_at(state, pixel->x, pixel->y);       \
        ISO_WRITE(output, cell);                                                                     \
    }

RASTER_VARIANT(nearest_site, .name = "nearest-site", .summary = "a search in a K-D tree")
RASTER_VARIANT(scanline_runs, .name = "scanline-runs", .summary = "a binary search among the runs of a row")

typedef struct Bitmap {
    size_t width;
    int32_t cells[];
} Bitmap;

static iso_status render(const void *input, const iso_context *context, void **state) {
    const iso_raster_input *map = input;
    const iso_bitmap_size size = size_of(map);
    const size_t pixels = (size_t)size.width * (size_t)size.height;
    Bitmap *bitmap = pixels <= ISO_MAX_BITMAP_PIXELS ? malloc(sizeof *bitmap + pixels * sizeof(int32_t)) : NULL;
    if (bitmap == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    bitmap->width = (size_t)size.width;
    const iso_status status = iso_scanline_render(&map->diagram, map->scale, context, bitmap->cells);
    if (status != ISO_OK) {
        free(bitmap);
        return status;
    }
    *state = bitmap;
    return ISO_OK;
}

ISO_PREPARED_VARIANT(lookup, bitmap, state, scratch, pixel, output, .prepare = render, .release = free,
                     .summary = "an entry of the whole bitmap") {
    const Bitmap *bitmap = state;
    const int32_t cell = pixel->is_empty ? -1 : bitmap->cells[(size_t)pixel->y * bitmap->width + (size_t)pixel->x];
    ISO_WRITE(output, cell);
}
