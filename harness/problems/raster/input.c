// A map at a scale, and the rows to ask for.
#include "datasets/common/number.h"
#include "harness/problems/raster/raster.h"

static Band whole_bitmap(const RasterInput *input) {
    return (Band){0, input->sizes[ISO_SIZE_ROUNDED].height};
}

Workload *raster_workload_new(RasterInput *input) {
    if (input == NULL) {
        return NULL;
    }
    const Band band = whole_bitmap(input);
    return workload_new(&raster_problem, input, input->scale,
                        (Array){g_memdup2(&band, sizeof band), 1, 1, sizeof band});
}

// The first rows, the last rows, and some rows of each stretch between them.
static bool sample_bands(iso_bitmap_size size, Random *random, Array *queries, GError **error) {
    const int32_t stretch = size.height / SAMPLED_BANDS;
    const int32_t rows = raster_band_height(size);
    Band *bands = array_extend(queries, SAMPLED_BANDS, error);
    if (bands == NULL) {
        return false;
    }
    for (int32_t i = 0; i < SAMPLED_BANDS; i++) {
        bands[i] = (Band){i * stretch + random_between(random, 0, stretch - rows), rows};
    }
    bands[0].first = 0;
    bands[SAMPLED_BANDS - 1].first = size.height - rows;
    return true;
}

bool raster_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                            GError **error) {
    (void)problem;
    const RasterInput *raster = input;
    const iso_bitmap_size size = raster->sizes[ISO_SIZE_TRUNCATED];
    if (count > 0 && count_pixels(size) > MOST_WHOLE_PIXELS) {
        return sample_bands(size, random, queries, error);
    }
    if (count_pixels(size) > ISO_MAX_BITMAP_PIXELS) {
        return FAIL(error, "at scale %s, the bitmap of %dx%d is past the limit of 2^31 pixels",
                    format_double(raster->scale).text, size.width, size.height);
    }
    const Band band = whole_bitmap(raster);
    return array_append(queries, &band, 1, error);
}
