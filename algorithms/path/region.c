#include "path/region.h"

#include "common/pixel_bits.h"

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
        words[i] &= ~bit_span(path_max(left - 64 * i, 0), path_min(right - 64 * i, 63));
    }
}

// Reads a row, from -1 to the height, into bits and spans.
static bool path_read_row(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                          path_region *region, int32_t y) {
    if (!path_reserve(finder, &finder->spans, region->span_count + (size_t)mask->width / 2 + 1, sizeof(path_span))) {
        return false;
    }
    const int32_t word_count = mask->width / 64 + 1;
    uint64_t *words = path_word(&region->rows, y, 0);
    words[-1] = 0;
    if (y < 0 || y == mask->height) {
        memset(words, 0, (size_t)word_count * sizeof *words);
    } else {
        const iso_area_set *enabled = unusual_areas(mask);
        ISO_FOR_CPU(finder->context.cpu, path_pack_row)(iso_mask_row(mask, y), mask->width, enabled, words);
    }
    for (size_t i = 0; i < query->blocked_count; i++) {
        const iso_rect rect = iso_rect_intersect(query->blocked[i], (iso_rect){0, y, mask->width - 1, y});
        if (!iso_rect_is_empty(rect)) {
            path_clear_bits(words, rect.left, rect.right);
        }
    }
    path_span *spans = finder->spans.data;
    size_t count = region->span_count;
    uint64_t inside = 0; // all ones within a span
    for (int32_t i = 0; i < word_count; i++) {
        for (uint64_t edges = words[i] ^ inside; edges != 0;) {
            const int32_t bit = iso_lowest_bit(edges);
            if (inside != 0) {
                spans[count++].right = (int16_t)(64 * i + bit - 1);
            } else {
                spans[count] = (path_span){.left = (int16_t)(64 * i + bit), .y = (int16_t)y};
            }
            inside = ~inside;
            edges ^= UINT64_MAX << bit;
        }
    }
    ((path_row *)finder->row_spans.data)[y + 1] = (path_row){(uint32_t)region->span_count, (uint32_t)count};
    region->span_count = count;
    return true;
}

// ---- The flood, breadth first, with its queue in finder->queue.

static void path_queue_neighbours(iso_path_finder *finder, path_region *region, uint32_t index) {
    path_span *spans = finder->spans.data;
    path_span *span = &spans[index];
    for (int32_t side = 0; side < 2; side++) {
        const int32_t y = span->y + 2 * side - 1;
        const uint32_t end = path_row_at(finder, y).end;
        span->beside[side] = path_span_at(finder, span->left, y);
        for (uint32_t i = span->beside[side]; i < end && spans[i].left <= span->right; i++) {
            if (!spans[i].reached) {
                spans[i].reached = true;
                spans[i].parent = index;
                ((uint32_t *)finder->queue.data)[region->reached_count++] = i;
            } else if (i != span->parent) {
                span->on_the_way = true; // round an obstacle
            }
        }
    }
}

bool iso_path_explore(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query, path_region *region) {
    const iso_point start = query->from;
    const size_t pitch = (size_t)mask->width / 64 + 2;
    const size_t lines = ((size_t)mask->height / 64 + 2) * 64;
    if (!path_reserve(finder, &finder->rows, pitch * lines, sizeof(uint64_t)) ||
        !path_reserve(finder, &finder->row_spans, (size_t)mask->height + 2, sizeof(path_row)) ||
        !path_reserve(finder, &finder->queue, 1, sizeof(uint32_t))) {
        return false;
    }
    *region =
        (path_region){.rows = {finder->rows.data, (ptrdiff_t)pitch, 1}, .bounds = {start.x, start.y, start.x, start.y}};
    for (int32_t y = start.y - 1; y <= start.y + 1; y++) {
        if (!path_read_row(finder, mask, query, region, y)) {
            return false;
        }
    }
    const uint32_t first = path_span_at(finder, start.x, start.y);
    ((path_span *)finder->spans.data)[first].reached = true;
    *(uint32_t *)finder->queue.data = first;
    region->reached_count = 1;
    int64_t nearest = INT64_MAX;
    for (size_t taken = 0; taken < region->reached_count; taken++) {
        const uint32_t index = ((const uint32_t *)finder->queue.data)[taken];
        const path_span span = ((const path_span *)finder->spans.data)[index];
        const iso_rect old = region->bounds;
        region->bounds = (iso_rect){path_min(old.left, span.left), path_min(old.top, span.y),
                                    path_max(old.right, span.right), path_max(old.bottom, span.y)};
        if ((span.y < old.top && !path_read_row(finder, mask, query, region, span.y - 1)) ||
            (span.y > old.bottom && !path_read_row(finder, mask, query, region, span.y + 1)) ||
            !path_reserve(finder, &finder->queue, region->span_count, sizeof(uint32_t))) {
            return false;
        }
        const iso_point pixel = {path_clamp(query->to.x, span.left, span.right), span.y};
        const int64_t distance = iso_squared_distance(pixel, query->to);
        if (distance <= nearest) {
            region->end_is_tied = distance == nearest;
            region->end = distance < nearest || path_is_better_end(pixel, region->end, query->to) ? pixel : region->end;
            nearest = distance;
        }
        path_queue_neighbours(finder, region, index);
    }
    return true;
}

void iso_path_mark_dead_ends(iso_path_finder *finder, const path_region *region) {
    path_span *spans = finder->spans.data;
    const uint32_t *order = finder->queue.data;
    spans[path_span_at(finder, region->end.x, region->end.y)].on_the_way = true;
    for (size_t i = region->reached_count; i-- > 1;) {
        const path_span *span = &spans[order[i]];
        spans[span->parent].on_the_way |= span->on_the_way;
    }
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
    region->columns = (path_plane){finder->columns.data, 1, (ptrdiff_t)lines};
    const iso_rect bounds = region->bounds;
    for (int32_t y = bounds.top - 1 - path_bit(bounds.top - 1); y <= bounds.bottom + 1; y += 64) {
        for (int32_t x = bounds.left - 1 - path_bit(bounds.left - 1); x <= bounds.right + 1; x += 64) {
            path_transpose_tile(path_word(&region->rows, y, x), region->rows.next_line,
                                path_word(&region->columns, x, y));
        }
    }
    return true;
}
