// scanline-runs: keeps the runs that scanline finds instead of writing them out. It takes 8 bytes a run, which grow
// with the scale where a bitmap grows with its square. A lookup is a binary search within one row.
#include "common/allocate.h"
#include "raster/scanline/scanline.h"

struct iso_runs {
    iso_allocator allocator;
    iso_bitmap_size size;
    iso_row_runs rows[]; // none of their runs is empty; a row's cells follow its ends in one block
};

static bool keep_row(void *user, int32_t y, const iso_row_runs *found) {
    iso_runs *runs = user;
    size_t count = found->ends[0] > 0;
    for (int32_t k = 1; k < found->count; k++) {
        count += found->ends[k] > found->ends[k - 1];
    }
    int32_t *memory = iso_allocate(&runs->allocator, 2 * count, sizeof *memory);
    if (memory == NULL) {
        return false;
    }
    iso_row_runs row = {.cells = memory + count, .ends = memory};
    for (int32_t k = 0, x = 0; x < runs->size.width; x = found->ends[k++]) {
        row.cells[row.count] = found->cells[k];
        row.ends[row.count] = found->ends[k];
        row.count += found->ends[k] > x;
    }
    iso_release(&runs->allocator, runs->rows[y].ends);
    runs->rows[y] = row;
    return true;
}

iso_status iso_runs_create(const iso_diagram *diagram, double scale, const iso_context *context, iso_runs **runs) {
    *runs = NULL;
    iso_bitmap_size size;
    iso_status status = iso_measure_bitmap(diagram, scale, ISO_SIZE_TRUNCATED, &size);
    const iso_rows rows = {size.width, 0, size.height};
    status = status == ISO_OK ? iso_check_rendering(diagram, scale, rows) : status;
    if (status != ISO_OK) {
        return status;
    }
    iso_runs *made =
        iso_allocate_zeroed(&context->allocator, 1, sizeof *made + (size_t)size.height * sizeof(iso_row_runs));
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    made->allocator = context->allocator;
    made->size = size;
    status = iso_trace_rows(diagram, scale, rows, context, (iso_row_sink){keep_row, made});
    if (status != ISO_OK) {
        iso_runs_destroy(made);
        return status;
    }
    *runs = made;
    return ISO_OK;
}

void iso_runs_destroy(iso_runs *runs) {
    if (runs != NULL) {
        const iso_allocator allocator = runs->allocator;
        for (int32_t y = 0; y < runs->size.height; y++) {
            iso_release(&allocator, runs->rows[y].ends);
        }
        iso_release(&allocator, runs);
    }
}

iso_bitmap_size iso_runs_size(const iso_runs *runs) {
    return runs->size;
}

int32_t iso_runs_cell_at(const iso_runs *runs, int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= runs->size.width || y >= runs->size.height) {
        return -1;
    }
    const iso_row_runs *row = &runs->rows[y];
    size_t first = 0;
    for (size_t count = (size_t)row->count; count > 1; count -= count / 2) {
        first += row->ends[first + count / 2 - 1] <= x ? count / 2 : 0;
    }
    return row->cells[first];
}

iso_status iso_runs_render_rows(const iso_runs *runs, iso_rows rows, const iso_context *context, int32_t *cells) {
    if (rows.width != runs->size.width || rows.first < 0 || rows.count < 0 ||
        rows.count > runs->size.height - rows.first) {
        return ISO_INVALID_ARGUMENT;
    }
    if (rows.width > 0) {
        ISO_OMP(parallel num_threads(iso_threads_for(context, iso_pixel_count(rows))))
        {
            ISO_OMP(for schedule(dynamic, 16) nowait)
            for (int32_t y = rows.first; y < rows.first + rows.count; y++) {
                iso_expand_row(&runs->rows[y], y, rows, context->cpu, cells);
            }
            iso_finish_streaming();
        }
    }
    return ISO_OK;
}

static iso_status runs_prepare(const void *input, const iso_context *context, void **state) {
    const iso_raster_input *map = input;
    iso_runs *runs = NULL;
    const iso_status status = iso_runs_create(&map->diagram, map->scale, context, &runs);
    *state = runs;
    return status;
}

static void runs_release(void *state) {
    iso_runs_destroy(state);
}

static iso_status runs_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                              int32_t *cells) {
    (void)scratch;
    return iso_runs_render_rows(state, rows, context, cells);
}

static int32_t runs_cell_at(const void *state, int32_t x, int32_t y) {
    return iso_runs_cell_at(state, x, y);
}

const iso_variant iso_raster_scanline_runs_variant = {
    .problem = "raster",
    .name = "scanline-runs",
    .contract = "exact",
    .summary = "scanline's runs, kept in place of a bitmap, with a lookup by pixel",
    .calls = &(const iso_raster_calls){.render = runs_render, .cell_at = runs_cell_at},
    .prepare = runs_prepare,
    .release = runs_release,
};
