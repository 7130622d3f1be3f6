#include "harness/problems/raster.h"

#include "datasets/common/number.h"

#include <math.h>

enum {
    GUARD_BYTE = 0xA5,
    GUARD_BYTES = 256,
    LISTED_PIXELS = 3,
    DRAWN_COLUMNS = 32,
    DRAWN_ROWS = 24,
    MARKS_A_SIDE = 1024,
};

static const int32_t *bitmap_row(const Bitmap *bitmap, int32_t y) {
    return bitmap->cells + (size_t)(y - bitmap->rows.first) * (size_t)bitmap->rows.width;
}

static iso_rows rows_of_band(Band band, iso_bitmap_size size) {
    const int32_t first = MIN(band.first, size.height);
    return (iso_rows){size.width, first, MIN(band.count, size.height - first)};
}

static bool is_cell(const RasterInput *input, int32_t cell) {
    return cell >= 0 && (uint32_t)cell < input->map->diagram.cell_count;
}

// As the exact contract has it; infinite if there is no such cell.
static double squared_distance_to_cell(const RasterInput *input, int32_t cell, int32_t x, int32_t y) {
    if (!is_cell(input, cell)) {
        return INFINITY;
    }
    const double dx = x - input->map->diagram.sites[cell].x * input->scale;
    const double dy = y - input->map->diagram.sites[cell].y * input->scale;
    return dx * dx + dy * dy;
}

// ---- Rendering into an answer

static iso_bitmap_size size_for_variant(const Prepared *prepared) {
    const bool rounds = g_str_equal(prepared->variant->contract, iso_raster_aabb_godot_variant.contract);
    return ((const MapView *)prepared->view)->sizes[rounds ? ISO_SIZE_ROUNDED : ISO_SIZE_TRUNCATED];
}

static size_t answer_capacity(const void *view, const void *query) {
    return bitmap_bytes(rows_of_band(*(const Band *)query, ((const MapView *)view)->sizes[ISO_SIZE_ROUNDED])) +
           GUARD_BYTES;
}

static bool is_guard_intact(const uint8_t *bytes, size_t length) {
    return bytes[0] == GUARD_BYTE && memcmp(bytes, bytes + 1, length - 1) == 0;
}

// Guards on both sides of the pixels catch the commonest fault of vector code, a store that runs over the end.
static iso_status render(const Prepared *prepared, void *scratch, const void *query, iso_output *output) {
    const iso_raster_calls *calls = prepared->variant->calls;
    const iso_rows rows = rows_of_band(*(const Band *)query, size_for_variant(prepared));
    Bitmap *bitmap = (Bitmap *)output->data;
    output->size = bitmap_bytes(rows);
    const uint8_t *before = memset(bitmap, GUARD_BYTE, sizeof *bitmap);
    const uint8_t *after = memset(output->data + output->size, GUARD_BYTE, GUARD_BYTES);
    iso_status status = ISO_OK;
    if (rows.width > 0 && rows.count > 0) {
        status = calls->render(prepared->state, scratch, rows, prepared->context, bitmap->cells);
    }
    const bool intact = is_guard_intact(before, sizeof *bitmap) && is_guard_intact(after, GUARD_BYTES);
    *bitmap = (Bitmap){.rows = rows, .overran = !intact};
    return status;
}

// ---- Judging, pixel by pixel

// A pixel that is not identical.
typedef struct Difference {
    int32_t x, y;
    bool missing; // the variant's bitmap is too small to have it
    int32_t cell, expected;
} Difference;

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

// What one pass over a query's pixels gathers, in row-major order. It starts with at most a tolerance or marks.
typedef struct Judge {
    Tally tally;
    uint64_t differences;
    Difference first[LISTED_PIXELS];
    // Optional. A large bitmap gets one mark for each square of pixels, which is as much as a picture shows.
    Marks *marks;
    int32_t side;   // of a square
    int32_t *below; // for each column of squares, the first row of them that has no mark yet

    const RasterInput *input;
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

static void judge_pixel(Judge *judge, Difference pixel) {
    const double distance = squared_distance_to_cell(judge->input, pixel.cell, pixel.x, pixel.y);
    const double expected = squared_distance_to_cell(judge->input, pixel.expected, pixel.x, pixel.y);
    const Verdict verdict = pixel.missing                       ? VERDICT_WORSE
                            : is_cell(judge->input, pixel.cell) ? verdict_of_costs(distance, expected)
                                                                : VERDICT_INVALID;
    tally_add(&judge->tally, verdict, fabs(sqrt(distance) - sqrt(expected)));
    if (judge->differences++ < LISTED_PIXELS) {
        judge->first[judge->differences - 1] = pixel;
    }
    const int32_t side = judge->side;
    if (judge->marks != NULL && pixel.y / side >= judge->below[pixel.x / side]) {
        judge->below[pixel.x / side] = pixel.y / side + 1;
        marks_add(judge->marks, (Marker){MARK_BOX,
                                         ink_of_verdict(verdict),
                                         {pixel.x, pixel.y, 0},
                                         .to = {pixel.x + side - 1, pixel.y + side - 1, 0}});
    }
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
    const uint32_t cell_count = judge->input->map->diagram.cell_count;
    for (int32_t x = 0; x < MAX(width, reference_width); x++) {
        if (x < width && x < reference_width && cells[x] == expected[x] && (uint32_t)cells[x] < cell_count) {
            continue; // as nearly all are
        }
        const int32_t cell = x < width ? cells[x] : -1;
        const int32_t right = x < reference_width ? expected[x] : exact_cell(judge, x, y);
        if (cell != right || !is_cell(judge->input, cell)) {
            judge_pixel(judge, (Difference){.x = x, .y = y, .missing = x >= width, .cell = cell, .expected = right});
        }
    }
    return MAX(width, reference_width);
}

// False unless both sides have a bitmap, and the variant kept to its own.
static bool judge_pixels(const Comparison *comparison, size_t query, Judge *judge) {
    const Bitmap *bitmap = raster_bitmap_at(comparison->workload, comparison->answers, query);
    const Bitmap *reference = raster_bitmap_at(comparison->workload, comparison->reference, query);
    if (bitmap == NULL || reference == NULL) {
        return false;
    }
    const Band *band = workload_query(comparison->workload, query);
    judge->input = comparison->workload->input;
    uint64_t pixels = 0;
    for (int32_t y = band->first; y < band->first + band->count; y++) {
        pixels += (uint64_t)judge_row(judge, bitmap, reference, y);
    }
    judge->tally.counts[VERDICT_IDENTICAL] = pixels - judge->differences;
    if (judge->exact != NULL) {
        iso_raster_nearest_site_variant.release(judge->exact);
    }
    return bitmap->overran == 0;
}

static void judge_bitmap(const Comparison *comparison, size_t query, Tally *tally) {
    Judge judge = {.tally.tolerance = tally->tolerance};
    if (!judge_pixels(comparison, query, &judge)) {
        tally_add(tally, VERDICT_INVALID, NAN);
    }
    tally_merge(tally, &judge.tally);
}

// ---- The raw form

static bool write_answers(const Workload *workload, const Answers *answers, FILE *stream, GError **error) {
    for (size_t query = 0; query < workload->queries.count; query++) {
        const Bitmap *bitmap = raster_bitmap_at(workload, answers, query);
        if (bitmap == NULL) {
            return FAIL(error, "the variant's answer is not a bitmap");
        }
        g_autofree int32_t *row = g_new(int32_t, (size_t)bitmap->rows.width + 1);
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
static bool read_answers(const Workload *workload, const char *output, size_t length, Answers *answers,
                         GError **error) {
    const RasterInput *input = workload->input;
    const iso_bitmap_size truncated = input->sizes[ISO_SIZE_TRUNCATED];
    const iso_bitmap_size size = length == raw_bytes(truncated) ? truncated : input->sizes[ISO_SIZE_ROUNDED];
    if (length != raw_bytes(size)) {
        return FAIL(error, "%s bytes, where a bitmap of %dx%d int32 has %s", count_text(length), truncated.width,
                    truncated.height, count_text(raw_bytes(truncated)));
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

// ---- Showing the pixels that differ

static void mark(const Comparison *comparison, size_t query, Marks *marks) {
    const iso_bitmap_size size = ((const RasterInput *)comparison->workload->input)->sizes[ISO_SIZE_ROUNDED];
    const int32_t side = MAX(size.width, size.height) / MARKS_A_SIDE + 1;
    judge_pixels(comparison, query, &(Judge){.marks = marks, side, (int32_t[MARKS_A_SIDE]){0}});
}

static void append_cell(GString *text, const char *name, const RasterInput *input, int32_t cell, const Difference *at) {
    if (is_cell(input, cell)) {
        g_string_append_printf(text, "%s has cell %d at squared distance %s", name, cell,
                               format_double(squared_distance_to_cell(input, cell, at->x, at->y)).text);
    } else if ((uint32_t)cell == UINT32_C(0xA5A5A5A5)) {
        g_string_append_printf(text, "%s left it unwritten", name);
    } else {
        g_string_append_printf(text, "%s has %d, which is no cell", name, cell);
    }
}

static char symbol_at(const RasterInput *input, const Bitmap *bitmap, int32_t x, int32_t y) {
    if (bitmap == NULL || x >= width_of_row(bitmap, y)) {
        return ' ';
    }
    const int32_t cell = bitmap_row(bitmap, y)[x];
    return (char)(is_cell(input, cell) ? symbol_of_cell((uint32_t)cell) : '?');
}

// A window of both bitmaps, around the first difference if they are large.
static void draw_bitmaps(GString *text, const Comparison *comparison, const Difference *first) {
    const RasterInput *input = comparison->workload->input;
    const Bitmap *bitmaps[2] = {raster_bitmap_at(comparison->workload, comparison->answers, 0),
                                raster_bitmap_at(comparison->workload, comparison->reference, 0)};
    const iso_rows all =
        rows_of_band(*(const Band *)workload_query(comparison->workload, 0), input->sizes[ISO_SIZE_ROUNDED]);
    const int32_t columns = MIN(all.width, DRAWN_COLUMNS);
    const int32_t rows = MIN(all.count, DRAWN_ROWS);
    const int32_t left = CLAMP(first->x - columns / 2, 0, all.width - columns);
    const int32_t top = CLAMP(first->y - rows / 2, all.first, all.first + all.count - rows);
    if (columns < all.width || rows < input->sizes[ISO_SIZE_ROUNDED].height) {
        g_string_append_printf(text, "the pixels from (%d, %d):\n", left, top);
    }
    const char *names[2] = {comparison->variant_name, comparison->reference_name};
    const int widths[2] = {MAX(columns, (int)strlen(names[0])) + 3, MAX(columns, (int)strlen(names[1])) + 3};
    g_string_append_printf(text, "  %-*s%-*sdifferent\n", widths[0], names[0], widths[1], names[1]);
    for (int32_t y = top; y < top + rows; y++) {
        char lines[3][DRAWN_COLUMNS + 1] = {{0}};
        for (int32_t i = 0; i < columns; i++) {
            lines[0][i] = symbol_at(input, bitmaps[0], left + i, y);
            lines[1][i] = symbol_at(input, bitmaps[1], left + i, y);
            const bool in_both = lines[0][i] != ' ' && lines[1][i] != ' ';
            const bool differs = in_both && bitmap_row(bitmaps[0], y)[left + i] != bitmap_row(bitmaps[1], y)[left + i];
            lines[2][i] = (char)(differs ? 'X' : in_both ? '.' : ' ');
        }
        g_string_append_printf(text, "  %-*s%-*s%s\n", widths[0], lines[0], widths[1], lines[1], lines[2]);
    }
}

static void explain(const Comparison *comparison, GString *text) {
    const RasterInput *input = comparison->workload->input;
    Judge judge = {.marks = NULL};
    judge_pixels(comparison, 0, &judge);
    draw_bitmaps(text, comparison, judge.first);
    for (const Difference *at = judge.first; at < judge.first + MIN(judge.differences, LISTED_PIXELS); at++) {
        g_string_append_printf(text, "pixel (%d, %d): ", at->x, at->y);
        if (at->missing) {
            g_string_append_printf(text, "the bitmap of %s ends before it", comparison->variant_name);
        } else {
            append_cell(text, comparison->variant_name, input, at->cell, at);
        }
        append_cell(g_string_append(text, "; "), comparison->reference_name, input, at->expected, at);
        g_string_append_c(text, '\n');
    }
    if (judge.differences > LISTED_PIXELS) {
        g_string_append_printf(text, "and %s more\n", count_text(judge.differences - LISTED_PIXELS));
    }
    const Bitmap *bitmap = raster_bitmap_at(comparison->workload, comparison->answers, 0);
    if (bitmap != NULL && bitmap->overran != 0) {
        g_string_append_printf(text, "%s wrote outside its buffer\n", comparison->variant_name);
    }
}

static const Contract contracts[] = {
    {"exact", "nearest-site", "the nearest site of all, and the lowest id among equals"},
    {"aabb", "aabb", "the published bounding-box method, with its holes and overwritten pixels"},
    {"aabb-godot", "aabb-godot", "that method as the Godot importer computes it, at the rounded size"},
    {0},
};

static const iso_variant *const variants[] = {
    &iso_raster_nearest_site_variant,  &iso_raster_scanline_variant,
    &iso_raster_scanline_runs_variant, &iso_raster_aabb_variant,
    &iso_raster_aabb_fast_variant,     &iso_raster_aabb_godot_variant,
    &iso_raster_fill_variant,          NULL,
};

const Problem raster_problem = {
    .name = "raster",
    .summary = "Voronoi cells to a bitmap of cell ids",
    .kind = &map_kind,
    .queries = &band_queries,
    .calls = {.query_uses_team = true, .answer_capacity = answer_capacity, .answer = render},
    .answers = {.noun = "pixels",
                .error_unit = "pixels",
                .write = write_answers,
                .read = read_answers,
                .judge = judge_bitmap,
                .mark = mark,
                .explain = explain},
    .cases = &map_cases,
    .suite = map_suite,
    .contracts = contracts,
    .variants = variants,
    .classic = {"aabb", "scanline"},
    .single_use = true,
};
