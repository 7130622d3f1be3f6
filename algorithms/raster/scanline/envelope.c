// The envelope of a row in portable C, in doubles.
#include "raster/scanline/envelope.h"

#include <string.h>

// Whether, at every x, one of the outer parabolas is below the middle one by the tolerance. A weighted mean of the two
// differences does not depend on x, and this is its sign.
static bool is_hidden(iso_parabola left, iso_parabola middle, iso_parabola right, double tolerance) {
    const double before = middle.x - left.x;
    const double after = right.x - middle.x;
    const double depth = middle.depth - tolerance;
    return after * (depth - left.depth) + before * (depth - right.depth) > before * after * (before + after);
}

// The last parabola whose x is clearly less than that of `twin`, or the sentinel.
static int32_t before_twins(const iso_parabola *parabolas, int32_t twin, double least_gap) {
    int32_t low = -1;
    for (int32_t high = twin; high - low > 1;) {
        const int32_t middle = low + (high - low) / 2;
        *(parabolas[twin].x - parabolas[middle].x > least_gap ? &low : &high) = middle;
    }
    return low;
}

// Sites with nearly the same x can tie all along a row, so that each would shield the other from the usual test.
static bool is_top_hidden(const iso_parabola *stack, int32_t top, iso_parabola next, double tolerance) {
    const double least_gap = 64 * tolerance;
    return is_hidden(stack[top - 1], stack[top], next, tolerance) ||
           (stack[top].x - stack[top - 1].x <= least_gap &&
            is_hidden(stack[before_twins(stack, top, least_gap)], stack[top], next, tolerance));
}

// Drops hidden parabolas in place, and counts the others.
static int32_t prune_hidden(iso_parabola *parabolas, int32_t *tags, int32_t count, double tolerance) {
    int32_t kept = 0;
    for (int32_t k = 0; k <= count; k++) {
        const iso_parabola next = parabolas[k];
        while (kept > 0 && is_top_hidden(parabolas, kept - 1, next, tolerance)) {
            kept--;
        }
        parabolas[kept] = next;
        tags[kept++] = tags[k];
    }
    return kept - 1;
}

// Sets the edges, and counts the suspects.
static int32_t cut_portable(const iso_trace *trace, int32_t count, const iso_workspace *work) {
    int32_t suspects = 0;
    int32_t previous = 0;
    for (int32_t k = 0; k < count; k++) {
        const iso_edge edge = iso_crossing(trace, work->parabolas[k], work->parabolas[k + 1]);
        work->suspects[suspects] = k;
        suspects += (edge.first != edge.end) | (edge.first < previous);
        work->ends[k] = previous = edge.first;
        work->clear[k] = edge.end;
    }
    return suspects;
}

int32_t *iso_cells_of_tags(iso_cross_section section, const iso_workspace *work, int32_t *tags, int32_t count) {
    if (!section.splits) {
        return tags;
    }
    const int32_t *listed = section.list->cells;
    int32_t *cells = work->cells;
    int8_t *shown = memset(work->shown, 0, (size_t)section.list->count + ISO_LIST_SLACK);
    ISO_UNROLL(4)
    for (ptrdiff_t k = 0; k < count; k++) {
        const int32_t place = tags[k];
        cells[k] = listed[place];
        shown[place] = -1;
    }
    return cells;
}

static iso_row_draft draft_portable(const iso_trace *shared, iso_cross_section section, iso_workspace *work) {
    const iso_trace trace = *shared; // a copy, which the compiler knows that no store changes
    int32_t count = section.list->count;
    for (int32_t k = 0; k < count; k++) {
        const int32_t cell = section.list->cells[k];
        work->parabolas[k] = iso_parabola_of(&trace, cell, section.y);
        work->tags[k] = section.splits ? k : cell;
    }
    // These hide nothing, and cross the others outside the row.
    work->parabolas[-1] = (iso_parabola){-1e60, 1e200};
    work->parabolas[count] = (iso_parabola){1e60, 1e200};
    if (!iso_are_few(section.hidden, count)) {
        count = prune_hidden(work->parabolas, work->tags, count, trace.tolerance);
    }
    return (iso_row_draft){section.y, iso_cells_of_tags(section, work, work->tags, count), count,
                           cut_portable(&trace, count, work)};
}

iso_row_draft iso_draft_closely(const iso_trace *trace, iso_cross_section section, iso_workspace *work) {
    section.hidden = section.list->count;
    return draft_portable(trace, section, work);
}

// The portable code reads the diagram's own sites.
static void locate_portable(const iso_trace *trace, const iso_located_list *list) {
    (void)trace;
    (void)list;
}

static void split_portable(const iso_trace *trace, int32_t y, const int8_t *shown, iso_located_list *list,
                           iso_located_list *upper) {
    int32_t up = 0;
    int32_t down = 0;
    for (int32_t k = 0; k < list->count; k++) {
        const int32_t cell = list->cells[k];
        const bool above = iso_traced_site(trace, cell).y < y;
        upper->cells[up] = list->cells[down] = cell;
        up += (shown[k] != 0) | above;
        down += (shown[k] != 0) | !above;
    }
    upper->count = up;
    list->count = down;
}

const iso_envelope_steps iso_portable_envelope_steps = {locate_portable, draft_portable, split_portable};
