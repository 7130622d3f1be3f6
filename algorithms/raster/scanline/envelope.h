// The sites whose cells cross one row. Along a row, the squared distance to a site is a parabola in x, and the row
// shows the lower envelope of these parabolas.
#ifndef ISOBENCH_RASTER_SCANLINE_ENVELOPE_H
#define ISOBENCH_RASTER_SCANLINE_ENVELOPE_H

#include "common/platform.h"
#include "raster/scanline/trace.h"

enum {
    ISO_LIST_SLACK = 8 // entries after a list that vector code may touch
};

// Cell ids in the order of their sites' x. No two sites are the same.
typedef struct iso_site_list {
    int32_t *cells;
    int32_t count;
} iso_site_list;

// A list with room for the vector code's fixed-point copy of its sites. All three arrays have slack.
typedef struct iso_located_list {
    int32_t *cells, *x, *y;
    int32_t count;
} iso_located_list;

// The squared distance to a site along a row, by its apex.
typedef struct iso_parabola {
    double x, depth;
} iso_parabola;

// Working memory for lists of up to some length.
typedef struct iso_workspace {
    // The list at hand. Its arrays go on far enough for one such list at every level of halving.
    _Alignas(32) iso_located_list list;
    iso_row_runs settled;    // room for a run per pixel
    iso_parabola *parabolas; // of the portable code's last draft, between two sentinels
    int32_t *coarse_x;       // the vector code's parabolas
    float *coarse_depth;
    uint8_t *masks; // a bit for each of those
    int32_t *tags;  // a parabola's cell, or its place in the list
    int32_t *cells; // of a draft whose tags are places
    // Edge k: parabola k surely beats k + 1 where x < ends[k], and surely loses to it where x >= clear[k].
    int32_t *ends, *clear;
    int32_t *suspects; // the edges that leave a pixel in doubt, or lie before the previous one
    int64_t *keys;     // for sorting and merging; twice as long as the others
    int8_t *shown;     // by place in the list: -1 if the draft has the site, else 0
} iso_workspace;

// A request for the envelope of a list at a row.
typedef struct iso_cross_section {
    const iso_located_list *list;
    int32_t y;
    int32_t hidden; // a guess at how many sites miss the row
    bool splits;    // whether to set the workspace's `shown`
} iso_cross_section;

// The cells of a row from left to right, with their edges and suspects in the workspace. A draft lacks only sites
// that lose by the tolerance all along the row, and may keep some of those. Its last edge lies at the width.
typedef struct iso_row_draft {
    int32_t y;
    int32_t *cells;
    int32_t count;
    int32_t suspect_count;
} iso_row_draft;

// The steps that have a vector form.
typedef struct iso_envelope_steps {
    // Completes a list that has only its cells.
    void (*locate)(const iso_trace *trace, const iso_located_list *list);
    iso_row_draft (*draft)(const iso_trace *trace, iso_cross_section section, iso_workspace *work);
    // Copies the sites that may reach rows above `y` to `upper`, and keeps those that may reach rows below it.
    void (*split)(const iso_trace *trace, int32_t y, const int8_t *shown, iso_located_list *list,
                  iso_located_list *upper);
} iso_envelope_steps;

extern const iso_envelope_steps iso_portable_envelope_steps;
#if ISO_HAS_AVX2
// For a trace whose fraction_bits are above 0.
extern const iso_envelope_steps iso_avx2_envelope_steps;
#endif

// The size of a workspace for tracing these rows, or no rows. It is a multiple of the workspace's alignment.
size_t iso_workspace_bytes(int32_t longest_list, iso_rows rows);
// Lays a workspace out in that much aligned memory, at whose start it lies.
iso_workspace *iso_workspace_at(void *memory, int32_t longest_list, iso_rows rows);

// A draft in doubles that keeps as few hidden sites as it can, whatever the guess. It sets the workspace's parabolas.
iso_row_draft iso_draft_closely(const iso_trace *trace, iso_cross_section section, iso_workspace *work);

// The cells of `count` parabolas. This sets `shown` if the section asks for it.
int32_t *iso_cells_of_tags(iso_cross_section section, const iso_workspace *work, int32_t *tags, int32_t count);

// Whether mending so many hidden sites one by one is cheaper than another pass over all.
static inline bool iso_are_few(int32_t hidden, int32_t count) {
    return hidden <= count / 64;
}

static inline iso_parabola iso_parabola_of(const iso_trace *trace, int32_t cell, int32_t y) {
    const iso_vec2 site = iso_traced_site(trace, cell);
    return (iso_parabola){site.x, (site.y - y) * (site.y - y)};
}

// The pixels from `first` up to `end` are too near the crossing of two parabolas to tell which is lower.
typedef struct iso_edge {
    int32_t first, end;
} iso_edge;

static inline int32_t iso_first_pixel_from(double x, int32_t width) {
    const double within = iso_clamped(x, 0, width);
    const int32_t whole = (int32_t)within;
    return whole + (whole < within ? 1 : 0);
}

static inline iso_edge iso_crossing(const iso_trace *trace, iso_parabola left, iso_parabola right) {
    const double gap = right.x - left.x;
    const double middle = left.x + 0.5 * gap;
    const double slope = 0.5 / iso_greater(gap, 1e-100); // finite also where two sites share their x
    const double rise = right.depth - left.depth;
    return (iso_edge){iso_first_pixel_from(middle + (rise - trace->tolerance) * slope, trace->rows.width),
                      iso_first_pixel_from(middle + (rise + trace->tolerance) * slope, trace->rows.width)};
}

static inline iso_edge iso_edge_between(const iso_trace *trace, const iso_row_draft *row, int32_t left, int32_t right) {
    return iso_crossing(trace, iso_parabola_of(trace, row->cells[left], row->y),
                        iso_parabola_of(trace, row->cells[right], row->y));
}

#endif
