// Bitmaps as answers: judging them pixel by pixel, and their raw form.
#include "datasets/common/number.h"
#include "harness/problems/raster/raster.h"

#include <string.h>

const Bitmap *raster_bitmap_at(const Workload *workload, const Answers *answers, size_t query) {
    if (answers == NULL || query >= answers_count(answers)) {
        return NULL;
    }
    const RasterInput *input = workload->input;
    const Answer answer = answers_at(answers, query);
    for (size_t rule = 0; rule < G_N_ELEMENTS(input->sizes); rule++) {
        const iso_rows rows = rows_of_band(*(const Band *)workload_query(workload, query), input->sizes[rule]);
        if (answer.size == bitmap_bytes(rows) && memcmp(answer.bytes, &rows, sizeof rows) == 0) {
            return answer.bytes;
        }
    }
    return NULL;
}

typedef struct Judge {
    const RasterInput *input;
    void (*visit)(const Difference *difference, void *user);
    void *user;
    void *exact; // nearest-site's state, once a pixel needs it
} Judge;

// For a pixel of the rounded size that the reference's bitmap lacks.
static int32_t exact_cell(Judge *judge, int32_t x, int32_t y) {
    const iso_variant *reference = &iso_raster_nearest_site_variant;
    if (judge->exact == NULL) {
        const iso_raster_input input = {judge->input->map->diagram, judge->input->scale};
        const iso_context context = iso_default_context();
        if (reference->prepare(&input, &context, &judge->exact) != ISO_OK) {
            return -1;
        }
    }
    return ((const iso_raster_calls *)reference->calls)->cell_at(judge->exact, x, y);
}

static void judge_pixel(const Judge *judge, Difference pixel) {
    const double distance = squared_distance_to_cell(judge->input, pixel.cell, pixel.x, pixel.y);
    const double expected = squared_distance_to_cell(judge->input, pixel.expected, pixel.x, pixel.y);
    pixel.error = fabs(sqrt(distance) - sqrt(expected));
    if (pixel.missing) {
        pixel.verdict = VERDICT_WORSE;
    } else if (!is_cell(judge->input, pixel.cell)) {
        pixel.verdict = VERDICT_INVALID;
    } else if (distance == expected) {
        pixel.verdict = VERDICT_TIE;
    } else {
        pixel.verdict = distance < expected ? VERDICT_BETTER : VERDICT_WORSE;
    }
    judge->visit(&pixel, judge->user);
}

static int32_t width_of_row(const Bitmap *bitmap, int32_t y) {
    return y >= bitmap->rows.first && y < bitmap->rows.first + bitmap->rows.count ? bitmap->rows.width : 0;
}

// Returns the number of pixels compared.
static int32_t judge_row(Judge *judge, const Bitmap *bitmap, const Bitmap *reference, int32_t y) {
    const int32_t width = width_of_row(bitmap, y);
    const int32_t reference_width = width_of_row(reference, y);
    const int32_t *cells = width > 0 ? bitmap_row(bitmap, y) : NULL;
    const int32_t *expected = reference_width > 0 ? bitmap_row(reference, y) : NULL;
    for (int32_t x = 0; x < MAX(width, reference_width); x++) {
        const int32_t cell = x < width ? cells[x] : -1;
        const int32_t right = x < reference_width ? expected[x] : exact_cell(judge, x, y);
        if (cell != right || !is_cell(judge->input, cell)) {
            judge_pixel(judge, (Difference){.x = x, .y = y, .missing = x >= width, .cell = cell, .expected = right});
        }
    }
    return MAX(width, reference_width);
}

uint64_t raster_find_differences(const Comparison *comparison, size_t query,
                                 void (*visit)(const Difference *difference, void *user), void *user) {
    const Bitmap *bitmap = raster_bitmap_at(comparison->workload, comparison->answers, query);
    const Bitmap *reference = raster_bitmap_at(comparison->workload, comparison->reference, query);
    if (bitmap == NULL || reference == NULL) {
        return 0;
    }
    const Band *band = workload_query(comparison->workload, query);
    Judge judge = {comparison->workload->input, visit, user, NULL};
    uint64_t pixels = 0;
    for (int32_t y = band->first; y < band->first + band->count; y++) {
        pixels += (uint64_t)judge_row(&judge, bitmap, reference, y);
    }
    if (judge.exact != NULL) {
        iso_raster_nearest_site_variant.release(judge.exact);
    }
    return pixels;
}

static void count_difference(const Difference *difference, void *tally) {
    tally_add(tally, difference->verdict, difference->error);
}

void raster_judge(const Comparison *comparison, size_t query, Tally *tally) {
    Tally own = {.tolerance = tally->tolerance};
    const uint64_t pixels = raster_find_differences(comparison, query, count_difference, &own);
    own.counts[VERDICT_IDENTICAL] = pixels - tally_total(&own);
    const Bitmap *bitmap = raster_bitmap_at(comparison->workload, comparison->answers, query);
    if (bitmap == NULL || bitmap->overran != 0 ||
        raster_bitmap_at(comparison->workload, comparison->reference, query) == NULL) {
        tally_add(&own, VERDICT_INVALID, NAN);
    }
    tally_merge(tally, &own);
}

bool raster_write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    for (size_t query = 0; query < workload->queries.count; query++) {
        const Bitmap *bitmap = raster_bitmap_at(workload, answers, query);
        if (bitmap == NULL) {
            return FAIL(error, "the variant's answer is not a bitmap");
        }
        g_autofree int32_t *row = try_allocate((size_t)bitmap->rows.width, sizeof *row, error);
        if (row == NULL) {
            return false;
        }
        for (int32_t y = bitmap->rows.first; y < bitmap->rows.first + bitmap->rows.count && !ferror(stream); y++) {
            const int32_t *cells = bitmap_row(bitmap, y);
            for (int32_t x = 0; x < bitmap->rows.width; x++) {
                row[x] = GINT32_TO_LE(cells[x]);
            }
            fwrite(row, sizeof *row, (size_t)bitmap->rows.width, stream);
        }
    }
    return true;
}

static size_t raw_bytes(iso_bitmap_size size) {
    return (size_t)count_pixels(size) * sizeof(int32_t);
}

// A command prints the whole bitmap, and its length tells by which rule it was sized.
bool raster_read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                         GError **error) {
    const RasterInput *input = workload->input;
    const iso_bitmap_size truncated = input->sizes[ISO_SIZE_TRUNCATED];
    const iso_bitmap_size size = length == raw_bytes(truncated) ? truncated : input->sizes[ISO_SIZE_ROUNDED];
    if (length != raw_bytes(size)) {
        return FAIL(error, "%s bytes, where a bitmap of %dx%d int32 has %s", format_count(length).text, truncated.width,
                    truncated.height, format_count(raw_bytes(truncated)).text);
    }
    for (size_t query = 0; query < workload->queries.count; query++) {
        const iso_rows rows = rows_of_band(*(const Band *)workload_query(workload, query), size);
        Bitmap *bitmap = answers_extend(answers, bitmap_bytes(rows), error);
        if (bitmap == NULL) {
            return false;
        }
        *bitmap = (Bitmap){.rows = rows};
        const size_t skipped = (size_t)rows.first * (size_t)rows.width;
        for (size_t i = 0; i < (size_t)rows.count * (size_t)rows.width; i++) {
            int32_t cell = 0;
            memcpy(&cell, output + (skipped + i) * sizeof cell, sizeof cell);
            bitmap->cells[i] = GINT32_FROM_LE(cell);
        }
    }
    return true;
}
