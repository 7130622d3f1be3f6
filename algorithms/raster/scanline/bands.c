// Gives each row a short list of sites. A cell is convex and holds its site, so a cell that misses a row misses every
// row beyond it. Bands use that to learn which cells enter them from outside, and then to halve themselves.
#include "common/allocate.h"
#include "raster/scanline/halving.h"
#include "raster/scanline/site_sort.h"

#include <math.h>

enum {
    GOING_DOWN,
    GOING_UP,
    BAND_DIRECTIONS,
    CURSORS = 4,
};

typedef struct band {
    iso_rows rows;
    iso_site_list own;                       // the sites in its rows; the outer bands also own what lies beyond
    iso_site_list leaving[BAND_DIRECTIONS];  // own sites that may reach the next band
    iso_site_list entering[BAND_DIRECTIONS]; // all other sites that may reach this one
} band;

typedef struct band_plan {
    const iso_trace *trace;
    const iso_allocator *allocator;
    const iso_envelope_steps *steps;
    int32_t band_count, band_height;
    band *bands;
    int32_t *cells;    // every band's own sites
    uint16_t *homes;   // the band of each site, or band_count for one that is too far away
    int32_t *cursors;  // for each thread and band: how many sites, then where the next one goes
    size_t cursor_gap; // between threads, so that they share no cache line
    char *rooms;       // for each thread, a workspace that most bands fit into
    size_t room_bytes;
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

// NULL if memory runs out.
static iso_workspace *borrow_workspace(const band_plan *job, int32_t longest_list, iso_rows rows) {
    const size_t bytes = iso_workspace_bytes(longest_list, rows);
    void *memory = bytes <= job->room_bytes ? job->rooms + (size_t)ISO_THREAD_NUMBER() * job->room_bytes
                                            : iso_allocate_aligned(job->allocator, bytes, 1, alignof(iso_workspace));
    return memory != NULL ? iso_workspace_at(memory, longest_list, rows) : NULL;
}

static void return_workspace(const band_plan *job, iso_workspace *work) {
    if ((char *)work != job->rooms + (size_t)ISO_THREAD_NUMBER() * job->room_bytes) {
        iso_release(job->allocator, work);
    }
}

// ---- Dealing sites to bands

// Neighbouring ids mostly share a band. Several cursors for it keep each from waiting for the last increment.
static size_t cursor_of(int32_t home, int32_t cell) {
    return (size_t)home * CURSORS + (size_t)cell % CURSORS;
}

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
        counts[cursor_of(homes[cell], cell)]++;
    }
}

static void place_bands(band_plan *job, int32_t threads) {
    int32_t placed = 0;
    for (int32_t b = 0; b <= job->band_count; b++) {
        const int32_t first = placed;
        for (int32_t k = 0; k < threads * CURSORS; k++) {
            int32_t *cursor = &job->cursors[(size_t)(k / CURSORS) * job->cursor_gap + cursor_of(b, k)];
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
        job->cells[cursors[cursor_of(job->homes[cell], cell)]++] = cell;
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
static iso_status select_reaching(const band_plan *job, iso_workspace *work, const band *target, int32_t direction,
                                  iso_site_list *reaching) {
    const int32_t y = direction == GOING_DOWN ? target->rows.first : target->rows.first + target->rows.count - 1;
    const iso_row_draft row =
        job->steps->draft(job->trace, (iso_cross_section){&work->list, y, .hidden = work->list.count}, work);
    if (row.count > job->trace->row_budget && !job->trace->is_thin) {
        return ISO_TOO_LARGE;
    }
    *reaching = (iso_site_list){iso_allocate(job->allocator, (size_t)row.count, sizeof *row.cells), row.count};
    if (reaching->cells == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    memcpy(reaching->cells, row.cells, (size_t)row.count * sizeof *row.cells);
    return ISO_OK;
}

static iso_status prepare_band(const band_plan *job, int32_t b) {
    band *self = &job->bands[b];
    iso_workspace *work = borrow_workspace(job, self->own.count, (iso_rows){0});
    if (work == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    iso_sort_sites(job->trace, &self->own, work);
    work->list.count = self->own.count;
    memcpy(work->list.cells, self->own.cells, (size_t)self->own.count * sizeof *self->own.cells);
    job->steps->locate(job->trace, &work->list);
    iso_status status = ISO_OK;
    for (int32_t direction = GOING_DOWN; direction < BAND_DIRECTIONS && status == ISO_OK; direction++) {
        const band *next = next_band(job, b, direction);
        if (next != NULL) {
            status = select_reaching(job, work, next, direction, &self->leaving[direction]);
        }
    }
    return_workspace(job, work);
    return status;
}

static iso_status sweep_bands(const band_plan *job, int32_t direction) {
    iso_status status = ISO_OK;
    for (int32_t step = 0; step + 1 < job->band_count && status == ISO_OK; step++) {
        const int32_t b = direction == GOING_DOWN ? step : job->band_count - 1 - step;
        const iso_site_list far = job->bands[b].entering[direction];
        const iso_site_list near = job->bands[b].leaving[direction];
        iso_workspace *work = borrow_workspace(job, far.count + near.count, (iso_rows){0});
        if (work == NULL) {
            return ISO_OUT_OF_MEMORY;
        }
        work->list.count = iso_merge_sites(job->trace, far, near, work, work->list.cells).count;
        job->steps->locate(job->trace, &work->list);
        band *next = next_band(job, b, direction);
        status = select_reaching(job, work, next, direction, &next->entering[direction]);
        return_workspace(job, work);
    }
    return status;
}

static iso_status trace_band(const band_plan *job, const band *self) {
    const int32_t count = self->entering[GOING_DOWN].count + self->own.count + self->entering[GOING_UP].count;
    iso_workspace *work = borrow_workspace(job, count, self->rows);
    if (work == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    const iso_site_list entering =
        iso_merge_sites(job->trace, self->entering[GOING_DOWN], self->entering[GOING_UP], work, work->list.cells);
    work->list.count = iso_merge_sites(job->trace, entering, self->own, work, work->list.cells).count;
    job->steps->locate(job->trace, &work->list);
    const iso_status status = iso_trace_band(job->trace, job->steps, self->rows, work);
    return_workspace(job, work);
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
    iso_finish_rows(job->trace);
}

// A row crosses about the square root of all cells, and a band should own several times as many as enter it. Thin cells
// enter every band, so there are then as few as the threads allow.
static int32_t choose_band_height(const iso_trace *trace, int32_t threads) {
    const double for_sites = trace->is_thin ? 1 : sqrt(trace->diagram->cell_count) / 8;
    const double for_threads = threads > 1 && !trace->is_thin ? 6.0 * threads : threads;
    const int32_t bands = (int32_t)iso_clamped(for_threads, iso_greater(for_sites, 1), 4096);
    return (trace->rows.count + bands - 1) / bands;
}

static const iso_envelope_steps *choose_steps(const iso_trace *trace) {
#if ISO_HAS_AVX2
    if (trace->context->cpu == ISO_CPU_AVX2 && trace->fraction_bits > 0) {
        return &iso_avx2_envelope_steps;
    }
#endif
    (void)trace;
    return &iso_portable_envelope_steps;
}

// The rooms, cells and homes are one block. With many smaller ones, allocators return pages to the system and fault
// them in again, which can cost a third of a small bitmap's time.
static bool allocate_rooms(band_plan *job, int32_t threads) {
    const size_t cell_count = job->trace->diagram->cell_count;
    const double usual_list = 2.0 * (double)cell_count / job->band_count + 4 * sqrt((double)cell_count);
    const iso_rows usual_rows = {job->trace->rows.width, 0, job->band_height};
    // With fewer bands than threads, most rooms would be large and stay empty.
    job->room_bytes = job->band_count >= threads
                          ? iso_workspace_bytes((int32_t)iso_lesser(usual_list, (double)cell_count), usual_rows)
                          : 0;
    const size_t all_rooms = (size_t)threads * job->room_bytes;
    job->rooms = iso_allocate_aligned(
        job->allocator, all_rooms + cell_count * (sizeof *job->cells + sizeof *job->homes), 1, alignof(iso_workspace));
    if (job->rooms == NULL) {
        return false;
    }
    job->cells = (int32_t *)(job->rooms + all_rooms);
    job->homes = (uint16_t *)(job->cells + cell_count);
    return true;
}

iso_status iso_trace_by_envelopes(const iso_trace *trace) {
    const iso_rows rows = trace->rows;
    const size_t cell_count = trace->diagram->cell_count;
    const int32_t threads = iso_threads_for(trace->context, iso_pixel_count(rows) + 64 * cell_count);
    band_plan job = {.trace = trace, .allocator = &trace->context->allocator, .steps = choose_steps(trace)};
    job.band_height = choose_band_height(trace, threads);
    job.band_count = (rows.count + job.band_height - 1) / job.band_height;
    job.cursor_gap = (size_t)job.band_count * CURSORS + 32;
    job.bands = iso_allocate_zeroed(job.allocator, (size_t)job.band_count, sizeof *job.bands);
    job.cursors = iso_allocate_zeroed(job.allocator, (size_t)threads * job.cursor_gap, sizeof *job.cursors);
    if (job.bands == NULL || job.cursors == NULL || !allocate_rooms(&job, threads)) {
        job.status = ISO_OUT_OF_MEMORY;
    } else {
        for (int32_t b = 0; b < job.band_count; b++) {
            const int32_t skipped = b * job.band_height;
            const int32_t height = b + 1 < job.band_count ? job.band_height : rows.count - skipped;
            job.bands[b].rows = (iso_rows){rows.width, rows.first + skipped, height};
        }
        ISO_OMP(parallel num_threads(threads))
        run_bands(&job);
    }
    for (int32_t b = 0; job.bands != NULL && b < job.band_count; b++) {
        for (int32_t direction = GOING_DOWN; direction < BAND_DIRECTIONS; direction++) {
            iso_release(job.allocator, job.bands[b].leaving[direction].cells);
            iso_release(job.allocator, job.bands[b].entering[direction].cells);
        }
    }
    iso_release(job.allocator, job.bands);
    iso_release(job.allocator, job.rooms);
    iso_release(job.allocator, job.cursors);
    return job.status;
}
