// For maps with about a site a pixel, where sorting the sites would cost more than the pixels do. Every site offers
// its distance to the 4x4 pixels around it, which settles each pixel that has a site less than 2 away. The other
// pixels are open, and get the runs of the few sites that are near an open pixel.
//
// No other site can win an open pixel. On its way there, 2.9 from the site, no site is nearer, so the pixel closest
// to that point is open too, and is less than 4 from the site.
#include "common/allocate.h"
#include "raster/scanline/scanline.h"

// Squared, and a little below 4, as adding to a coordinate may round it up into the next pixel.
#define SETTLING_DISTANCE 3.99

enum {
    WINDOW = 4,   // pixels along a side, from one before the site's own; also the side of a block
    OVERHANG = 4, // columns that windows may reach beyond the bitmap
    DENSITY_SAMPLES = 1024,
    DENSITY_GRID = 16,
    LONGEST_DENSE_SIDE = 32000, // a place has 16 bits for each coordinate
    SITES_AHEAD = 32,
    FILLED_STRETCH = 512,
    OPEN_PIXEL = -1,
};

// The best offers so far in the window's rows of one column, in one cache line. Rows take turns in the lanes.
// Ids are as wide as distances, so that one mask serves both.
typedef struct offer_column {
    double distances[WINDOW];
    int64_t ids[WINDOW];
} offer_column;

typedef struct dense_job {
    iso_arena arena;
    const iso_diagram *diagram;
    double scale;
    iso_rows rows;
    int32_t *cells;
    uint32_t *places; // of each site: its home, then in 16 bits its column, both counted from two before the first
    int32_t *dealt;   // ids, by the row that their sites are in; then the sites near open pixels
    int32_t *cursors; // for each of those rows
    uint8_t *open;    // for each block, whether it has an open pixel; with a border of blocks
    size_t block_columns;
} dense_job;

// Sites from two rows above the first have a home. The last is for those whose window misses the bitmap.
static int32_t home_count(iso_rows rows) {
    return rows.count + WINDOW;
}

// Without branches, so that it is vectorised.
static ISO_ALWAYS_INLINE void place_sites(const dense_job *job) {
    const iso_vec2 *restrict sites = job->diagram->sites;
    uint32_t *restrict places = job->places;
    const ptrdiff_t count = (ptrdiff_t)job->diagram->cell_count;
    const double scale = job->scale;
    const iso_rows rows = job->rows;
    for (ptrdiff_t cell = 0; cell < count; cell++) {
        // Truncation rounds down only above 0, hence the 3 and the 1.
        const double x = iso_clamped(sites[cell].x * scale + 3, 0, rows.width + 4);
        const double y = iso_clamped(sites[cell].y * scale + 3, 0, rows.first + rows.count + 4);
        const int32_t column = (int32_t)x - 1;
        const int32_t home = (int32_t)y - 1;
        const bool near = ((uint32_t)column < (uint32_t)rows.width + 3) & (home >= rows.first);
        places[cell] =
            (uint32_t)((near ? home - rows.first : home_count(rows) - 1) << 16) | ((uint32_t)column & 0xffff);
    }
}

// Leaves each cursor at the start of its row.
static ISO_ALWAYS_INLINE void deal_to_rows(iso_cpu cpu, const dense_job *job) {
    (void)cpu;
    const uint32_t count = job->diagram->cell_count;
    const uint32_t *places = job->places;
    int32_t *cursors = job->cursors;
    int32_t *dealt = job->dealt;
    place_sites(job);
    for (uint32_t cell = 0; cell < count; cell++) {
        cursors[places[cell] >> 16]++;
    }
    for (size_t i = 1; i < (size_t)home_count(job->rows); i++) {
        cursors[i] += cursors[i - 1];
    }
    for (uint32_t cell = count; cell-- > 0;) {
        dealt[--cursors[places[cell] >> 16]] = (int32_t)cell;
    }
}

ISO_COMPILE_FOR_EACH_CPU(deal_to_rows, (const dense_job *job), job)

static ISO_ALWAYS_INLINE int32_t window_left(iso_vec2 site) {
    return (int32_t)(site.x + 3) - 4;
}

// `ys` has the row of each lane.
static inline void offer_site_portable(offer_column *columns, const double ys[WINDOW], iso_vec2 site, int32_t cell) {
    const int32_t left = window_left(site);
    for (int32_t x = left; x < left + WINDOW; x++) {
        for (int32_t lane = 0; lane < WINDOW; lane++) {
            const double distance = iso_site_distance(site, x, ys[lane]);
            const double best = columns[x].distances[lane];
            const int64_t id = columns[x].ids[lane];
            const int64_t wins = (distance < best) | ((distance == best) & (cell < id));
            columns[x].ids[lane] = id + ((cell - id) & -wins);
            columns[x].distances[lane] = iso_lesser(distance, best);
        }
    }
}

#define ISO_KERNELS "raster/scanline/dense_vectors.h"
#include "common/each_width.h"

static ISO_ALWAYS_INLINE void offer_home(iso_cpu cpu, const dense_job *job, int32_t home, offer_column *columns) {
    double ys[WINDOW];
    for (int32_t i = 0; i < WINDOW; i++) {
        ys[(home + i) % WINDOW] = job->rows.first + home - (WINDOW - 1) + i;
    }
    const iso_vec2 *sites = job->diagram->sites;
    const double scale = job->scale;
    const int32_t *end = job->dealt + job->cursors[home + 1];
    for (const int32_t *cell = job->dealt + job->cursors[home]; cell < end; cell++) {
        ISO_PREFETCH(&sites[cell[SITES_AHEAD]]);
        ISO_FOR_CPU(cpu, offer_site)(columns, ys, iso_scaled(sites[*cell], scale), *cell);
    }
}

static ISO_ALWAYS_INLINE void clear_lane(offer_column *columns, ptrdiff_t first, ptrdiff_t end, ptrdiff_t lane) {
    for (ptrdiff_t x = first; x < end; x++) {
        columns[x].distances[lane] = SETTLING_DISTANCE;
        columns[x].ids[lane] = OPEN_PIXEL;
    }
}

static uint8_t *block_row(const dense_job *job, int32_t y) {
    return job->open + ((size_t)(y - job->rows.first) / WINDOW + 1) * job->block_columns + 1;
}

// Moves a lane to its row of the bitmap.
static ISO_ALWAYS_INLINE void write_lane(const dense_job *job, offer_column *columns, ptrdiff_t lane, int32_t y) {
    const ptrdiff_t width = job->rows.width;
    int32_t *restrict cells = iso_row_of(job->cells, job->rows, y);
    uint8_t *restrict open = block_row(job, y);
    ISO_UNROLL(4)
    for (ptrdiff_t x = 0; x < width; x++) {
        cells[x] = (int32_t)columns[x].ids[lane];
        clear_lane(columns, x, x + 1, lane);
    }
    for (ptrdiff_t block = 0; block < width / WINDOW; block++) {
        const int32_t *four = cells + block * WINDOW;
        open[block] |= (uint8_t)((uint32_t)(four[0] | four[1] | four[2] | four[3]) >> 31);
    }
    for (ptrdiff_t x = width / WINDOW * WINDOW; x < width; x++) {
        open[x / WINDOW] |= cells[x] == OPEN_PIXEL;
    }
}

// The window moves down a row at a time. Its top row has then had all its offers.
static ISO_ALWAYS_INLINE void settle_rows(iso_cpu cpu, const dense_job *job, iso_rows band, offer_column *columns) {
    for (ptrdiff_t lane = 0; lane < WINDOW; lane++) {
        clear_lane(columns, -OVERHANG, band.width + OVERHANG, lane);
    }
    for (int32_t y = band.first - (WINDOW - 1); y < band.first + band.count; y++) {
        const int32_t home = y + (WINDOW - 1) - job->rows.first;
        offer_home(cpu, job, home, columns);
        if (y >= band.first) {
            write_lane(job, columns, home % WINDOW, y);
        } else {
            clear_lane(columns, 0, band.width, home % WINDOW);
        }
    }
}

ISO_COMPILE_FOR_EACH_CPU(settle_rows, (const dense_job *job, iso_rows band, offer_column *columns), job, band, columns)

static void settle_near_pixels(dense_job *job, const iso_context *context) {
    const iso_rows rows = job->rows;
    const int32_t threads = iso_threads_for(context, 16 * (size_t)job->diagram->cell_count);
    const size_t room = (size_t)rows.width + 2 * OVERHANG;
    offer_column *rooms = iso_arena_array(&job->arena, room, (size_t)threads * sizeof *rooms);
    if (rooms == NULL) {
        return;
    }
    // Bands are whole blocks, so that no two threads mark the same one.
    const int32_t height = threads > 1 ? (rows.count / (4 * threads * WINDOW) + 1) * WINDOW : rows.count;
    ISO_OMP(parallel for schedule(dynamic) num_threads(threads))
    for (int32_t top = 0; top < rows.count; top += height) {
        const iso_rows band = {rows.width, rows.first + top, height < rows.count - top ? height : rows.count - top};
        ISO_FOR_CPU(context->cpu, settle_rows)(job, band, rooms + (size_t)ISO_THREAD_NUMBER() * room + OVERHANG);
    }
    iso_arena_release(&job->arena, rooms);
}

// Sets bit 1 of every block that touches an open one. Returns whether there is any.
static bool spread_open_blocks(const dense_job *job) {
    const ptrdiff_t columns = (ptrdiff_t)job->block_columns;
    uint8_t any = 0;
    for (int32_t y = job->rows.first; y < job->rows.first + job->rows.count; y += WINDOW) {
        uint8_t *row = block_row(job, y);
        uint8_t before = 0;
        uint8_t here = row[-columns] | row[0] | row[columns];
        for (ptrdiff_t x = 0; x < columns - 2; x++) {
            const uint8_t after = row[x + 1 - columns] | row[x + 1] | row[x + 1 + columns];
            any |= row[x] |= (uint8_t)((before | here | after) << 1 & 2);
            before = here;
            here = after;
        }
    }
    return any != 0;
}

// In the order of their ids. Sites outside the bitmap always count.
static uint32_t list_open_sites(const dense_job *shared) {
    const dense_job job = *shared;
    const uint8_t *open = block_row(&job, job.rows.first);
    const uint32_t cell_count = job.diagram->cell_count;
    uint32_t count = 0;
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        const uint32_t x = (job.places[cell] & 0xffff) - 2;
        const uint32_t y = (job.places[cell] >> 16) - 2;
        job.dealt[count] = (int32_t)cell;
        count += x >= (uint32_t)job.rows.width - 1 || y >= (uint32_t)job.rows.count - 1 ||
                 open[y / WINDOW * job.block_columns + x / WINDOW] != 0;
    }
    return count;
}

// A stretch at a time: the row's runs become pixels, which then fill its gaps.
static bool fill_open_pixels(void *user, int32_t y, const iso_row_runs *runs) {
    const dense_job *job = user;
    int32_t *restrict row = iso_row_of(job->cells, job->rows, y);
    const int32_t *restrict ends = runs->ends;
    const int32_t width = job->rows.width;
    int32_t found[FILLED_STRETCH + 8];
    for (int32_t first = 0, k = 0; first < width; first += FILLED_STRETCH) {
        const int32_t length = width - first < FILLED_STRETCH ? width - first : FILLED_STRETCH;
        for (int32_t x = 0; x < length;) {
            const int32_t cell = job->dealt[runs->cells[k] > 0 ? runs->cells[k] : 0];
            for (int32_t i = 0; i < 8; i++) {
                found[x + i] = cell;
            }
            const int32_t end = ends[k] - first;
            const int32_t limit = x + 8 < length ? x + 8 : length;
            k += end <= limit;
            x = end < limit ? end : limit;
        }
        for (int32_t x = 0; x < length; x++) {
            row[first + x] = row[first + x] == OPEN_PIXEL ? found[x] : row[first + x];
        }
    }
    return true;
}

static iso_status settle_open_pixels(dense_job *job, const iso_context *context) {
    const uint32_t count = list_open_sites(job);
    iso_vec2 *sites = iso_arena_array(&job->arena, count, sizeof *sites);
    if (sites == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t k = 0; k < count; k++) {
        sites[k] = job->diagram->sites[job->dealt[k]];
    }
    const iso_diagram few = {.cell_count = count, .sites = sites};
    return iso_trace_rows(&few, job->scale, job->rows, context, (iso_row_sink){fill_open_pixels, job});
}

iso_status iso_render_densely(const iso_diagram *diagram, double scale, iso_rows rows, const iso_context *context,
                              int32_t *cells) {
    dense_job job = {{.allocator = context->allocator}, diagram, scale, rows, .cells = cells};
    job.block_columns = ((size_t)rows.width + WINDOW - 1) / WINDOW + 2;
    job.places = iso_arena_array(&job.arena, diagram->cell_count, sizeof *job.places);
    job.dealt = iso_arena_zeroed(&job.arena, (size_t)diagram->cell_count + SITES_AHEAD, sizeof *job.dealt);
    job.cursors = iso_arena_zeroed(&job.arena, (size_t)home_count(rows), sizeof *job.cursors);
    job.open = iso_arena_zeroed(&job.arena, (size_t)rows.count / WINDOW + 3, job.block_columns);
    if (!job.arena.failed) {
        ISO_FOR_CPU(context->cpu, deal_to_rows)(&job);
        settle_near_pixels(&job, context);
    }
    const iso_status status =
        !job.arena.failed && spread_open_blocks(&job) ? settle_open_pixels(&job, context) : ISO_OK;
    iso_arena_free(job.arena);
    return job.arena.failed ? ISO_OUT_OF_MEMORY : status;
}

// By a sample: the sites must be many, and cover a quarter of the bitmap. Lines and clusters would gain nothing.
bool iso_is_dense(const iso_diagram *diagram, double scale, iso_rows rows) {
    if (4 * (size_t)diagram->cell_count < iso_pixel_count(rows) ||
        iso_pixel_count(rows) < DENSITY_GRID * DENSITY_GRID || rows.width > LONGEST_DENSE_SIDE ||
        rows.count > LONGEST_DENSE_SIDE) {
        return false;
    }
    bool taken[DENSITY_GRID][DENSITY_GRID] = {{false}};
    size_t inside = 0;
    int32_t covered = 0;
    for (uint32_t i = 0; i < DENSITY_SAMPLES; i++) {
        // Steps of the golden ratio, which no grid of sites keeps time with.
        const uint64_t cell = (uint64_t)(i * UINT32_C(0x9e3779b9)) * diagram->cell_count >> 32;
        const iso_vec2 site = iso_scaled(diagram->sites[cell], scale);
        const iso_vec2 at = {site.x * DENSITY_GRID / rows.width, (site.y - rows.first) * DENSITY_GRID / rows.count};
        if (at.x >= 0 && at.x < DENSITY_GRID && at.y >= 0 && at.y < DENSITY_GRID) {
            inside++;
            covered += !taken[(int32_t)at.y][(int32_t)at.x];
            taken[(int32_t)at.y][(int32_t)at.x] = true;
        }
    }
    return 4 * covered >= DENSITY_GRID * DENSITY_GRID &&
           4.0 * diagram->cell_count * (double)inside / DENSITY_SAMPLES >= (double)iso_pixel_count(rows);
}
