// The middle row of a range splits its list. The upper half needs only the sites above that row and those that the row
// shows; likewise the lower half. Once a row shows nearly its whole list, the rest of its range shares that list.
#include "raster/scanline/halving.h"

#include "raster/scanline/chain.h"
#include "raster/scanline/doubts.h"

enum {
    FEWEST_CHAINED_ROWS = 4
};

typedef struct tracer {
    const iso_trace *trace;
    const iso_envelope_steps *steps;
    iso_workspace *work;
    int32_t shown;  // by the last row
    int64_t budget; // for the lists of all rows that are yet to come
} tracer;

static bool may_be_chain(const iso_trace *trace, const iso_located_list *list) {
    return trace->is_thin && list->count > trace->rows.width / 8;
}

static iso_status trace_row(tracer *self, iso_cross_section section) {
    const iso_trace *trace = self->trace;
    iso_workspace *work = self->work;
    // A chain is spoilt by the hidden sites that a quick draft may keep.
    const bool closely = section.splits && may_be_chain(trace, section.list);
    iso_row_draft row = (closely ? iso_draft_closely : self->steps->draft)(trace, section, work);
    self->shown = row.count - row.suspect_count;
    self->budget -= row.count;
    if (trace->is_thin ? self->budget < 0 : row.count > trace->row_budget) {
        return ISO_TOO_LARGE;
    }
    const iso_row_runs mended = {row.cells, work->ends, row.count};
    const iso_row_runs *runs = &mended;
    if (!iso_mend_row(trace, &row, work)) {
        row = iso_draft_closely(trace, section, work);
        if (!iso_settle_row(trace, &row, work, &work->settled)) {
            return ISO_TOO_LARGE;
        }
        runs = &work->settled;
    }
    return trace->sink.take(trace->sink.user, section.y, runs) ? ISO_OK : ISO_OUT_OF_MEMORY;
}

// The list holds every site that wins a pixel in the rows from `first` up to `end`. The memory after it is free.
static iso_status trace_range(tracer *self, iso_located_list *list, int32_t first, int32_t end) {
    iso_status status = ISO_OK;
    while (first < end && status == ISO_OK) {
        const iso_rows rest = {self->trace->rows.width, first, end - first};
        const bool thin = may_be_chain(self->trace, list) && rest.count >= FEWEST_CHAINED_ROWS;
        if (thin && iso_link_chain(self->trace, list, rest, self->work)) {
            return iso_trace_chain(self->trace, list, rest, self->work);
        }
        const int32_t hidden = thin ? list->count : list->count - self->shown;
        // Splitting pays only if the remaining rows would spend more on hidden sites than it costs.
        if (end - first == 1 || (int64_t)hidden * (end - first) <= 3 * list->count) {
            status = trace_row(self, (iso_cross_section){list, first++, hidden, .splits = false});
            continue;
        }
        const int32_t middle = first + (end - first) / 2;
        status = trace_row(self, (iso_cross_section){list, middle, hidden, .splits = true});
        if (status == ISO_OK) {
            const int32_t used = list->count + ISO_LIST_SLACK;
            iso_located_list upper = {list->cells + used, list->x + used, list->y + used, 0};
            self->steps->split(self->trace, middle, self->work->shown, list, &upper);
            status = trace_range(self, &upper, first, middle);
        }
        first = middle + 1;
    }
    return status;
}

iso_status iso_trace_band(const iso_trace *trace, const iso_envelope_steps *steps, iso_rows rows, iso_workspace *work) {
    const int64_t budget = trace->row_budget / 2 * rows.count + 64 * (int64_t)work->list.count;
    return trace_range(&(tracer){trace, steps, work, 0, budget}, &work->list, rows.first, rows.first + rows.count);
}
