// What the feature map and the distance field share: the nearest walkable pixel within each column, and the columns
// that win along a row. feature_map.c explains the method.
#ifndef ISOBENCH_WALKABLE_COLUMNS_H
#define ISOBENCH_WALKABLE_COLUMNS_H

#include "walkable/search.h"

enum {
    BAND_ROWS = 32,
    NO_GAP = UINT16_MAX,
};

// One column within one band.
typedef struct band_column {
    uint32_t bits;      // bit r is row r of the band
    uint16_t gap_above; // blocked rows between the band and the next walkable pixel, or NO_GAP
    uint16_t gap_below;
} band_column;

typedef struct column_table {
    iso_mask mask;
    int32_t band_count;
    band_column *columns; // band after band
} column_table;

// The squared distance from (t, y) to the nearest pixel of column x is t*t - 2*x*t + height, so the envelope of a row
// is the lower convex hull of these points.
typedef struct parabola {
    int32_t x, height;
} parabola;

// What one thread needs to find the envelopes of a band.
typedef struct band_hulls {
    const band_column *columns;
    uint16_t *candidates; // columns
    int32_t candidate_count;
    parabola *upper, *lower; // room for an envelope each
    int32_t upper_size, lower_size;
} band_hulls;

// Solves one band. Its candidates are the columns that can win other pixels than their own, of which only an empty mask
// has none. `room` is the calling thread's.
typedef void band_solver(void *user, int32_t band, band_hulls *hulls, void *room);

// Fills in a table that has only its mask, in the arena, and then solves every band on the context's threads. Each
// thread gets `room_bytes` of zeros. The arena fails if any memory runs out.
void iso_solve_bands(column_table *table, iso_arena *arena, const iso_context *context, size_t room_bytes,
                     band_solver *solve, void *user);

// Finds the envelopes of the band's first and last row, and drops the candidates that cannot win between them.
void iso_prune_candidates(band_hulls *hulls, int32_t last_row);
// Returns the size of the envelope.
int32_t iso_find_envelope(const band_hulls *hulls, int32_t row, parabola *envelope);

static inline band_column *band_columns(const column_table *table, int32_t band) {
    return table->columns + (size_t)band * (size_t)table->mask.width;
}

// Rows from this row of the band to the nearest walkable pixel at or above it; NO_GAP or more if there is none.
static ISO_ALWAYS_INLINE int32_t rows_up(band_column column, int32_t row) {
    const uint32_t bits = column.bits << (BAND_ROWS - 1 - row);
    return bits != 0 ? BAND_ROWS - 1 - iso_highest_bit(bits) : row + 1 + column.gap_above;
}

static ISO_ALWAYS_INLINE int32_t rows_down(band_column column, int32_t row) {
    const uint32_t bits = column.bits >> row;
    return bits != 0 ? iso_lowest_bit(bits) : BAND_ROWS - row + column.gap_below;
}

// The first pixel that parabola i leaves to later ones. The pixel at which two meet stays with the lower x.
static inline int32_t parabola_end(const parabola *envelope, int32_t size, int32_t i, int32_t width) {
    if (i + 1 == size) {
        return width;
    }
    const int32_t rise = envelope[i + 1].height - envelope[i].height;
    return rise < 0 ? 0 : rise / (2 * (envelope[i + 1].x - envelope[i].x)) + 1;
}

#endif
