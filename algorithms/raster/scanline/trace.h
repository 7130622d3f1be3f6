// Finds the runs of equal ids in each row of the exact bitmap. scanline.c explains the method.
#ifndef ISOBENCH_RASTER_SCANLINE_TRACE_H
#define ISOBENCH_RASTER_SCANLINE_TRACE_H

#include "raster/pixels.h"

// Run k covers ends[k - 1] <= x < ends[k], which may be nothing. The first starts at 0; the last ends at the width.
typedef struct iso_row_runs {
    int32_t *cells;
    int32_t *ends;
    int32_t count;
} iso_row_runs;

// Gets every row, in any order and on any of the context's threads. A row may come again, but never at the same time.
// `take` returns false if it ran out of memory.
typedef struct iso_row_sink {
    bool (*take)(void *user, int32_t y, const iso_row_runs *runs);
    void (*finish)(void); // optional: called on each thread after its last row
    void *user;
} iso_row_sink;

// The arguments have passed iso_check_rendering.
iso_status iso_trace_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                          iso_row_sink sink);

// ---- For the parts of the method.

typedef struct iso_trace {
    const iso_diagram *diagram;
    double scale;
    iso_rows rows;
    const iso_context *context;
    iso_row_sink sink;
    iso_vec2 low, high;    // a scaled site outside this box wins no pixel
    double tolerance;      // a difference of squared distances that rounding cannot reverse, within that box
    int32_t fraction_bits; // with which that box fits into int32; 0 if they would be too few to be of use
    int64_t row_budget;    // the most cells and single distances that envelopes may spend on one row
    bool is_thin;          // rows cross more cells than they have pixels, so look for chains
} iso_trace;

// Gives up with ISO_TOO_LARGE when a row goes over its budget.
iso_status iso_trace_by_envelopes(const iso_trace *trace);
iso_status iso_trace_by_tree(const iso_trace *trace);

static inline iso_vec2 iso_traced_site(const iso_trace *trace, int32_t cell) {
    return iso_scaled(trace->diagram->sites[cell], trace->scale);
}

// The contract itself.
static inline int32_t iso_nearest_of(const iso_trace *trace, const int32_t *cells, int32_t count, int32_t x,
                                     int32_t y) {
    int32_t nearest = cells[0];
    double least = iso_site_distance(iso_traced_site(trace, nearest), x, y);
    for (int32_t k = 1; k < count; k++) {
        const double distance = iso_site_distance(iso_traced_site(trace, cells[k]), x, y);
        if (iso_is_nearer(distance, cells[k], least, nearest)) {
            least = distance;
            nearest = cells[k];
        }
    }
    return nearest;
}

static inline void iso_finish_rows(const iso_trace *trace) {
    if (trace->sink.finish != NULL) {
        trace->sink.finish();
    }
}

static inline void iso_append_run(iso_row_runs *runs, int32_t cell, int32_t end) {
    if (runs->count == 0 || runs->cells[runs->count - 1] != cell) {
        runs->cells[runs->count++] = cell;
    }
    runs->ends[runs->count - 1] = end;
}

#endif
