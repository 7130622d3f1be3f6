// What the parts of scanline share. scanline.c explains the method.
#ifndef ISOBENCH_RASTER_SCANLINE_H
#define ISOBENCH_RASTER_SCANLINE_H

#include "common/vector.h"
#include "raster/pixels.h"

// Run k covers ends[k - 1] <= x < ends[k], which may be nothing. The first starts at 0; the last ends at the width.
typedef struct iso_row_runs {
    int32_t *cells;
    int32_t *ends;
    int32_t count;
} iso_row_runs;

// Gets every row, in any order and on any of the context's threads. A row may come again, but never at the same time.
// `take` returns false if it ran out of memory. It may use streaming stores, which the caller finishes.
typedef struct iso_row_sink {
    bool (*take)(void *user, int32_t y, const iso_row_runs *runs);
    void *user;
} iso_row_sink;

typedef struct iso_trace {
    const iso_diagram *diagram;
    double scale;
    iso_rows rows;
    const iso_context *context;
    iso_cpu cpu; // of the envelopes, whose vector code needs fraction bits
    iso_row_sink sink;
    iso_vec2 low, high;    // a scaled site outside this box wins no pixel
    double tolerance;      // a difference of squared distances that rounding cannot reverse, within that box
    int32_t fraction_bits; // with which that box fits into int32; 0 if they would be too few to be of use
    int64_t row_budget;    // the most cells and single distances that envelopes may spend on one row
    bool is_thin;          // rows cross more cells than they have pixels, so look for chains
} iso_trace;

static inline iso_vec2 iso_traced_site(const iso_trace *trace, int32_t cell) {
    return iso_scaled(trace->diagram->sites[cell], trace->scale);
}

// To the farthest corner of the rows.
static inline double iso_farthest_distance(iso_vec2 site, iso_rows rows) {
    return iso_site_distance(site, site.x < rows.width / 2.0 ? rows.width : 0,
                             site.y < rows.first + rows.count / 2.0 ? rows.first + rows.count : rows.first);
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

static inline void iso_append_run(iso_row_runs *runs, int32_t cell, int32_t end) {
    if (runs->count == 0 || runs->cells[runs->count - 1] != cell) {
        runs->cells[runs->count++] = cell;
    }
    runs->ends[runs->count - 1] = end;
}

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
    uint8_t *masks; // a bit for each of those, in a byte for each vector
    int32_t *tags;  // a parabola's cell, or its place in the list
    int32_t *cells; // of a draft whose tags are places
    // Edge k: parabola k surely beats k + 1 where x < ends[k], and surely loses to it where x >= clear[k].
    int32_t *ends, *clear;
    int32_t *suspects; // the edges that leave a pixel in doubt, or lie before the previous one
    int64_t *keys;     // for sorting and merging; twice as long as the others
    int32_t *shown;    // by place in the list: -1 if the draft has the site, else 0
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

// ---- scanline.c

// Writes one row of a buffer for `rows`, and nothing outside it. It may use streaming stores.
void iso_expand_row(const iso_row_runs *runs, int32_t y, iso_rows rows, iso_cpu cpu, int32_t *cells);

// ---- bands.c

// Finds the runs of each row of the exact bitmap. The arguments have passed iso_check_rendering.
iso_status iso_trace_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                          iso_row_sink sink);

// ---- site_sort.c

// Sorts the list in place. Of equal sites it keeps the lowest id. The workspace has room for it.
void iso_sort_sites(const iso_trace *trace, iso_site_list *list, iso_workspace *work);

// Merges two sorted lists into `cells`, which may overlap them. The workspace has room for both.
iso_site_list iso_merge_sites(const iso_trace *trace, iso_site_list one, iso_site_list other, iso_workspace *work,
                              int32_t *cells);

// ---- envelope.c: along a row, the squared distance to a site is a parabola, and the row shows their lower envelope.

// Completes a list that has only its cells.
void iso_locate_sites(const iso_trace *trace, const iso_located_list *list);
iso_row_draft iso_draft_row(const iso_trace *trace, iso_cross_section section, iso_workspace *work);
// A draft in doubles that keeps as few hidden sites as it can, whatever the guess. It sets the workspace's parabolas.
iso_row_draft iso_draft_closely(const iso_trace *trace, iso_cross_section section, iso_workspace *work);
// Copies the sites that may reach rows above `y` to `upper`, and keeps those that may reach rows below it.
void iso_split_sites(const iso_trace *trace, int32_t y, const int32_t *shown, iso_located_list *list,
                     iso_located_list *upper);

// Turns a draft's edges into runs the quick way, for a few hidden sites and single pixels between two cells. On
// success, the cells and the workspace's ends are the row's runs; a hidden site has an empty run of -1. On failure both
// are spoilt.
bool iso_mend_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work);

// The general way, for a row from iso_draft_closely. `settled` has room for a run per pixel. Returns false if the row
// goes over its budget.
bool iso_settle_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work, iso_row_runs *settled);

// ---- chain.c: rows that all show the same cells in the same order, such as those of sites on a line or a circle.

// Bounds the list's cells in two or more rows. Returns whether that leaves a pixel few enough candidates.
bool iso_link_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, const iso_workspace *work);

// Then hands those rows to the sink. ISO_TOO_LARGE if one goes over its budget after all.
iso_status iso_trace_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, iso_workspace *work);

// ---- thin_cells.c

iso_status iso_trace_by_tree(const iso_trace *trace);

// ---- dense.c: maps whose cells are about as small as their pixels, or smaller.

// The arguments have passed iso_check_rendering. The second is only for those that the first accepts.
bool iso_is_dense(const iso_diagram *diagram, double scale, iso_rows rows);
iso_status iso_render_densely(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                              int32_t *cells);

#endif
