// Every pixel's distance to the nearest walkable one, by the two steps of the feature map, without its table. The
// heights, which are the distances within each column, come from the bits of a band. A row then takes one of two ways:
//  - Where walkable pixels are many and near, as in noise, every pixel tries the columns beside it until they are too
//    far to win. That has no branch for a pixel, so it runs in wide instructions.
//  - Elsewhere the row's envelope is short, and its parabolas are written out.
// Time is linear in the area. It borrows 0.25 bytes a pixel, and about 90 bytes a column for each thread.
#include "walkable/columns.h"

enum {
    FIELD_CHUNK = 64,   // pixels that try their neighbours together; rows are padded to it
    FIELD_LANES = 8,    // pixels of a parabola that are written at once
    NEAR_COLUMNS = 120, // the farthest that a pixel tries; twice its square fits 16 bits
    // What an envelope spends on one candidate, in tries of one chunk.
    TRIES_PER_CANDIDATE = 3,
};

typedef struct field_workbench {
    band_hulls *hulls;
    int32_t width, padded_width;
    int32_t *squares;     // the squared distances of a row
    uint16_t *heights;    // for each row of the band; NO_GAP where a column has no walkable pixel
    uint16_t *bits;       // half of each column's bits
    int16_t *low_squares; // of a row's heights, capped at NEAR_COLUMNS, with that many more on both sides
} field_workbench;

static size_t field_room_bytes(int32_t width) {
    const size_t padded = (size_t)parts_for(width, FIELD_CHUNK) * FIELD_CHUNK;
    return (padded + FIELD_LANES) * sizeof(int32_t) + ((BAND_ROWS + 4) * padded + 2 * NEAR_COLUMNS) * sizeof(uint16_t);
}

static ISO_ALWAYS_INLINE field_workbench lay_out_field(int32_t width, band_hulls *hulls, void *room) {
    const int32_t padded = parts_for(width, FIELD_CHUNK) * FIELD_CHUNK;
    field_workbench bench = {hulls, width, padded, .squares = room};
    bench.bits = (uint16_t *)(bench.squares + padded + FIELD_LANES);
    bench.heights = bench.bits + 2 * padded; // with a row above the band and one below
    bench.low_squares = (int16_t *)(bench.heights + (BAND_ROWS + 1) * padded) + NEAR_COLUMNS;
    for (int32_t x = 0; x < NEAR_COLUMNS; x++) {
        bench.low_squares[-1 - x] = bench.low_squares[width + x] = NEAR_COLUMNS * NEAR_COLUMNS;
    }
    return bench;
}

static ISO_ALWAYS_INLINE uint16_t *height_row(const field_workbench *bench, int32_t row) {
    return bench->heights + (ptrdiff_t)row * bench->padded_width;
}

static ISO_ALWAYS_INLINE uint16_t one_higher(uint16_t height) {
    return (uint16_t)((height < NO_GAP - 1 ? height : NO_GAP - 1) + 1);
}

// Loops run over whole chunks, so that compilers vectorise them even at -O2.
static ISO_ALWAYS_INLINE void climb_row(const uint16_t *restrict below, const uint16_t *restrict bits, uint16_t bit,
                                        int32_t chunks, uint16_t *restrict heights) {
    for (int32_t x = 0; x < chunks * FIELD_CHUNK; x++) {
        heights[x] = (uint16_t)(one_higher(below[x]) & -((bits[x] & bit) == 0));
    }
}

static ISO_ALWAYS_INLINE void descend_row(const uint16_t *restrict above, int32_t chunks, uint16_t *restrict heights) {
    for (int32_t x = 0; x < chunks * FIELD_CHUNK; x++) {
        const uint16_t from_above = one_higher(above[x]);
        heights[x] = from_above < heights[x] ? from_above : heights[x];
    }
}

// Sets the heights to the distances downwards. Each row takes those upwards when its turn comes.
static ISO_ALWAYS_INLINE void climb_band(const band_column *columns, const field_workbench *bench) {
    for (int32_t x = 0; x < bench->width; x++) {
        height_row(bench, -1)[x] = columns[x].gap_above;
        height_row(bench, BAND_ROWS)[x] = columns[x].gap_below;
    }
    for (int32_t half = BAND_ROWS - 16; half >= 0; half -= 16) {
        for (int32_t x = 0; x < bench->width; x++) {
            bench->bits[x] = (uint16_t)(columns[x].bits >> half);
        }
        for (int32_t row = half + 15; row >= half; row--) {
            climb_row(height_row(bench, row + 1), bench->bits, (uint16_t)(1U << (row - half)),
                      bench->padded_width / FIELD_CHUNK, height_row(bench, row));
        }
    }
}

// Tries the columns from `first` up to `end` pixels away, and returns the largest square of the chunk.
static ISO_ALWAYS_INLINE int32_t try_columns(const int16_t *restrict low_squares, int32_t first, int32_t end,
                                             int16_t *restrict best) {
    for (ptrdiff_t away = first; away < end; away++) {
        const int16_t across = (int16_t)(away * away);
        for (ptrdiff_t i = 0; i < FIELD_CHUNK; i++) {
            const int16_t left = low_squares[i - away];
            const int16_t right = low_squares[i + away];
            const int16_t tried = (int16_t)((left < right ? left : right) + across);
            best[i] = (int16_t)(tried < best[i] ? tried : best[i]);
        }
    }
    int16_t largest = 0;
    for (int32_t i = 0; i < FIELD_CHUNK; i++) {
        largest = (int16_t)(best[i] > largest ? best[i] : largest);
    }
    return largest;
}

// Returns false if a pixel is too far from all, or an envelope would be cheaper.
static ISO_ALWAYS_INLINE bool square_by_neighbours(const uint16_t *heights, const field_workbench *bench) {
    const int32_t width = bench->width;
    int16_t *low_squares = bench->low_squares;
    int32_t tries = bench->hulls->candidate_count * TRIES_PER_CANDIDATE;
    for (int32_t x = 0; x < width; x++) {
        const uint16_t height = heights[x] < NEAR_COLUMNS ? heights[x] : NEAR_COLUMNS;
        low_squares[x] = (int16_t)(height * height);
    }
    for (int32_t x = 0; x < width; x += FIELD_CHUNK) {
        int16_t best[FIELD_CHUNK];
        memcpy(best, low_squares + x, sizeof best);
        for (int32_t i = width - x; i < FIELD_CHUNK; i++) {
            best[i] = 0;
        }
        int32_t away = 1;
        for (int32_t end = 4; try_columns(low_squares + x, away, end, best) >= end * end;
             end = least(end + end / 2, NEAR_COLUMNS)) {
            tries -= end - away;
            away = end;
            if (tries < 0 || end == NEAR_COLUMNS) {
                return false;
            }
        }
        for (int32_t i = 0; i < FIELD_CHUNK; i++) {
            bench->squares[x + i] = best[i];
        }
    }
    return true;
}

// Each parabola writes whole vectors, and the next overwrites the excess.
static ISO_ALWAYS_INLINE void square_by_envelope(int32_t row, const field_workbench *bench) {
    const parabola *envelope = bench->hulls->upper;
    const int32_t size = iso_find_envelope(bench->hulls, row, bench->hulls->upper);
    const int32_t width = bench->width;
    for (int32_t i = 0, x = 0; x < width; i++) {
        const int32_t end = least(parabola_end(envelope, size, i, width), width);
        const uint32_t twice_apex = 2 * (uint32_t)envelope[i].x;
        const uint32_t height = (uint32_t)envelope[i].height;
        for (; x < end; x += FIELD_LANES) {
            uint32_t *squares = (uint32_t *)bench->squares + x;
            ISO_UNROLL(1)
            for (uint32_t lane = 0; lane < FIELD_LANES; lane++) {
                const uint32_t t = (uint32_t)x + lane;
                squares[lane] = t * (t - twice_apex) + height;
            }
        }
        x = end;
    }
}

// The envelope leaves out the columns that can win only their own pixels, so each pixel also tries its own.
static inline void write_roots_portable(const int32_t *squares, const uint16_t *heights, int32_t count,
                                        float *distances) {
    for (int32_t x = 0; x < count; x++) {
        const uint32_t own = (uint32_t)heights[x] * heights[x];
        distances[x] = sqrtf((float)(int32_t)(own < (uint32_t)squares[x] ? own : (uint32_t)squares[x]));
    }
}

#define ISO_KERNELS "walkable/distance_field_vectors.h"
#include "common/each_width.h"

typedef struct field_job {
    column_table table;
    float *distances;
} field_job;

static ISO_ALWAYS_INLINE void write_band(iso_cpu cpu, const field_job *job, int32_t band, band_hulls *hulls,
                                         void *room) {
    const int32_t rows = least(BAND_ROWS, job->table.mask.height - band * BAND_ROWS);
    const size_t width = (size_t)job->table.mask.width;
    float *distances = job->distances + (size_t)band * BAND_ROWS * width;
    if (hulls->candidate_count == 0) {
        for (size_t i = 0; i < (size_t)rows * width; i++) {
            distances[i] = INFINITY;
        }
        return;
    }
    const field_workbench bench = lay_out_field(job->table.mask.width, hulls, room);
    climb_band(hulls->columns, &bench);
    bool is_near = true;
    for (int32_t row = 0; row < rows; row++, distances += width) {
        uint16_t *heights = height_row(&bench, row);
        descend_row(height_row(&bench, row - 1), bench.padded_width / FIELD_CHUNK, heights);
        if (is_near && !square_by_neighbours(heights, &bench)) {
            is_near = false;
            iso_prune_candidates(hulls, rows - 1);
        }
        if (!is_near) {
            square_by_envelope(row, &bench);
        }
        ISO_FOR_CPU(cpu, write_roots)(bench.squares, heights, bench.width, distances);
    }
}

ISO_COMPILE_FOR_EACH_CPU(write_band, (void *job, int32_t band, band_hulls *hulls, void *room), job, band, hulls, room)

iso_status iso_distance_field(const iso_mask *mask, const iso_context *context, float *distances) {
    const iso_status status = check_mask(mask);
    if (status != ISO_OK) {
        return status;
    }
    iso_arena arena = {.allocator = context->allocator};
    field_job job = {{.mask = *mask}, distances};
    iso_solve_bands(&job.table, &arena, context, field_room_bytes(mask->width), ISO_FOR_CPU(context->cpu, write_band),
                    &job);
    iso_arena_free(arena);
    return arena.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}
