// fill: writes one id everywhere and computes nothing, to show the limit that memory sets for any bitmap. memset is the
// faster while the bitmap stays in the caches, and streaming stores are beyond that.
//
// What goes to memory is not zero: some processors send a line of zeros at twice the speed of any other, which no
// bitmap of ids could match.
#include "common/vector.h"
#include "raster/pixels.h"

#include <string.h>

static void fill_memory_portable(int32_t *cells, size_t count, int32_t cell) {
    for (size_t k = 0; k < count; k++) {
        cells[k] = cell;
    }
}

#define ISO_KERNELS "raster/fill_vectors.h"
#include "common/each_width.h"

static iso_status fill_render(const void *state, void *scratch, iso_rows rows, const iso_context *context,
                              int32_t *cells) {
    (void)scratch;
    const int32_t last_cell = (int32_t)((const iso_raster_input *)state)->diagram.cell_count - 1;
    ISO_OMP(parallel num_threads(iso_threads_for(context, iso_pixel_count(rows))))
    {
        const iso_rows band = iso_band_of(rows, ISO_THREAD_NUMBER(), ISO_TEAM_SIZE());
        int32_t *first = iso_row_of(cells, rows, band.first);
        if (iso_outgrows_caches(rows)) {
            ISO_FOR_CPU(context->cpu, fill_memory)(first, iso_pixel_count(band), last_cell);
        } else {
            memset(first, 0, iso_pixel_count(band) * sizeof *cells);
        }
    }
    return ISO_OK;
}

const iso_variant iso_raster_fill_variant = {
    .problem = "raster",
    .name = "fill",
    .contract = "none",
    .summary = "only writes the buffer: the limit that memory sets",
    .calls = &(const iso_raster_calls){.render = fill_render},
};
