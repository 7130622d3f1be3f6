#include "walkable/columns.h"

enum {
    COLUMN_CHUNK = 256
};

// Gathers eight rows at a time in bytes, and without a branch, which compilers turn into wide instructions.
static void pack_chunk(const iso_mask *mask, int32_t top, int32_t left, int32_t count, band_column *columns) {
    uint8_t planes[BAND_ROWS / 8][COLUMN_CHUNK] = {{0}};
    const iso_area_set *areas = unusual_areas(mask);
    for (int32_t row = 0; row < least(BAND_ROWS, mask->height - top); row++) {
        const uint8_t *restrict pixels = iso_mask_row(mask, top + row) + left;
        uint8_t *restrict plane = planes[row / 8];
        const uint8_t bit = (uint8_t)(1U << (row % 8));
        if (areas == NULL) {
            for (int32_t i = 0; i < count; i++) {
                plane[i] |= (uint8_t)(-(pixels[i] != 0) & bit);
            }
        } else {
            for (int32_t i = 0; i < count; i++) {
                plane[i] |= (uint8_t)(-iso_area_set_has(areas, pixels[i]) & bit);
            }
        }
    }
    for (int32_t i = 0; i < count; i++) {
        const uint32_t bits =
            planes[0][i] | (uint32_t)planes[1][i] << 8 | (uint32_t)planes[2][i] << 16 | (uint32_t)planes[3][i] << 24;
        columns[left + i] = (band_column){bits, NO_GAP, NO_GAP};
    }
}

static void measure_gaps(const column_table *table, int32_t left, int32_t end) {
    for (int32_t band = 1; band < table->band_count; band++) {
        const band_column *above = band_columns(table, band - 1);
        band_column *columns = band_columns(table, band);
        for (int32_t x = left; x < end; x++) {
            columns[x].gap_above = (uint16_t)least(rows_up(above[x], BAND_ROWS - 1), NO_GAP);
        }
    }
    for (int32_t band = table->band_count - 2; band >= 0; band--) {
        const band_column *below = band_columns(table, band + 1);
        band_column *columns = band_columns(table, band);
        for (int32_t x = left; x < end; x++) {
            columns[x].gap_below = (uint16_t)least(rows_down(below[x], 0), NO_GAP);
        }
    }
}

// Whether every row of the band finds its nearest pixel in the same row of both columns.
static bool look_alike(band_column a, band_column b) {
    return a.bits == b.bits && (a.bits == UINT32_MAX || (a.gap_above == b.gap_above && a.gap_below == b.gap_below));
}

static void list_candidates(const column_table *table, int32_t band, band_hulls *hulls) {
    const band_column *columns = hulls->columns = band_columns(table, band);
    const int32_t width = table->mask.width;
    uint16_t *candidates = hulls->candidates;
    const band_column vacant = {0, NO_GAP, NO_GAP};
    int32_t count = 0;
    bool like_previous = false;
    for (int32_t x = 0; x < width; x++) {
        const bool like_next = x + 1 < width && look_alike(columns[x], columns[x + 1]);
        if (!(like_previous && like_next) && !look_alike(columns[x], vacant)) {
            candidates[count++] = (uint16_t)x;
        }
        like_previous = like_next;
    }
    hulls->candidate_count = count;
}

int32_t iso_find_envelope(const band_hulls *hulls, int32_t row, parabola *envelope) {
    const band_column *columns = hulls->columns;
    const uint16_t *candidates = hulls->candidates;
    const int32_t count = hulls->candidate_count;
    int32_t size = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t x = candidates[i];
        const int32_t dy = least(rows_up(columns[x], row), rows_down(columns[x], row));
        const parabola next = {x, x * x + dy * dy};
        for (; size >= 2; size--) {
            const parabola first = envelope[size - 2];
            const parabola middle = envelope[size - 1];
            if ((int64_t)(middle.height - first.height) * (next.x - middle.x) <
                (int64_t)(next.height - middle.height) * (middle.x - first.x)) {
                break;
            }
        }
        envelope[size++] = next;
    }
    return size;
}

void iso_prune_candidates(band_hulls *hulls, int32_t last_row) {
    const band_column *columns = hulls->columns;
    hulls->upper_size = iso_find_envelope(hulls, 0, hulls->upper);
    hulls->lower_size = iso_find_envelope(hulls, last_row, hulls->lower);
    const parabola *upper = hulls->upper;
    const parabola *lower = hulls->lower;
    const parabola *upper_end = upper + hulls->upper_size;
    const parabola *lower_end = lower + hulls->lower_size;
    int32_t kept = 0;
    for (int32_t i = 0; i < hulls->candidate_count; i++) {
        const uint16_t x = hulls->candidates[i];
        const bool wins_top = upper < upper_end && upper->x == x;
        const bool wins_bottom = lower < lower_end && lower->x == x;
        upper += wins_top;
        lower += wins_bottom;
        if (wins_top || wins_bottom || columns[x].bits != 0) {
            hulls->candidates[kept++] = x;
        }
    }
    hulls->candidate_count = kept;
}

// Every thread of the team calls this.
static void fill_columns(const column_table *table) {
    const int32_t width = table->mask.width;
    ISO_OMP(for schedule(static))
    for (int32_t band = 0; band < table->band_count; band++) {
        for (int32_t left = 0; left < width; left += COLUMN_CHUNK) {
            pack_chunk(&table->mask, band * BAND_ROWS, left, least(COLUMN_CHUNK, width - left),
                       band_columns(table, band));
        }
    }
    ISO_OMP(for schedule(static))
    for (int32_t left = 0; left < width; left += COLUMN_CHUNK) {
        measure_gaps(table, left, least(left + COLUMN_CHUNK, width));
    }
}

void iso_solve_bands(column_table *table, iso_arena *arena, const iso_context *context, size_t room_bytes,
                     band_solver *solve, void *user) {
    const size_t width = (size_t)table->mask.width;
    table->band_count = parts_for(table->mask.height, BAND_ROWS);
    table->columns = iso_arena_array(arena, width * (size_t)table->band_count, sizeof(band_column));
    if (arena->failed) {
        return;
    }
    bool failed = false;
    ISO_OMP(parallel num_threads(context->threads) reduction(|| : failed))
    {
        fill_columns(table);
        iso_arena own = {.allocator = context->allocator};
        band_hulls hulls = {.candidates = iso_arena_array(&own, width, sizeof(uint16_t))};
        hulls.upper = iso_arena_array(&own, width, sizeof(parabola));
        hulls.lower = iso_arena_array(&own, width, sizeof(parabola));
        void *room = iso_arena_zeroed(&own, room_bytes, 1);
        ISO_OMP(for schedule(dynamic) nowait)
        for (int32_t band = 0; band < table->band_count; band++) {
            if (!own.failed) {
                list_candidates(table, band, &hulls);
                solve(user, band, &hulls, room);
            }
        }
        iso_arena_free(own);
        failed = own.failed;
    }
    arena->failed |= failed;
}
