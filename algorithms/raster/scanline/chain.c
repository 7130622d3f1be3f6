// The edge between two sites is a straight line, so its places in the first and last row give it in all rows between.
// Each cell gets a line on either side, beyond which it surely loses to its neighbour in the list. Moving those lines
// outwards until they are in order lets a pixel find its candidates by a binary search. A row then costs its pixels,
// however many cells it crosses. Where cells are few enough, the lines simply give the ends of its runs.
#include "raster/scanline/scanline.h"

#include <math.h>
#include <string.h>

// Beyond every bitmap, and within a float.
#define FAR_AWAY 1e30

enum {
    CHAIN_BATCH = 16,   // pixels that search in step, and edges that are cut together
    MOST_CUT_CELLS = 6, // for each pixel; beyond that, searching is quicker than cutting every edge
};

// x is `top + slope * share`, where the share runs from 0 in the first row to 1 in the last.
typedef struct bound {
    float top, slope;
} bound;

// No cell up to k wins right of rights[k], and no cell after k wins left of lefts[k].
typedef struct chain {
    bound *rights, *lefts;
} chain;

static chain chain_in(const iso_workspace *work, int32_t count) {
    return (chain){(bound *)work->keys, (bound *)work->keys + count};
}

static float bound_at(bound line, float share) {
    return line.top + line.slope * share;
}

// A line that is right of these two places, or left of them for a `side` of -1, whatever floats make of it.
static bound widened(double top, double bottom, double side) {
    top = iso_greater(top * side, -FAR_AWAY);
    bottom = iso_greater(bottom * side, -FAR_AWAY);
    if (top > FAR_AWAY || bottom > FAR_AWAY) {
        return (bound){(float)(side * FAR_AWAY), 0};
    }
    const double margin = (fabs(top) + fabs(bottom) + 1) * 0x1p-21;
    return (bound){(float)((top + margin) * side), (float)((bottom - top) * side)};
}

// How many candidates the pixels of a row have, in all.
static double count_candidates(chain links, int32_t count, float share, int32_t width) {
    double sum = width;
    for (int32_t k = 0; k + 1 < count; k++) {
        sum += iso_clamped(bound_at(links.rights[k], share), 0, width) -
               iso_clamped(bound_at(links.lefts[k], share), 0, width);
    }
    return sum;
}

bool iso_link_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, const iso_workspace *work) {
    const chain links = chain_in(work, list->count);
    const int32_t last = list->count - 1;
    const double ys[2] = {rows.first, rows.first + rows.count - 1};
    // The sites first, in a loop that can have many loads in flight. Each then gives way to its edge's left places.
    iso_parabola *places = work->parabolas;
    for (int32_t k = 0; k <= last; k++) {
        const iso_vec2 site = iso_traced_site(trace, list->cells[k]);
        places[k] = (iso_parabola){site.x, site.y};
    }
    double rightmost[2] = {-INFINITY, -INFINITY};
    for (int32_t k = 0; k < last; k++) {
        const iso_vec2 left = {places[k].x, places[k].depth};
        const iso_vec2 right = {places[k + 1].x, places[k + 1].depth};
        const double slope = 0.5 / iso_greater(right.x - left.x, 1e-100);
        // The trace's tolerance for just these two sites: 32 roundings of each distance.
        const double doubt = (iso_farthest_distance(left, rows) + iso_farthest_distance(right, rows)) * 0x1p-48 * slope;
        double edges[2];
        for (int32_t i = 0; i < 2; i++) {
            const double rise = (right.y - ys[i]) * (right.y - ys[i]) - (left.y - ys[i]) * (left.y - ys[i]);
            edges[i] = 0.5 * (left.x + right.x) + rise * slope;
            rightmost[i] = iso_greater(rightmost[i], edges[i] + doubt);
        }
        links.rights[k] = widened(rightmost[0], rightmost[1], 1);
        places[k] = (iso_parabola){edges[0] - doubt, edges[1] - doubt};
    }
    links.rights[last] = links.lefts[last] = (bound){(float)FAR_AWAY, 0};
    double leftmost[2] = {INFINITY, INFINITY};
    for (int32_t k = last - 1; k >= 0; k--) {
        leftmost[0] = iso_lesser(leftmost[0], places[k].x);
        leftmost[1] = iso_lesser(leftmost[1], places[k].depth);
        links.lefts[k] = widened(leftmost[0], leftmost[1], -1);
    }
    const double most = 2.0 * rows.width + list->count / 2.0;
    return count_candidates(links, list->count, 0, rows.width) <= most &&
           count_candidates(links, list->count, 0.5F, rows.width) <= most &&
           count_candidates(links, list->count, 1, rows.width) <= most;
}

static ISO_ALWAYS_INLINE int32_t pixel_after(float x, float width) {
    const float after = x + 1 > 0 ? x + 1 : 0;
    return (int32_t)(after < width ? after : width);
}

// Sets the workspace's edges, and lists those with a pixel in doubt. Their count is -1 if edges are out of order.
static ISO_ALWAYS_INLINE void cut_chain(iso_cpu cpu, chain links, float share, float width, const iso_workspace *work,
                                        iso_row_draft *row) {
    (void)cpu;
    const int32_t count = row->count;
    int32_t *restrict ends = work->ends;
    int32_t *restrict clear = work->clear;
    for (ptrdiff_t k = 0; k < count; k++) {
        ends[k] = pixel_after(bound_at(links.lefts[k], share), width);
        clear[k] = pixel_after(bound_at(links.rights[k], share), width);
    }
    int32_t disorder = 0;
    for (ptrdiff_t k = 1; k < count; k++) {
        disorder |= ends[k] - ends[k - 1];
    }
    int32_t suspects = 0;
    for (int32_t first = 0; first < count; first += CHAIN_BATCH) {
        if (first + CHAIN_BATCH > count || memcmp(ends + first, clear + first, CHAIN_BATCH * sizeof *ends) != 0) {
            for (int32_t k = first; k < first + CHAIN_BATCH && k < count; k++) {
                work->suspects[suspects] = k;
                suspects += ends[k] != clear[k];
            }
        }
    }
    row->suspect_count = disorder < 0 ? -1 : suspects;
}

ISO_COMPILE_FOR_EACH_CPU(cut_chain,
                         (chain links, float share, float width, const iso_workspace *work, iso_row_draft *row), links,
                         share, width, work, row)

// Finds the first candidate of each pixel of a batch, among `span` cells from `first`.
static void search_batch(const bound *rights, int32_t first, int32_t span, float share, int32_t left,
                         int32_t found[CHAIN_BATCH]) {
    for (int32_t i = 0; i < CHAIN_BATCH; i++) {
        found[i] = first;
    }
    for (; span > 1; span -= span / 2) {
        const int32_t half = span / 2;
        for (int32_t i = 0; i < CHAIN_BATCH; i++) {
            found[i] += half & -(bound_at(rights[found[i] + half - 1], share) < (float)(left + i));
        }
    }
}

// Returns false if the row goes over its budget.
static bool search_row(const iso_trace *trace, const iso_located_list *list, chain links, int32_t y, float share,
                       iso_row_runs *runs) {
    const int32_t width = trace->rows.width;
    int64_t budget = trace->row_budget + list->count;
    int32_t count = 0;
    int32_t previous = -1;
    for (int32_t left = 0, first = 0, span = 1; left < width && budget > 0; left += CHAIN_BATCH) {
        const float right = (float)(left + CHAIN_BATCH - 1);
        while (span < list->count - first && bound_at(links.rights[first + span - 1], share) < right) {
            span *= 2;
        }
        int32_t found[CHAIN_BATCH];
        search_batch(links.rights, first, span < list->count - first ? span : list->count - first, share, left, found);
        for (int32_t x = left; x < left + CHAIN_BATCH && x < width; x++) {
            const int32_t k = found[x - left];
            int32_t cell = list->cells[k];
            if (!ISO_LIKELY(bound_at(links.lefts[k], share) > (float)x)) {
                int32_t candidates = 2;
                while (bound_at(links.lefts[k + candidates - 1], share) <= (float)x) {
                    candidates++;
                }
                cell = iso_nearest_of(trace, list->cells + k, candidates, x, y);
                budget -= candidates;
            }
            count += cell != previous;
            runs->cells[count - 1] = previous = cell;
            runs->ends[count - 1] = x + 1;
        }
        span -= 2 * (found[CHAIN_BATCH - 1] - first + 1) <= span ? span / 2 : 0;
        first = found[CHAIN_BATCH - 1];
    }
    runs->count = count;
    return budget > 0;
}

iso_status iso_trace_chain(const iso_trace *trace, const iso_located_list *list, iso_rows rows, iso_workspace *work) {
    const chain links = chain_in(work, list->count);
    int32_t failures = 0;
    for (int32_t row = 0; row < rows.count; row++) {
        const float share = (float)row / (float)(rows.count - 1);
        iso_row_draft cut = {rows.first + row, list->cells, list->count, -1};
        if (list->count <= MOST_CUT_CELLS * rows.width && failures <= 2 + row / 2) {
            ISO_FOR_CPU(trace->context->cpu, cut_chain)(links, share, (float)rows.width, work, &cut);
        }
        // Edges in order hide no cell, so mending leaves the list alone.
        iso_row_runs runs = {list->cells, work->ends, list->count};
        if (cut.suspect_count < 0 || !iso_mend_row(trace, &cut, work)) {
            failures++;
            runs = work->settled;
            if (!search_row(trace, list, links, cut.y, share, &runs)) {
                return ISO_TOO_LARGE;
            }
        }
        if (!trace->sink.take(trace->sink.user, cut.y, &runs)) {
            return ISO_OUT_OF_MEMORY;
        }
    }
    return ISO_OK;
}
