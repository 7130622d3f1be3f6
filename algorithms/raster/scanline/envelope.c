// The runs of one row, from a list of sites. A draft finds the edges between its cells, in vectors or in doubles, and
// marks those that it cannot vouch for. Mending or settling then decides the pixels that those leave open.
#include "raster/scanline/scanline.h"

#include <math.h>
#include <string.h>

// ---- Edges

// Whether mending so many hidden sites one by one is cheaper than another pass over all.
static inline bool are_few(int32_t hidden, int32_t count) {
    return hidden <= count / 64;
}

static inline iso_parabola parabola_of(const iso_trace *trace, int32_t cell, int32_t y) {
    const iso_vec2 site = iso_traced_site(trace, cell);
    return (iso_parabola){site.x, (site.y - y) * (site.y - y)};
}

// The pixels from `first` up to `end` are too near the crossing of two parabolas to tell which is lower.
typedef struct row_edge {
    int32_t first, end;
} row_edge;

static inline int32_t first_pixel_from(double x, int32_t width) {
    const double within = iso_clamped(x, 0, width);
    const int32_t whole = (int32_t)within;
    return whole + (whole < within ? 1 : 0);
}

static inline row_edge crossing(const iso_trace *trace, iso_parabola left, iso_parabola right) {
    const double gap = right.x - left.x;
    const double middle = left.x + 0.5 * gap;
    const double slope = 0.5 / iso_greater(gap, 1e-100); // finite also where two sites share their x
    const double rise = right.depth - left.depth;
    return (row_edge){first_pixel_from(middle + (rise - trace->tolerance) * slope, trace->rows.width),
                      first_pixel_from(middle + (rise + trace->tolerance) * slope, trace->rows.width)};
}

static inline row_edge edge_between(const iso_trace *trace, const iso_row_draft *row, int32_t left, int32_t right) {
    return crossing(trace, parabola_of(trace, row->cells[left], row->y), parabola_of(trace, row->cells[right], row->y));
}

// ---- Drafts in doubles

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
static int32_t cut_closely(const iso_trace *trace, int32_t count, const iso_workspace *work) {
    int32_t suspects = 0;
    int32_t previous = 0;
    for (int32_t k = 0; k < count; k++) {
        const row_edge edge = crossing(trace, work->parabolas[k], work->parabolas[k + 1]);
        work->suspects[suspects] = k;
        suspects += (edge.first != edge.end) | (edge.first < previous);
        work->ends[k] = previous = edge.first;
        work->clear[k] = edge.end;
    }
    return suspects;
}

// The cells of `count` parabolas. This sets `shown` if the section asks for it.
static int32_t *cells_of_tags(iso_cross_section section, const iso_workspace *work, int32_t *tags, int32_t count) {
    if (!section.splits) {
        return tags;
    }
    const int32_t *listed = section.list->cells;
    int32_t *cells = work->cells;
    int32_t *shown = memset(work->shown, 0, ((size_t)section.list->count + ISO_LIST_SLACK) * sizeof *shown);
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
        work->parabolas[k] = parabola_of(&trace, cell, section.y);
        work->tags[k] = section.splits ? k : cell;
    }
    // These hide nothing, and cross the others outside the row.
    work->parabolas[-1] = (iso_parabola){-1e60, 1e200};
    work->parabolas[count] = (iso_parabola){1e60, 1e200};
    if (!are_few(section.hidden, count)) {
        count = prune_hidden(work->parabolas, work->tags, count, trace.tolerance);
    }
    return (iso_row_draft){section.y, cells_of_tags(section, work, work->tags, count), count,
                           cut_closely(&trace, count, work)};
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

static void split_portable(const iso_trace *trace, int32_t y, const int32_t *shown, iso_located_list *list,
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

// ---- Drafts in vectors

#ifdef ISO_128
#define DEPTH_MARGIN 0x1p21F
// Outweighs any gap times any depth, and times a gap it is still finite.
#define SENTINEL_DEPTH 0x1p95F

// For each mask of eight lanes, a byte with the number of each lane that is set. For four lanes, those of its bytes.
#define BITS_IN_BYTE(byte) (((byte)*UINT64_C(0x08040201) >> 3 & 0x11111111) % 15)
#define LANE(mask, lane) ((uint64_t)((mask) >> (lane)&1) * (lane) << 8 * BITS_IN_BYTE((mask) % (1U << (lane))))
#define CHOICE(m) (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
#define CHOICES_4(m)                                     \
    {CHOICE(m)}, {CHOICE((m) + 1)}, {CHOICE((m) + 2)}, { \
        CHOICE((m) + 3)                                  \
    }
#define CHOICES_16(m) CHOICES_4(m), CHOICES_4((m) + 4), CHOICES_4((m) + 8), CHOICES_4((m) + 12)
#define CHOICES_64(m) CHOICES_16(m), CHOICES_16((m) + 16), CHOICES_16((m) + 32), CHOICES_16((m) + 48)
#define LANE_ORDERS CHOICES_64(0U), CHOICES_64(64U), CHOICES_64(128U), CHOICES_64(192U)
#define TWO_LANES(lanes) ((((lanes)&0xff) | ((lanes)&0xff00) << 24) * 0x04040404 + UINT64_C(0x0302010003020100))
#define BYTE_ORDER_OF(m) \
    { TWO_LANES(CHOICE(m)), TWO_LANES(CHOICE(m) >> 16) }
#define BYTE_ORDERS_4(m) BYTE_ORDER_OF(m), BYTE_ORDER_OF((m) + 1), BYTE_ORDER_OF((m) + 2), BYTE_ORDER_OF((m) + 3)
#define BYTE_ORDERS BYTE_ORDERS_4(0U), BYTE_ORDERS_4(4U), BYTE_ORDERS_4(8U), BYTE_ORDERS_4(12U)

// The parabolas of a row.
typedef struct coarse_row {
    int32_t *x;
    float *depth;
    int32_t *tags;
    ptrdiff_t count;
} coarse_row;

static inline int32_t fixed_row(const iso_trace *trace, int32_t y) {
    return (y - trace->rows.first) << trace->fraction_bits;
}

// Of the first `count` lanes, where each byte has the bits of `lanes`.
static ISO_ALWAYS_INLINE int32_t list_set_bits(const uint8_t *masks, int32_t lanes, ptrdiff_t count, int32_t *places) {
    int32_t listed = 0;
    for (ptrdiff_t first = 0; first < count; first += 8 * lanes) {
        const ptrdiff_t rest = count - first;
        const uint64_t wanted = rest < 8 * lanes ? (UINT64_C(1) << (rest / lanes * 8 + rest % lanes)) - 1 : UINT64_MAX;
        for (uint64_t word = iso_load_little_64(masks + first / lanes) & wanted; word != 0; word &= word - 1) {
            places[listed++] = (int32_t)first + iso_lowest_bit(word) / 8 * lanes + iso_lowest_bit(word) % 8;
        }
    }
    return listed;
}

#endif

#define ISO_KERNELS "raster/scanline/envelope_vectors.h"
#include "common/each_width.h"

void iso_locate_sites(const iso_trace *trace, const iso_located_list *list) {
    ISO_FOR_CPU(trace->cpu, locate)(trace, list);
}

iso_row_draft iso_draft_row(const iso_trace *trace, iso_cross_section section, iso_workspace *work) {
    return ISO_FOR_CPU(trace->cpu, draft)(trace, section, work);
}

void iso_split_sites(const iso_trace *trace, int32_t y, const int32_t *shown, iso_located_list *list,
                     iso_located_list *upper) {
    ISO_FOR_CPU(trace->cpu, split)(trace, y, shown, list, upper);
}

// ---- Mending

enum {
    HIDDEN_CELL = -1
};

// The edge between two shown parabolas. Those between them are hidden, and every edge from `left` on is this one.
typedef struct joint {
    int32_t left, right;
    row_edge edge;
} joint;

static void set_joint(joint at, iso_workspace *work) {
    for (int32_t k = at.left; k < at.right; k++) {
        work->ends[k] = at.edge.first;
        work->clear[k] = at.edge.end;
    }
}

// Two sites that share their x may tie all along the row, as in maps with rounded coordinates. Rounding never reverses
// an order, so one that is no nearer and has the higher id wins no pixel.
static bool is_outdone(const iso_trace *trace, const iso_row_draft *row, int32_t place, int32_t other) {
    const iso_parabola own = parabola_of(trace, row->cells[place], row->y);
    const iso_parabola rival = parabola_of(trace, row->cells[other], row->y);
    return own.x == rival.x && own.depth >= rival.depth && row->cells[place] > row->cells[other];
}

// A parabola whose right edge lies clearly before its left edge is hidden, and its neighbours meet.
static joint close_gap(const iso_trace *trace, const iso_row_draft *row, int32_t suspect, const iso_workspace *work) {
    joint at = {suspect, suspect + 1, {work->ends[suspect], work->clear[suspect]}};
    for (;;) {
        const bool is_wide = at.edge.end - at.edge.first > 1;
        if (at.left > 0 &&
            (at.edge.end < work->ends[at.left - 1] || (is_wide && is_outdone(trace, row, at.left, at.right)))) {
            row->cells[at.left] = HIDDEN_CELL;
            while (row->cells[at.left] == HIDDEN_CELL) {
                at.left--;
            }
        } else if (work->clear[at.right] < at.edge.first ||
                   (is_wide && at.right + 1 < row->count && is_outdone(trace, row, at.right, at.left))) {
            row->cells[at.right++] = HIDDEN_CELL;
        } else {
            return at;
        }
        at.edge = edge_between(trace, row, at.left, at.right);
    }
}

// Decides the one pixel in doubt at an edge, if only the two cells of that edge can have it.
static bool decide_pixel(const iso_trace *trace, const iso_row_draft *row, int32_t left, iso_workspace *work) {
    joint at = {left, left + 1, {work->ends[left], work->clear[left]}};
    if (row->cells[left] == HIDDEN_CELL || at.edge.first == at.edge.end) {
        return true;
    }
    while (row->cells[at.right] == HIDDEN_CELL) {
        at.right++;
    }
    if (at.edge.end - at.edge.first > 1 || (left > 0 && work->clear[left - 1] > at.edge.first) ||
        work->ends[at.right] < at.edge.end) {
        return false;
    }
    const int32_t pair[2] = {row->cells[left], row->cells[at.right]};
    const int32_t end = iso_nearest_of(trace, pair, 2, at.edge.first, row->y) == pair[0] ? at.edge.end : at.edge.first;
    at.edge = (row_edge){end, end};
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
