#include "raster/scanline/doubts.h"

#include <math.h>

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
    const int32_t end = iso_nearest_of(trace, pair, 2, at.edge.first, row->y) == pair[0] ? at.edge.end : at.edge.first;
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

// The pixels from `left` up to `right`, which only the parabolas from `first` up to `end` can win.
typedef struct stretch {
    int32_t left, right, first, end;
} stretch;

typedef struct settler {
    const iso_row_draft *row;
    const iso_parabola *parabolas;
    double tolerance;
    iso_row_runs *runs;
    int64_t budget;
} settler;

// The contract's distance: the depth is its second term.
static double distance_along(iso_parabola parabola, int32_t x) {
    return (x - parabola.x) * (x - parabola.x) + parabola.depth;
}

// A site that clearly loses the middle pixel to one on its right loses every pixel further right too, and likewise
// on the left. Only the sites that nearly win it go both ways.
static void settle_stretch(settler *self, stretch rest) {
    const int32_t *cells = self->row->cells;
    while (rest.left < rest.right && self->budget > 0) {
        if (rest.end - rest.first == 1) {
            iso_append_run(self->runs, cells[rest.first], rest.right);
            return;
        }
        const int32_t x = rest.left + (rest.right - rest.left) / 2;
        double least = INFINITY;
        int32_t winner = INT32_MAX;
        for (int32_t k = rest.first; k < rest.end; k++) {
            const double distance = distance_along(self->parabolas[k], x);
            if (iso_is_nearer(distance, cells[k], least, winner)) {
                least = distance;
                winner = cells[k];
            }
        }
        self->budget -= rest.end - rest.first;
        stretch before = {rest.left, x, rest.first, rest.end};
        while (distance_along(self->parabolas[before.end - 1], x) > least + self->tolerance) {
            before.end--;
        }
        while (distance_along(self->parabolas[rest.first], x) > least + self->tolerance) {
            rest.first++;
        }
        settle_stretch(self, before);
        iso_append_run(self->runs, winner, rest.left = x + 1);
    }
}

bool iso_settle_row(const iso_trace *trace, const iso_row_draft *row, iso_workspace *work, iso_row_runs *settled) {
    settler self = {row, work->parabolas, trace->tolerance, settled,
                    64 * (int64_t)trace->rows.width + 32 * (int64_t)row->count};
    settled->count = 0;
    // An edge that no other doubt reaches across ends a stretch.
    int32_t *leftmost = work->suspects;
    leftmost[row->count - 1] = trace->rows.width;
    for (int32_t k = row->count - 2; k >= 0; k--) {
        leftmost[k] = work->ends[k] < leftmost[k + 1] ? work->ends[k] : leftmost[k + 1];
    }
    stretch next = {0, 0, 0, 0};
    for (int32_t k = 0, rightmost = 0; k < row->count; k++) {
        rightmost = work->clear[k] > rightmost ? work->clear[k] : rightmost;
        if (rightmost <= leftmost[k]) {
            next = (stretch){next.right, leftmost[k], next.end, k + 1};
            settle_stretch(&self, next);
        }
    }
    return self.budget > 0;
}
