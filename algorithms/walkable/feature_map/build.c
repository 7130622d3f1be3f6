// A feature transform in two separable steps, after Maurer, Qi and Raghavan (2003) and Felzenszwalb and Huttenlocher
// (2012): first the nearest walkable pixel within each column, then for each pixel the column that wins, which along a
// row is a lower envelope of parabolas. Four things make it cheaper than the textbook form.
//  - Columns are kept as bits in bands of 32 rows, so the table needs to name only the column.
//  - A column wins a run of pixels in a row. The table has a bit for each pixel, set where a run starts, and counting
//    bits leads to the run's column. So it mostly stays in the caches: 0.5 bytes a pixel, and 2 for each run.
//  - The region that a pixel wins is convex. So a column without pixels in a band can win inside it only if it is on
//    the envelope of the band's first or last row, and few are.
//  - A column that equals both neighbours can win only its own pixels. The table leaves those columns out, and a query
//    compares the table's column with its own. That removes the insides of areas and their level edges.
// Building is linear in the area and a query takes constant time. A start outside the mask, or one whose answer lies
// outside the window, walks the columns outwards instead, in time linear in the distance.
#include "common/allocate.h"
#include "common/platform.h"
#include "walkable/search.h"

enum {
    BAND_ROWS = 32,
    NO_GAP = UINT16_MAX,
    COLUMN_CHUNK = 256,
    WORD_PIXELS = 32,
};

// One column within one band.
typedef struct band_column {
    uint32_t bits;      // bit r is row r of the band
    uint16_t gap_above; // blocked rows between the band and the next walkable pixel, or NO_GAP
    uint16_t gap_below;
} band_column;

// WORD_PIXELS pixels of one row.
typedef struct run_word {
    uint32_t starts;  // bit i: a run starts at pixel i
    uint32_t through; // the runs of the band's list, up to the one that has the last pixel
} run_word;

struct iso_feature_map {
    iso_mask mask;
    iso_allocator allocator;
    int32_t band_count, words_per_row;
    bool is_empty;
    band_column *columns; // band after band
    run_word *words;      // row after row
    uint16_t **winners;   // for each band, a list with the column of each run
};

// The squared distance from (t, y) to the nearest pixel of column x is t*t - 2*x*t + height, so the envelope of a row
// is the lower convex hull of these points.
typedef struct parabola {
    int32_t x, height;
} parabola;

// What one thread needs to solve a band.
typedef struct workbench {
    uint16_t *candidates; // columns
    int32_t candidate_count;
    parabola *envelopes; // room for two rows
    uint16_t *winners;   // room for a run at every pixel of a band
    uint32_t run_count;
} workbench;

static run_word *row_words(const iso_feature_map *map, int32_t y) {
    return map->words + (size_t)y * (size_t)map->words_per_row;
}

static band_column *band_columns(const iso_feature_map *map, int32_t band) {
    return map->columns + (size_t)band * (size_t)map->mask.width;
}

// Rows from this row of the band to the nearest walkable pixel at or above it; NO_GAP or more if there is none.
static ISO_ALWAYS_INLINE int32_t rows_up(band_column column, int32_t row) {
    const uint32_t bits = column.bits << (BAND_ROWS - 1 - row);
    return bits != 0 ? BAND_ROWS - 1 - iso_highest_bit(bits) : row + 1 + column.gap_above;
}

static ISO_ALWAYS_INLINE int32_t rows_down(band_column column, int32_t row) {
    const uint32_t bits = column.bits >> row;
    return bits != 0 ? iso_lowest_bit(bits) : BAND_ROWS - row + column.gap_below;
}

// Gathers eight rows at a time in bytes, and without a branch, which compilers turn into wide instructions.
static void pack_chunk(const iso_mask *mask, int32_t top, int32_t left, int32_t count, band_column *columns) {
    uint8_t planes[BAND_ROWS / 8][COLUMN_CHUNK] = {{0}};
    for (int32_t row = 0; row < least(BAND_ROWS, mask->height - top); row++) {
        const uint8_t *restrict pixels = iso_mask_row(mask, top + row) + left;
        uint8_t *restrict plane = planes[row / 8];
        const uint8_t bit = (uint8_t)(1U << (row % 8));
        for (int32_t i = 0; i < count; i++) {
            plane[i] |= (uint8_t)(-(pixels[i] != 0) & bit);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        const uint32_t bits =
            planes[0][i] | (uint32_t)planes[1][i] << 8 | (uint32_t)planes[2][i] << 16 | (uint32_t)planes[3][i] << 24;
        columns[left + i] = (band_column){bits, NO_GAP, NO_GAP};
    }
}

static void pack_band(iso_feature_map *map, int32_t band) {
    for (int32_t left = 0; left < map->mask.width; left += COLUMN_CHUNK) {
        pack_chunk(&map->mask, band * BAND_ROWS, left, least(COLUMN_CHUNK, map->mask.width - left),
                   band_columns(map, band));
    }
}

static void measure_gaps(iso_feature_map *map, int32_t left, int32_t end) {
    for (int32_t band = 1; band < map->band_count; band++) {
        const band_column *above = band_columns(map, band - 1);
        band_column *columns = band_columns(map, band);
        for (int32_t x = left; x < end; x++) {
            columns[x].gap_above = (uint16_t)least(rows_up(above[x], BAND_ROWS - 1), NO_GAP);
        }
    }
    for (int32_t band = map->band_count - 2; band >= 0; band--) {
        const band_column *below = band_columns(map, band + 1);
        band_column *columns = band_columns(map, band);
        for (int32_t x = left; x < end; x++) {
            columns[x].gap_below = (uint16_t)least(rows_down(below[x], 0), NO_GAP);
        }
    }
}

// Whether every row of the band finds its nearest pixel in the same row of both columns.
static bool look_alike(band_column a, band_column b) {
    return a.bits == b.bits && (a.bits == UINT32_MAX || (a.gap_above == b.gap_above && a.gap_below == b.gap_below));
}

static int32_t list_candidates(const band_column *columns, int32_t width, uint16_t *candidates) {
    const band_column vacant = {0, NO_GAP, NO_GAP};
    int32_t count = 0;
    bool like_previous = false;
    for (int32_t x = 0; x < width; x++) {
        const bool like_next = x + 1 < width && look_alike(columns[x], columns[x + 1]);
        if (!(like_previous && like_next) && !look_alike(columns[x], vacant)) {
            candidates[count++] = (uint16_t)x;
        }
        like_previous = like_next;
    }
    return count;
}

static int32_t find_envelope(const band_column *columns, int32_t row, const uint16_t *candidates, int32_t count,
                             parabola *envelope) {
    int32_t size = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t x = candidates[i];
        const int32_t dy = least(rows_up(columns[x], row), rows_down(columns[x], row));
        const parabola next = {x, x * x + dy * dy};
        for (; size >= 2; size--) {
            const parabola first = envelope[size - 2];
            const parabola middle = envelope[size - 1];
            if ((int64_t)(middle.height - first.height) * (next.x - middle.x) <
                (int64_t)(next.height - middle.height) * (middle.x - first.x)) {
                break;
            }
        }
        envelope[size++] = next;
    }
    return size;
}

static void write_runs(iso_feature_map *map, int32_t y, const parabola *envelope, int32_t size, workbench *bench) {
    const int32_t width = map->mask.width;
    const int32_t word_count = map->words_per_row;
    run_word *words = memset(row_words(map, y), 0, (size_t)word_count * sizeof *words);
    uint32_t count = bench->run_count;
    for (int32_t i = 0, x = 0; i < size && x < width; i++) {
        int32_t end = width;
        if (i + 1 < size) {
            // The pixel at which two parabolas meet stays with the lower x.
            const int32_t rise = envelope[i + 1].height - envelope[i].height;
            end = rise < 0 ? 0 : rise / (2 * (envelope[i + 1].x - envelope[i].x)) + 1;
        }
        // A parabola that wins no whole pixel is overwritten by the next, which spares a branch.
        bench->winners[count] = (uint16_t)envelope[i].x;
        run_word *word = &words[(uint32_t)x / WORD_PIXELS];
        word->starts |= 1U << ((uint32_t)x % WORD_PIXELS);
        word->through = count + 1;
        count += end > x;
        x = end;
    }
    uint32_t through = 0;
    for (int32_t i = 0; i < word_count; i++) {
        through = words[i].through > through ? words[i].through : through;
        words[i].through = through;
    }
    bench->run_count = count;
}

// Returns the size of the envelope.
static int32_t solve_row(iso_feature_map *map, int32_t y, workbench *bench, parabola *envelope) {
    const int32_t size = find_envelope(band_columns(map, y / BAND_ROWS), y % BAND_ROWS, bench->candidates,
                                       bench->candidate_count, envelope);
    write_runs(map, y, envelope, size, bench);
    return size;
}

// Solves the first and the last row of a band, and drops the candidates that cannot win between them.
static void solve_borders(iso_feature_map *map, int32_t top, int32_t bottom, workbench *bench) {
    const band_column *columns = band_columns(map, top / BAND_ROWS);
    parabola *upper = bench->envelopes;
    parabola *lower = bench->envelopes + map->mask.width;
    const parabola *upper_end = upper + solve_row(map, top, bench, upper);
    const parabola *lower_end = lower + solve_row(map, bottom, bench, lower);
    int32_t kept = 0;
    for (int32_t i = 0; i < bench->candidate_count; i++) {
        const uint16_t x = bench->candidates[i];
        const bool wins_top = upper < upper_end && upper->x == x;
        const bool wins_bottom = lower < lower_end && lower->x == x;
        upper += wins_top;
        lower += wins_bottom;
        if (wins_top || wins_bottom || columns[x].bits != 0) {
            bench->candidates[kept++] = x;
        }
    }
    bench->candidate_count = kept;
}

// Returns false for want of memory.
static bool solve_band(iso_feature_map *map, int32_t band, workbench bench) {
    const int32_t top = band * BAND_ROWS;
    const int32_t bottom = least(top + BAND_ROWS, map->mask.height) - 1;
    bench.candidate_count = list_candidates(band_columns(map, band), map->mask.width, bench.candidates);
    if (band == 0) {
        map->is_empty = bench.candidate_count == 0;
    }
    solve_borders(map, top, bottom, &bench);
    for (int32_t y = top + 1; y < bottom; y++) {
        solve_row(map, y, &bench, bench.envelopes);
    }
    map->winners[band] = iso_allocate(&map->allocator, bench.run_count, sizeof(uint16_t));
    if (map->winners[band] == NULL) {
        return false;
    }
    memcpy(map->winners[band], bench.winners, bench.run_count * sizeof(uint16_t));
    return true;
}

// One thread's share of the work. Returns false for want of memory.
static bool build_on_thread(iso_feature_map *map) {
    const int32_t width = map->mask.width;
    ISO_OMP(for schedule(static))
    for (int32_t band = 0; band < map->band_count; band++) {
        pack_band(map, band);
    }
    ISO_OMP(for schedule(static))
    for (int32_t left = 0; left < width; left += COLUMN_CHUNK) {
        measure_gaps(map, left, least(left + COLUMN_CHUNK, width));
    }
    workbench bench = {0};
    bench.candidates = iso_allocate(&map->allocator, (size_t)width, sizeof(uint16_t));
    bench.envelopes = iso_allocate(&map->allocator, 2 * (size_t)width, sizeof(parabola));
    bench.winners = iso_allocate(&map->allocator, BAND_ROWS * (size_t)width, sizeof(uint16_t));
    bool fine = bench.candidates != NULL && bench.envelopes != NULL && bench.winners != NULL;
    ISO_OMP(for schedule(dynamic) nowait)
    for (int32_t band = 0; band < map->band_count; band++) {
        fine = fine && solve_band(map, band, bench);
    }
    iso_release(&map->allocator, bench.winners);
    iso_release(&map->allocator, bench.envelopes);
    iso_release(&map->allocator, bench.candidates);
    return fine;
}

// Returns false for want of memory.
static bool build(iso_feature_map *map, const iso_context *context) {
    const iso_allocator *allocator = &context->allocator;
    map->columns = iso_allocate(allocator, (size_t)map->mask.width * (size_t)map->band_count, sizeof(band_column));
    map->words = iso_allocate(allocator, (size_t)map->words_per_row * (size_t)map->mask.height, sizeof(run_word));
    map->winners = iso_allocate_zeroed(allocator, (size_t)map->band_count, sizeof(uint16_t *));
    if (map->columns == NULL || map->words == NULL || map->winners == NULL) {
        return false;
    }
    bool fine = true;
    ISO_OMP(parallel num_threads(context->threads) reduction(&& : fine))
    fine = build_on_thread(map);
    return fine;
}

iso_status iso_feature_map_create(const iso_mask *mask, const iso_context *context, iso_feature_map **map) {
    *map = NULL;
    const iso_status status = check_mask(mask);
    if (status != ISO_OK) {
        return status;
    }
    const iso_allocator *allocator = &context->allocator;
    iso_feature_map *made = iso_allocate(allocator, 1, sizeof *made);
    if (made == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *made = (iso_feature_map){.mask = *mask,
                              .allocator = *allocator,
                              .band_count = parts_for(mask->height, BAND_ROWS),
                              .words_per_row = parts_for(mask->width, WORD_PIXELS)};
    if (!build(made, context)) {
        iso_feature_map_destroy(made);
        return ISO_OUT_OF_MEMORY;
    }
    *map = made;
    return ISO_OK;
}

void iso_feature_map_destroy(iso_feature_map *map) {
    if (map == NULL) {
        return;
    }
    const iso_allocator allocator = map->allocator;
    for (int32_t band = 0; map->winners != NULL && band < map->band_count; band++) {
        iso_release(&allocator, map->winners[band]);
    }
    iso_release(&allocator, (void *)map->winners);
    iso_release(&allocator, map->words);
    iso_release(&allocator, map->columns);
    iso_release(&allocator, map);
}

// Offers the pixels of column x that are nearest to row y from above and from below, if they are in the window.
static void offer_column(const iso_feature_map *map, pixel_search *search, int32_t x, int32_t y) {
    const band_column column = band_columns(map, y / BAND_ROWS)[x];
    const int32_t above = y - rows_up(column, y % BAND_ROWS);
    const int32_t below = y + rows_down(column, y % BAND_ROWS);
    if (above >= search->window.top) {
        search_offer(search, x, above);
    }
    if (below <= search->window.bottom) {
        search_offer(search, x, below);
    }
}

static void walk_columns(const iso_feature_map *map, pixel_search *search) {
    const iso_point start = search->start;
    const iso_point near = nearest_in_rect(search->window, start);
    const int64_t least_dy2 = square(near.y - start.y);
    for (int32_t x = near.x; x >= search->window.left && square(x - start.x) + least_dy2 <= search->best_d2; x--) {
        offer_column(map, search, x, near.y);
    }
    for (int32_t x = near.x + 1; x <= search->window.right && square(x - start.x) + least_dy2 <= search->best_d2; x++) {
        offer_column(map, search, x, near.y);
    }
}

// The column's nearest pixel as one number that orders like the contract: the squared distance, then x, then y.
static ISO_ALWAYS_INLINE uint64_t column_key(const band_column *columns, int32_t x, iso_point start) {
    const int32_t up = rows_up(columns[x], start.y & (BAND_ROWS - 1));
    const int32_t down = rows_down(columns[x], start.y & (BAND_ROWS - 1));
    const int32_t dy = up <= down ? -up : down;
    return (uint64_t)(square(x - start.x) + square(dy)) << 30 | (uint64_t)x << 15 | ((uint64_t)(start.y + dy) & 0x7fff);
}

static iso_point look_up(const iso_feature_map *map, iso_point start) {
    const band_column *columns = band_columns(map, start.y / BAND_ROWS);
    const run_word word = row_words(map, start.y)[start.x / WORD_PIXELS];
    const uint32_t later_runs = (uint32_t)iso_count_bits(word.starts >> (start.x % WORD_PIXELS) >> 1);
    const int32_t winner = map->winners[start.y / BAND_ROWS][word.through - 1 - later_runs];
    const uint64_t own = column_key(columns, start.x, start);
    const uint64_t other = column_key(columns, winner, start);
    const uint64_t key = own < other ? own : other;
    return (iso_point){(int32_t)(key >> 15 & 0x7fff), (int32_t)(key & 0x7fff)};
}

bool iso_feature_map_nearest(const iso_feature_map *map, const iso_walkable_query *query, iso_point *found) {
    pixel_search search = search_begin(&map->mask, query);
    if (map->is_empty || iso_rect_is_empty(search.window)) {
        return false;
    }
    if (iso_rect_contains(iso_mask_bounds(&map->mask), search.start)) {
        const iso_point pixel = look_up(map, search.start);
        if (iso_rect_contains(search.window, pixel)) {
            *found = iso_walkable_answer(query, pixel);
            return true;
        }
    }
    walk_columns(map, &search);
    return search_end(&search, query, found);
}

static iso_status prepare(const void *input, const iso_context *context, void **state) {
    iso_feature_map *map = NULL;
    const iso_status status = iso_feature_map_create(input, context, &map);
    *state = map;
    return status;
}

static void release(void *state) {
    iso_feature_map_destroy(state);
}

static bool nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_feature_map_nearest(state, query, found);
}

const iso_variant iso_walkable_feature_map_variant = {
    .problem = "walkable",
    .name = "feature-map",
    .contract = "exact",
    .summary = "the answer for every pixel, computed ahead on all threads",
    .calls = &(const iso_walkable_calls){.nearest = nearest},
    .prepare = prepare,
    .release = release,
};
