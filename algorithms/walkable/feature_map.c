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
#include "walkable/columns.h"

enum {
    WORD_PIXELS = 32
};

// WORD_PIXELS pixels of one row.
typedef struct run_word {
    uint32_t starts;  // bit i: a run starts at pixel i
    uint32_t through; // the runs of the band's list, up to the one that has the last pixel
} run_word;

struct iso_feature_map {
    iso_arena arena;
    column_table table;
    int32_t words_per_row;
    bool is_empty;
    run_word *words;    // row after row
    uint16_t **winners; // for each band, a list with the column of each run
};

static run_word *row_words(const iso_feature_map *map, int32_t y) {
    return map->words + (size_t)y * (size_t)map->words_per_row;
}

// Adds a row to the `count` winners of its band, and returns their new count.
static uint32_t write_runs(iso_feature_map *map, int32_t y, const parabola *envelope, int32_t size, uint16_t *winners,
                           uint32_t count) {
    const int32_t width = map->table.mask.width;
    const int32_t word_count = map->words_per_row;
    run_word *words = memset(row_words(map, y), 0, (size_t)word_count * sizeof *words);
    for (int32_t i = 0, x = 0; i < size && x < width; i++) {
        const int32_t end = parabola_end(envelope, size, i, width);
        // A parabola that wins no whole pixel is overwritten by the next, which spares a branch.
        winners[count] = (uint16_t)envelope[i].x;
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
    return count;
}

// The room is for a run at every pixel of the band.
static void solve_band(void *user, int32_t band, band_hulls *hulls, void *room) {
    iso_feature_map *map = user;
    const int32_t top = band * BAND_ROWS;
    const int32_t last_row = least(BAND_ROWS, map->table.mask.height - top) - 1;
    if (band == 0) {
        map->is_empty = hulls->candidate_count == 0;
    }
    iso_prune_candidates(hulls, last_row);
    uint32_t count = write_runs(map, top, hulls->upper, hulls->upper_size, room, 0);
    if (last_row > 0) {
        count = write_runs(map, top + last_row, hulls->lower, hulls->lower_size, room, count);
    }
    for (int32_t row = 1; row < last_row; row++) {
        count = write_runs(map, top + row, hulls->upper, iso_find_envelope(hulls, row, hulls->upper), room, count);
    }
    ISO_OMP(critical(iso_feature_map))
    map->winners[band] = iso_arena_copy(&map->arena, room, count, sizeof(uint16_t));
}

iso_status iso_feature_map_create(const iso_mask *mask, const iso_context *context, iso_feature_map **map) {
    iso_status status = check_mask(mask);
    iso_feature_map *made = iso_object_create(context, sizeof *made);
    if (made != NULL && status == ISO_OK) {
        made->table.mask = *mask;
        made->words_per_row = parts_for(mask->width, WORD_PIXELS);
        made->words =
            iso_arena_array(&made->arena, (size_t)made->words_per_row * (size_t)mask->height, sizeof(run_word));
        made->winners = iso_arena_array(&made->arena, (size_t)parts_for(mask->height, BAND_ROWS), sizeof(uint16_t *));
        iso_solve_bands(&made->table, &made->arena, context, BAND_ROWS * (size_t)mask->width * sizeof(uint16_t),
                        solve_band, made);
    }
    *map = iso_object_finish(made, &status);
    return status;
}

void iso_feature_map_destroy(iso_feature_map *map) {
    iso_object_destroy(map);
}

// Offers the pixels of column x that are nearest to row y from above and from below, if they are in the window.
static void offer_column(const iso_feature_map *map, pixel_search *search, int32_t x, int32_t y) {
    const band_column column = band_columns(&map->table, y / BAND_ROWS)[x];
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
    const band_column *columns = band_columns(&map->table, start.y / BAND_ROWS);
    const run_word word = row_words(map, start.y)[start.x / WORD_PIXELS];
    const uint32_t later_runs = (uint32_t)iso_count_bits(word.starts >> (start.x % WORD_PIXELS) >> 1);
    const int32_t winner = map->winners[start.y / BAND_ROWS][word.through - 1 - later_runs];
    const uint64_t own = column_key(columns, start.x, start);
    const uint64_t other = column_key(columns, winner, start);
    const uint64_t key = own < other ? own : other;
    return (iso_point){(int32_t)(key >> 15 & 0x7fff), (int32_t)(key & 0x7fff)};
}

bool iso_feature_map_nearest(const iso_feature_map *map, const iso_walkable_query *query, iso_point *found) {
    pixel_search search = search_begin(&map->table.mask, query);
    if (map->is_empty || iso_rect_is_empty(search.window)) {
        return false;
    }
    if (iso_rect_contains(iso_mask_bounds(&map->table.mask), search.start)) {
        const iso_point pixel = look_up(map, search.start);
        if (iso_rect_contains(search.window, pixel)) {
            *found = iso_walkable_answer(query, pixel);
            return true;
        }
    }
    walk_columns(map, &search);
    return search_end(&search, query, found);
}

static iso_status feature_map_prepare(const void *input, const iso_context *context, void **state) {
    iso_feature_map *map = NULL;
    const iso_status status = iso_feature_map_create(input, context, &map);
    *state = map;
    return status;
}

static bool feature_map_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    return iso_feature_map_nearest(state, query, found);
}

const iso_variant iso_walkable_feature_map_variant = {
    .problem = "walkable",
    .name = "feature-map",
    .contract = "exact",
    .summary = "the answer for every pixel, computed ahead on all threads",
    .calls = &(const iso_walkable_calls){.nearest = feature_map_nearest},
    .prepare = feature_map_prepare,
    .release = iso_object_destroy,
};
