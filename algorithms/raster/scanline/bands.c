// Gives each row a short list of sites. A cell is convex and holds its site, so a cell that misses a row misses every
// row beyond it. Bands use that to learn which cells enter them from outside, and then to halve themselves.
#include "common/allocate.h"
#include "raster/scanline/scanline.h"

#include <math.h>

// ---- The layout of a workspace in one block

typedef struct workspace_block {
    char *start; // NULL while only measuring
    size_t used;
} workspace_block;

// The next array. It has slack on both sides.
static void *carve_array(workspace_block *memory, size_t count, size_t entry_size) {
    const size_t alignment = alignof(iso_workspace);
    const size_t offset = memory->used + ISO_LIST_SLACK * entry_size;
    memory->used = (offset + (count + ISO_LIST_SLACK) * entry_size + alignment - 1) / alignment * alignment;
    return memory->start != NULL ? memory->start + offset : NULL;
}

static iso_workspace lay_out_workspace(workspace_block *memory, size_t count, iso_rows rows) {
    size_t stacked = count;
    for (int32_t height = rows.count; height > 1; height /= 2) {
        stacked += count + ISO_LIST_SLACK;
    }
    iso_workspace work = {0};
    work.keys = carve_array(memory, 2 * count, sizeof *work.keys);
    work.coarse_x = carve_array(memory, count, sizeof *work.coarse_x);
    work.coarse_depth = carve_array(memory, count, sizeof *work.coarse_depth);
    work.masks = carve_array(memory, count / 4 + 1, sizeof *work.masks);
    work.tags = carve_array(memory, count, sizeof *work.tags);
    work.cells = carve_array(memory, count, sizeof *work.cells);
    work.ends = carve_array(memory, count, sizeof *work.ends);
    work.clear = carve_array(memory, count, sizeof *work.clear);
    work.suspects = carve_array(memory, count, sizeof *work.suspects);
    work.shown = carve_array(memory, count, sizeof *work.shown);
    work.list.cells = carve_array(memory, stacked, sizeof *work.list.cells);
    work.list.x = carve_array(memory, stacked, sizeof *work.list.x);
    work.list.y = carve_array(memory, stacked, sizeof *work.list.y);
    work.settled.cells = carve_array(memory, (size_t)rows.width, sizeof *work.settled.cells);
    work.settled.ends = carve_array(memory, (size_t)rows.width, sizeof *work.settled.ends);
    work.parabolas = carve_array(memory, count, sizeof *work.parabolas);
    return work;
}

// One block, for tracing these rows or no rows. NULL if memory runs out.
static iso_workspace *create_workspace(const iso_trace *trace, int32_t longest_list, iso_rows rows) {
    workspace_block measured = {NULL, sizeof(iso_workspace)};
    lay_out_workspace(&measured, (size_t)longest_list, rows);
    iso_workspace *work = iso_allocate_aligned(&trace->context->allocator, measured.used, 1, alignof(iso_workspace));
    if (work != NULL) {
        *work = lay_out_workspace(&(workspace_block){(char *)work, sizeof *work}, (size_t)longest_list, rows);
    }
    return work;
}

// ---- Halving a band

enum {
    FEWEST_CHAINED_ROWS = 4
};

typedef struct tracer {
    const iso_trace *trace;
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
    iso_row_draft row = (closely ? iso_draft_closely : iso_draft_row)(trace, section, work);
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

// The middle row of a range splits its list. The upper half needs only the sites above that row and those that the row
// shows; likewise the lower half. Once a row shows nearly its whole list, the rest of its range shares that list.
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
        if (end - first == 1 || (int64_t)hidden * (end - first) <= 2 * list->count) {
            status = trace_row(self, (iso_cross_section){list, first++, hidden, .splits = false});
            continue;
        }
        const int32_t middle = first + (end - first) / 2;
        status = trace_row(self, (iso_cross_section){list, middle, hidden, .splits = true});
        if (status == ISO_OK) {
            const int32_t used = list->count + ISO_LIST_SLACK;
            iso_located_list upper = {list->cells + used, list->x + used, list->y + used, 0};
            iso_split_sites(self->trace, middle, self->work->shown, list, &upper);
            status = trace_range(self, &upper, first, middle);
        }
        first = middle + 1;
    }
    return status;
}

// The workspace is one for these rows, and its list holds every site that may win a pixel of them.
static iso_status halve_band(const iso_trace *trace, iso_rows rows, iso_workspace *work) {
    const int64_t budget = trace->row_budget / 2 * rows.count + 64 * (int64_t)work->list.count;
    return trace_range(&(tracer){trace, work, 0, budget}, &work->list, rows.first, rows.first + rows.count);
}

// ---- Bands

enum {
    GOING_DOWN,
    GOING_UP,
    BAND_DIRECTIONS,
};

typedef struct band {
    iso_rows rows;
    iso_site_list own;                       // the sites in its rows; the outer bands also own what lies beyond
    iso_site_list leaving[BAND_DIRECTIONS];  // own sites that may reach the next band
    iso_site_list entering[BAND_DIRECTIONS]; // all other sites that may reach this one
} band;

typedef struct band_plan {
    const iso_trace *trace;
    iso_arena arena; // of all but the workspaces
    int32_t band_count, band_height;
    band *bands;
    int32_t *cells;    // every band's own sites
    uint16_t *homes;   // the band of each site, or band_count for one that is too far away
    int32_t *cursors;  // for each thread and band: how many sites, then where the next one goes
    size_t cursor_gap; // between threads, so that they share no cache line
    iso_status status;
} band_plan;

static void note_status(band_plan *job, iso_status status) {
    if (status != ISO_OK) {
        ISO_OMP(critical(iso_scanline_status))
        job->status = job->status == ISO_OUT_OF_MEMORY ? ISO_OUT_OF_MEMORY : status;
    }
}

static bool is_going_well(band_plan *job) {
    bool well = true;
    ISO_OMP(critical(iso_scanline_status))
    well = job->status == ISO_OK;
    return well;
}

// ---- Dealing sites to bands

// The borders lie halfway between rows, so that rounding cannot put a site on the wrong side of one.
// Counting has a loop of its own, which lets compilers vectorise the first.
static void count_sites(const band_plan *job, int32_t first, int32_t end, int32_t *counts) {
    const iso_trace trace = *job->trace;
    const double top = trace.rows.first - 0.5;
    const double bands_per_row = 1.0 / job->band_height;
    const int32_t band_count = job->band_count;
    uint16_t *homes = job->homes;
    for (int32_t cell = first; cell < end; cell++) {
        const iso_vec2 site = iso_traced_site(&trace, cell);
        const bool near =
            (site.x >= trace.low.x) & (site.x <= trace.high.x) & (site.y >= trace.low.y) & (site.y <= trace.high.y);
        const double home = iso_clamped((site.y - top) * bands_per_row, 0, band_count - 1);
        homes[cell] = (uint16_t)(int32_t)(near ? home : band_count);
    }
    for (int32_t cell = first; cell < end; cell++) {
        counts[homes[cell]]++;
    }
}

static void place_bands(band_plan *job, int32_t threads) {
    int32_t placed = 0;
    for (int32_t b = 0; b <= job->band_count; b++) {
        const int32_t first = placed;
        for (int32_t thread = 0; thread < threads; thread++) {
            int32_t *cursor = &job->cursors[(size_t)thread * job->cursor_gap + (size_t)b];
            const int32_t count = *cursor;
            *cursor = placed;
            placed += count;
        }
        if (b < job->band_count) {
            job->bands[b].own = (iso_site_list){job->cells + first, placed - first};
        }
    }
}

// Every thread of the team calls this.
static void deal_sites(band_plan *job) {
    const int64_t count = job->trace->diagram->cell_count;
    const int32_t thread = ISO_THREAD_NUMBER();
    const int32_t first = (int32_t)(count * thread / ISO_TEAM_SIZE());
    const int32_t end = (int32_t)(count * (thread + 1) / ISO_TEAM_SIZE());
    int32_t *cursors = job->cursors + (size_t)thread * job->cursor_gap;
    count_sites(job, first, end, cursors);
    ISO_OMP(barrier)
    ISO_OMP(single)
    place_bands(job, ISO_TEAM_SIZE());
    for (int32_t cell = first; cell < end; cell++) {
        job->cells[cursors[job->homes[cell]]++] = cell;
    }
    ISO_OMP(barrier)
}

// ---- Passing sites from band to band

// The band after `b` in a direction, or NULL.
static band *next_band(const band_plan *job, int32_t b, int32_t direction) {
    const int32_t next = direction == GOING_DOWN ? b + 1 : b - 1;
    return next >= 0 && next < job->band_count ? &job->bands[next] : NULL;
}

// Makes a new list of those sites in the workspace's list that reach a band as they travel in a direction.
static iso_status select_reaching(band_plan *job, iso_workspace *work, const band *target, int32_t direction,
                                  iso_site_list *reaching) {
    const int32_t y = direction == GOING_DOWN ? target->rows.first : target->rows.first + target->rows.count - 1;
    const iso_row_draft row =
        iso_draft_row(job->trace, (iso_cross_section){&work->list, y, .hidden = work->list.count}, work);
    if (row.count > job->trace->row_budget && !job->trace->is_thin) {
        return ISO_TOO_LARGE;
    }
    ISO_OMP(critical(iso_scanline_arena))
    *reaching = (iso_site_list){iso_arena_copy(&job->arena, row.cells, (size_t)row.count, sizeof(int32_t)), row.count};
    return reaching->cells != NULL ? ISO_OK : ISO_OUT_OF_MEMORY;
}

static iso_status prepare_band(band_plan *job, int32_t b) {
    band *self = &job->bands[b];
    iso_workspace *work = create_workspace(job->trace, self->own.count, (iso_rows){0});
    if (work == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    iso_sort_sites(job->trace, &self->own, work);
    work->list.count = self->own.count;
    memcpy(work->list.cells, self->own.cells, (size_t)self->own.count * sizeof *self->own.cells);
    iso_locate_sites(job->trace, &work->list);
    iso_status status = ISO_OK;
    for (int32_t direction = GOING_DOWN; direction < BAND_DIRECTIONS && status == ISO_OK; direction++) {
        const band *next = next_band(job, b, direction);
        if (next != NULL) {
            status = select_reaching(job, work, next, direction, &self->leaving[direction]);
        }
    }
    iso_release(&job->arena.allocator, work);
    return status;
}

static iso_status sweep_bands(band_plan *job, int32_t direction) {
    iso_status status = ISO_OK;
    for (int32_t step = 0; step + 1 < job->band_count && status == ISO_OK; step++) {
        const int32_t b = direction == GOING_DOWN ? step : job->band_count - 1 - step;
        const iso_site_list far = job->bands[b].entering[direction];
        const iso_site_list near = job->bands[b].leaving[direction];
        iso_workspace *work = create_workspace(job->trace, far.count + near.count, (iso_rows){0});
        if (work == NULL) {
            return ISO_OUT_OF_MEMORY;
        }
        work->list.count = iso_merge_sites(job->trace, far, near, work, work->list.cells).count;
        iso_locate_sites(job->trace, &work->list);
        band *next = next_band(job, b, direction);
        status = select_reaching(job, work, next, direction, &next->entering[direction]);
        iso_release(&job->arena.allocator, work);
    }
    return status;
}

static iso_status trace_band(const band_plan *job, const band *self) {
    const int32_t count = self->entering[GOING_DOWN].count + self->own.count + self->entering[GOING_UP].count;
    iso_workspace *work = create_workspace(job->trace, count, self->rows);
    if (work == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    const iso_site_list entering =
        iso_merge_sites(job->trace, self->entering[GOING_DOWN], self->entering[GOING_UP], work, work->list.cells);
    work->list.count = iso_merge_sites(job->trace, entering, self->own, work, work->list.cells).count;
    iso_locate_sites(job->trace, &work->list);
    const iso_status status = halve_band(job->trace, self->rows, work);
    iso_release(&job->arena.allocator, work);
    return status;
}

// ---- The whole

// Every thread of the team calls this.
static void run_bands(band_plan *job) {
    deal_sites(job);
    ISO_OMP(for schedule(dynamic))
    for (int32_t b = 0; b < job->band_count; b++) {
        note_status(job, is_going_well(job) ? prepare_band(job, b) : ISO_OK);
    }
    ISO_OMP(for)
    for (int32_t direction = GOING_DOWN; direction < BAND_DIRECTIONS; direction++) {
        note_status(job, is_going_well(job) ? sweep_bands(job, direction) : ISO_OK);
    }
    ISO_OMP(for schedule(dynamic) nowait)
    for (int32_t b = 0; b < job->band_count; b++) {
        note_status(job, is_going_well(job) ? trace_band(job, &job->bands[b]) : ISO_OK);
    }
    iso_finish_streaming();
}

// A row crosses about the square root of all cells, and a band should own several times as many as enter it. Thin cells
// enter every band, so there are then as few as the threads allow.
static int32_t choose_band_height(const iso_trace *trace, int32_t threads) {
    const double for_sites = trace->is_thin ? 1 : sqrt(trace->diagram->cell_count) / 8;
    const double for_threads = threads > 1 && !trace->is_thin ? 6.0 * threads : threads;
    const int32_t bands = (int32_t)iso_clamped(for_threads, iso_greater(for_sites, 1), 4096);
    return (trace->rows.count + bands - 1) / bands;
}

// Gives up with ISO_TOO_LARGE when a row goes over its budget.
static iso_status trace_by_envelopes(const iso_trace *trace) {
    const iso_rows rows = trace->rows;
    const size_t cell_count = trace->diagram->cell_count;
    const int32_t threads = iso_threads_for(trace->context, iso_pixel_count(rows) + 64 * cell_count);
    band_plan job = {.trace = trace, .arena.allocator = trace->context->allocator};
    job.band_height = choose_band_height(trace, threads);
    job.band_count = (rows.count + job.band_height - 1) / job.band_height;
    job.cursor_gap = (size_t)job.band_count + 32;
    job.bands = iso_arena_zeroed(&job.arena, (size_t)job.band_count, sizeof *job.bands);
    job.cursors = iso_arena_zeroed(&job.arena, (size_t)threads * job.cursor_gap, sizeof *job.cursors);
    job.cells = iso_arena_array(&job.arena, cell_count, sizeof *job.cells);
    job.homes = iso_arena_array(&job.arena, cell_count, sizeof *job.homes);
    if (!job.arena.failed) {
        for (int32_t b = 0; b < job.band_count; b++) {
            const int32_t skipped = b * job.band_height;
            const int32_t height = b + 1 < job.band_count ? job.band_height : rows.count - skipped;
            job.bands[b].rows = (iso_rows){rows.width, rows.first + skipped, height};
        }
        ISO_OMP(parallel num_threads(threads))
        run_bands(&job);
    }
    iso_arena_free(job.arena);
    return job.arena.failed ? ISO_OUT_OF_MEMORY : job.status;
}

enum {
    SAMPLED_SITES = 64,
    FEWEST_FRACTION_BITS = 8,
    MOST_FRACTION_BITS = 20,
};

// No pixel is farther than this from its nearest site, since any one site gives such a bound.
static double longest_reach(const iso_diagram *diagram, double scale, iso_rows rows) {
    double least = INFINITY;
    for (uint32_t cell = 0; cell < diagram->cell_count; cell += diagram->cell_count / SAMPLED_SITES + 1) {
        least = iso_lesser(least, iso_farthest_distance(iso_scaled(diagram->sites[cell], scale), rows));
    }
    return sqrt(least) * 1.001 + 1;
}

static int32_t choose_fraction_bits(iso_vec2 extent) {
    for (int32_t bits = MOST_FRACTION_BITS; bits >= FEWEST_FRACTION_BITS; bits--) {
        if (iso_greater(extent.x, extent.y) * (1 << bits) < 0.99 * INT32_MAX) {
            return bits;
        }
    }
    return 0;
}

iso_status iso_trace_rows(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                          iso_row_sink sink) {
    if (iso_pixel_count(rows) == 0) {
        return ISO_OK;
    }
    const double reach = longest_reach(diagram, scale, rows);
    const iso_vec2 extent = {rows.width + 2 * reach, rows.count + 2 * reach};
    iso_trace trace = {
        .diagram = diagram,
        .scale = scale,
        .rows = rows,
        .context = context,
        .sink = sink,
        .low = {-reach, rows.first - reach},
        .high = {rows.width + reach, rows.first + rows.count + reach},
        // 128 roundings of the largest squared distance. The contract makes 8 in a comparison, and no test over 32.
        .tolerance = (extent.x * extent.x + extent.y * extent.y) * 0x1p-46,
        .fraction_bits = choose_fraction_bits(extent),
        .row_budget =
            256 + rows.width / 8 + 4 * ((int64_t)sqrt(diagram->cell_count) + (int64_t)diagram->cell_count / rows.count),
    };
    trace.cpu = trace.fraction_bits > 0 ? context->cpu : ISO_CPU_PORTABLE;
    // Envelopes multiply three lengths, and must stay far from overflow.
    if (reach >= 1e30) {
        return iso_trace_by_tree(&trace);
    }
    // Without fraction bits, all sites are so far away that their cells are thin where they cross the bitmap.
    iso_status status = trace.fraction_bits > 0 ? trace_by_envelopes(&trace) : ISO_TOO_LARGE;
    if (status == ISO_TOO_LARGE) {
        trace.is_thin = true;
        trace.row_budget = 8 * trace.row_budget + 16 * (int64_t)rows.width;
        status = trace_by_envelopes(&trace);
    }
    return status == ISO_TOO_LARGE ? iso_trace_by_tree(&trace) : status;
}
