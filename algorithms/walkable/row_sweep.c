// Rows outwards from the start, each only as wide as the circle through the best pixel so far. Nearly all of that is
// blocked, which a few wide loads prove, so the search runs at the speed of memory. It takes eight rows at a time,
// which keeps more loads in flight than one row can, and it reads as little as it can: a first sweep over every 32nd
// row shrinks the circle before the second looks at all rows.
// Time grows with the square of the distance to the answer; no memory and no preparation.
#include "walkable/search.h"

enum {
    SCOUT_SPACING = 32,
};

// Offers the nearest pixel on either side of the start in each row of the block.
static ISO_ALWAYS_INLINE void offer_block(const iso_mask *mask, pixel_search *search, block_reader reader,
                                          iso_point corner) {
    const int32_t low = greatest(search->window.left - corner.x, 0);
    const int32_t high = least(search->window.right - corner.x, reader.size.x - 1);
    const uint64_t before = bit_span(low, clamp(search->start.x - corner.x, low, high));
    const uint64_t after = bit_span(low, high) & ~before;
    for (int32_t row = 0; row < reader.size.y; row++) {
        const int32_t y = corner.y + row * reader.spacing;
        if (y < search->window.top || y > search->window.bottom) {
            continue;
        }
        const uint64_t bits = read_bits(reader, iso_mask_row(mask, y) + corner.x);
        if ((bits & before) != 0) {
            search_offer(search, corner.x + iso_highest_bit(bits & before), y);
        }
        if ((bits & after) != 0) {
            search_offer(search, corner.x + iso_lowest_bit(bits & after), y);
        }
    }
}

// The block must meet the window's columns, and is moved inwards at a border of the mask. Returns whether it may
// have walkable pixels.
static ISO_ALWAYS_INLINE bool look_at_block(const iso_mask *mask, pixel_search *search, block_reader reader, int32_t x,
                                            int32_t top) {
    const iso_point corner = {clamp(x, 0, mask->width - reader.size.x), top};
    const ptrdiff_t pitch = iso_mask_pitch(mask) * reader.spacing;
    if (ISO_LIKELY(skip_blocked(reader, iso_mask_row(mask, top) + corner.x, pitch, 1, 0))) {
        return false;
    }
    offer_block(mask, search, reader, corner);
    return true;
}

// The part of the window, this far above or below the start, that is within the circle.
static ISO_ALWAYS_INLINE iso_rect chord(const pixel_search *search, int32_t dy) {
    const int64_t spare = search->best_d2 - square(dy);
    const int32_t reach = spare < 0 ? -1 : floor_root(spare);
    return iso_rect_intersect(search->window,
                              (iso_rect){search->start.x - reach, 0, search->start.x + reach, INT32_MAX});
}

// Back to the start of a cache line, which aligns every row of a band if the pitch is a multiple of a line.
static ISO_ALWAYS_INLINE int32_t line_start(const iso_mask *mask, int32_t x, int32_t y) {
    return x - (int32_t)((uintptr_t)(iso_mask_row(mask, y) + x) % BLOCK_WIDTH);
}

// While the circle is wide, it pays to go outwards from the start, as the first hit ends that direction.
static ISO_ALWAYS_INLINE void scout_band(const iso_mask *mask, pixel_search *search, block_reader reader, int32_t top,
                                         int32_t dy) {
    iso_rect span = chord(search, dy);
    const int32_t first = line_start(mask, clamp(search->start.x, span.left, span.right), top);
    for (int32_t x = first; x <= span.right; x += BLOCK_WIDTH) {
        if (look_at_block(mask, search, reader, x, top)) {
            span = chord(search, dy);
        }
    }
    for (int32_t x = first - BLOCK_WIDTH; x + BLOCK_WIDTH > span.left; x -= BLOCK_WIDTH) {
        if (look_at_block(mask, search, reader, x, top)) {
            span = chord(search, dy);
        }
    }
}

// Once it is tight, one pass from left to right is faster. The processor cannot foresee the next band, so ask for it.
static ISO_ALWAYS_INLINE void sweep_band(const iso_mask *mask, pixel_search *search, block_reader reader, int32_t top,
                                         int32_t dy, int32_t next_top) {
    iso_rect span = chord(search, dy);
    const uint8_t *band = iso_mask_row(mask, top);
    const ptrdiff_t ahead = iso_mask_row(mask, clamp(next_top, 0, mask->height - reader.size.y)) - band;
    for (int32_t x = line_start(mask, span.left, top); x <= span.right; x += BLOCK_WIDTH) {
        // Blocks that overhang the mask are left to look_at_block.
        const int32_t last = least(span.right, mask->width - reader.size.x);
        if (x >= 0 && x <= last) {
            const int32_t count = (last - x) / BLOCK_WIDTH + 1;
            x += BLOCK_WIDTH * skip_blocked(reader, band + x, iso_mask_pitch(mask), count, ahead);
        }
        if (x <= span.right && look_at_block(mask, search, reader, x, top)) {
            span = chord(search, dy);
        }
    }
}

// Returns false if the band, and so every band beyond it, is out of reach.
static ISO_ALWAYS_INLINE bool visit_band(const iso_mask *mask, pixel_search *search, block_reader reader, int32_t top,
                                         int32_t next_top) {
    const int32_t depth = (reader.size.y - 1) * reader.spacing;
    const int32_t dy = clamp(search->start.y, top, top + depth) - search->start.y;
    if (top > search->window.bottom || top + depth < search->window.top || iso_rect_is_empty(chord(search, dy))) {
        return false;
    }
    top = clamp(top, 0, mask->height - 1 - depth);
    if (reader.spacing > 1) {
        scout_band(mask, search, reader, top, dy);
    } else {
        sweep_band(mask, search, reader, top, dy, next_top);
    }
    return true;
}

// Bands below and above the start in turn.
static ISO_ALWAYS_INLINE void sweep(const iso_mask *mask, pixel_search *search, block_reader reader) {
    const int32_t pitch = reader.size.y * reader.spacing;
    const int32_t first =
        clamp(search->start.y, search->window.top, search->window.bottom) - (pitch - reader.spacing) / 2;
    bool downwards = true;
    bool upwards = true;
    for (int32_t below = first, above = first - pitch; downwards || upwards; below += pitch, above -= pitch) {
        downwards = downwards && visit_band(mask, search, reader, below, below + pitch);
        upwards = upwards && visit_band(mask, search, reader, above, above - pitch);
    }
}

static ISO_ALWAYS_INLINE void scout_and_sweep(iso_cpu cpu, const iso_mask *mask, const iso_area_set *areas,
                                              pixel_search *search) {
    const block_reader reader = {cpu, areas, {BLOCK_WIDTH, BLOCK_ROWS}, 1};
    // With a pixel close by, the circle is small already.
    const iso_point near = nearest_in_rect(search->window, search->start);
    look_at_block(mask, search, reader, near.x - BLOCK_WIDTH / 2,
                  clamp(near.y - BLOCK_ROWS / 2, 0, mask->height - BLOCK_ROWS));
    if (search->best_d2 == NOTHING_FOUND && mask->height >= BLOCK_ROWS * SCOUT_SPACING) {
        block_reader scout = reader;
        scout.spacing = SCOUT_SPACING;
        sweep(mask, search, scout);
    }
    sweep(mask, search, reader);
}

// Most masks have no set of areas, and get their own copy of the code.
static ISO_ALWAYS_INLINE void sweep_mask(iso_cpu cpu, const iso_mask *mask, pixel_search *search) {
    if (unusual_areas(mask) == NULL) {
        scout_and_sweep(cpu, mask, NULL, search);
    } else {
        scout_and_sweep(cpu, mask, mask->areas, search);
    }
}

ISO_COMPILE_FOR_EACH_CPU(sweep_mask, (const iso_mask *mask, pixel_search *search), mask, search)

bool iso_walkable_row_sweep(const iso_mask *mask, const iso_walkable_query *query, iso_cpu cpu, iso_point *found) {
    pixel_search search = search_begin(mask, query);
    if (iso_rect_contains(search.window, search.start) && iso_mask_is_walkable(mask, search.start)) {
        *found = query->start;
        return true;
    }
    if (iso_rect_is_empty(search.window)) {
        return false;
    }
    if (mask->width >= BLOCK_WIDTH && mask->height >= BLOCK_ROWS) {
        ISO_FOR_CPU(cpu, sweep_mask)(mask, &search);
    } else {
        const iso_point size = {least(mask->width, BLOCK_WIDTH), least(mask->height, BLOCK_ROWS)};
        sweep(mask, &search, (block_reader){ISO_CPU_PORTABLE, unusual_areas(mask), size, 1});
    }
    return search_end(&search, query, found);
}

// Preparation only notes the code path.
typedef struct sweep_state {
    iso_arena arena;
    iso_mask mask;
    iso_cpu cpu;
} sweep_state;

static iso_status row_sweep_prepare(const void *input, const iso_context *context, void **state) {
    sweep_state *prepared = iso_object_create(context, sizeof *prepared);
    if (prepared == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    *prepared = (sweep_state){prepared->arena, *(const iso_mask *)input, context->cpu};
    *state = prepared;
    return ISO_OK;
}

static bool row_sweep_nearest(const void *state, void *scratch, const iso_walkable_query *query, iso_point *found) {
    (void)scratch;
    const sweep_state *prepared = state;
    return iso_walkable_row_sweep(&prepared->mask, query, prepared->cpu, found);
}

const iso_variant iso_walkable_row_sweep_variant = {
    .problem = "walkable",
    .name = "row-sweep",
    .contract = "exact",
    .summary = "rows outwards in a shrinking circle, with wide loads and no index",
    .calls = &(const iso_walkable_calls){.nearest = row_sweep_nearest},
    .prepare = row_sweep_prepare,
    .release = iso_object_destroy,
};
