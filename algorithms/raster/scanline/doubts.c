#include "raster/scanline/doubts.h"

// The contract itself.
static int32_t nearest_of(const iso_trace *trace, const int32_t *cells, int32_t count, int32_t x, int32_t y) {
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

// ---- Mending

// The edge between two shown parabolas. Those between them are hidden, and every edge from `left` on is this one.
typedef struct joint {
    int32_t left, right;
    iso_edge edge;
} joint;

static void set_joint(joint at, iso_workspace *work) {
    for (int32_t k = at.left; k < at.right; k++) {
        work->ends[k] = at.edge.first;
        work->clear[k] = at.edge.end;
    }
}

// A parabola whose right edge lies clearly before its left edge is hidden, and its neighbours meet.
static joint close_gap(const iso_trace *trace, const iso_row_draft *row, int32_t suspect, const iso_workspace *work) {
    joint at = {suspect, suspect + 1, {work->ends[suspect], work->clear[suspect]}};
    for (;;) {
        if (at.left > 0 && at.edge.end < work->ends[at.left - 1]) {
            row->cells[at.left] = ISO_HIDDEN_CELL;
            while (row->cells[at.left] == ISO_HIDDEN_CELL) {
                at.left--;
            }
        } else if (work->clear[at.right] < at.edge.first) {
            row->cells[at.right++] = ISO_HIDDEN_CELL;
        } else {
            return at;
        }
        at.edge = iso_edge_between(trace, row, at.left, at.right);
    }
}

// Decides the one pixel in doubt at an edge, if only the two cells of that edge can have it.
static bool decide_pixel(const iso_trace *trace, const iso_row_draft *row, int32_t left, iso_workspace *work) {
    joint at = {left, left + 1, {work->ends[left], work->clear[left]}};
    if (row->cells[left] == ISO_HIDDEN_CELL || at.edge.first == at.edge.end) {
        return true;
    }
    while (row->cells[at.right] == ISO_HIDDEN_CELL) {
        at.right++;
    }
    if (at.edge.end - at.edge.first > 1 || (left > 0 && work->clear[left - 1] > at.edge.first) ||
        work->ends[at.right] < at.edge.end) {
        return false;
    }
    const int32_t pair[2] = {row->cells[left], row->cells[at.right]};
    const int32_t end = nearest_of(trace, pair, 2, at.edge.first, row->y) == pair[0] ? at.edge.end : at.edge.first;
    at.edge = (iso_edge){end, end};
    set_joint(at, work);
    return true;
}

bool iso_mend_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work) {
    int32_t effort = 4 * row->count;
    int32_t doubts = 0;
    for (int32_t i = 0, mended = 0; i < row->suspect_count; i++) {
        if (work->suspects[i] >= mended) {
            const joint at = close_gap(trace, row, work->suspects[i], work);
            effort -= at.right - at.left;
            if (effort < 0) {
                return false;
            }
            set_joint(at, work);
            mended = at.right;
            work->suspects[doubts] = at.left;
            doubts += at.edge.first != at.edge.end;
        }
    }
    for (int32_t i = 0; i < doubts; i++) {
        if (!decide_pixel(trace, row, work->suspects[i], work)) {
            return false;
        }
    }
    return true;
}

// ---- Settling

static bool is_vague(iso_edge edge) {
    return edge.end - edge.first > 1;
}

// Replaces the edges in the workspace by the pixels that each cell might win: from ends[k] up to clear[k], both
// in order. Where a bisector lies along the row, the cells beyond it give the limit.
static void bound_cells(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work, int64_t *budget) {
    const iso_parabola *parabolas = work->parabolas;
    int32_t *firsts = work->ends;
    int32_t *ends = work->clear;
    int32_t kept = 0;
    int32_t farthest = 0;
    iso_edge left = {0, 0};
    for (int32_t k = 0; k < row->count; k++) {
        const iso_edge right = {firsts[k], ends[k]};
        iso_edge span = {left.first, right.end};
        iso_edge edge = left;
        for (int32_t other = k - 2; is_vague(edge) && other >= 0 && --*budget > 0; other--) {
            edge = iso_crossing(trace, parabolas[other], parabolas[k]);
            span.first = edge.first > span.first ? edge.first : span.first;
        }
        edge = right;
        for (int32_t other = k + 2; is_vague(edge) && other < row->count && --*budget > 0; other++) {
            edge = iso_crossing(trace, parabolas[k], parabolas[other]);
            span.end = edge.end < span.end ? edge.end : span.end;
        }
        if (span.first < span.end) {
            farthest = span.end > farthest ? span.end : farthest;
            row->cells[kept] = row->cells[k];
            firsts[kept] = span.first;
            ends[kept++] = farthest;
        }
        left = right;
    }
    firsts[kept] = trace->rows.width;
    for (int32_t k = kept - 1; k >= 0; k--) {
        firsts[k] = firsts[k + 1] < firsts[k] ? firsts[k + 1] : firsts[k];
    }
}

bool iso_settle_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work, iso_row_runs *settled) {
    int64_t budget = trace->row_budget;
    bound_cells(trace, row, work, &budget);
    const int32_t *cells = row->cells;
    const int32_t *firsts = work->ends;
    const int32_t *ends = work->clear;
    settled->count = 0;
    // The candidates for pixel x are those from `low` up to `high`.
    for (int32_t x = 0, low = 0, high = 0; x < trace->rows.width && budget > 0;) {
        while (ends[low] <= x) {
            low++;
        }
        while (firsts[high] <= x) {
            high++;
        }
        if (high - low == 1) {
            x = ends[low] < firsts[high] ? ends[low] : firsts[high];
            iso_append_run(settled, cells[low], x);
        } else {
            iso_append_run(settled, nearest_of(trace, cells + low, high - low, x, row->y), x + 1);
            budget -= high - low;
            x++;
        }
    }
    return budget > 0;
}
