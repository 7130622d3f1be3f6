#include "path/region.h"

#include <math.h>

// ---- Lines on bits.

static inline bool path_line_fails_at(const path_plane *rows, const path_line *line, int32_t step) {
    const iso_point before = path_line_pixel(line, step - 1);
    const iso_point pixel = path_line_pixel(line, step);
    return !path_plane_has(rows, pixel.y, pixel.x) ||
           !(path_plane_has(rows, pixel.y, before.x) || path_plane_has(rows, before.y, pixel.x));
}

// The step at which the line comes level with the pixel.
static inline int32_t path_step_beside(const path_line *line, iso_point pixel) {
    const int32_t along = abs(line->stride.x) == PATH_UNIT ? (pixel.x - line->from.x) * (line->stride.x / PATH_UNIT)
                                                           : (pixel.y - line->from.y) * (line->stride.y / PATH_UNIT);
    return clamp(along, 0, line->steps);
}

bool iso_path_plane_is_clear_near(const path_plane *rows, iso_point from, iso_point to, iso_point pixel) {
    const path_line line = path_line_between(from, to);
    const int32_t middle = path_step_beside(&line, pixel);
    for (int32_t step = greatest(middle - 1, 1); step <= least(middle + 1, line.steps); step++) {
        if (path_line_fails_at(rows, &line, step)) {
            return false;
        }
    }
    return true;
}

bool iso_path_plane_is_clear(const path_plane *rows, iso_point from, iso_point to, iso_point *obstacle) {
    const path_line line = path_line_between(from, to);
    int32_t behind = path_step_beside(&line, *obstacle);
    for (int32_t ahead = behind + 1; behind > 0 || ahead <= line.steps; behind--, ahead++) {
        if (behind > 0 && path_line_fails_at(rows, &line, behind)) {
            *obstacle = path_line_pixel(&line, behind);
            return false;
        }
        if (ahead <= line.steps && path_line_fails_at(rows, &line, ahead)) {
            *obstacle = path_line_pixel(&line, ahead);
            return false;
        }
    }
    return true;
}

// ---- From bytes to bits. `enabled` is NULL if only area 0 is blocked.

// Writes width / 64 + 1 words, so a blocked pixel ends the row.
static ISO_ALWAYS_INLINE void path_pack_row(iso_cpu cpu, const uint8_t *pixels, int32_t width,
                                            const iso_area_set *enabled, uint64_t *words) {
    int32_t x = 0;
    for (; x + 64 <= width; x += 64) {
        *words++ = ISO_FOR_CPU(cpu, pixel_bits)(pixels + x, 64, enabled);
    }
    *words = x == 0 || x == width ? pixel_bits_portable(pixels + x, width - x, enabled)
                                  : ISO_FOR_CPU(cpu, pixel_bits)(pixels + width - 64, 64, enabled) >> (x + 64 - width);
}

ISO_COMPILE_FOR_EACH_CPU(path_pack_row,
                         (const uint8_t *pixels, int32_t width, const iso_area_set *enabled, uint64_t *words), pixels,
                         width, enabled, words)

static void path_clear_bits(uint64_t *words, int32_t left, int32_t right) {
    for (int32_t i = left / 64; i <= right / 64; i++) {
        words[i] &= ~bit_span(greatest(left - 64 * i, 0), least(right - 64 * i, 63));
    }
}

// ---- From bits to spans.

static path_plane path_rows_of(const path_region_store *store, const iso_mask *mask) {
    return (path_plane){store->bits.items, mask->width / 64 + 2, 1};
}

static bool path_begin_region(iso_path_finder *finder, const iso_mask *mask, path_region_store *store, iso_rect window,
                              path_region *region) {
    const size_t words = ((size_t)mask->width / 64 + 2) * ((size_t)mask->height / 64 + 2) * 64;
    const bool fine = path_reserve(finder, &store->bits, words, sizeof(uint64_t)) &&
                      path_reserve(finder, &store->rows, (size_t)mask->height + 2, sizeof(path_row));
    window = iso_rect_intersect(window, iso_mask_bounds(mask));
    window.left &= ~63;
    window.right = least(window.right | 63, mask->width - 1);
    *region = (path_region){.store = store, .rows = path_rows_of(store, mask), .window = window};
    return fine;
}

// Reads the window's part of a row, from -1 to the height.
static bool path_read_row(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                          path_region *region, int32_t y) {
    const iso_rect window = region->window;
    const int32_t width = window.right - window.left + 1;
    if (!path_reserve(finder, &region->store->spans, region->span_count + (size_t)width / 2 + 1, sizeof(path_span))) {
        return false;
    }
    const int32_t word_count = width / 64 + 1;
    uint64_t *words = path_word(&region->rows, y, window.left);
    words[-1] = 0;
    if (y < window.top || y > window.bottom) {
        memset(words, 0, (size_t)word_count * sizeof *words);
    } else {
        const uint8_t *pixels = iso_mask_row(mask, y) + window.left;
        ISO_FOR_CPU(finder->cpu, path_pack_row)(pixels, width, unusual_areas(mask), words);
    }
    for (size_t i = 0; i < query->blocked_count; i++) {
        const iso_rect rect = iso_rect_intersect(query->blocked[i], (iso_rect){window.left, y, window.right, y});
        if (!iso_rect_is_empty(rect)) {
            path_clear_bits(words, rect.left - window.left, rect.right - window.left);
        }
    }
    path_span *spans = region->spans = region->store->spans.items;
    size_t count = region->span_count;
    uint64_t inside = 0; // all ones within a span
    for (int32_t i = 0; i < word_count; i++) {
        for (uint64_t edges = words[i] ^ inside; edges != 0;) {
            const int32_t bit = iso_lowest_bit(edges);
            if (inside != 0) {
                spans[count++].right = (int16_t)(window.left + 64 * i + bit - 1);
            } else {
                spans[count] = (path_span){.left = (int16_t)(window.left + 64 * i + bit), .y = (int16_t)y};
            }
            inside = ~inside;
            edges ^= UINT64_MAX << bit;
        }
    }
    ((path_row *)region->store->rows.items)[y + 1] = (path_row){(uint32_t)region->span_count, (uint32_t)count};
    region->span_count = count;
    return true;
}

// ---- The flood, breadth first, with its queue in finder->queue.

// Why a span is on the way.
enum {
    PATH_TO_LOOP = 1,
    PATH_TO_PIXEL = 2,
};

static inline void path_queue_neighbours(uint32_t *queue, path_region *region, uint32_t index) {
    path_span *spans = region->spans;
    path_span *span = &spans[index];
    for (int32_t side = 0; side < 2; side++) {
        const int32_t y = span->y + 2 * side - 1;
        const uint32_t end = path_row_at(region, y).end;
        uint32_t i = span->beside[side] = path_span_at(region, span->left, y);
        for (; i < end && spans[i].left <= span->right; i++) {
            if (!spans[i].reached) {
                spans[i].reached = true;
                spans[i].parent = index;
                queue[region->reached_count++] = i;
            } else if (i != span->parent) {
                span->on_the_way = PATH_TO_LOOP; // round an obstacle
            }
        }
        span->beside_count[side] = (uint16_t)(i - span->beside[side]);
    }
}

static void path_begin_flood(uint32_t *queue, path_region *region, uint32_t index) {
    path_span *span = &region->spans[index];
    span->reached = true;
    span->parent = *queue = index;
    region->reached_count = 1;
    region->bounds = (iso_rect){span->left, span->y, span->right, span->y};
}

static inline iso_rect path_include(iso_rect box, const path_span *span) {
    return (iso_rect){least(box.left, span->left), least(box.top, span->y), greatest(box.right, span->right),
                      greatest(box.bottom, span->y)};
}

static inline iso_point path_nearest_in(const path_span *span, iso_point goal) {
    return (iso_point){clamp(goal.x, span->left, span->right), span->y};
}

bool iso_path_explore(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, iso_rect window,
                      path_region *region) {
    const iso_point start = query->from;
    if (!path_begin_region(finder, mask, &finder->region, window, region) ||
        !path_reserve(finder, &finder->queue, 1, sizeof(uint32_t)) ||
        !path_read_row(finder, mask, query, region, start.y) ||
        !path_read_row(finder, mask, query, region, start.y - 1) ||
        !path_read_row(finder, mask, query, region, start.y + 1)) {
        return false;
    }
    path_begin_flood(finder->queue.items, region, path_span_at(region, start.x, start.y));
    int64_t nearest = INT64_MAX;
    for (size_t taken = 0; taken < region->reached_count; taken++) {
        const uint32_t index = ((const uint32_t *)finder->queue.items)[taken];
        const iso_point pixel = path_nearest_in(&region->spans[index], query->to);
        const iso_rect old = region->bounds;
        region->bounds = path_include(old, &region->spans[index]);
        if ((pixel.y < old.top && !path_read_row(finder, mask, query, region, pixel.y - 1)) ||
            (pixel.y > old.bottom && !path_read_row(finder, mask, query, region, pixel.y + 1)) ||
            !path_reserve(finder, &finder->queue, region->span_count, sizeof(uint32_t))) {
            return false;
        }
        const int64_t distance = iso_squared_distance(pixel, query->to);
        if (distance <= nearest) {
            region->end_is_tied = distance == nearest;
            region->end = distance < nearest || path_is_better_end(pixel, region->end, query->to) ? pixel : region->end;
            nearest = distance;
        }
        path_queue_neighbours(finder->queue.items, region, index);
    }
    return true;
}

void iso_path_mark_dead_ends(iso_path_finder *finder, const path_region *region) {
    path_span *spans = region->spans;
    const uint32_t *order = finder->queue.items;
    for (size_t i = region->reached_count; i-- > 1;) {
        const path_span *span = &spans[order[i]];
        spans[span->parent].on_the_way |= span->on_the_way;
    }
}

void iso_path_switch_way_to(const path_region *region, iso_point pixel, bool open) {
    path_span *span = &region->spans[path_span_at(region, pixel.x, pixel.y)];
    for (; span->on_the_way == (open ? 0 : PATH_TO_PIXEL); span = &region->spans[span->parent]) {
        span->on_the_way = open ? PATH_TO_PIXEL : 0;
    }
}

// ---- The end of a walk, without a flood of everything.

// Moves the end to a better pixel of this row, if there is one in that part, or for PATH_ANY_PART in any.
#define PATH_ANY_PART UINT32_MAX
static void path_improve_end(const path_region *region, int32_t y, uint32_t part, iso_point goal, iso_point *end) {
    const path_row row = path_row_at(region, y);
    const int64_t middle = path_span_at(region, goal.x, y);
    for (int64_t step = -1; step <= 1; step += 2) {
        for (int64_t i = middle - (step < 0); i >= row.first && i < row.end; i += step) {
            const iso_point pixel = path_nearest_in(&region->spans[i], goal);
            if (!path_is_better_end(pixel, *end, goal)) {
                break;
            }
            *end = part == PATH_ANY_PART || region->spans[i].part == part ? pixel : *end;
        }
    }
}

bool iso_path_end_is_sure(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                          path_region *region) {
    const iso_point goal = query->to;
    const int32_t radius = (int32_t)sqrt((double)iso_squared_distance(region->end, goal));
    const iso_rect around = {goal.x - radius, goal.y - radius, goal.x + radius, goal.y + radius};
    const iso_rect box = iso_rect_intersect(around, iso_mask_bounds(mask));
    if (!iso_rect_contains(region->window, (iso_point){box.left, box.top}) ||
        !iso_rect_contains(region->window, (iso_point){box.right, box.bottom})) {
        return false;
    }
    iso_point best = region->end;
    for (int32_t y = box.top; y <= box.bottom; y++) {
        const bool is_read = y >= region->bounds.top - 1 && y <= region->bounds.bottom + 1;
        if (!is_read && !path_read_row(finder, mask, query, region, y)) {
            return false;
        }
        path_improve_end(region, y, PATH_ANY_PART, goal, &best);
    }
    return path_same(best, region->end);
}

// ---- A kept mask: all of its rows, with each span in a numbered part.

static bool path_number_parts(iso_path_finder *finder, path_region *region) {
    uint32_t *queue = finder->queue.items;
    for (uint32_t first = 0, part = 0; first < region->span_count; first++) {
        if (region->spans[first].reached) {
            continue;
        }
        if (!path_reserve(finder, &finder->kept.parts, (size_t)part + 1, sizeof(iso_rect))) {
            return false;
        }
        path_begin_flood(queue, region, first);
        for (size_t taken = 0; taken < region->reached_count; taken++) {
            path_span *span = &region->spans[queue[taken]];
            path_queue_neighbours(queue, region, queue[taken]);
            region->bounds = path_include(region->bounds, span);
            span->part = part;
        }
        iso_path_mark_dead_ends(finder, region);
        ((iso_rect *)finder->kept.parts.items)[part++] = region->bounds;
    }
    return true;
}

static iso_area_set path_areas_of(const iso_mask *mask) {
    return mask->areas != NULL ? *mask->areas : iso_default_areas();
}

iso_status iso_path_finder_keep(iso_path_finder *finder, const iso_mask *mask) {
    path_kept *kept = &finder->kept;
    kept->mask.pixels = NULL;
    const iso_status status = mask != NULL ? check_mask(mask) : ISO_OK;
    if (mask == NULL || status != ISO_OK) {
        return status;
    }
    finder->arena.failed = false;
    const iso_path_query query = {.blocked_count = 0};
    path_region region;
    bool fine = path_begin_region(finder, mask, &kept->region, iso_mask_bounds(mask), &region);
    for (int32_t y = -1; fine && y <= mask->height; y++) {
        fine = path_read_row(finder, mask, &query, &region, y);
    }
    if (!fine || !path_reserve(finder, &finder->queue, region.span_count, sizeof(uint32_t)) ||
        !path_number_parts(finder, &region)) {
        return ISO_OUT_OF_MEMORY;
    }
    kept->mask = *mask;
    kept->areas = path_areas_of(mask);
    kept->corners = (path_nodes){.store = &kept->corner_store};
    kept->views.count = kept->sights.count = 0;
    return ISO_OK;
}

bool iso_path_recall(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, path_region *region) {
    path_kept *kept = &finder->kept;
    const iso_area_set areas = path_areas_of(mask);
    if (mask->pixels != kept->mask.pixels || mask->width != kept->mask.width || mask->height != kept->mask.height ||
        iso_mask_pitch(mask) != iso_mask_pitch(&kept->mask) || memcmp(&areas, &kept->areas, sizeof areas) != 0) {
        return false;
    }
    const iso_point start = query->from;
    const iso_point goal = query->to;
    *region = (path_region){.store = &kept->region,
                            .spans = kept->region.spans.items,
                            .rows = path_rows_of(&kept->region, mask),
                            .end = start};
    if (!path_plane_has(&region->rows, start.y, start.x)) {
        return false; // somebody has drawn on the mask
    }
    const uint32_t part = region->spans[path_span_at(region, start.x, start.y)].part;
    const iso_rect box = region->bounds = ((const iso_rect *)kept->parts.items)[part];
    const iso_point middle = {clamp(goal.x, box.left, box.right), clamp(goal.y, box.top, box.bottom)};
    for (int32_t away = 0, rows_tried = 1; rows_tried > 0; away++) {
        rows_tried = 0;
        for (int32_t y = middle.y - away; y <= middle.y + away; y += greatest(2 * away, 1)) {
            if (y >= box.top && y <= box.bottom &&
                iso_squared_distance((iso_point){middle.x, y}, goal) <= iso_squared_distance(region->end, goal)) {
                path_improve_end(region, y, part, goal, &region->end);
                rows_tried++;
            }
        }
    }
    return true;
}

// ---- From rows to columns, a tile of 64 by 64 bits at a time.

static ISO_ALWAYS_INLINE void path_swap_blocks(uint64_t *tile, int32_t side, uint64_t low_bits) {
    for (int32_t block = 0; block < 64; block += 2 * side) {
        for (int32_t i = block; i < block + side; i++) {
            const uint64_t change = (tile[i] >> side ^ tile[i + side]) & low_bits;
            tile[i] ^= change << side;
            tile[i + side] ^= change;
        }
    }
}

static void path_transpose_tile(const uint64_t *rows, ptrdiff_t pitch, uint64_t *tile) {
    uint64_t some = 0;
    uint64_t all = UINT64_MAX;
    for (int32_t i = 0; i < 64; i++) {
        tile[i] = rows[i * pitch];
        some |= tile[i];
        all &= tile[i];
    }
    if (some != 0 && all != UINT64_MAX) {
        path_swap_blocks(tile, 32, UINT64_C(0x00000000ffffffff));
        path_swap_blocks(tile, 16, UINT64_C(0x0000ffff0000ffff));
        path_swap_blocks(tile, 8, UINT64_C(0x00ff00ff00ff00ff));
        path_swap_blocks(tile, 4, UINT64_C(0x0f0f0f0f0f0f0f0f));
        path_swap_blocks(tile, 2, UINT64_C(0x3333333333333333));
        path_swap_blocks(tile, 1, UINT64_C(0x5555555555555555));
    }
}

bool iso_path_add_columns(iso_path_finder *finder, const iso_mask *mask, path_region *region) {
    const size_t lines = ((size_t)mask->width / 64 + 2) * 64;
    if (!path_reserve(finder, &finder->columns, lines * ((size_t)mask->height / 64 + 2), sizeof(uint64_t))) {
        return false;
    }
    region->columns = (path_plane){finder->columns.items, 1, (ptrdiff_t)lines};
    const iso_rect bounds = region->bounds;
    for (int32_t y = bounds.top - 1 - path_bit(bounds.top - 1); y <= bounds.bottom + 1; y += 64) {
        for (int32_t x = bounds.left - 1 - path_bit(bounds.left - 1); x <= bounds.right + 1; x += 64) {
            path_transpose_tile(path_word(&region->rows, y, x), region->rows.next_line,
                                path_word(&region->columns, x, y));
        }
    }
    return true;
}
